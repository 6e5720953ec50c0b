/* Between the plan of a product (gemm.c) and the families of kernels that can carry it out. */
#pragma once
#include "libs/common/kernels.h"
#include "libs/gemm/gemm.h"
#include "libs/gemm/product.h"

typedef struct {
    const char *name;
    cudaDataType a, b;
    int size, capability;
} FormatInfo;

extern const FormatInfo formats[FORMAT_NONE];

typedef struct {
    Product product;
    cudaDataType precision;
    Format format;
    Kind kind;
    int capability, multiprocessors;
    unsigned tile_rows, tile_columns;
    CUstream stream;
} Job;

typedef struct {
    /* Whether it wants a format's factors aligned, and takes only the epilogue's usual types. */
    bool is_fast;
    /* Chooses the tile and the number of splits. */
    void (*divide)(Job *job);
    CUresult (*launch)(Job *job);
} Path;

extern const Path plain_path, ampere_path, hopper_path;

CUresult multiply_as_real(const GpuGemm *gemm, CUstream stream);

CUresult launch_finish(Job *job);

/* Copies the product's a to its d. */
CUresult launch_pack(Job *job);

/* How many tiles of this size there are in all members. */
static inline double tiles_of(const Product *p, unsigned rows, unsigned columns)
{
    return (double)divide_up((uint64_t)p->m, rows) * (double)divide_up((uint64_t)p->n, columns) * p->batch;
}

/* Sets the tiling, unless there are too many tiles. */
bool lay_tiles(Product *p, unsigned rows, unsigned columns, unsigned splits);

/* Whether the copy engine and cp.async can take these lines, which run along the columns or else down the rows. */
bool has_aligned_lines(const Term *t, bool along_columns);
