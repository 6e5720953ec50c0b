#include "libs/cublaslt/layout.h"

#include <stdlib.h>
#include <string.h>

/* How many runs of elements lie `ld` apart, and how long each is. */
static int64_t run_count(const Layout *l)
{
    return is_tiled(l)                      ? (int64_t)divide_up((uint64_t)l->columns, TILE_WIDTH)
           : l->order == CUBLASLT_ORDER_ROW ? l->rows
                                            : l->columns;
}

static int64_t run_length(const Layout *l)
{
    static const unsigned tile_heights[] = {
        [CUBLASLT_ORDER_COL32] = 1, [CUBLASLT_ORDER_COL4_4R2_8C] = 8, [CUBLASLT_ORDER_COL32_2R_4R4] = 32};
    if (is_tiled(l))
        return (int64_t)round_up((uint64_t)l->rows, tile_heights[l->order]) * TILE_WIDTH;
    return l->order == CUBLASLT_ORDER_ROW ? l->columns : l->rows;
}

const char *layout_fault(const Layout *l)
{
    if (!l)
        return "a layout is null";
    if ((unsigned)l->order > CUBLASLT_ORDER_COL32_2R_4R4 || (unsigned)l->batch_mode > CUBLASLT_BATCH_MODE_POINTER_ARRAY)
        return "no such order or batch mode";
    if ((uint64_t)(l->rows | l->columns) > INT64_MAX / TILE_WIDTH / 2 || l->batch < 0)
        return "a size or count is out of range";
    return l->ld < run_length(l) ? "a leading dimension is too small" : NULL;
}

void operand_declare(Call *call, const Operand *operand, bool written)
{
    const Layout *l = &operand->layout;
    size_t size = element_size(stored_type(l)), length = (size_t)run_length(l), runs = (size_t)run_count(l),
           ld = (size_t)l->ld;
    HeddleRange range = matrix_span(operand->data, length, runs, ld, size);
    if (l->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY) {
        call_reads(call, span(operand->data, (size_t)l->batch * sizeof(void *)));
        return;
    }
    if (l->batch > 1 && l->stride > 0 && range.size)
        range = matrix_span(operand->data, ld * (runs - 1) + length, (size_t)l->batch, (size_t)l->stride, size);
    (written ? call_writes : call_reads)(call, range);
    if (is_planar(l) && range.start) {
        range.start = (const char *)range.start + l->plane_offset;
        (written ? call_writes : call_reads)(call, range);
    }
}

/* ---- Views ---- */

/* Moves a column from the original to the copy, or back if it is written. */
static void move_column(const void *context, size_t column)
{
    const View *view = context;
    const Layout *l = view->layout;
    cudaDataType type = stored_type(l);
    for (int64_t row = 0; row < l->rows; row++) {
        char *original = element_at(view->original, type, index_in(l->order, l->ld, row, (int64_t)column));
        void *copy = matrix_from(view->matrix, row, (int64_t)column).data;
        for (int plane = 0; plane <= is_planar(l); plane++) {
            void *there = original + plane * l->plane_offset, *here = element_at(copy, type, plane);
            memcpy(view->written ? there : here, view->written ? here : there, element_size(type));
        }
    }
}

static bool open_view(View *view, const Operand *operand, size_t member, bool written)
{
    const Layout *l = &operand->layout;
    *view = (View){.matrix = matrix_of(NULL, l->type, l->ld), .layout = l, .written = written};
    if (!operand->data)
        return true;
    void *data = l->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY
                     ? ((void **)operand->data)[member]
                     : element_at(operand->data, stored_type(l), (int64_t)member * l->stride);
    if (!is_tiled(l) && !is_planar(l)) {
        view->matrix.data = data;
        view->matrix = l->order == CUBLASLT_ORDER_ROW ? matrix_transposed(view->matrix) : view->matrix;
        return true;
    }
    view->original = data;
    view->matrix =
        matrix_of(call_allocate((size_t)l->columns, (size_t)l->rows * element_size(l->type)), l->type, l->rows);
    if (view->matrix.data && !written)
        call_in_parallel((size_t)l->columns, move_column, view);
    return view->matrix.data;
}

bool view_to_read(View *view, const Operand *operand, size_t member) { return open_view(view, operand, member, false); }
bool view_to_write(View *view, const Operand *operand, size_t member) { return open_view(view, operand, member, true); }

void view_close(View *view, bool done)
{
    if (!view->original)
        return;
    if (view->written && done)
        call_in_parallel((size_t)view->layout->columns, move_column, view);
    free(view->matrix.data);
}
