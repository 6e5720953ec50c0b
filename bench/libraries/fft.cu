// cuFFT against FFTW called directly, with estimated plans and as many threads.
// flags: -lcufft -lfftw3f_threads -lfftw3f
#include "ratio.h"

#include <cufft.h>
#include <fftw3.h>
#include <vector>

static void against_fftw(const char *name, std::vector<int> n, int batch)
{
    int points = 1;
    for (int size : n)
        points *= size;
    cufftComplex *in, *out;
    CHECK(cudaMallocManaged(&in, sizeof *in * points * batch));
    CHECK(cudaMallocManaged(&out, sizeof *out * points * batch));
    for (int i = 0; i < points * batch; i++)
        in[i] = {float(i % 7), 1};
    cufftHandle plan;
    CHECK(cufftPlanMany(&plan, n.size(), n.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, batch));
    fftwf_plan peer = fftwf_plan_many_dft(n.size(), n.data(), batch, (fftwf_complex *)in, nullptr, 1, points,
                                          (fftwf_complex *)out, nullptr, 1, points, FFTW_FORWARD, FFTW_ESTIMATE);
    compare(
        name, [&] { CHECK(cufftExecC2C(plan, in, out, CUFFT_FORWARD)); }, "FFTW", [&] { fftwf_execute(peer); }, 0.95);
    fftwf_destroy_plan(peer);
    CHECK(cufftDestroy(plan) || cudaFree(in) || cudaFree(out));
}

int main()
{
    int workers;
    CHECK(cudaDeviceGetAttribute(&workers, cudaDevAttrMultiProcessorCount, 0));
    fftwf_init_threads();
    fftwf_plan_with_nthreads(workers);
    against_fftw("FFT 1024, batch 2048", {1024}, 2048);
    against_fftw("FFT 64^2, batch 256", {64, 64}, 256);
    against_fftw("FFT 1024^2", {1024, 1024}, 1);
    against_fftw("FFT 128^3", {128, 128, 128}, 1);
    against_fftw("FFT 2^20", {1 << 20}, 1); // Last, as from here on FFTW's loops run on Heddle's workers.
}
