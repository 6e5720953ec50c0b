/* Launching kernels, by the API and by what compilers make of kernel<<<...>>>(...). */
#include "runtime/launch.h"

#include "runtime/registry.h"

/* As in CUDA, only the low 32 bits of the size of shared memory count. */
static Result launch(const void *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes, CUstream stream)
{
    CUkernel handle;
    TRY(registry_kernel(kernel, &handle));
    return cuLaunchKernel((CUfunction)handle, grid.x, grid.y, grid.z, block.x, block.y, block.z, (unsigned)shared_bytes,
                          stream, args, NULL);
}

static Result launch_cooperative(const void *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes,
                                 CUstream stream)
{
    CUfunction function;
    TRY(registry_function(kernel, &function));
    return cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                     (unsigned)shared_bytes, stream, args);
}

CUlaunchConfig launch_config(const cudaLaunchConfig_t *config)
{
    dim3 grid = config->gridDim, block = config->blockDim;
    return (CUlaunchConfig){grid.x,
                            grid.y,
                            grid.z,
                            block.x,
                            block.y,
                            block.z,
                            (unsigned)config->dynamicSmemBytes,
                            config->stream,
                            AS(CUlaunchAttribute, config->attrs),
                            config->numAttrs};
}

static Result launch_configured(const cudaLaunchConfig_t *config, const void *kernel, void **args,
                                CUstream default_stream)
{
    CUkernel handle;
    TRY(require(config) ?: registry_kernel(kernel, &handle));
    CUlaunchConfig converted = launch_config(config);
    if (!converted.hStream)
        converted.hStream = default_stream;
    return cuLaunchKernelEx(&converted, (CUfunction)handle, args, NULL);
}

#define LAUNCH_PARAMETERS \
    (const void *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes, cudaStream_t stream)
STREAM_API(cudaLaunchKernel, LAUNCH_PARAMETERS, launch(kernel, grid, block, args, shared_bytes, stream))
STREAM_API(cudaLaunchCooperativeKernel, LAUNCH_PARAMETERS,
           launch_cooperative(kernel, grid, block, args, shared_bytes, stream))
CONTEXT_API(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **args),
            launch_configured(config, kernel, args, NULL))
CONTEXT_API(cudaLaunchKernelExC_ptsz, (const cudaLaunchConfig_t *config, const void *kernel, void **args),
            launch_configured(config, kernel, args, cudaStreamPerThread))

/* nvcc's stubs ask for a handle once, and launch by it. Their own address serves, and keeps loading lazy. */
API(__cudaGetKernel, (const void **handle, const void *stub), (*handle = stub, cudaSuccess))
STREAM_API(__cudaLaunchKernel, LAUNCH_PARAMETERS, launch(kernel, grid, block, args, shared_bytes, stream))

/* The caller pushes what stands in <<<...>>>, evaluates the arguments, and calls the stub, which pops it. An argument
 * may launch kernels itself, or throw and leave its entry behind, so the stack is a ring that forgets the oldest. */
enum { MAX_NESTING = 32 };
static _Thread_local struct {
    struct Configuration {
        dim3 grid, block;
        size_t shared_bytes;
        cudaStream_t stream;
    } ring[MAX_NESTING];
    size_t depth;
} pending;

HEDDLE_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    pending.ring[pending.depth++ % MAX_NESTING] = (struct Configuration){grid, block, shared_bytes, stream};
    return 0;
}

HEDDLE_API cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream)
{
    /* clang's stubs go on to launch whatever this returns; an empty grid stops them. */
    bool found = pending.depth > 0;
    struct Configuration top = found ? pending.ring[--pending.depth % MAX_NESTING] : (struct Configuration){0};
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    return api_return(found ? cudaSuccess : cudaErrorMissingConfiguration);
}
