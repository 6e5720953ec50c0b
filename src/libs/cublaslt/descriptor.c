/* Making descriptors, and their attributes. Values are checked when they are used. */
#include "libs/cublaslt/descriptor.h"

#include <stdlib.h>
#include <string.h>

/* These two are only kept for those who ask: our one algorithm suits every preference, and emulates nothing. */
typedef struct {
    uint64_t workspace, implementations;
    uint32_t search, reductions, alignments[4];
    float waves;
} Preference;

typedef struct {
    int32_t strategy, special_values, mantissa_control, mantissa_bits, mantissa_offset;
    int32_t *mantissa_count;
} Emulation;

static const Field layout_fields[] = {
    [CUBLASLT_MATRIX_LAYOUT_TYPE] = FIELD(Layout, type),
    [CUBLASLT_MATRIX_LAYOUT_ORDER] = FIELD(Layout, order),
    [CUBLASLT_MATRIX_LAYOUT_ROWS] = FIELD(Layout, rows),
    [CUBLASLT_MATRIX_LAYOUT_COLS] = FIELD(Layout, columns),
    [CUBLASLT_MATRIX_LAYOUT_LD] = FIELD(Layout, ld),
    [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = FIELD(Layout, batch),
    [CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = FIELD(Layout, stride),
    [CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET] = FIELD(Layout, plane_offset),
    [CUBLASLT_MATRIX_LAYOUT_BATCH_MODE] = FIELD(Layout, batch_mode),
};

static const Field matmul_fields[] = {
    [CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = FIELD(MatmulDesc, compute),
    [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = FIELD(MatmulDesc, scale_type),
    [CUBLASLT_MATMUL_DESC_POINTER_MODE] = FIELD(MatmulDesc, pointer_mode),
    [CUBLASLT_MATMUL_DESC_TRANSA] = FIELD(MatmulDesc, transa),
    [CUBLASLT_MATMUL_DESC_TRANSB] = FIELD(MatmulDesc, transb),
    [CUBLASLT_MATMUL_DESC_TRANSC] = FIELD(MatmulDesc, transc),
    [CUBLASLT_MATMUL_DESC_FILL_MODE] = FIELD(MatmulDesc, fill),
    [CUBLASLT_MATMUL_DESC_EPILOGUE] = FIELD(MatmulDesc, epilogue),
    [CUBLASLT_MATMUL_DESC_BIAS_POINTER] = FIELD(MatmulDesc, bias),
    [CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] = FIELD(MatmulDesc, bias_stride),
    [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = FIELD(MatmulDesc, bias_type),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] = FIELD(MatmulDesc, aux),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] = FIELD(MatmulDesc, aux_ld),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] = FIELD(MatmulDesc, aux_stride),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE] = FIELD(MatmulDesc, aux_type),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER] = FIELD(MatmulDesc, aux_amax),
    [CUBLASLT_MATMUL_DESC_AMAX_D_POINTER] = FIELD(MatmulDesc, d_amax),
    [CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE] = FIELD(MatmulDesc, alpha_stride),
    [CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET] = FIELD(MatmulDesc, sm_count),
    [CUBLASLT_MATMUL_DESC_FAST_ACCUM] = FIELD(MatmulDesc, fast_accumulation),
    [CUBLASLT_MATMUL_DESC_EMULATION_DESCRIPTOR] = FIELD(MatmulDesc, emulation),
    [CUBLASLT_MATMUL_DESC_A_SCALE_POINTER] = FIELD(MatmulDesc, a_scale.pointer),
    [CUBLASLT_MATMUL_DESC_A_SCALE_MODE] = FIELD(MatmulDesc, a_scale.mode),
    [CUBLASLT_MATMUL_DESC_B_SCALE_POINTER] = FIELD(MatmulDesc, b_scale.pointer),
    [CUBLASLT_MATMUL_DESC_B_SCALE_MODE] = FIELD(MatmulDesc, b_scale.mode),
    [CUBLASLT_MATMUL_DESC_C_SCALE_POINTER] = FIELD(MatmulDesc, c_scale.pointer),
    [CUBLASLT_MATMUL_DESC_C_SCALE_MODE] = FIELD(MatmulDesc, c_scale.mode),
    [CUBLASLT_MATMUL_DESC_D_SCALE_POINTER] = FIELD(MatmulDesc, d_scale.pointer),
    [CUBLASLT_MATMUL_DESC_D_SCALE_MODE] = FIELD(MatmulDesc, d_scale.mode),
    [CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER] = FIELD(MatmulDesc, d_out_scale.pointer),
    [CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE] = FIELD(MatmulDesc, d_out_scale.mode),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER] = FIELD(MatmulDesc, aux_scale.pointer),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE] = FIELD(MatmulDesc, aux_scale.mode),
};

static const Field transform_fields[] = {
    [CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE] = FIELD(TransformDesc, scale_type),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE] = FIELD(TransformDesc, pointer_mode),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA] = FIELD(TransformDesc, transa),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB] = FIELD(TransformDesc, transb),
};

