/* Host of kernels.cl, with the grids and blocks of kernels.cu. */
#include "harness_cl.h"
#include "problems.h"

static void run_particles(void **b)
{
    launch("particles", ceil_div(PARTICLES, 256), 1, 256, 1, "ifb", PARTICLES, TIME_STEP, b[0]);
}

static void run_grayscale(void **b)
{
    launch("grayscale", ceil_div(IMAGE_W, 32), ceil_div(IMAGE_H, 32), 32, 32, "iibb", IMAGE_W, IMAGE_H, b[0], b[1]);
}

static void run_heat(void **b)
{
    launch("heat", ceil_div(HEAT_N, 32), ceil_div(HEAT_N, 8), 32, 8, "ibb", HEAT_N, b[0], b[1]);
}

static void run_blur(void **b)
{
    launch("blur", ceil_div(BLUR_W, 16), ceil_div(BLUR_H, 16), 16, 16, "iibbb", BLUR_W, BLUR_H, b[0], b[1], b[2]);
}

static void run_life(void **b)
{
    launch("life", ceil_div(LIFE_W, 16), ceil_div(LIFE_H, 16), 16, 16, "iibb", LIFE_W, LIFE_H, b[0], b[1]);
}

static void run_gemv(void **b)
{
    launch("gemv", ceil_div(ROWS, 8), 1, 256, 1, "iibbb", ROWS, COLUMNS, b[0], b[1], b[2]);
}
static void run_softmax(void **b)
{
    launch("softmax", ceil_div(ROWS, 8), 1, 256, 1, "iibb", ROWS, COLUMNS, b[0], b[1]);
}
static void run_chunks(void **b)
{
    launch("chunks", ceil_div(CHUNKS, 128), 1, 128, 1, "iibb", CHUNKS, CHUNK, b[0], b[1]);
}

static void run_neighbours(void **b)
{
    launch("neighbours", ceil_div(ATOMS, 128), 1, 128, 1, "ibbbb", ATOMS, b[0], b[1], b[2], b[3]);
}

static void run_bitonic(void **b) { launch("bitonic", SORT_BLOCKS, 1, SORT_N, 1, "b", b[0]); }
static void run_scan(void **b) { launch("scan", ceil_div(SCAN_N, 256), 1, 256, 1, "ibb", SCAN_N, b[0], b[1]); }
static void run_waves(void **b) { launch("waves", ceil_div(WAVES_N, 256), 1, 256, 1, "ibb", WAVES_N, b[0], b[1]); }
static void run_census(void **b) { launch("census", ceil_div(CENSUS_N, 256), 1, 256, 1, "ibb", CENSUS_N, b[0], b[1]); }

static void run_gemm(const char *name, void **b)
{
    launch(name, GEMM_N / 64, GEMM_N / 64, 256, 1, "ibbb", GEMM_N, b[0], b[1], b[2]);
}

static void run_sgemm(void **b) { run_gemm("sgemm", b); }
static void run_tensor_gemm(void **b) { run_gemm("tensor_gemm", b); }

int main(int argc, char **argv)
{
    static const Problem problems[] = {PROBLEMS(PROBLEM){0}};
    return opencl_main(argc, argv, problems);
}
