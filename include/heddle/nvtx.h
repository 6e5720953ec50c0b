/* How NVTX's calls reach a tool. There is nothing to link: each program or library holds one table of handlers, and at
 * its first call offers it to the library that NVTX_INJECTION64_PATH names. That is NVTX's own protocol, so a tool
 * hears programs built by either toolkit. With no tool, a call costs two loads. */
#pragma once
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum NvtxCallbackModule {
    NVTX_CB_MODULE_INVALID = 0,
    NVTX_CB_MODULE_CORE = 1,
    NVTX_CB_MODULE_CUDA = 2,
    NVTX_CB_MODULE_OPENCL = 3,
    NVTX_CB_MODULE_CUDART = 4,
    NVTX_CB_MODULE_CORE2 = 5,
    NVTX_CB_MODULE_SYNC = 6,
    NVTX_CB_MODULE_SIZE = 7,
    NVTX_CB_MODULE_FORCE_INT = 2147483647
} NvtxCallbackModule;

typedef enum NvtxExportTableID {
    NVTX_ETID_INVALID = 0,
    NVTX_ETID_CALLBACKS = 1,
    NVTX_ETID_RESERVED0 = 2,
    NVTX_ETID_VERSIONINFO = 3,
    NVTX_ETID_SIZE = 4,
    NVTX_ETID_FORCE_INT = 2147483647
} NvtxExportTableID;

typedef void (*NvtxFunctionPointer)(void);
typedef NvtxFunctionPointer **NvtxFunctionTable;
typedef const void *(*NvtxGetExportTableFunc_t)(uint32_t id);

/* What a tool exports as InitializeInjectionNvtx2. It returns non-zero for success. */
typedef int (*NvtxInitializeInjectionNvtxFunc_t)(NvtxGetExportTableFunc_t get_table);

/* Gives, for each of a module's calls by its number, the place where the tool may store a handler. */
typedef struct NvtxExportTableCallbacks {
    size_t struct_size;
    int (*GetModuleFunctionTable)(NvtxCallbackModule module, NvtxFunctionTable *table, unsigned *size);
} NvtxExportTableCallbacks;

typedef struct NvtxExportTableVersionInfo {
    size_t struct_size;
    uint32_t version, reserved0;
    void (*SetInjectionNvtxVersion)(uint32_t version);
} NvtxExportTableVersionInfo;

enum { __HEDDLE_NVTX_CALLS = 16, __HEDDLE_NVTX_FRESH = 0, __HEDDLE_NVTX_STARTING, __HEDDLE_NVTX_READY };

/* Object files share this by name, so another layout needs another name. */
struct __HeddleNvtx {
    int state;
    NvtxFunctionPointer handlers[NVTX_CB_MODULE_SIZE][__HEDDLE_NVTX_CALLS];
    NvtxFunctionPointer *places[NVTX_CB_MODULE_SIZE][__HEDDLE_NVTX_CALLS + 1];
};
extern struct __HeddleNvtx __heddle_nvtx_v1;
__attribute__((weak, visibility("hidden"))) struct __HeddleNvtx __heddle_nvtx_v1;

static __inline__ int __heddle_nvtx_module(NvtxCallbackModule module, NvtxFunctionTable *table, unsigned *size)
{
    int call;
    if (module == NVTX_CB_MODULE_INVALID || module >= NVTX_CB_MODULE_SIZE)
        return 0;
    for (call = 1; call < __HEDDLE_NVTX_CALLS; call++)
        __heddle_nvtx_v1.places[module][call] = &__heddle_nvtx_v1.handlers[module][call];
    if (table)
        *table = __heddle_nvtx_v1.places[module];
    if (size)
        *size = __HEDDLE_NVTX_CALLS;
    return 1;
}

static __inline__ void __heddle_nvtx_note_version(uint32_t version) { (void)version; }

static __inline__ const void *__heddle_nvtx_table(uint32_t id)
{
    static const NvtxExportTableCallbacks callbacks = {sizeof callbacks, __heddle_nvtx_module};
    static const NvtxExportTableVersionInfo version = {sizeof version, NVTX_VERSION, 0, __heddle_nvtx_note_version};
    return id == NVTX_ETID_CALLBACKS ? (const void *)&callbacks : id == NVTX_ETID_VERSIONINFO ? &version : NULL;
}

static __inline__ void __heddle_nvtx_start(void)
{
    int state = __HEDDLE_NVTX_FRESH;
    if (__atomic_compare_exchange_n(&__heddle_nvtx_v1.state, &state, __HEDDLE_NVTX_STARTING, 0, __ATOMIC_ACQUIRE,
                                    __ATOMIC_ACQUIRE)) {
        const char *path = getenv("NVTX_INJECTION64_PATH");
        void *tool = path && *path ? dlopen(path, RTLD_LAZY) : NULL;
        void *start = tool ? dlsym(tool, "InitializeInjectionNvtx2") : NULL;
        if (start && !(__extension__(NvtxInitializeInjectionNvtxFunc_t) start)(__heddle_nvtx_table))
            __builtin_memset(__heddle_nvtx_v1.handlers, 0, sizeof __heddle_nvtx_v1.handlers);
        __atomic_store_n(&__heddle_nvtx_v1.state, __HEDDLE_NVTX_READY, __ATOMIC_RELEASE);
    }
    while (__atomic_load_n(&__heddle_nvtx_v1.state, __ATOMIC_ACQUIRE) != __HEDDLE_NVTX_READY)
        continue;
}

static __inline__ NvtxFunctionPointer __heddle_nvtx_handler(NvtxCallbackModule module, int call)
{
#ifdef NVTX_DISABLE
    return (void)module, (void)call, (NvtxFunctionPointer)0;
#else
    if (__atomic_load_n(&__heddle_nvtx_v1.state, __ATOMIC_ACQUIRE) != __HEDDLE_NVTX_READY)
        __heddle_nvtx_start();
    return __heddle_nvtx_v1.handlers[module][call];
#endif
}

/* libnvToolsExt defines this, to export the functions. */
#ifndef __HEDDLE_NVTX_LINKAGE
#define __HEDDLE_NVTX_LINKAGE static __inline__
#endif

/* Defines call number `call` of a module, and what it gives when no tool handles it. */
#define __HEDDLE_NVTX(module, call, Result, name, parameters, arguments, unheard)           \
    __HEDDLE_NVTX_LINKAGE Result name parameters                                            \
    {                                                                                       \
        NvtxFunctionPointer handler = __heddle_nvtx_handler(NVTX_CB_MODULE_##module, call); \
        return handler ? ((Result(*) parameters)handler)arguments : unheard;                \
    }
