/* The names of results, and the messages that explain a refusal. */
#include "driver/driver.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    CUresult result;
    const char *name, *text;
} ResultInfo;

#define RESULT(name, text) {name, #name, text}
static const ResultInfo results[] = {
    RESULT(CUDA_SUCCESS, "no error"),
    RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    RESULT(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    RESULT(CUDA_ERROR_NOT_INITIALIZED, "initialization error"),
    RESULT(CUDA_ERROR_DEINITIALIZED, "driver shutting down"),
    RESULT(CUDA_ERROR_PROFILER_DISABLED, "profiler disabled"),
    RESULT(CUDA_ERROR_PROFILER_NOT_INITIALIZED, "profiler not initialized"),
    RESULT(CUDA_ERROR_PROFILER_ALREADY_STARTED, "profiler already started"),
    RESULT(CUDA_ERROR_PROFILER_ALREADY_STOPPED, "profiler already stopped"),
    RESULT(CUDA_ERROR_STUB_LIBRARY, "the driver is a stub library"),
    RESULT(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, "the call needs a newer driver"),
    RESULT(CUDA_ERROR_DEVICE_UNAVAILABLE, "CUDA-capable device(s) is/are busy or unavailable"),
    RESULT(CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"),
    RESULT(CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"),
    RESULT(CUDA_ERROR_DEVICE_NOT_LICENSED, "device not licensed"),
    RESULT(CUDA_ERROR_INVALID_IMAGE, "device kernel image is invalid"),
    RESULT(CUDA_ERROR_INVALID_CONTEXT, "invalid device context"),
    RESULT(CUDA_ERROR_CONTEXT_ALREADY_CURRENT, "context already current"),
    RESULT(CUDA_ERROR_MAP_FAILED, "map failed"),
    RESULT(CUDA_ERROR_UNMAP_FAILED, "unmap failed"),
    RESULT(CUDA_ERROR_ARRAY_IS_MAPPED, "array is mapped"),
    RESULT(CUDA_ERROR_ALREADY_MAPPED, "already mapped"),
    RESULT(CUDA_ERROR_NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"),
    RESULT(CUDA_ERROR_ALREADY_ACQUIRED, "already acquired"),
    RESULT(CUDA_ERROR_NOT_MAPPED, "not mapped"),
    RESULT(CUDA_ERROR_NOT_MAPPED_AS_ARRAY, "not mapped as array"),
    RESULT(CUDA_ERROR_NOT_MAPPED_AS_POINTER, "not mapped as pointer"),
    RESULT(CUDA_ERROR_ECC_UNCORRECTABLE, "ECC uncorrectable"),
    RESULT(CUDA_ERROR_UNSUPPORTED_LIMIT, "the device has no such limit"),
    RESULT(CUDA_ERROR_CONTEXT_ALREADY_IN_USE, "context already in use"),
    RESULT(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "peer access unsupported"),
    RESULT(CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed"),
    RESULT(CUDA_ERROR_INVALID_GRAPHICS_CONTEXT, "invalid graphics context"),
    RESULT(CUDA_ERROR_NVLINK_UNCORRECTABLE, "nvlink uncorrectable"),
    RESULT(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "the kernel compiler was not found"),
    RESULT(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the provided PTX was compiled with an unsupported toolchain."),
    RESULT(CUDA_ERROR_JIT_COMPILATION_DISABLED, "JIT compilation disabled"),
    RESULT(CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, "unsupported exec affinity"),
    RESULT(CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC, "unsupported devside sync"),
    RESULT(CUDA_ERROR_CONTAINED, "a fault in peer memory was contained"),
    RESULT(CUDA_ERROR_INVALID_SOURCE, "invalid kernel source"),
    RESULT(CUDA_ERROR_FILE_NOT_FOUND, "file not found"),
    RESULT(CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, "shared object symbol not found"),
    RESULT(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "shared object init failed"),
    RESULT(CUDA_ERROR_OPERATING_SYSTEM, "a call to the operating system failed"),
    RESULT(CUDA_ERROR_INVALID_HANDLE, "invalid resource handle"),
    RESULT(CUDA_ERROR_ILLEGAL_STATE, "the operation cannot be performed in the present state"),
    RESULT(CUDA_ERROR_LOSSY_QUERY, "the query would lose information"),
    RESULT(CUDA_ERROR_NOT_FOUND, "named symbol not found"),
    RESULT(CUDA_ERROR_NOT_READY, "device not ready"),
    RESULT(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    RESULT(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    RESULT(CUDA_ERROR_LAUNCH_TIMEOUT, "the launch timed out and was terminated"),
    RESULT(CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING, "launch incompatible texturing"),
    RESULT(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "peer access already enabled"),
    RESULT(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "peer access not enabled"),
    RESULT(CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE, "the primary context is active"),
    RESULT(CUDA_ERROR_CONTEXT_IS_DESTROYED, "context is destroyed"),
    RESULT(CUDA_ERROR_ASSERT, "device-side assert triggered"),
    RESULT(CUDA_ERROR_TOO_MANY_PEERS, "too many peers"),
    RESULT(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "part or all of the requested memory range is already mapped"),
    RESULT(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "pointer does not correspond to a registered memory region"),
    RESULT(CUDA_ERROR_HARDWARE_STACK_ERROR, "hardware stack error"),
    RESULT(CUDA_ERROR_ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"),
    RESULT(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address"),
    RESULT(CUDA_ERROR_INVALID_ADDRESS_SPACE, "operation not supported on global/shared address space"),
    RESULT(CUDA_ERROR_INVALID_PC, "invalid program counter"),
    RESULT(CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure"),
    RESULT(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "too many blocks in cooperative launch"),
    RESULT(CUDA_ERROR_TENSOR_MEMORY_LEAK, "tensor memory leak"),
    RESULT(CUDA_ERROR_NOT_PERMITTED, "operation not permitted"),
    RESULT(CUDA_ERROR_NOT_SUPPORTED, "operation not supported"),
    RESULT(CUDA_ERROR_SYSTEM_NOT_READY, "system not ready"),
    RESULT(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "system driver mismatch"),
    RESULT(CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, "compat not supported on device"),
    RESULT(CUDA_ERROR_MPS_CONNECTION_FAILED, "MPS connection failed"),
    RESULT(CUDA_ERROR_MPS_RPC_FAILURE, "MPS RPC failure"),
    RESULT(CUDA_ERROR_MPS_SERVER_NOT_READY, "MPS server not ready"),
    RESULT(CUDA_ERROR_MPS_MAX_CLIENTS_REACHED, "MPS max clients reached"),
    RESULT(CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED, "MPS max connections reached"),
    RESULT(CUDA_ERROR_MPS_CLIENT_TERMINATED, "MPS client terminated"),
    RESULT(CUDA_ERROR_CDP_NOT_SUPPORTED, "CDP not supported"),
    RESULT(CUDA_ERROR_CDP_VERSION_MISMATCH, "CDP version mismatch"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "operation not permitted when stream is capturing"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "operation failed due to a previous error during capture"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_MERGE, "the operation would merge two captures"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture did not begin in this stream"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "capturing stream has unjoined work"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, "the dependency would cross the boundary of a capture"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
           "operation would make the legacy stream depend on a capturing blocking stream"),
    RESULT(CUDA_ERROR_CAPTURED_EVENT, "the event was last recorded in a capturing stream"),
    RESULT(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread"),
    RESULT(CUDA_ERROR_TIMEOUT, "the wait timed out"),
    RESULT(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "the graph update was not performed because it included changes which "
                                                 "violated constraints specific to instantiated graph update"),
    RESULT(CUDA_ERROR_EXTERNAL_DEVICE, "an external device failed"),
    RESULT(CUDA_ERROR_INVALID_CLUSTER_SIZE, "invalid cluster size"),
    RESULT(CUDA_ERROR_FUNCTION_NOT_LOADED, "function not loaded"),
    RESULT(CUDA_ERROR_INVALID_RESOURCE_TYPE, "invalid resource type"),
    RESULT(CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, "invalid resource configuration"),
    RESULT(CUDA_ERROR_KEY_ROTATION, "key rotation failed"),
    RESULT(CUDA_ERROR_UNKNOWN, "unknown error"),
};

static const ResultInfo *find_result(CUresult result)
{
    static const ResultInfo unknown;
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (results[i].result == result)
            return &results[i];
    return &unknown;
}

CUresult cpu_cuGetErrorName(CUresult result, const char **name)
{
    TRY(ANSWER(name, find_result(result)->name));
    return require(*name != NULL, "unknown result");
}

CUresult cpu_cuGetErrorString(CUresult result, const char **text)
{
    TRY(ANSWER(text, find_result(result)->text));
    return require(*text != NULL, "unknown result");
}

CUresult refuse(CUresult result, const char *format, ...)
{
    if (diag_logging("api")) {
        Error reason;
        va_list args;
        va_start(args, format);
        vsnprintf(reason.message, sizeof reason.message, format, args);
        va_end(args);
        diag_log("api", "%s: %s", find_result(result)->name, reason.message);
    }
    return result;
}

CUresult lack(const char *feature)
{
    static const char *_Atomic said[256];
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        const char *earlier = NULL;
        if (atomic_compare_exchange_strong(&said[i], &earlier, feature))
            break;
        if (strcmp(earlier, feature) == 0)
            return CUDA_ERROR_NOT_SUPPORTED;
    }
    diag_say("%s is not supported on the CPU device", feature);
    return CUDA_ERROR_NOT_SUPPORTED;
}
