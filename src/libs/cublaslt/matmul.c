#include "libs/cublaslt/matmul.h"

#include "libs/common/library.h"

static const char name[] = "cublasLtMatmul";

/* ---- Types ---- */

static bool fp8_exists(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d)
{
    bool inputs = element_is_fp8(a) && element_is_fp8(b) && (a == CUDA_R_8F_E4M3 || b == CUDA_R_8F_E4M3);
    return inputs && (element_is_fp8(d) ? element_is_half(c) : c == d && (element_is_half(d) || d == CUDA_R_32F));
}

bool matmul_exists(cublasComputeType_t compute, cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c,
                   cudaDataType d)
{
    cudaDataType base = compute_base(compute);
    if (element_is_fp8(a))
        return base == CUDA_R_32F && scale == CUDA_R_32F && fp8_exists(a, b, c, d);
    if (a != b || c != d)
        return false;
    if (base == CUDA_R_32I && d == CUDA_R_8I)
        return a == CUDA_R_8I && scale == CUDA_R_32F;
    if (element_is_complex(a) && element_is_complex(d) && element_is_half(element_real_type(a)))
        return scale == CUDA_C_32F && product_exists(base, element_real_type(a), element_real_type(d));
    return product_exists(base, a, d) && (scale == base || scale == product_scalar_type(base, d));
}

static cudaDataType default_bias_type(const Matmul *p)
{
    cudaDataType d = p->d.layout.type;
    if (element_is_fp8(p->a.layout.type))
        return p->c.layout.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return d == CUDA_R_8I ? CUDA_R_32F : d;
}

/* ---- What the descriptors say ---- */

static bool is_epilogue(cublasLtEpilogue_t epilogue)
{
    unsigned rest = epilogue & ~(unsigned)(BIAS | AUX), backward = epilogue & ~(unsigned)SUM_D;
    return epilogue == CUBLASLT_EPILOGUE_DEFAULT || epilogue == CUBLASLT_EPILOGUE_BIAS || rest == RELU ||
           rest == GELU || backward == CUBLASLT_EPILOGUE_DRELU || backward == CUBLASLT_EPILOGUE_DGELU ||
           epilogue == CUBLASLT_EPILOGUE_BGRADA || epilogue == CUBLASLT_EPILOGUE_BGRADB;
}

