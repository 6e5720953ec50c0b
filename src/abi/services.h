/* What a running kernel may ask of the device. Cached code holds no addresses, so it calls through this table. */
#pragma once
#include "abi/launch.h"

typedef enum {
    FAULT_NONE,
    FAULT_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_TRAP,
    FAULT_ASSERT,
    FAULT_STACK_OVERFLOW,
    FAULT_BAD_CALL, /* An indirect call to something that is no function of its signature. */
    FAULT_DEADLOCK,
} FaultKind;

typedef uint64_t HostFunction(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

struct Services {
    /* Abandons the block and does not return. `thread` is NULL in the vector form. */
    void (*fault)(const Block *block, const Thread *thread, uint32_t kind, uint64_t address);
    /* The block waits for something outside it, and has asked `spins` times in a row. Lets other resident blocks run,
     * and does not return if the launch has failed. */
    void (*relax)(const Block *block, uint32_t spins);
    uint64_t (*nanoseconds)(void);
    /* For the stepping instrument, as in cpu/stepping.h. */
    void (*resume)(Thread *thread, void (*kernel)(Thread *thread));
    void (*suspend)(const Thread *thread);

    /* The functions that PTX imports, with their arguments after the caller. */
    int32_t (*vprintf)(const Thread *thread, const char *format, const void *arguments);
    void (*assert_fail)(const Thread *thread, const char *condition, const char *file, uint32_t line,
                        const char *function);
    void *(*malloc)(const Thread *thread, uint64_t size);
    void *(*aligned_malloc)(const Thread *thread, uint64_t size, uint64_t align);
    void (*free)(const Thread *thread, void *memory);
    /* For a library's device code: calls a function of the library with six words, and gives the word that it returns.
     */
    uint64_t (*call_host)(const Thread *thread, HostFunction *function, uint64_t, uint64_t, uint64_t, uint64_t,
                          uint64_t, uint64_t);
    /* A DeviceCall of abi/device_runtime.h, with DEVICE_CALL_WORDS words. */
    uint64_t (*device_runtime)(const Thread *thread, uint32_t call, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                               uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
};