static const Field preference_fields[] = {
    [CUBLASLT_MATMUL_PREF_SEARCH_MODE] = FIELD(Preference, search),
    [CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = FIELD(Preference, workspace),
    [CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK] = FIELD(Preference, reductions),
    [CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT] = FIELD(Preference, waves),
    [CUBLASLT_MATMUL_PREF_IMPL_MASK] = FIELD(Preference, implementations),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] = FIELD(Preference, alignments[0]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES] = FIELD(Preference, alignments[1]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES] = FIELD(Preference, alignments[2]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] = FIELD(Preference, alignments[3]),
};

static const Field emulation_fields[] = {
    [CUBLASLT_EMULATION_DESC_STRATEGY] = FIELD(Emulation, strategy),
    [CUBLASLT_EMULATION_DESC_SPECIAL_VALUES_SUPPORT] = FIELD(Emulation, special_values),
    [CUBLASLT_EMULATION_DESC_FIXEDPOINT_MANTISSA_CONTROL] = FIELD(Emulation, mantissa_control),
    [CUBLASLT_EMULATION_DESC_FIXEDPOINT_MAX_MANTISSA_BIT_COUNT] = FIELD(Emulation, mantissa_bits),
    [CUBLASLT_EMULATION_DESC_FIXEDPOINT_MANTISSA_BIT_OFFSET] = FIELD(Emulation, mantissa_offset),
    [CUBLASLT_EMULATION_DESC_FIXEDPOINT_MANTISSA_BIT_COUNT_POINTER] = FIELD(Emulation, mantissa_count),
};

static Field find_field(Fields fields, unsigned attribute)
{
    return attribute < fields.count ? fields.fields[attribute] : (Field){0};
}

cublasStatus_t attribute_set(void *descriptor, Fields fields, unsigned attribute, const void *value, size_t size)
{
    Field field = find_field(fields, attribute);
    if (!descriptor || !value || !field.size || size != field.size)
        return refuse("SetAttribute", CUBLAS_STATUS_INVALID_VALUE,
                      "a null pointer, no such attribute, or a wrong size");
    memcpy((char *)descriptor + field.offset, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t attribute_get(const void *descriptor, Fields fields, unsigned attribute, void *value, size_t size,
                             size_t *written)
{
    Field field = find_field(fields, attribute);
    if (!descriptor || !field.size || (size ? !value || size != field.size : !written))
        return refuse("GetAttribute", CUBLAS_STATUS_INVALID_VALUE,
                      "a null pointer, no such attribute, or a wrong size");
    if (size)
        memcpy(value, (const char *)descriptor + field.offset, size);
    if (written)
        *written = field.size;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t initialize(void *descriptor, size_t room, const void *contents, size_t size)
{
    if (!descriptor || room < size)
        return descriptor ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_INVALID_VALUE;
    memcpy(descriptor, contents, size);
    return CUBLAS_STATUS_SUCCESS;
}

#define OPEN(...) , ##__VA_ARGS__

/* `parameters` are those of Create and Init, and what follows initialises the Type from them. */
#define DESCRIPTOR(name, Attribute, Type, table, parameters, ...)                                               \
    static_assert(sizeof(Type) <= sizeof(name##Opaque_t), "it fits where programs keep it");                    \
    cublasStatus_t name##Init_internal(name##_t descriptor, size_t size OPEN parameters)                        \
    {                                                                                                           \
        return initialize(descriptor, size, &(Type){__VA_ARGS__}, sizeof(Type));                                \
    }                                                                                                           \
    cublasStatus_t name##Create(name##_t *descriptor OPEN parameters)                                           \
    {                                                                                                           \
        if (!descriptor)                                                                                        \
            return CUBLAS_STATUS_INVALID_VALUE;                                                                 \
        *descriptor = calloc(1, sizeof **descriptor);                                                           \
        return *descriptor ? initialize(*descriptor, sizeof(Type), &(Type){__VA_ARGS__}, sizeof(Type))          \
                           : CUBLAS_STATUS_ALLOC_FAILED;                                                        \
    }                                                                                                           \
    cublasStatus_t name##Destroy(name##_t descriptor)                                                           \
    {                                                                                                           \
        free(descriptor);                                                                                       \
        return CUBLAS_STATUS_SUCCESS;                                                                           \
    }                                                                                                           \
    cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void *value, size_t size) \
    {                                                                                                           \
        return attribute_set(descriptor, FIELDS(table), attribute, value, size);                                \
    }                                                                                                           \
    cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void *value, size_t size,       \
                                      size_t *written)                                                          \
    {                                                                                                           \
        return attribute_get(descriptor, FIELDS(table), attribute, value, size, written);                       \
    }

DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, Layout, layout_fields,
           (cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld), .type = type, .rows = (int64_t)rows,
           .columns = (int64_t)columns, .ld = ld, .batch = 1)
DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, MatmulDesc, matmul_fields,
           (cublasComputeType_t compute, cudaDataType scale_type), .compute = compute, .scale_type = scale_type,
           .bias_type = NO_TYPE, .aux_type = NO_TYPE, .fill = CUBLAS_FILL_MODE_FULL,
           .epilogue = CUBLASLT_EPILOGUE_DEFAULT)
DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t, TransformDesc, transform_fields,
           (cudaDataType scale_type), .scale_type = scale_type)
DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, Preference, preference_fields, (),
           .implementations = UINT64_MAX, .reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
           .alignments = {256, 256, 256, 256})
DESCRIPTOR(cublasLtEmulationDesc, cublasLtEmulationDescAttributes_t, Emulation, emulation_fields, (),
           .special_values = CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT)
