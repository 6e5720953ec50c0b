/* Gets one form of one kernel into this process: from the cache, or else from the kernel compiler. */
#pragma once
#include "abi/compile.h"
#include "abi/launch.h"
#include "abi/sites.h"
#include "base/diag.h"

typedef struct {
    const char *ptx;
    size_t ptx_size;
    const char *kernel;
    const BlockShape *shape; /* NULL asks for the thread form alone. */
    Instrument instrument;
} CompileRequest;

typedef struct {
    const KernelInfo *info;
    void *library;
    int memory_file; /* Where the object lies if not in the cache; otherwise -1. */
} LoadedKernel;

bool compiler_load(const CompileRequest *request, LoadedKernel *loaded, Error *error);
void compiler_unload(LoadedKernel *loaded);
