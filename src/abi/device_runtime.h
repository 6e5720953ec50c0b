/* The runtime API that kernels call. PTX imports each function as __cudaCDP2NAME or cudaNAME, and lower/ turns the call
 * into one of the `device_runtime` service, with each scalar of the arguments in a word of its own. */
#pragma once

enum { DEVICE_CALL_WORDS = 10 };

/* The name and the type: the result and then the parameters. i is 32 bits and l 64; the digit before one makes it a
 * structure of that many. */
#define DEVICE_CALLS(X)                                             \
    X(GetLastError, "i")                                            \
    X(PeekAtLastError, "i")                                         \
    X(GetErrorName, "li")                                           \
    X(GetErrorString, "li")                                         \
    X(GetDevice, "il")                                              \
    X(GetDeviceCount, "il")                                         \
    X(RuntimeGetVersion, "il")                                      \
    X(DeviceGetAttribute, "ilii")                                   \
    X(DeviceGetLimit, "ili")                                        \
    X(DeviceGetCacheConfig, "il")                                   \
    X(DeviceGetSharedMemConfig, "il")                               \
    X(FuncGetAttributes, "ill")                                     \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, "illil")           \
    X(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, "illili") \
    X(Malloc, "ill")                                                \
    X(Free, "il")                                                   \
    X(StreamCreateWithFlags, "ili")                                 \
    X(StreamDestroy, "il")                                          \
    X(StreamWaitEvent, "illi")                                      \
    X(EventCreateWithFlags, "ili")                                  \
    X(EventDestroy, "il")                                           \
    X(EventRecord, "ill")                                           \
    X(EventRecordWithFlags, "illi")                                 \
    X(MemcpyAsync, "illlil")                                        \
    X(Memcpy2DAsync, "illllllil")                                   \
    X(Memcpy3DAsync, "ill")                                         \
    X(MemsetAsync, "ilill")                                         \
    X(Memset2DAsync, "illilll")                                     \
    X(Memset3DAsync, "i4li3ll")                                     \
    X(GetParameterBuffer, "lll")                                    \
    X(GetParameterBufferV2, "ll3i3ii")                              \
    X(LaunchDevice, "ill3i3iil")                                    \
    X(LaunchDeviceV2, "ill")

#define X(name, type) CALL_##name,
typedef enum { DEVICE_CALLS(X) DEVICE_CALL_COUNT } DeviceCall;
#undef X
