/* cublasLtMatmul on the CPU. The epilogue is applied to each piece of the product as it is finished. */
#include "libs/common/gemm.h"
#include "libs/cublaslt/activation.h"
#include "libs/cublaslt/matmul.h"

#include <stdlib.h>
#include <string.h>

/* The bits of the largest magnitudes in the whole batch. */
typedef struct {
    _Atomic uint32_t d, aux;
} Largest;

typedef struct {
    const Matmul *matmul;
    Largest *largest;
    int64_t index; /* In the batch. */
    Number beta;
    Matrix c, d;
    Matrix unrounded; /* A copy of d before it is scaled, if SUM_D needs one. */
} Member;

static float scale_value(Scale scale) { return scalar_scale(scale) ? *scale.pointer : 1; }

/* ---- The epilogue ---- */

static void scale_line(const Matmul *p, GemmPiece piece, Number factor, void *line)
{
    if (factor != 1)
        line_combine(p->precision, piece.count, factor, line, 0, line);
}

/* The piece's rows of a vector that has an element for each row of d. */
static const void *rows_of(const Matmul *p, GemmPiece piece, const void *vector, cudaDataType type, int64_t offset,
                           Line *room)
{
    return line_of(matrix_from(matrix_of(vector, type, 0), offset + piece.row, 0), p->precision, piece.count, room);
}

static void apply_factors(const Member *member, GemmPiece piece)
{
    const Matmul *p = member->matmul;
    const float *a_scales = vector_scale(p->desc.a_scale), *b_scales = vector_scale(p->desc.b_scale);
    Line room;
    if (p->alphas)
        line_multiply(p->precision, piece.count,
                      rows_of(p, piece, p->alphas, p->desc.scale_type, member->index * p->desc.alpha_stride, &room),
                      piece.line);
    if (a_scales)
        line_multiply(p->precision, piece.count, rows_of(p, piece, a_scales, CUDA_R_32F, member->index * p->m, &room),
                      piece.line);
    if (b_scales)
        scale_line(p, piece, b_scales[member->index * p->n + piece.column], piece.line);
}

static void add_c_and_bias(const Member *member, GemmPiece piece)
{
    const Matmul *p = member->matmul;
    Line term, room;
    if (member->beta != 0) {
        line_load(&term, p->precision, matrix_from(member->c, piece.row, piece.column), piece.count);
        if (p->betas)
            line_multiply(p->precision, piece.count, rows_of(p, piece, p->betas, p->desc.scale_type, 0, &room), &term);
        line_combine(p->precision, piece.count, member->beta, &term, 1, piece.line);
    }
    if (p->desc.epilogue & BIAS)
        line_combine(p->precision, piece.count, 1,
                     rows_of(p, piece, p->desc.bias, p->desc.bias_type, member->index * p->desc.bias_stride, &room), 1,
                     piece.line);
}

static void keep_input(const Member *member, GemmPiece piece, Matrix aux)
{
    const MatmulDesc *desc = &member->matmul->desc;
    Line scaled;
    if (desc->aux_amax)
        track_largest(piece.count, piece.line, &member->largest->aux);
    line_combine(CUDA_R_32F, piece.count, scale_value(desc->aux_scale), piece.line, 0, &scaled);
    line_store(aux, &scaled, CUDA_R_32F, piece.count);
}

static void activate(const Member *member, GemmPiece piece)
{
    const MatmulDesc *desc = &member->matmul->desc;
    int64_t at = member->index * desc->aux_stride + piece.column * desc->aux_ld + piece.row;
    bool has_aux = desc->epilogue & AUX;
    uint8_t *mask = has_aux ? (uint8_t *)desc->aux + at / 8 : NULL;
    Matrix aux = matrix_of(has_aux ? element_at(desc->aux, desc->aux_type, at) : NULL, desc->aux_type, 0);
    Line room;
    if (desc->epilogue & RELU && member->matmul->precision == CUDA_R_64F) {
        for (double *x = piece.line; x < (double *)piece.line + piece.count; x++)
            *x = *x < 0 ? 0 : *x;
    } else if (desc->epilogue & RELU) {
        relu_forward(piece.count, piece.line, mask);
    } else if (desc->epilogue & DRELU) {
        relu_backward(piece.count, piece.line, mask);
    } else if (desc->epilogue & GELU) {
        if (has_aux)
            keep_input(member, piece, aux);
        gelu_forward(piece.count, piece.line);
    } else if (desc->epilogue & DGELU) {
        line_load(&room, CUDA_R_32F, aux, piece.count);
        scale_line(member->matmul, piece, scale_value(desc->aux_scale), &room);
        gelu_backward(piece.count, piece.line, (float *)&room);
    }
}

