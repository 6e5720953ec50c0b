#include "libs/cusolver/matrix.h"

#include <stdlib.h>
#include <string.h>

void matrix_copy(Matrix to, Matrix from)
{
    for (int64_t j = 0; to.rows && j < to.columns; j++)
        memcpy(matrix_at(to, 0, j), matrix_at(from, 0, j), to.rows * matrix_element_size(to));
}

void matrix_copy_adjoint(Matrix to, Matrix from)
{
    for (int64_t j = 0; j < to.columns; j++) {
        for (int64_t i = 0; i < to.rows; i++)
            matrix_set(to, i, j, conj(matrix_get(from, j, i)));
    }
}

Matrix scratch_matrix(Scratch *scratch, cudaDataType type, int64_t rows, int64_t columns)
{
    assert(scratch->count < COUNT_OF(scratch->blocks));
    void *data = scratch->failed ? NULL : call_allocate(rows * columns, element_size(type));
    scratch->blocks[scratch->count++] = data;
    scratch->failed = !data;
    return matrix(type, data, rows, columns, MAX(rows, 1));
}

Matrix scratch_copy(Scratch *scratch, Matrix from)
{
    Matrix copy = scratch_matrix(scratch, from.type, from.rows, from.columns);
    if (copy.data)
        matrix_copy(copy, from);
    return copy;
}

void scratch_free(Scratch *scratch)
{
    while (scratch->count)
        free(scratch->blocks[--scratch->count]);
}
