/* The library's handle, the descriptors, and their attributes. */
#include "libs/cusparselt/descriptors.h"

#include "libs/common/field.h"
#include "libs/common/library.h"

#include <float.h>
#include <string.h>

#define name __func__

/* There is one algorithm, so these are only kept for those who ask. */
typedef struct {
    int id, id_count, iterations, splits, split_mode, split_buffers;
} Selection;

static_assert(sizeof(Matmul) <= sizeof(cusparseLtMatmulPlan_t), "a plan holds its product");

static Status forget(const void *descriptor)
{
    return descriptor ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

Status cusparseLtDestroy(const cusparseLtHandle_t *handle) { return forget(handle); }
Status cusparseLtMatDescriptorDestroy(const cusparseLtMatDescriptor_t *layout) { return forget(layout); }
Status cusparseLtMatmulAlgSelectionDestroy(const cusparseLtMatmulAlgSelection_t *selection)
{
    return forget(selection);
}
Status cusparseLtMatmulPlanDestroy(const cusparseLtMatmulPlan_t *plan) { return forget(plan); }

/* ---- The library ---- */

Status cusparseLtInit(cusparseLtHandle_t *handle)
{
    CUcontext context;
    REQUIRE(handle);
    *handle = (cusparseLtHandle_t){{0}};
    return library_context(&context) ? CUSPARSE_STATUS_NOT_INITIALIZED : CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtGetVersion(const cusparseLtHandle_t *handle, int *version)
{
    REQUIRE(handle && version);
    *version = CUSPARSELT_VERSION;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUSPARSELT_VER_MAJOR, CUSPARSELT_VER_MINOR, CUSPARSELT_VER_PATCH};
    REQUIRE(value && (size_t)type < COUNT_OF(parts));
    *value = parts[type];
    return CUSPARSE_STATUS_SUCCESS;
}

const char *cusparseLtGetErrorName(Status status) { return sparse_status_name(status); }
const char *cusparseLtGetErrorString(Status status) { return sparse_status_text(status); }

/* ---- Matrices ---- */

Matrix matrix_under(cusparseOperation_t op, const Layout *l, const void *data)
{
    Matrix a = matrix_of(data, l->type, l->ld);
    return (l->order == CUSPARSE_ORDER_ROW) == (op == CUSPARSE_OPERATION_NON_TRANSPOSE) ? matrix_transposed(a) : a;
}

Status cusparseLtDenseDescriptorInit(const cusparseLtHandle_t *handle, cusparseLtMatDescriptor_t *layout, int64_t rows,
                                     int64_t columns, int64_t ld, uint32_t alignment, cudaDataType type,
                                     cusparseOrder_t order)
{
    REQUIRE(handle && layout && rows > 0 && columns > 0 && alignment && is_order(order));
    int64_t length = order == CUSPARSE_ORDER_ROW ? columns : rows, lines = order == CUSPARSE_ORDER_ROW ? rows : columns;
    REQUIRE(ld >= length);
    SUPPORT(MAX(ld, lines) <= INT32_MAX / 16, "so large a matrix");
    SUPPORT(element_is_half(type) || element_is_fp8(type) || type == CUDA_R_32F || type == CUDA_R_8I ||
                type == CUDA_R_32I,
            "this type");
    *(Layout *)layout = (Layout){rows, columns, ld, ld * lines, type, order, 1, false};
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtStructuredDescriptorInit(const cusparseLtHandle_t *handle, cusparseLtMatDescriptor_t *layout,
                                          int64_t rows, int64_t columns, int64_t ld, uint32_t alignment,
                                          cudaDataType type, cusparseOrder_t order, cusparseLtSparsity_t sparsity)
{
    REQUIRE(sparsity == CUSPARSELT_SPARSITY_50_PERCENT);
    TRY(cusparseLtDenseDescriptorInit(handle, layout, rows, columns, ld, alignment, type, order));
    SUPPORT(rows % 4 == 0 && columns % 4 == 0, "sizes that are not multiples of 4");
    SUPPORT(type != CUDA_R_32I, "this type");
    ((Layout *)layout)->structured = true;
    return CUSPARSE_STATUS_SUCCESS;
}

/* ---- Products ---- */

static bool types_exist(const Matmul *p, cusparseComputeType compute)
{
    cudaDataType a = p->a.type, b = p->b.type, c = p->c.type, d = p->d.type;
    if (element_is_fp8(a))
        return element_is_fp8(b) && (a == CUDA_R_8F_E4M3 || b == CUDA_R_8F_E4M3 || a == b) &&
               compute == CUSPARSE_COMPUTE_32F &&
               (element_is_fp8(d) ? element_is_half(c) : c == d && (element_is_half(d) || d == CUDA_R_32F));
    if (a == CUDA_R_8I)
        return b == a && c == d && compute == CUSPARSE_COMPUTE_32I && (d == a || d == CUDA_R_32I || element_is_half(d));
    return b == a && c == d && (d == a || d == CUDA_R_32F) &&
           (compute == CUSPARSE_COMPUTE_32F || (compute == CUSPARSE_COMPUTE_16F && d == CUDA_R_16F));
}

static bool has_shape(const Layout *l, cusparseOperation_t op, int64_t rows, int64_t columns)
{
    return op == CUSPARSE_OPERATION_NON_TRANSPOSE ? l->rows == rows && l->columns == columns
                                                  : l->rows == columns && l->columns == rows;
}

Status cusparseLtMatmulDescriptorInit(const cusparseLtHandle_t *handle, cusparseLtMatmulDescriptor_t *matmul,
                                      cusparseOperation_t op_a, cusparseOperation_t op_b,
                                      const cusparseLtMatDescriptor_t *a, const cusparseLtMatDescriptor_t *b,
                                      const cusparseLtMatDescriptor_t *c, const cusparseLtMatDescriptor_t *d,
                                      cusparseComputeType compute)
{
    REQUIRE(handle && matmul && a && b && c && d && is_operation(op_a) && is_operation(op_b));
    Matmul p = {*(const Layout *)a, *(const Layout *)b, *(const Layout *)c, *(const Layout *)d, op_a, op_b,
                .ceiling = FLT_MAX, .gelu_scale = 1};
    int64_t m = p.d.rows, n = p.d.columns, k = op_a == CUSPARSE_OPERATION_NON_TRANSPOSE ? p.a.columns : p.a.rows;
    REQUIRE(has_shape(&p.a, op_a, m, k) && has_shape(&p.b, op_b, k, n) && p.c.rows == m && p.c.columns == n);
    REQUIRE(p.a.structured != p.b.structured && !p.c.structured && !p.d.structured);
    REQUIRE((p.a.batch == 1 || p.a.batch == p.d.batch) && (p.b.batch == 1 || p.b.batch == p.d.batch) &&
            p.c.batch == p.d.batch);
    SUPPORT(types_exist(&p, compute), "this combination of types");
    *(Matmul *)matmul = p;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtMatmulAlgSelectionInit(const cusparseLtHandle_t *handle, cusparseLtMatmulAlgSelection_t *selection,
                                        const cusparseLtMatmulDescriptor_t *matmul, cusparseLtMatmulAlg_t algorithm)
{
    REQUIRE(handle && selection && matmul && algorithm == CUSPARSELT_MATMUL_ALG_DEFAULT);
    *(Selection *)selection = (Selection){0, 1, 5, 1, CUSPARSELT_SPLIT_K_MODE_ONE_KERNEL, 0};
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtMatmulPlanInit(const cusparseLtHandle_t *handle, cusparseLtMatmulPlan_t *plan,
                                const cusparseLtMatmulDescriptor_t *matmul,
                                const cusparseLtMatmulAlgSelection_t *selection)
{
    REQUIRE(handle && plan && matmul && selection);
    const Matmul *p = (const Matmul *)matmul;
    unsigned modes = p->a_scale.mode | p->b_scale.mode | p->c_scale.mode | p->d_scale.mode;
    SUPPORT(modes <= CUSPARSELT_MATMUL_MATRIX_SCALE_SCALAR_32F && !p->d_out_scale.mode, "block scales");
    REQUIRE(!(p->relu && p->gelu));
    *(Matmul *)plan = *p;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseLtMatmulGetWorkspace(const cusparseLtHandle_t *handle, const cusparseLtMatmulPlan_t *plan, size_t *size)
{
    REQUIRE(handle && plan && size);
    *size = 0;
    return CUSPARSE_STATUS_SUCCESS;
}

/* ---- Attributes ---- */

static const Field layout_fields[] = {
    [CUSPARSELT_MAT_NUM_BATCHES] = FIELD(Layout, batch),
    [CUSPARSELT_MAT_BATCH_STRIDE] = FIELD(Layout, stride),
};

#define SCALE_FIELDS(NAME, scale)                                  \
    [CUSPARSELT_MATMUL_##NAME##_MODE] = FIELD(Matmul, scale.mode), \
    [CUSPARSELT_MATMUL_##NAME##_POINTER] = FIELD(Matmul, scale.pointer)
static const Field matmul_fields[] = {
    [CUSPARSELT_MATMUL_ACTIVATION_RELU] = FIELD(Matmul, relu),
    [CUSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND] = FIELD(Matmul, ceiling),
    [CUSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD] = FIELD(Matmul, threshold),
    [CUSPARSELT_MATMUL_ACTIVATION_GELU] = FIELD(Matmul, gelu),
    [CUSPARSELT_MATMUL_ACTIVATION_GELU_SCALING] = FIELD(Matmul, gelu_scale),
    [CUSPARSELT_MATMUL_ALPHA_VECTOR_SCALING] = FIELD(Matmul, alpha_vector),
    [CUSPARSELT_MATMUL_BETA_VECTOR_SCALING] = FIELD(Matmul, beta_vector),
    [CUSPARSELT_MATMUL_BIAS_STRIDE] = FIELD(Matmul, bias_stride),
    [CUSPARSELT_MATMUL_BIAS_POINTER] = FIELD(Matmul, bias),
    [CUSPARSELT_MATMUL_SPARSE_MAT_POINTER] = FIELD(Matmul, sparse_hint),
    SCALE_FIELDS(A_SCALE, a_scale),
    SCALE_FIELDS(B_SCALE, b_scale),
    SCALE_FIELDS(C_SCALE, c_scale),
    SCALE_FIELDS(D_SCALE, d_scale),
    SCALE_FIELDS(D_OUT_SCALE, d_out_scale),
};

static const Field selection_fields[] = {
    [CUSPARSELT_MATMUL_ALG_CONFIG_ID] = FIELD(Selection, id),
    [CUSPARSELT_MATMUL_ALG_CONFIG_MAX_ID] = FIELD(Selection, id_count),
    [CUSPARSELT_MATMUL_SEARCH_ITERATIONS] = FIELD(Selection, iterations),
    [CUSPARSELT_MATMUL_SPLIT_K] = FIELD(Selection, splits),
    [CUSPARSELT_MATMUL_SPLIT_K_MODE] = FIELD(Selection, split_mode),
    [CUSPARSELT_MATMUL_SPLIT_K_BUFFERS] = FIELD(Selection, split_buffers),
};

/* `settle` checks or completes the descriptor once an attribute is set. */
#define ACCESSORS(Prefix, Descriptor, Attribute, fields, settle)                                                     \
    Status Prefix##SetAttribute(const cusparseLtHandle_t *handle, Descriptor *descriptor, Attribute attribute,       \
                                const void *value, size_t size)                                                      \
    {                                                                                                                \
        REQUIRE(handle && descriptor && value && (size_t)attribute < COUNT_OF(fields) &&                             \
                size == fields[attribute].size);                                                                     \
        Descriptor changed = *descriptor;                                                                            \
        memcpy(changed.data + fields[attribute].offset, value, size);                                                \
        REQUIRE(settle((void *)&changed, attribute));                                                                \
        *descriptor = changed;                                                                                       \
        return CUSPARSE_STATUS_SUCCESS;                                                                              \
    }                                                                                                                \
    Status Prefix##GetAttribute(const cusparseLtHandle_t *handle, const Descriptor *descriptor, Attribute attribute, \
                                void *value, size_t size)                                                            \
    {                                                                                                                \
        REQUIRE(handle && descriptor && value && (size_t)attribute < COUNT_OF(fields) &&                             \
                size == fields[attribute].size);                                                                     \
        memcpy(value, descriptor->data + fields[attribute].offset, size);                                            \
        return CUSPARSE_STATUS_SUCCESS;                                                                              \
    }

static bool is_valid_batch(const Layout *l, cusparseLtMatDescAttribute_t attribute)
{
    return attribute == CUSPARSELT_MAT_NUM_BATCHES ? l->batch > 0 : l->stride >= 0;
}

static bool add_what_is_implied(Matmul *p, cusparseLtMatmulDescAttribute_t attribute)
{
    p->gelu |= attribute == CUSPARSELT_MATMUL_ACTIVATION_GELU_SCALING;
    p->alpha_vector |= p->beta_vector;
    return true;
}

static bool is_writable(const Selection *selection, cusparseLtMatmulAlgAttribute_t attribute)
{
    return attribute != CUSPARSELT_MATMUL_ALG_CONFIG_MAX_ID && selection->id >= 0;
}

ACCESSORS(cusparseLtMatDesc, cusparseLtMatDescriptor_t, cusparseLtMatDescAttribute_t, layout_fields, is_valid_batch)
ACCESSORS(cusparseLtMatmulDesc, cusparseLtMatmulDescriptor_t, cusparseLtMatmulDescAttribute_t, matmul_fields,
          add_what_is_implied)
ACCESSORS(cusparseLtMatmulAlg, cusparseLtMatmulAlgSelection_t, cusparseLtMatmulAlgAttribute_t, selection_fields,
          is_writable)
