/* The parameters of the product's kernels, and the tables that host and device code must agree on. */
#pragma once
#include "libs/common/factor.h"
#include "libs/gemm/epilogue.h"

#include <cuda.h>

/* The inputs that tensor cores take: a name, the types of a and b, their size, how wgmma and mma name them, and the
 * first compute capability with that mma. Only those of two bytes may lie across k. */
// clang-format off
#define WIDE_FORMATS(X)                                                           \
    X(f16, CUDA_R_16F, CUDA_R_16F, 2, "f32", "f16.f16", 80)                       \
    X(bf16, CUDA_R_16BF, CUDA_R_16BF, 2, "f32", "bf16.bf16", 80)                  \
    X(tf32, CUDA_R_32F, CUDA_R_32F, 4, "f32", "tf32.tf32", 80)                    \
    X(s8, CUDA_R_8I, CUDA_R_8I, 1, "s32", "s8.s8", 80)
#define FP8_FORMATS(X)                                                            \
    X(e4m3, CUDA_R_8F_E4M3, CUDA_R_8F_E4M3, 1, "f32", "e4m3.e4m3", 89)            \
    X(e4m3_e5m2, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2, 1, "f32", "e4m3.e5m2", 89)       \
    X(e5m2_e4m3, CUDA_R_8F_E5M2, CUDA_R_8F_E4M3, 1, "f32", "e5m2.e4m3", 89)
#define TENSOR_FORMATS(X) WIDE_FORMATS(X) FP8_FORMATS(X)
#define FORMATS(X)                                                                \
    TENSOR_FORMATS(X)                                                             \
    X(f32, CUDA_R_32F, CUDA_R_32F, 4, "", "", 80)                                 \
    X(f64, CUDA_R_64F, CUDA_R_64F, 8, "", "", 80)

/* Hopper's kernels: the kind, the columns of a tile, and about how many cycles a stage of it takes. */
#define HOPPER_KERNELS(X)                                                         \
    X(dense, 256, 1024) X(dense, 192, 780) X(dense, 128, 610) X(dense, 64, 390)   \
    X(promoted, 256, 1100) X(promoted, 128, 600) X(promoted, 64, 400)             \
    X(sparse, 256, 700) X(sparse, 128, 420)

#define FORMAT_NAME(name, ...) FORMAT_##name,
typedef enum { FORMATS(FORMAT_NAME) FORMAT_NONE } Format;
// clang-format on

/* Tensor cores keep sums of FP8 in fewer bits than a float has; a promoted kernel moves them to floats at each stage.
 */
typedef enum { KIND_dense, KIND_promoted, KIND_sparse } Kind;

/* Divides numbers below 2^31 by `value`, with one multiplication. */
typedef struct {
    unsigned value, multiplier, shift;
} Divisor;

/* The order of tiles: slice by slice of d, and in each band by band, so that the tiles in work at one time find most of
 * a and b in the cache. The last band may be lower. */
typedef struct {
    unsigned count, across, full_bands;
    Divisor per_slice, per_band, height, last_height, splits;
} Tiling;

/* With several splits, each member's k is cut into runs of `depth`, and d has a member, or slice, for each run. */
typedef struct {
    int64_t m, n, k, depth;
    unsigned batch, splits;
    Tiling tiling;
    Term a, b, c, d; /* b is transposed, so that k runs along the columns of both factors. */
    Factor alpha, beta;
    Epilogue epilogue;
} Product;

/* ---- Plain kernels ---- */

enum {
    PLAIN_THREADS = 256,
    PLAIN_SIDE = 64,
    NARROW_COLUMNS = 4, /* A narrow tile has a row for each thread. */
    FINISH_ROWS = 128,
    FINISH_COLUMNS = 8,
    PACK_SIDE = 64,
};

/* ---- Ampere ---- */

enum { AMPERE_SIDE = 128, AMPERE_THREADS = 128, AMPERE_F64_THREADS = 256, AMPERE_SHARED = 48 << 10 };

/* ---- Hopper ---- */

enum {
    LINE_BYTES = 128, /* Tiles lie in shared memory as lines, whose chunks of 16 bytes are swizzled. */
    BOX_LINES = 64,
    BOX_BYTES = BOX_LINES * LINE_BYTES,
    HOPPER_ROWS = 128,
    HOPPER_THREADS = 384,
    HOPPER_SHARED = 227 << 10,
};

/* How the copy engine fetches a factor. The blocks of a cluster that share a tile each fetch some of its pieces. */
typedef struct {
    unsigned sharers; /* 1 or 2. */
    unsigned piece_lines;
    bool along_k, is_batch;
} Feed;

typedef struct {
    CUtensorMap a_map, b_map, d_map;
    Product product; /* Its tiles are those of whole clusters. */
    Feed a, b;
    Format format;
    unsigned element_size;
    bool varies_only_by_row;         /* Of the scales and the bias. */
    int mapped_rows, mapped_columns; /* Tiles that end within these can be stored by the copy engine. */
} HopperProduct;

/* A 2:4 sparse matrix is a grid of blocks, row by row, each for HOPPER_ROWS rows and LINE_BYTES of the dense matrix's
 * k. A block is as the tensor cores want it: a box of the values that are kept, and then their positions. */
#define SPARSE_BLOCK_BYTES(element_size) (BOX_BYTES + ((element_size) == 1 ? 2048 : 1024))
