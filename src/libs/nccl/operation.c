/* The calls that move data: checking their arguments. */
#include "libs/nccl/operation.h"

#include "libs/nccl/group.h"

#include <string.h>

#define TYPE(type, in_cuda) [type] = {#type, CUDA_R_##in_cuda}
static const struct {
    const char *name;
    cudaDataType in_cuda;
} types[ncclNumTypes] = {
    TYPE(ncclInt8, 8I),     TYPE(ncclUint8, 8U),      TYPE(ncclInt32, 32I),          TYPE(ncclUint32, 32U),
    TYPE(ncclInt64, 64I),   TYPE(ncclUint64, 64U),    TYPE(ncclFloat16, 16F),        TYPE(ncclFloat32, 32F),
    TYPE(ncclFloat64, 64F), TYPE(ncclBfloat16, 16BF), TYPE(ncclFloat8e4m3, 8F_E4M3), TYPE(ncclFloat8e5m2, 8F_E5M2),
};

const char *type_name(ncclDataType_t type) { return types[type].name; }
cudaDataType type_in_cuda(ncclDataType_t type) { return types[type].in_cuda; }

const char *flow_name(Flow flow)
{
#define X(name, flow) \
    case flow: return "nccl" #name;
    switch ((int)flow) {
        OPERATIONS(X)
    default: return "an unknown call";
    }
#undef X
}

void operation_ranges(const Operation *operation, HeddleRange ranges[OPERATION_RANGES])
{
    const Signature *s = &operation->signature;
    int rank = operation->comm->rank;
    size_t piece = piece_size(s), all = piece * (size_t)operation->comm->size;
    size_t read = s->flow & SCATTERS ? all : piece, written = s->flow & GATHERS ? all : piece;
    const void *scalar = operation->scale.pointer;
    ranges[RANGE_INPUT] = (HeddleRange){operation->input, is_source(s, rank) ? read : 0, .reads = true};
    ranges[RANGE_OUTPUT] = (HeddleRange){operation->output, is_target(s, rank) ? written : 0, .writes = true};
    ranges[RANGE_SCALAR] = (HeddleRange){scalar, scalar ? type_size(s->type) : 0, .reads = true};
}

static bool is_known(const char *byte)
{
    CUmemorytype type;
    return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (uintptr_t)byte) == CUDA_SUCCESS;
}

/* A GPU would fault. Here the fault would end the process. */
static ncclResult_t check_buffers(const Operation *operation)
{
    HeddleRange ranges[OPERATION_RANGES];
    operation_ranges(operation, ranges);
    for (const HeddleRange *range = ranges; range < ranges + OPERATION_RANGES; range++)
        if (range->size && !(is_known(range->start) && is_known((const char *)range->start + range->size - 1)))
            return refuse(ncclInvalidArgument, "%s %s %zu bytes at %p, which are not all memory that CUDA knows",
                          flow_name(operation->signature.flow), range->reads ? "reads" : "writes", range->size,
                          range->start);
    return ncclSuccess;
}

static ncclResult_t check_type(ncclDataType_t type)
{
    return (unsigned)type < ncclNumTypes ? ncclSuccess : refuse(ncclInvalidArgument, "%d is no data type", type);
}

static ncclResult_t find_scale(ncclComm_t comm, ncclRedOp_t op, Scale **scale)
{
    unsigned index = (unsigned)op - ncclNumOps;
    if (index >= comm->scales.count || !comm->scales.items[index].is_live)
        return refuse(ncclInvalidArgument, "%d is no operator that was made for this communicator", op);
    *scale = &comm->scales.items[index];
    return ncclSuccess;
}

