/* Device code. A library is parsed PTX, and serves every context; a module is a library's variables in one context.
 * A kernel belongs to a library and owns the compiled code; a function is that kernel in one module. cuModuleLoad makes
 * a library that only its module knows. */
#pragma once
#include "driver/context.h"
#include "ptx/ptx.h"

typedef struct CUlib_st Library;
typedef struct CUmod_st Module;
typedef struct CUkern_st Kernel;
typedef struct CUfunc_st Function;

/* The attributes that the application has set. */
typedef struct {
    _Atomic uint32_t is_set; /* A bit for each. */
    _Atomic int values[CU_FUNC_ATTRIBUTE_MAX];
} Tuning;

typedef struct {
    Tuning tuning;
    Function *_Atomic latest; /* The function that was last asked for on this device, or NULL. */
} KernelOnDevice;

struct CUkern_st {
    Object object;
    Library *library;
    const PtxSymbol *symbol;
    KernelOnDevice *devices;

    bool is_measured;
    PtxFootprint footprint;

    /* From the first launch on. */
    CodeKernel *_Atomic code;
    atomic_bool has_complained;
};

/* What the launch calls of CUDA 3 set up one by one. */
typedef struct {
    unsigned block[3], shared_size;
    size_t size;
    char bytes[4096];
} Staging;

struct CUfunc_st {
    Object object;
    Kernel *kernel;
    Module *module;
    Tuning tuning;
    Staging *staging;
};

struct CUlib_st {
    Object object;
    PtxModule *ptx;
    Arena arena;
    void **members; /* By symbol index: a Kernel, or the Region of a managed variable. */
    unsigned kernel_count;
    Link *modules;
    bool is_private, has_relocated;
};

struct CUmod_st {
    Object object;
    Library *library;
    Link link;
    uint64_t *addresses; /* What launches get: by symbol index. */
    void **members;      /* By symbol index: a Region, the Image of a reference, or a Function once it is asked for. */
};

/* The function for a handle, which may be a kernel's. `context` is NULL for the current one. */
CUresult function_find(CUfunction handle, Context *context, Function **function);

/* Makes the footprint known. */
CUresult kernel_measure(Kernel *kernel);

/* The code for a launch, compiled if need be. */
CUresult kernel_code(Kernel *kernel, const uint32_t grid[3], const uint32_t block[3], Code **code);

int function_attribute(const Function *function, CUfunction_attribute attribute);

/* How many blocks a multiprocessor can hold. */
int function_occupancy(const Function *function, size_t threads, size_t shared_size);

/* NULL if memory ran out. */
CodeKernel *kernel_new_code(const PtxModule *ptx, const PtxSymbol *symbol);