static const char *find_invalid(const Matmul *p)
{
    const MatmulDesc *desc = &p->desc;
    const Layout *a = &p->a.layout, *b = &p->b.layout, *c = &p->c.layout, *d = &p->d.layout;
    if (!is_operation(desc->transa) || !is_operation(desc->transb) || !is_epilogue(desc->epilogue) ||
        (unsigned)desc->pointer_mode > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
        return "no such operation, epilogue or pointer mode";
    if (rows_under(desc->transa, a) != p->m || rows_under(desc->transb, b) != p->k ||
        columns_under(desc->transb, b) != p->n || c->rows != p->m || c->columns != p->n)
        return "the matrices' shapes do not agree";
    if (a->batch != d->batch || b->batch != d->batch || c->batch != d->batch)
        return "the matrices' batch counts differ";
    return NULL;
}

static bool is_block_scaled(const MatmulDesc *desc)
{
    cublasLtMatmulMatrixScale_t outer = CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
    return (desc->a_scale.mode && desc->a_scale.mode != outer) || (desc->b_scale.mode && desc->b_scale.mode != outer) ||
           desc->c_scale.mode || desc->d_scale.mode || desc->aux_scale.mode || desc->d_out_scale.pointer;
}

static const char *find_unsupported(const Matmul *p)
{
    const MatmulDesc *desc = &p->desc;
    const Layout *a = &p->a.layout, *b = &p->b.layout;
    if (is_block_scaled(desc)) {
        DIAG_SAY_ONCE("%s with block scales is not supported", name);
        return "block scales";
    }
    if (!matmul_exists(desc->compute, desc->scale_type, a->type, b->type, p->c.layout.type, p->d.layout.type) ||
        !element_size(desc->bias_type) || !element_size(desc->aux_type))
        return "no such combination of types";
    if (desc->transc != CUBLAS_OP_N || desc->fill != CUBLAS_FILL_MODE_FULL)
        return "C is transposed, or is only a triangle";
    if (element_is_fp8(a->type) && ((desc->transa == CUBLAS_OP_N) != (a->order == CUBLASLT_ORDER_ROW) ||
                                    (desc->transb == CUBLAS_OP_N) == (b->order == CUBLASLT_ORDER_ROW)))
        return "FP8 needs A transposed and B not";
    unsigned allowed = CUBLASLT_EPILOGUE_DEFAULT | BIAS | SUM_A | SUM_B | (p->precision == CUDA_R_64F ? RELU : 0);
    if (p->precision != CUDA_R_32F && (desc->epilogue & ~allowed || desc->d_amax))
        return "this epilogue needs real data of at most single precision";
    return NULL;
}

cublasStatus_t matmul_describe(Matmul *p, cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, cublasLtMatrixLayout_t a,
                               cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d)
{
    if (!handle)
        return refuse(name, CUBLAS_STATUS_NOT_INITIALIZED, "the handle is null");
    const Layout *layouts[] = {(Layout *)a, (Layout *)b, (Layout *)(c ?: d), (Layout *)d};
    const char *fault = desc ? NULL : "the descriptor is null";
    for (size_t i = 0; i < COUNT_OF(layouts) && !fault; i++)
        fault = layout_fault(layouts[i]);
    if (fault)
        return refuse(name, CUBLAS_STATUS_INVALID_VALUE, fault);

    *p = (Matmul){.desc = *(MatmulDesc *)desc,
                  .a.layout = *layouts[0],
                  .b.layout = *layouts[1],
                  .c.layout = *layouts[2],
                  .d.layout = *layouts[3]};
    p->m = p->d.layout.rows;
    p->n = p->d.layout.columns;
    p->k = columns_under(p->desc.transa, &p->a.layout);
    p->precision = element_precision(p->d.layout.type);
    p->desc.bias_type = p->desc.bias_type == NO_TYPE ? default_bias_type(p) : p->desc.bias_type;
    p->desc.aux_type = p->desc.aux_type == NO_TYPE ? p->d.layout.type : p->desc.aux_type;
    if ((fault = find_invalid(p)))
        return refuse(name, CUBLAS_STATUS_INVALID_VALUE, fault);
    fault = find_unsupported(p);
    return fault ? refuse(name, CUBLAS_STATUS_NOT_SUPPORTED, fault) : CUBLAS_STATUS_SUCCESS;
}

/* ---- The call ---- */

static void take_factors(Call *call, Matmul *p, const void *alpha, const void *beta)
{
    cublasLtPointerMode_t mode = p->desc.pointer_mode;
    cudaDataType type = p->desc.scale_type;
    bool on_device = mode == CUBLASLT_POINTER_MODE_DEVICE;
    p->alphas = mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? alpha : NULL;
    p->betas = mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? beta : NULL;
    p->alpha = p->alphas ? scalar_of(1) : call_scalar(call, alpha, type, on_device);
    if (p->betas || mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO)
        p->beta = scalar_of(p->betas != NULL);
    else
        p->beta = call_scalar(call, beta, type, on_device);
    call_reads(call, span(p->alphas, (size_t)p->m * element_size(type)));
    call_reads(call, span(p->betas, (size_t)p->m * element_size(type)));
}

static const char *find_missing(const Matmul *p)
{
    enum { MASK_ALIGNMENT = 128 };
    const MatmulDesc *desc = &p->desc;
    bool multiplies = p->k && may_count(p->alpha);
    if (!p->d.data || ((multiplies || desc->epilogue & (SUM_A | SUM_B)) && (!p->a.data || !p->b.data)) ||
        (p->beta.value != 0 && !p->c.data))
        return "a matrix is null";
    if (desc->epilogue & (BIAS | SUM_A | SUM_B | SUM_D) && !desc->bias)
        return "the epilogue needs a bias pointer";
    if (desc->epilogue & AUX && (!desc->aux || desc->aux_ld < p->m))
        return "the epilogue needs an auxiliary pointer, and a leading dimension for it of at least m";
    if (desc->epilogue & AUX && desc->epilogue & (RELU | DRELU) && (desc->aux_ld | desc->aux_stride) % MASK_ALIGNMENT)
        return "the leading dimension and stride of ReLU's mask are not multiples of 128 bits";
    return NULL;
}

static void declare(Call *call, const Matmul *p)
{
    const MatmulDesc *desc = &p->desc;
    size_t m = (size_t)p->m, n = (size_t)p->n, ld = (size_t)desc->aux_ld, batch = (size_t)p->d.layout.batch;
    operand_declare(call, &p->a, false);
    operand_declare(call, &p->b, false);
    operand_declare(call, &p->c, false);
    operand_declare(call, &p->d, true);
    if (desc->epilogue & (BIAS | SUM_A | SUM_B | SUM_D))
        (desc->epilogue & BIAS ? call_reads : call_writes)(
            call, matrix_span(desc->bias, desc->epilogue & SUM_B ? n : m, desc->bias_stride > 0 ? batch : 1,
                              (size_t)desc->bias_stride, element_size(desc->bias_type)));
    if (desc->epilogue & AUX)
        (desc->epilogue & (DRELU | DGELU) ? call_reads : call_writes)(
            call, desc->epilogue & (RELU | DRELU) ? matrix_span(desc->aux, divide_up(m, 8), n, ld / 8, 1)
                                                  : matrix_span(desc->aux, m, n, ld, element_size(desc->aux_type)));
    call_writes(call, span(desc->d_amax, sizeof(float)));
    call_writes(call, span(desc->aux_amax, sizeof(float)));
    const Scale *scales[] = {&desc->a_scale, &desc->b_scale, &desc->c_scale, &desc->d_scale, &desc->aux_scale};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        call_reads(call, span(scales[i]->pointer, sizeof(float)));
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void *alpha, const void *a,
                              cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
                              const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algo, void *workspace,
                              size_t workspace_size, cudaStream_t stream)
{
    (void)algo;
    Matmul p;
    Call call = {.name = name, .stream = stream};
    cublasStatus_t status = matmul_describe(&p, handle, desc, a_layout, b_layout, c_layout, d_layout);
    if (status || !p.m || !p.n || !p.d.layout.batch)
        return status;
    if (!alpha || (!beta && p.desc.pointer_mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO))
        return refuse(name, CUBLAS_STATUS_INVALID_VALUE, "alpha or beta is null");
    take_factors(&call, &p, alpha, beta);
    p.a.data = (void *)a;
    p.b.data = (void *)b;
    p.c.data = may_count(p.beta) ? (void *)c : NULL;
    p.d.data = d;
    const char *fault = find_missing(&p);
    if (fault)
        return refuse(name, CUBLAS_STATUS_INVALID_VALUE, fault);
    if (library_uses_kernels())
        return status_of(gpu_matmul(&p, workspace, workspace_size, stream));
    declare(&call, &p);
    return status_of(call_run(&call, cpu_matmul, &p, sizeof p));
}
