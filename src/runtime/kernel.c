/* What a kernel needs and allows, and libraries of kernels that a program loads itself. */
#include "abi/attributes.h"
#include "runtime/launch.h"
#include "runtime/registry.h"

/* Rows whose expression sees the parameter `kernel` as the driver's `function`, or as its `handle`. */
#define FUNCTION_API(name, parameters, ...)                  \
    DEFINE_IN_CONTEXT(name, parameters, CUfunction function, \
                      registry_function(kernel, &function) ?: (Result)(__VA_ARGS__))
#define KERNEL_API(name, parameters, ...) \
    DEFINE_IN_CONTEXT(name, parameters, CUkernel handle, registry_kernel(kernel, &handle) ?: (Result)(__VA_ARGS__))

static Result get_attributes(struct cudaFuncAttributes *attributes, CUfunction function)
{
    int values[CU_FUNC_ATTRIBUTE_MAX];
    TRY(require(attributes));
    for (int i = 0; i < CU_FUNC_ATTRIBUTE_MAX; i++)
        TRY(cuFuncGetAttribute(&values[i], (CUfunction_attribute)i, function));
    *attributes = attributes_from(values);
    return cudaSuccess;
}

/* This call alone has another error for an address that is no kernel's. */
static Result get_function(cudaFunction_t *function, const void *kernel)
{
    Result result = require(function) ?: registry_function(kernel, function);
    return result == cudaErrorInvalidResourceHandle ? cudaErrorInvalidDeviceFunction : result;
}

FUNCTION_API(cudaFuncGetAttributes, (struct cudaFuncAttributes * attributes, const void *kernel),
             get_attributes(attributes, function))
FUNCTION_API(cudaFuncGetName, (const char **name, const void *kernel), cuFuncGetName(name, function))
FUNCTION_API(cudaFuncGetParamInfo, (const void *kernel, size_t index, size_t *offset, size_t *size),
             cuFuncGetParamInfo(function, index, offset, size))
FUNCTION_API(cudaFuncSetSharedMemConfig, (const void *kernel, enum cudaSharedMemConfig config),
             cuFuncSetSharedMemConfig(function, (CUsharedconfig)config))
CONTEXT_API(cudaGetFuncBySymbol, (cudaFunction_t * function, const void *kernel), get_function(function, kernel))
CONTEXT_API(cudaGetKernel, (cudaKernel_t * handle, const void *kernel),
            require(handle) ?: registry_kernel(kernel, handle))

/* These are set on the kernel and not on its function in one context, so they outlast a reset. */
KERNEL_API(cudaFuncSetAttribute, (const void *kernel, enum cudaFuncAttribute attribute, int value),
           cuKernelSetAttribute((CUfunction_attribute)attribute, value, handle, context_device()))
KERNEL_API(cudaFuncSetCacheConfig, (const void *kernel, enum cudaFuncCache config),
           cuKernelSetCacheConfig(handle, (CUfunc_cache)config, context_device()))
DRIVER_API(cudaKernelSetAttributeForDevice,
           (cudaKernel_t kernel, enum cudaFuncAttribute attribute, int value, int device),
           cuKernelSetAttribute((CUfunction_attribute)attribute, value, kernel, device))

static Result ask_about_clusters(CUresult (*ask)(int *, CUfunction, const CUlaunchConfig *), int *answer,
                                 CUfunction function, const cudaLaunchConfig_t *config)
{
    TRY(require(config));
    CUlaunchConfig converted = launch_config(config);
    return ask(answer, function, &converted);
}

FUNCTION_API(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
             (int *blocks, const void *kernel, int block_size, size_t shared_bytes),
             cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes))
FUNCTION_API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
             (int *blocks, const void *kernel, int block_size, size_t shared_bytes, unsigned flags),
             cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes, flags))
FUNCTION_API(cudaOccupancyAvailableDynamicSMemPerBlock,
             (size_t *shared_bytes, const void *kernel, int blocks, int block_size),
             cuOccupancyAvailableDynamicSMemPerBlock(shared_bytes, function, blocks, block_size))
FUNCTION_API(cudaOccupancyMaxPotentialClusterSize, (int *size, const void *kernel, const cudaLaunchConfig_t *config),
             ask_about_clusters(cuOccupancyMaxPotentialClusterSize, size, function, config))
FUNCTION_API(cudaOccupancyMaxActiveClusters, (int *clusters, const void *kernel, const cudaLaunchConfig_t *config),
             ask_about_clusters(cuOccupancyMaxActiveClusters, clusters, function, config))

#define OPTION_PARAMETERS                                                                                    \
    enum cudaJitOption *jit_options, void **jit_values, unsigned jit_count, enum cudaLibraryOption *options, \
        void **values, unsigned count
#define OPTIONS AS(CUjit_option, jit_options), jit_values, jit_count, AS(CUlibraryOption, options), values, count
DRIVER_API(cudaLibraryLoadData, (cudaLibrary_t * library, const void *code, OPTION_PARAMETERS),
           cuLibraryLoadData(library, code, OPTIONS))
DRIVER_API(cudaLibraryLoadFromFile, (cudaLibrary_t * library, const char *path, OPTION_PARAMETERS),
           cuLibraryLoadFromFile(library, path, OPTIONS))
DRIVER_API(cudaLibraryUnload, (cudaLibrary_t library), cuLibraryUnload(library))
DRIVER_API(cudaLibraryGetKernel, (cudaKernel_t * kernel, cudaLibrary_t library, const char *name),
           cuLibraryGetKernel(kernel, library, name))
DRIVER_API(cudaLibraryGetKernelCount, (unsigned *count, cudaLibrary_t library), cuLibraryGetKernelCount(count, library))
DRIVER_API(cudaLibraryEnumerateKernels, (cudaKernel_t * kernels, unsigned count, cudaLibrary_t library),
           cuLibraryEnumerateKernels(kernels, count, library))
CONTEXT_API(cudaLibraryGetGlobal, (void **pointer, size_t *size, cudaLibrary_t library, const char *name),
            cuLibraryGetGlobal(AS(CUdeviceptr, pointer), size, library, name))
CONTEXT_API(cudaLibraryGetManaged, (void **pointer, size_t *size, cudaLibrary_t library, const char *name),
            cuLibraryGetManaged(AS(CUdeviceptr, pointer), size, library, name))
CONTEXT_API(cudaLibraryGetUnifiedFunction, (void **pointer, cudaLibrary_t library, const char *name),
            cuLibraryGetUnifiedFunction(pointer, library, name))
