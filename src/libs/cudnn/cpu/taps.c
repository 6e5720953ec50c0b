/* A correlation as matrix products. With channels last, a row of pixels is a matrix, and so is one tap of the filter.
 * Each row of y and each tap meet one row of x, and the three are related by y = x * transposed w. */
#include "libs/cudnn/cpu/correlate.h"

#include <cblas.h>
#include <string.h>

typedef struct {
    Tensor x, w, y; /* Volumes. */
    Slide slides[MAX_SPACE];
    Role sought;
    int groups;
} Volumes;

static double *pixel(const Tensor *tensor, int64_t image, const int64_t *place)
{
    int64_t offset = image * tensor->stride[AXIS_IMAGE];
    for (int axis = 0; axis < MAX_SPACE; axis++)
        offset += place[axis] * tensor->stride[AXIS_SPACE + axis];
    return (double *)tensor->data + offset;
}

static void multiply_rows(const Volumes *v, double *x, double *w, double *y, int pixels)
{
    int inputs = (int)v->w.size[AXIS_CHANNEL], outputs = (int)v->w.size[0] / v->groups;
    int x_pitch = inputs * v->groups * v->slides[MAX_SPACE - 1].stride;
    int w_pitch = (int)v->w.stride[0], y_pitch = outputs * v->groups;
    for (int group = 0; group < v->groups; group++, x += inputs, y += outputs, w += (int64_t)outputs * w_pitch)
        if (v->sought == ROLE_Y)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, pixels, outputs, inputs, 1, x, x_pitch, w, w_pitch, 1,
                        y, y_pitch);
        else if (v->sought == ROLE_X)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, pixels, inputs, outputs, 1, y, y_pitch, w, w_pitch,
                        1, x, x_pitch);
        else
            cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, outputs, inputs, pixels, 1, y, y_pitch, x, x_pitch, 1,
                        w, w_pitch);
}

static void apply_tap(const Volumes *v, int64_t image, const int64_t *tap)
{
    /* The places in y at which this tap falls inside x. */
    int64_t shift[MAX_SPACE], first[MAX_SPACE], end[MAX_SPACE];
    for (int axis = 0; axis < MAX_SPACE; axis++) {
        Slide slide = v->slides[axis];
        shift[axis] = tap[axis] * slide.dilation - slide.padding;
        first[axis] = (int64_t)divide_up(MAX(-shift[axis], 0), slide.stride);
        end[axis] = (int64_t)divide_up(MAX(v->x.size[AXIS_SPACE + axis] - shift[axis], 0), slide.stride);
        end[axis] = MIN(end[axis], v->y.size[AXIS_SPACE + axis]);
        if (first[axis] >= end[axis])
            return;
    }
    for (int64_t z = first[0]; z < end[0]; z++)
        for (int64_t row = first[1]; row < end[1]; row++) {
            int64_t in_y[MAX_SPACE] = {z, row, first[2]}, in_x[MAX_SPACE];
            for (int axis = 0; axis < MAX_SPACE; axis++)
                in_x[axis] = in_y[axis] * v->slides[axis].stride + shift[axis];
            multiply_rows(v, pixel(&v->x, image, in_x), pixel(&v->w, 0, tap), pixel(&v->y, image, in_y),
                          (int)(end[2] - first[2]));
        }
}

void taps_correlate(const Correlation *correlation)
{
    const Tensor *tensors = correlation->tensors;
    Volumes v = {.x = tensor_as_volume(tensors[ROLE_X]),
                 .w = tensor_as_volume(tensors[ROLE_W]),
                 .y = tensor_as_volume(tensors[ROLE_Y]),
                 .sought = correlation->sought,
                 .groups = correlation->groups};
    for (int axis = 0; axis < MAX_SPACE; axis++)
        v.slides[axis] = slide_in_volume(correlation->slides, tensors[ROLE_X].rank - AXIS_SPACE, axis);

    memset(tensors[v.sought].data, 0, tensor_extent(tensors[v.sought]));
    const int64_t *taps = v.w.size + AXIS_SPACE;
    for (int64_t image = 0; image < v.x.size[AXIS_IMAGE]; image++)
        for (int64_t z = 0; z < taps[0]; z++)
            for (int64_t row = 0; row < taps[1]; row++)
                for (int64_t column = 0; column < taps[2]; column++)
                    apply_tap(&v, image, (int64_t[]){z, row, column});
}