static void finish_piece(const void *context, GemmPiece piece)
{
    const Member *member = context;
    const Matmul *p = member->matmul;
    apply_factors(member, piece);
    add_c_and_bias(member, piece);
    activate(member, piece);
    if (p->desc.d_amax)
        track_largest(piece.count, piece.line, &member->largest->d);
    if (member->unrounded.data)
        line_store(matrix_from(member->unrounded, piece.row, piece.column), piece.line, p->precision, piece.count);
    scale_line(p, piece, scale_value(p->desc.d_scale), piece.line);
    line_store(matrix_from(member->d, piece.row, piece.column), piece.line, p->precision, piece.count);
}

/* ---- The product ---- */

/* A bias's gradient: the sums of a's rows. */
static void sum_into_bias(const Member *member, Matrix a, int64_t rows, int64_t columns, Number factor)
{
    const Matmul *p = member->matmul;
    Element one = element_of(p->precision, 1);
    Matrix ones = {.data = &one, .type = p->precision};
    Matrix bias = matrix_from(matrix_of(p->desc.bias, p->desc.bias_type, rows), member->index * p->desc.bias_stride, 0);
    gemm_run(&(Gemm){rows, 1, columns, p->precision, factor, 0, a, ones, bias});
}

/* Whether it is a product such as cuBLAS has, which can be accumulated where it lies. */
static bool is_plain(const Member *member)
{
    const Matmul *p = member->matmul;
    const MatmulDesc *desc = &p->desc;
    bool in_place = member->c.data == member->d.data && member->c.type == member->d.type &&
                    member->c.row_step == member->d.row_step && member->c.column_step == member->d.column_step;
    return (member->beta == 0 || in_place) && !(desc->epilogue & (RELU | GELU | BIAS | AUX)) && !p->alphas &&
           !desc->a_scale.mode && !desc->b_scale.mode && !desc->d_scale.pointer && !desc->d_amax;
}

static void multiply(Member *member, Matrix a, Matrix b)
{
    const Matmul *p = member->matmul;
    float a_scale = scale_value(p->desc.a_scale), b_scale = scale_value(p->desc.b_scale);
    Gemm gemm = {p->m,         p->n, p->k, p->precision, scalar_value(p->alpha) * a_scale * b_scale,
                 member->beta, a,    b,    member->d};
    if (p->desc.epilogue & SUM_A)
        sum_into_bias(member, a, p->m, p->k, a_scale);
    if (p->desc.epilogue & SUM_B)
        sum_into_bias(member, matrix_transposed(b), p->n, p->k, b_scale);
    if (p->desc.epilogue & SUM_D) {
        member->unrounded = matrix_of(call_allocate((size_t)p->n, (size_t)p->m * sizeof(float)), CUDA_R_32F, p->m);
        if (!member->unrounded.data)
            return;
    }
    if (is_plain(member))
        gemm_run(&gemm);
    else
        gemm_in_pieces(&gemm, finish_piece, member);
    if (member->unrounded.data)
        sum_into_bias(member, member->unrounded, p->m, p->n, 1);
    free(member->unrounded.data);
}

static void run_member(const void *context, size_t index)
{
    Member member = *(const Member *)context;
    const Matmul *p = member.matmul;
    View a = {0}, b = {0}, c = {0}, d = {0};
    bool ready = view_to_read(&a, &p->a, index) && view_to_read(&b, &p->b, index) && view_to_read(&c, &p->c, index) &&
                 view_to_write(&d, &p->d, index);
    member.index = (int64_t)index;
    member.c = c.matrix;
    member.d = d.matrix;
    if (ready)
        multiply(&member, matrix_under(p->desc.transa, a.matrix), matrix_under(p->desc.transb, b.matrix));
    view_close(&d, ready);
    view_close(&c, ready);
    view_close(&b, ready);
    view_close(&a, ready);
}

static void store_largest(float *amax, uint32_t bits)
{
    if (amax)
        memcpy(amax, &bits, sizeof bits);
}

void cpu_matmul(const void *matmul)
{
    const Matmul *p = matmul;
    Largest largest = {0};
    Member each = {.matmul = p, .largest = &largest};
    each.beta = p->c.data ? scalar_value(p->beta) * scale_value(p->desc.c_scale) : 0;
    call_in_parallel((size_t)p->d.layout.batch, run_member, &each);
    store_largest(p->desc.d_amax, largest.d);
    store_largest(p->desc.epilogue & GELU && p->desc.epilogue & AUX ? p->desc.aux_amax : NULL, largest.aux);
}
