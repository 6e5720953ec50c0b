/* From a checked request to kernels. */
#include "libs/cublas/gpu/steps.h"

static CUresult copy_operand(const Operand *from, const Operand *to, CUstream stream)
{
    size_t size = element_size(from->type);
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = (CUdeviceptr)from->data,
        .srcPitch = (size_t)from->ld * size,
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = (CUdeviceptr)to->data,
        .dstPitch = (size_t)to->ld * size,
        .WidthInBytes = (size_t)from->rows * size,
        .Height = (size_t)from->columns,
    };
    return cuMemcpy2DAsync(&copy, stream);
}

/* cublasXt's matrices may be in host memory, so it works on copies. */
static void run_on_copies(Steps *steps, const Request *r)
{
    Request staged = *r;
    for (int i = 0; i < OPERAND_COUNT && !steps->result; i++) {
        Operand *copy = &staged.operands[i];
        if (!is_touched(copy))
            continue;
        View room = step_temporary(steps, copy->rows, copy->columns);
        copy->data = room.data;
        copy->ld = room.column_step;
        steps->result = steps->result ?: copy_operand(&r->operands[i], copy, steps->stream);
    }
    r->family->queue(steps, &staged);
    for (int i = 0; i < OPERAND_COUNT && !steps->result; i++)
        if (r->operands[i].access & WRITTEN)
            steps->result = copy_operand(&staged.operands[i], &r->operands[i], steps->stream);
}

CUresult request_launch(cublasHandle_t handle, const Request *r)
{
    Steps steps = steps_begin(r, handle);
    (handle->waits ? run_on_copies : r->family->queue)(&steps, r);
    CUresult result = steps_end(&steps);
    return !result && (handle->waits || r->in_host_memory) ? cuStreamSynchronize(handle->stream) : result;
}
