/* What is decided before any code is written: the call graph, how each function is called, and where variables lie.
 *
 * A call is lowered in one of three ways:
 *     in line      the callee's body is lowered again at the call
 *     out of line  to a lane function, with the arguments and results in local memory
 *     by a jump    within a cycle of the call graph, over a stack in local memory (see recursion.c)
 * So the host's stack never grows with the depth of a program's recursion. */
#pragma once
#include "lower/emit.h"

#define NOT_IN_FRAME UINT32_MAX

/* What NVIDIA's headers may use of shared memory through %reserved_smem_offset_*. */
enum { RESERVED_SHARED_SIZE = 1024 };

typedef struct FunctionPlan FunctionPlan;
typedef ARRAY(FunctionPlan *) FunctionPlans;

/* A strongly connected component of the call graph. Most hold one function, and no cycle. */
typedef struct {
    FunctionPlans members;
    bool is_cycle;
    bool must_inline; /* It may wait or exit, which only the kernel's own function can do. */
    bool is_outlined;
    uint64_t size;   /* In instructions, with all that is inlined. */
    uint32_t extent; /* The local memory that a call needs, but for further rounds of a cycle and alloca. */
} Component;

struct FunctionPlan {
    const PtxFunction *function;
    Component *component;
    FunctionPlans callees; /* Once for each call. */
    uint32_t call_sites;
    bool must_inline, allocates;

    uint32_t frame_size;
    uint32_t *frame_offsets; /* By variable index; NOT_IN_FRAME for a parameter that needs no address. */
    Type *register_types;
    LLVMMetadataRef scope;
    Value lane_function; /* Once it has been written. */

    uint32_t number, low_link; /* For finding the components. */
};

struct KernelPlan {
    FunctionPlan *kernel;
    Map functions, shared_offsets;
    uint32_t frame_align;
    PtxSymbols shared; /* The static variables, by offset. */
    bool uses_reserved_shared;
    uint32_t reserved_shared, dynamic_shared; /* Offsets. */
    KernelNeeds needs;
};

void plan_kernel(Lowering *l, const PtxFunction *kernel);

static inline FunctionPlan *plan_of(Lowering *l, const PtxFunction *function)
{
    return map_get(&l->plan->functions, function);
}

uint32_t shared_offset(Lowering *l, const PtxSymbol *variable);

/* The functions that a call may reach, defined or imported. */
PtxSymbols call_targets(Lowering *l, const PtxInst *call);
