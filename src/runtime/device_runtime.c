#include "runtime/device_runtime.h"

#include "abi/driver.h"
#include "base/diag.h"
#include "base/vendor.h"
#include "ptx/fatbin.h"

#include <limits.h>

/* A process that loaded NVIDIA's libcuda first has only that one. */
#pragma weak heddleGetBackend

static bool is_on_gpu(void)
{
    HeddleBackend backend;
    return !heddleGetBackend || (heddleGetBackend(&backend) == CUDA_SUCCESS && backend.on_gpu);
}

static Result link_and_load(CUlinkState linker, CUlibrary *library, const void *fat_binary, const char *archive)
{
    void *linked;
    size_t size;
    TRY(cuLinkAddData(linker, CU_JIT_INPUT_FATBINARY, (void *)fat_binary, fatbin_size(fat_binary), "the program", 0,
                      NULL, NULL));
    TRY(cuLinkAddFile(linker, CU_JIT_INPUT_LIBRARY, archive, 0, NULL, NULL));
    TRY(cuLinkComplete(linker, &linked, &size));
    return cuLibraryLoadData(library, linked, NULL, NULL, 0, NULL, NULL, 0);
}

Result device_runtime_load(CUlibrary *library, const void *fat_binary)
{
    if (!is_on_gpu())
        return cuLibraryLoadData(library, fat_binary, NULL, NULL, 0, NULL, NULL, 0);

    char archive[PATH_MAX], log[1024] = "";
    if (!vendor_find_in_toolkit(FATBIN_DEVICE_RUNTIME, archive)) {
        DIAG_SAY_ONCE("on a GPU, kernels that launch kernels or call the CUDA runtime need " FATBIN_DEVICE_RUNTIME
                      " from NVIDIA's toolkit; set CUDA_HOME to such a toolkit, or set HEDDLE_DEVICE=cpu");
        return cudaErrorNotSupported;
    }

    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUlinkState linker;
    TRY(context_enter() ?: (Result)cuLinkCreate(COUNT_OF(options), options, values, &linker));
    Result result = link_and_load(linker, library, fat_binary, archive);
    cuLinkDestroy(linker);
    if (result)
        diag_say("cannot link the device code with %s: %s", archive, *log ? log : cudaGetErrorString(result));
    return result;
}
