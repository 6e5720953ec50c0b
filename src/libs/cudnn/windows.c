#include "libs/cudnn/windows.h"

#include <limits.h>

const int slide_ones[MAX_SLIDES] = {1, 1, 1, 1, 1, 1};

bool slides_set(Request *r, Slide *slides, int rank, const int *sizes, const int *paddings, const int *strides,
                const int *dilations)
{
    require(r, rank >= 0, "the number of axes is negative");
    require(r, sizes && paddings && strides && dilations, "an array is null");
    if (!supported(r, rank <= MAX_SLIDES, "there are too many axes"))
        return false;
    for (int i = 0; i < rank; i++)
        if (!require(r, sizes[i] > 0 && strides[i] > 0 && dilations[i] > 0,
                     "a size, a stride or a dilation is not positive") ||
            !require(r, paddings[i] >= 0, "a padding is negative"))
            return false;
    for (int i = 0; i < MAX_SLIDES; i++)
        slides[i] = i < rank ? (Slide){sizes[i], paddings[i], strides[i], dilations[i]} : (Slide){0};
    return true;
}

void slides_get(const Slide *slides, int count, int *sizes, int *paddings, int *strides, int *dilations)
{
    for (int i = 0; i < count; i++) {
        TELL(sizes ? &sizes[i] : NULL, slides[i].size);
        TELL(paddings ? &paddings[i] : NULL, slides[i].padding);
        TELL(strides ? &strides[i] : NULL, slides[i].stride);
        TELL(dilations ? &dilations[i] : NULL, slides[i].dilation);
    }
}

Tensor slides_apply(Request *r, const Slide *slides, int rank, Tensor x)
{
    if (!require(r, rank > 0 && x.rank == AXIS_SPACE + rank, "the tensor and the window differ in their axes"))
        return x;
    for (int i = 0; i < rank; i++) {
        Slide slide = slides[i];
        int64_t room = x.size[AXIS_SPACE + i] + 2 * (int64_t)slide.padding - (slide.size - 1LL) * slide.dilation - 1;
        require(r, room >= 0, "the window is larger than the padded tensor");
        supported(r, room < INT_MAX, "the padding is too large");
        x.size[AXIS_SPACE + i] = 1 + room / slide.stride;
    }
    return x;
}

cudnnStatus_t answer_sizes(Request *r, Tensor result, int rank, int *sizes)
{
    if (GIVEN(r, sizes) && require(r, rank == result.rank, "the result has another number of axes"))
        for (int axis = 0; axis < rank; axis++)
            sizes[axis] = (int)result.size[axis];
    return r->status;
}

cudnnStatus_t answer_four_sizes(Request *r, Tensor result, int *n, int *c, int *h, int *w)
{
    int sizes[4], *answers[] = {n, c, h, w};
    for (int axis = 0; axis < 4 && answer_sizes(r, result, 4, sizes) == CUDNN_STATUS_SUCCESS; axis++)
        TELL(answers[axis], sizes[axis]);
    return r->status;
}
