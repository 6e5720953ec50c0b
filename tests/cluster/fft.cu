// cuFFT over three devices gives what it gives on one, and lays its arrays out as documented.
// flags: -lcufft
#include "expect.h"

#include <cufftXt.h>

constexpr int ROWS = 8, COLUMNS = 10, FLOATS = 2 * ROWS * COLUMNS;

static float input(size_t i) { return float(i * i % 7); }

// The second device ends with so many floats, and `index` says where they are in the whole.
template <class Index> static void compare(cufftType type, int rank, int *n, int batch, size_t floats, Index index)
{
    cufftHandle one, many;
    int devices[] = {2, 0, 1};
    size_t sizes[] = {1, 1, 1};
    Buffer<float> whole(FLOATS, input);
    std::vector<float> host = download(whole.data, FLOATS);
    OK(cufftPlanMany(&one, rank, n, nullptr, 1, 0, nullptr, 1, 0, type, batch));
    OK(cufftXtExec(one, whole, whole, CUFFT_FORWARD));
    std::vector<float> expected = download(whole.data, FLOATS);

    cudaLibXtDesc *array;
    OK(cufftCreate(&many));
    OK(cufftXtSetGPUs(many, 3, devices));
    OK(cufftMakePlanMany(many, rank, n, nullptr, 1, 0, nullptr, 1, 0, type, batch, sizes));
    EXPECT(sizes[2] == 0);
    OK(cufftXtMalloc(many, &array, CUFFT_XT_FORMAT_INPLACE));
    OK(cufftXtMemcpy(many, array, host.data(), CUFFT_COPY_HOST_TO_DEVICE));
    OK(cufftXtExecDescriptor(many, array, array, CUFFT_FORWARD));
    OK(cufftXtMemcpy(many, host.data(), array, CUFFT_COPY_DEVICE_TO_HOST));
    std::vector<float> part = download((float *)array->descriptor->data[1], floats);
    for (size_t i = 0; i < FLOATS; i++)
        EXPECT(fabsf(host[i] - expected[i]) < 1e-3f && (i >= floats || part[i] == host[index(i)]));
    OK(cufftXtFree(array));
    OK(cufftDestroy(one));
    OK(cufftDestroy(many));
}

int main()
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    setenv("HEDDLE_CPU_DEVICES", "3", 1);
    int plane[] = {ROWS, COLUMNS}, real_plane[] = {ROWS, 2 * COLUMNS - 2};
    auto columns_4_to_6 = [](size_t i) { return i / 6 * 2 * COLUMNS + 8 + i % 6; };
    compare(CUFFT_C2C, 2, plane, 1, ROWS * 6, columns_4_to_6);
    compare(CUFFT_R2C, 2, real_plane, 1, ROWS * 6, columns_4_to_6);
    compare(CUFFT_C2C, 1, plane + 1, ROWS, 3 * 2 * COLUMNS, [](size_t i) { return 3 * 2 * COLUMNS + i; });
}
