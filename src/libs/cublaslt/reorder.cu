#include "libs/common/elements.cuh"
#include "libs/cublaslt/order.h"

extern "C" __global__ void reorder(const Reorder r)
{
    unsigned planes = r.plane_offset ? 2 : 1;
    for (int64_t i = thread_in_grid(); i < r.batch * r.rows * r.columns; i += threads_in_grid()) {
        int64_t column = i % r.columns, row = i / r.columns % r.rows, member = i / r.columns / r.rows;
        char *first = r.pointers ? r.pointers[member] : r.original + member * r.stride * r.size;
        for (unsigned plane = 0; plane < planes; plane++) {
            char *there = first + index_in(r.order, r.ld, row, column) * r.size + plane * r.plane_offset;
            char *here = r.copy + (i * planes + plane) * r.size;
            memcpy(r.writes_original ? there : here, r.writes_original ? here : there, r.size);
        }
    }
}
