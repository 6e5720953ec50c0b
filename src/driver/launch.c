/* Launching kernels. */
#include "driver/module.h"
#include "driver/stream.h"

static uint64_t volume(const uint32_t extent[3]) { return (uint64_t)extent[0] * extent[1] * extent[2]; }

/* The limits of y and z are the attributes that follow that of x. */
static bool is_within(const uint32_t extent[3], CUdevice_attribute limit_of_x)
{
    for (unsigned i = 0; i < 3; i++)
        if (extent[i] - 1 >= (uint32_t)device_attribute(limit_of_x + i))
            return false;
    return true;
}

static CUresult check_shape(const Launch *launch)
{
    const Function *function = launch->function;
    const PtxFunction *declared = function->kernel->symbol->function;
    TRY(require(is_within(launch->grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), "the grid is empty or too large"));
    TRY(require(is_within(launch->block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) &&
                    volume(launch->block) <=
                        (uint64_t)function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                "the block is empty or too large"));
    TRY(require(!declared->required_threads[0] ||
                    memcmp(launch->block, declared->required_threads, sizeof launch->block) == 0,
                "the kernel requires another shape of block"));
    TRY(require(launch->shared_size <=
                    (uint32_t)function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
                "too much dynamic shared memory"));
    return declared->is_explicit_cluster || volume(declared->required_cluster) > 1 ? lack("a cluster of blocks")
                                                                                   : CUDA_SUCCESS;
}

static CUresult pack_buffer(Action *action, void **extra)
{
    const void *buffer = NULL;
    const size_t *size = NULL;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = extra[1];
        else
            return refuse(CUDA_ERROR_INVALID_VALUE, "unknown key among the extra parameters");
    }
    TRY(require((buffer && size) || !action->size, "the buffer of parameters or its size is missing"));
    if (size && *size > action->size)
        return refuse(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the kernel takes %zu bytes of parameters, not %zu",
                      action->size, *size);
    if (buffer && size)
        memcpy(action_bytes(action), buffer, *size);
    return CUDA_SUCCESS;
}

static CUresult pack_params(Action *action, const PtxFunction *declared, void **params, void **extra)
{
    TRY(require(!params || !extra, "the parameters are given in two ways"));
    TRY(action_reserve(action, declared->param_size));
    char *bytes = memset(action_bytes(action), 0, action->size);
    if (extra)
        return pack_buffer(action, extra);
    for (uint32_t i = 0; i < declared->params.count; i++) {
        TRY(require(params && params[i], "a parameter is missing"));
        memcpy(bytes + declared->params.items[i]->offset, params[i], declared->params.items[i]->size);
    }
    return CUDA_SUCCESS;
}

CUresult launch_make(Action *action, const CUDA_KERNEL_NODE_PARAMS_v3 *kernel)
{
    Function *function;
    TRY(function_find(kernel->func ? kernel->func : (CUfunction)kernel->kern, action->context, &function));
    Launch *launch = &action->launch;
    *launch = (Launch){
        .function = function,
        .function_id = function->object.id,
        .grid = {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
        .block = {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
        .shared_size = kernel->sharedMemBytes,
    };
    TRY(check_shape(launch));
    TRY(pack_params(action, function->kernel->symbol->function, kernel->kernelParams, kernel->extra));
    return kernel_code(function->kernel, launch->grid, launch->block, &launch->code);
}

CUresult launch_cooperate(Launch *launch)
{
    uint64_t room = (uint64_t)function_occupancy(launch->function, volume(launch->block), launch->shared_size) *
                    DEVICE(MULTIPROCESSOR_COUNT);
    if (volume(launch->grid) > room)
        return refuse(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "the device holds %llu such blocks",
                      (unsigned long long)room);
    launch->cooperative = true;
    return CUDA_SUCCESS;
}

static CUresult submit(const CUlaunchConfig *config, CUfunction function, void **params, void **extra, bool cooperative)
{
    Stream *stream;
    Action action;
    CUgraphNodeParams node;
    node.type = CU_GRAPH_NODE_TYPE_KERNEL;
    node.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){function,
                                               config->gridDimX,
                                               config->gridDimY,
                                               config->gridDimZ,
                                               config->blockDimX,
                                               config->blockDimY,
                                               config->blockDimZ,
                                               config->sharedMemBytes,
                                               params,
                                               extra,
                                               NULL,
                                               NULL};
    TRY(stream_prepare(config->hStream, &node, &stream, &action));

    Context *context = stream->object.context;
    CUresult result = cooperative ? launch_cooperate(&action.launch) : CUDA_SUCCESS;
    if (action.context != context)
        result = refuse(CUDA_ERROR_INVALID_HANDLE, "the function and the stream belong to different contexts");
    if (result != CUDA_SUCCESS) {
        action_drop(&action);
        return result;
    }
    cpu_device_flush(context->cpu);
    return stream_issue(stream, &action, &node, false);
}

#define CONFIG (&(CUlaunchConfig){grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_size, stream, NULL, 0})

CUresult cpu_cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                            unsigned block_y, unsigned block_z, unsigned shared_size, CUstream stream, void **params,
                            void **extra)
{
    return submit(CONFIG, function, params, extra, false);
}

