/* Launching the kernels of plain.cu and ampere.cu, which have a block for each tile. */
#include "libs/gemm/path.h"

EMBED_KERNELS(plain);
EMBED_KERNELS(ampere_80);
EMBED_KERNELS(ampere_89);
EMBED_KERNELS(ampere_90);

enum { SHORTEST_SPLIT = 128, MOST_SPLITS = 128 };

/* Splits k until each multiprocessor has this many blocks. */
static void divide(Job *job, unsigned rows, unsigned columns, int blocks)
{
    Product *p = &job->product;
    double wanted = job->multiprocessors * blocks / tiles_of(p, rows, columns);
    job->tile_rows = rows;
    job->tile_columns = columns;
    p->splits = (unsigned)MAX(MIN(wanted, (double)MIN(p->k / SHORTEST_SPLIT, MOST_SPLITS)), 1);
}

static CUresult launch(Job *job, unsigned splits, Kernels *kernels, Launch how, const char *family, const char *variant)
{
    Product *p = &job->product;
    if (!lay_tiles(p, job->tile_rows, job->tile_columns, splits))
        return CUDA_ERROR_NOT_SUPPORTED;
    how.grid[0] = p->tiling.count;
    how.stream = job->stream;
    return kernel_launch(kernels, how, p, "%s_%s", family, variant);
}

/* ---- Plain ---- */

static const Launch plain_block = {.block = {PLAIN_THREADS}};

static void divide_plain(Job *job)
{
    bool narrow = job->product.n <= 2 * NARROW_COLUMNS && job->product.m > PLAIN_SIDE;
    divide(job, narrow ? PLAIN_THREADS : PLAIN_SIDE, narrow ? NARROW_COLUMNS : PLAIN_SIDE, 4);
}

static CUresult launch_plain(Job *job)
{
    return launch(job, job->product.splits, &plain_kernels, plain_block,
                  job->tile_rows == PLAIN_SIDE ? "plain" : "narrow", (char[]){precision_letter(job->precision), 0});
}

const Path plain_path = {false, divide_plain, launch_plain};

CUresult launch_finish(Job *job)
{
    job->tile_rows = FINISH_ROWS;
    job->tile_columns = FINISH_COLUMNS;
    return launch(job, 1, &plain_kernels, plain_block, "finish", (char[]){precision_letter(job->precision), 0});
}

CUresult launch_pack(Job *job)
{
    job->tile_rows = job->tile_columns = PACK_SIDE;
    return launch(job, 1, &plain_kernels, plain_block, "pack",
                  (char[]){(char)('0' + element_size(job->product.a.type)), 0});
}

/* ---- Ampere ---- */

static void divide_ampere(Job *job) { divide(job, AMPERE_SIDE, AMPERE_SIDE, job->format == FORMAT_f64 ? 1 : 2); }

static CUresult launch_ampere(Job *job)
{
    bool doubles = job->format == FORMAT_f64;
    Kernels *kernels = formats[job->format].capability == 89 ? &ampere_89_kernels
                       : doubles && job->capability >= 90    ? &ampere_90_kernels
                                                             : &ampere_80_kernels;
    Launch how = {.block = {doubles ? AMPERE_F64_THREADS : AMPERE_THREADS}, .shared = AMPERE_SHARED};
    return launch(job, job->product.splits, kernels, how, "ampere", formats[job->format].name);
}

const Path ampere_path = {true, divide_ampere, launch_ampere};
