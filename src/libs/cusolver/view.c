#include "libs/cusolver/view.h"

#include <stdlib.h>

static void fill(View to, Matrix from)
{
    for (int64_t j = 0; to.rows && j < to.columns; j++)
        line_load(view_at(to, 0, j), to.type, matrix_from(from, 0, j), (size_t)to.rows);
}

void view_copy(View to, View from) { fill(to, view_under('N', from)); }
void view_copy_adjoint(View to, View from) { fill(to, view_under('C', from)); }

View scratch_matrix(Scratch *scratch, cudaDataType type, int64_t rows, int64_t columns)
{
    assert(scratch->count < COUNT_OF(scratch->blocks));
    void *data = scratch->failed ? NULL : call_allocate(rows * columns, element_size(type));
    scratch->blocks[scratch->count++] = data;
    scratch->failed = !data;
    return matrix(type, data, rows, columns, MAX(rows, 1));
}

View scratch_copy(Scratch *scratch, View from)
{
    View copy = scratch_matrix(scratch, from.type, from.rows, from.columns);
    if (copy.data)
        view_copy(copy, from);
    return copy;
}

void scratch_free(Scratch *scratch)
{
    while (scratch->count)
        free(scratch->blocks[--scratch->count]);
}