CUresult cpu_cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                                       CUstream stream, void **params)
{
    return submit(CONFIG, function, params, NULL, true);
}

/* Attributes that allow launches to overlap are met by running them in order. */
static CUresult read_attribute(const CUlaunchAttribute *attribute, bool *cooperative, CUevent events[2])
{
    const CUlaunchAttributeValue *value = &attribute->value;
    switch (attribute->id) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE: return ANSWER(cooperative, value->cooperative != 0);
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT: events[0] = value->programmaticEvent.event; break;
    case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT: events[1] = value->launchCompletionEvent.event; break;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        return (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1 ? lack("a cluster of blocks")
                                                                                     : CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
        return value->deviceUpdatableKernelNode.deviceUpdatable ? lack("updating a graph from a kernel") : CUDA_SUCCESS;
    default: break;
    }
    return require(attribute->id <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING, "unknown attribute");
}

CUresult cpu_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **params, void **extra)
{
    bool cooperative = false;
    CUevent events[2] = {NULL, NULL};
    TRY(require(config && (config->attrs || !config->numAttrs), "the configuration or its attributes are null"));
    for (unsigned i = 0; i < config->numAttrs; i++)
        TRY(read_attribute(&config->attrs[i], &cooperative, events));
    TRY(submit(config, function, params, extra, cooperative));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i])
            TRY(cpu_cuEventRecord(events[i], config->hStream));
    return CUDA_SUCCESS;
}

/* ---- The calls of CUDA 3 ---- */

static CUresult find_staging(CUfunction function, Staging **staging)
{
    TRY(function_find(function, NULL, &function));
    if (!function->staging)
        function->staging = calloc(1, sizeof(Staging));
    return require_memory((*staging = function->staging) != NULL);
}

CUresult cpu_cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
    Staging *staging;
    uint32_t block[3] = {(uint32_t)x, (uint32_t)y, (uint32_t)z};
    TRY(find_staging(function, &staging));
    TRY(require(is_within(block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), "the block is empty or too large"));
    memcpy(staging->block, block, sizeof block);
    return CUDA_SUCCESS;
}

CUresult cpu_cuFuncSetSharedSize(CUfunction function, unsigned size)
{
    Staging *staging;
    TRY(find_staging(function, &staging));
    staging->shared_size = size;
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSetSize(CUfunction function, unsigned size)
{
    Staging *staging;
    TRY(find_staging(function, &staging));
    TRY(require(size <= sizeof staging->bytes, "the parameters are too large"));
    staging->size = size;
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSetv(CUfunction function, int offset, void *bytes, unsigned size)
{
    Staging *staging;
    TRY(find_staging(function, &staging));
    TRY(require(bytes && offset >= 0 && (size_t)offset + size <= sizeof staging->bytes,
                "the parameter is null or out of range"));
    memcpy(staging->bytes + offset, bytes, size);
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSeti(CUfunction function, int offset, unsigned value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cpu_cuParamSetf(CUfunction function, int offset, float value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

/* A kernel finds its references through its module. */
CUresult cpu_cuParamSetTexRef(CUfunction function, UNUSED int unit, CUtexref reference)
{
    TRY(function_find(function, NULL, &function));
    return object_check(reference, OBJECT_REFERENCE);
}

CUresult cpu_cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
    Staging *staging;
    TRY(find_staging(function, &staging));
    TRY(function_find(function, NULL, &function));
    size_t size = MIN(staging->size, function->kernel->symbol->function->param_size);
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, staging->bytes, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    return cpu_cuLaunchKernel(function, (unsigned)width, (unsigned)height, 1, staging->block[0], staging->block[1],
                              staging->block[2], staging->shared_size, stream, NULL, extra);
}

CUresult cpu_cuLaunchGrid(CUfunction function, int width, int height)
{
    return cpu_cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cpu_cuLaunch(CUfunction function) { return cpu_cuLaunchGrid(function, 1, 1); }
