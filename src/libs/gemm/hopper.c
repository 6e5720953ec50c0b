/* Choosing among the kernels of hopper.cu, and describing the matrices to the copy engine. */
#include "libs/gemm/path.h"

#include <math.h>

EMBED_KERNELS(hopper);

static const struct {
    const char *name;
    Kind kind;
    unsigned columns, cycles;
} kernels[] = {
#define X(kind, columns, cycles) {"hopper_" #kind "_" #columns, KIND_##kind, columns, cycles},
    HOPPER_KERNELS(X)
#undef X
};

/* ---- The choice ---- */

enum {
    MOST_SPLITS = 16,
    CYCLES_PER_COLUMN = 8, /* Of a tile's epilogue. */
    FINISH_CYCLES = 8000,  /* To start another kernel. */
    SUMS_PER_CYCLE = 300,  /* That the whole device writes to a temporary and reads back. */
};

static double cycles_of(const Job *job, size_t kernel, unsigned splits)
{
    const Product *p = &job->product;
    double waves = ceil(tiles_of(p, HOPPER_ROWS, kernels[kernel].columns) * splits / job->multiprocessors);
    double stages = ceil((double)p->k * formats[job->format].size / LINE_BYTES / splits);
    double adding = splits > 1 ? FINISH_CYCLES + tiles_of(p, 1, 1) * splits / SUMS_PER_CYCLE : 0;
    return waves * (stages * kernels[kernel].cycles + kernels[kernel].columns * CYCLES_PER_COLUMN) + adding;
}

static void divide(Job *job)
{
    double best = INFINITY;
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        for (unsigned splits = 1; kernels[i].kind == job->kind && splits <= MOST_SPLITS; splits++) {
            double cycles = cycles_of(job, i, splits);
            if (cycles < best) {
                best = cycles;
                job->tile_columns = kernels[i].columns;
                job->product.splits = splits;
            }
        }
    }
}

/* A pair of blocks shares the larger of the two factors' tiles, unless that would leave many without work. */
static void choose_cluster(const Job *job, HopperProduct *h)
{
    enum { MANY = 16 };
    uint64_t down = divide_up((uint64_t)h->product.m, HOPPER_ROWS);
    uint64_t across = divide_up((uint64_t)h->product.n, job->tile_columns);
    bool can_share_b = down % 2 == 0 || down > MANY;
    bool can_share_a = job->kind != KIND_sparse && (across % 2 == 0 || across > MANY);
    h->a.sharers = can_share_a && (!can_share_b || job->tile_columns < HOPPER_ROWS) ? 2 : 1;
    h->b.sharers = can_share_b && h->a.sharers == 1 ? 2 : 1;
}

/* ---- Tensor maps ---- */

/* The copy engine rounds floats to TF32, which the tensor cores would truncate. Beyond the edges it reads zeros. */
static CUresult map(CUtensorMap *to, const Term *t, int64_t rows, int64_t columns, unsigned members, unsigned lines)
{
    cuuint64_t size = element_size(t->type);
    bool by_rows = t->column_step == 1;
    CUtensorMapDataType type = size == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                               : size == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                           : CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
    cuuint64_t extents[] = {(cuuint64_t)(by_rows ? columns : rows), (cuuint64_t)(by_rows ? rows : columns),
                            t->stride ? members : 1};
    cuuint64_t line_step = (cuuint64_t)(by_rows ? t->row_step : t->column_step) * size;
    cuuint64_t steps[] = {line_step, (cuuint64_t)t->stride * size ?: line_step};
    cuuint32_t box[] = {(cuuint32_t)(LINE_BYTES / size), lines, 1}, every[] = {1, 1, 1};
    return cuTensorMapEncodeTiled(to, type, 3, t->data, extents, steps, box, every, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                  CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

static CUresult feed(CUtensorMap *to, Feed *feed, const Product *p, const Term *t, int64_t rows, unsigned tile_lines)
{
    unsigned share = tile_lines / feed->sharers;
    feed->is_batch = t->stride;
    feed->along_k = t->column_step == 1;
    feed->piece_lines = feed->along_k ? share : share % BOX_LINES ? BOX_LINES / 2 : BOX_LINES;
    return map(to, t, rows, p->k, p->batch, feed->piece_lines);
}

/* The copy engine stores whole chunks of 16 bytes, so it cannot be given lines that end within one. */
static CUresult map_result(HopperProduct *h)
{
    const Product *p = &h->product;
    bool by_rows = has_aligned_lines(&p->d, true);
    if (element_size(p->d.type) != 2 || p->epilogue.part != PART_ALL || !(by_rows || has_aligned_lines(&p->d, false)))
        return CUDA_SUCCESS;
    h->mapped_rows = by_rows || p->m % 8 == 0 ? INT32_MAX : (int)p->m;
    h->mapped_columns = !by_rows || p->n % 8 == 0 ? INT32_MAX : (int)p->n;
    return map(&h->d_map, &p->d, p->m, p->n, p->batch, BOX_LINES);
}

static CUresult describe(const Job *job, HopperProduct *h)
{
    const Product *p = &h->product;
    CUresult result = job->kind == KIND_sparse ? CUDA_SUCCESS : feed(&h->a_map, &h->a, p, &p->a, p->m, HOPPER_ROWS);
    return result ?: feed(&h->b_map, &h->b, p, &p->b, p->n, job->tile_columns) ?: map_result(h);
}

static bool is_by_column(const Term *t) { return t->data && t->column_step; }

static CUresult launch(Job *job)
{
    HopperProduct h = {
        .product = job->product, .format = job->format, .element_size = (unsigned)formats[job->format].size};
    const Epilogue *e = &h.product.epilogue;
    h.varies_only_by_row = !is_by_column(&e->a_scales) && !is_by_column(&e->b_scales) && !is_by_column(&e->bias);
    choose_cluster(job, &h);
    unsigned cluster = h.a.sharers * h.b.sharers;
    if (!lay_tiles(&h.product, HOPPER_ROWS * h.b.sharers, job->tile_columns * h.a.sharers, h.product.splits))
        return CUDA_ERROR_NOT_SUPPORTED;
    size_t i = 0;
    while (kernels[i].kind != job->kind || kernels[i].columns != job->tile_columns)
        i++;

    CUlaunchAttribute attributes[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {cluster, 1, 1}},
        {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
         .value.programmaticStreamSerializationAllowed = 1},
    };
    unsigned clusters = MIN(h.product.tiling.count, MAX((unsigned)job->multiprocessors / cluster, 1));
    Launch how = {{clusters * cluster}, {HOPPER_THREADS}, HOPPER_SHARED, job->stream, attributes, COUNT_OF(attributes)};
    return describe(job, &h) ?: kernel_launch(&hopper_kernels, how, &h, "%s", kernels[i].name);
}

const Path hopper_path = {true, divide, launch};