static ncclResult_t resolve(Operation *operation)
{
    Signature *s = &operation->signature;
    ncclComm_t comm = operation->comm;
    TRY(comm_use(comm));
    TRY(check_type(s->type));
    if (s->root < 0 || s->root >= comm->size)
        return refuse(ncclInvalidArgument, "%s names rank %d of %d", flow_name(s->flow), s->root, comm->size);
    TRY(require(s->count <= PTRDIFF_MAX / type_size(s->type) / (size_t)comm->size, "the count is too large"));
    if ((unsigned)s->op >= ncclNumOps) {
        Scale *scale = NULL;
        TRY(find_scale(comm, (ncclRedOp_t)s->op, &scale));
        TRY(require(scale->type == s->type, "the operator was made for another data type"));
        operation->scale = *scale;
        s->op = REDUCE_SCALED_SUM;
    }
    return check_buffers(operation);
}

static ncclResult_t submit(Signature signature, const void *input, void *output, ncclComm_t comm, CUstream stream)
{
    Operation operation = {signature, input, output, comm, .stream = stream};
    ncclResult_t result = resolve(&operation);
    if (result != ncclSuccess)
        return group_spoil(result);
    return signature.count ? group_add(operation) : ncclSuccess;
}

#define SUBMIT(name, op, root, input, output) \
    submit((Signature){(Flow)FLOW_##name, type, (Reduction)(op), root, count}, input, output, comm, stream)

ncclResult_t ncclAllReduce(const void *input, void *output, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(AllReduce, op, 0, input, output);
}

ncclResult_t ncclReduce(const void *input, void *output, size_t count, ncclDataType_t type, ncclRedOp_t op, int root,
                        ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(Reduce, op, root, input, output);
}

ncclResult_t ncclReduceScatter(const void *input, void *output, size_t count, ncclDataType_t type, ncclRedOp_t op,
                               ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(ReduceScatter, op, 0, input, output);
}

ncclResult_t ncclBroadcast(const void *input, void *output, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(Broadcast, ncclSum, root, input, output);
}

ncclResult_t ncclBcast(void *buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm, cudaStream_t stream)
{
    return ncclBroadcast(buffer, buffer, count, type, root, comm, stream);
}

ncclResult_t ncclAllGather(const void *input, void *output, size_t count, ncclDataType_t type, ncclComm_t comm,
                           cudaStream_t stream)
{
    return SUBMIT(AllGather, ncclSum, 0, input, output);
}

ncclResult_t ncclAlltoAll(const void *input, void *output, size_t count, ncclDataType_t type, ncclComm_t comm,
                          cudaStream_t stream)
{
    return SUBMIT(AlltoAll, ncclSum, 0, input, output);
}

ncclResult_t ncclGather(const void *input, void *output, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                        cudaStream_t stream)
{
    return SUBMIT(Gather, ncclSum, root, input, output);
}

ncclResult_t ncclScatter(const void *input, void *output, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                         cudaStream_t stream)
{
    return SUBMIT(Scatter, ncclSum, root, input, output);
}

ncclResult_t ncclSend(const void *input, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream)
{
    return SUBMIT(Send, ncclSum, peer, input, NULL);
}

ncclResult_t ncclRecv(void *output, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(Recv, ncclSum, peer, NULL, output);
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t *op, void *scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t comm)
{
    TRY(comm_check(comm));
    TRY(check_type(type));
    TRY(require(op && scalar, "a pointer is null"));
    TRY(require((unsigned)residence <= ncclScalarHostImmediate, "the scalar's residence is unknown"));
    Scale scale = {true, type, .pointer = residence == ncclScalarDevice ? scalar : NULL};
    if (!scale.pointer)
        memcpy(&scale.value, scalar, type_size(type));
    unsigned index = 0;
    while (index < comm->scales.count && comm->scales.items[index].is_live)
        index++;
    if (index == comm->scales.count && !array_push(&comm->arena, &comm->scales, scale))
        return require_memory(NULL);
    comm->scales.items[index] = scale;
    return ANSWER(op, (ncclRedOp_t)(ncclNumOps + index));
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm)
{
    Scale *scale = NULL;
    TRY(comm_check(comm));
    TRY(find_scale(comm, op, &scale));
    scale->is_live = false;
    return ncclSuccess;
}
