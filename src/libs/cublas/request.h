/* A call to one of cuBLAS's routines, in the one form that all of them share.
 *
 * An entry point (entry.c) copies its arguments into a Request. The routine's family checks it and gives each operand
 * its shape (check.c). It is then run for each member of its batch (submit.c) by the family's executor (cpu_*.c),
 * or queued as kernels (gpu/). */
#pragma once
#include "libs/common/fortran.h"
#include "libs/cublas/shared.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    bool waits;      /* For every call, as cublasXt does. */
    void *workspace; /* For kernels' temporaries, until the stream changes. */
    size_t workspace_size;
    cublasMath_t math; /* Lets kernels use TF32. */
    /* These are kept for those who ask. Nothing depends on them. */
    cublasAtomicsMode_t atomics;
    cublasEmulationStrategy_t emulation;
    cudaEmulationSpecialValuesSupport special_values;
    cudaEmulationMantissaControl mantissa_control;
    int sm_count, mantissa_bits, mantissa_offset;
};

typedef enum { UNUSED, READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN } Access;

/* A matrix in column order. A vector is one row, whose `ld` is the increment. */
typedef struct {
    void *data;
    cudaDataType type;
    Access access;
    int64_t rows, columns, ld;
    int64_t stride; /* From one member of the batch to the next, unless... */
    bool listed;    /* ...`data` is an array of their addresses. */
    bool optional;  /* It may be null. */
} Operand;

/* The parameters that only some routines of a kind have. */
typedef enum {
    HAS_TRANS = 1 << 0,
    HAS_UPLO = 1 << 1,
    HAS_DIAG = 1 << 2,
    HAS_M = 1 << 3,
    HAS_K = 1 << 4,
    HAS_KL = 1 << 5,
    HAS_LDA = 1 << 6,
    HAS_ALPHA = 1 << 7,
    HAS_BETA = 1 << 8,
    HAS_COMPUTE = 1 << 9,
} Has;

enum { OPERAND_COUNT = 8, ROTM_PARAMETERS = 5, WORKSPACE_ALIGNMENT = 256 };

typedef struct Family Family;
typedef struct Steps Steps;

typedef struct {
    const char *name;
    const Family *family;
    cublasStatus_t status; /* Of the first check that failed. */
    bool device_pointers;  /* The pointer mode. */
    bool in_host_memory;   /* The results are. */
    Has has;
    cublasOperation_t transa, transb;
    cublasFillMode_t uplo;
    cublasSideMode_t side;
    cublasDiagType_t diag;
    cublasComputeType_t compute;
    cublasGemmAlgo_t algo;
    cudaDataType precision; /* Of the arithmetic. */
    int64_t m, n, k, kl, ku, batch;
    Scalar alpha, beta; /* They point to the caller's until they are checked. */
    union {
        struct {
            Operand a, b, c, x, y, result, pivots, infos;
        };
        Operand operands[OPERAND_COUNT];
    };
    int *info;
    bool index_64;                    /* The routine's integers are. */
    double rotation[ROTM_PARAMETERS]; /* rotm's A, if that was in host memory. */
} Request;

struct Family {
    void (*check)(Request *request);
    void (*run)(const Request *request); /* One member of the batch, with its scalars read. */
    void (*queue)(Steps *steps, const Request *request);
    bool variant; /* Conjugates, or where that has no meaning, is the second of a pair. */
    Fortran blas;
};

#define FAMILY(name, ...) extern const Family family_##name;
#include "libs/cublas/families.def"
#undef FAMILY

/* Host arrays with an element for each group of products. */
typedef struct {
    int64_t count;
    const cublasOperation_t *transa, *transb;
    const void *m, *n, *k, *lda, *ldb, *ldc, *size;
} Groups;

/* Checks a request, and issues it if it is sound and has anything to do. Only family_grouped has groups. */
cublasStatus_t request_submit(cublasHandle_t handle, Request *request, const Groups *groups);

/* Queues the kernels for a sound request, and waits for a result in host memory. */
CUresult request_launch(cublasHandle_t handle, const Request *request);

static inline bool is_touched(const Operand *operand) { return operand->access && operand->rows && operand->columns; }
static inline bool has(const Request *request, Has parameter) { return request->has & parameter; }
static inline Matrix as_matrix(const Operand *operand) { return matrix_of(operand->data, operand->type, operand->ld); }

/* A vector as a column. With a negative increment it runs backwards from the far end. */
static inline Matrix as_column(const Operand *x)
{
    Matrix column = {x->data, x->type, x->ld, 0, false};
    return matrix_from(column, x->ld < 0 ? 1 - x->columns : 0, 0);
}

/* Modes as BLAS spells them. */
static inline const char *trans_letter(const Request *r) { return &"NTC"[r->transa]; }
static inline const char *uplo_letter(const Request *r) { return &"LU"[r->uplo]; }
static inline const char *side_letter(const Request *r) { return &"LR"[r->side]; }
static inline const char *diag_letter(const Request *r) { return &"NU"[r->diag]; }

#define FAMILY(name, check, run, ...)       \
    void check_##check(Request *request);   \
    void cpu_##run(const Request *request); \
    void queue_##run(Steps *steps, const Request *request);
#include "libs/cublas/families.def"
#undef FAMILY
