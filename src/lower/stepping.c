/* The instrument for a debugger: every line keeps some code, and every function shows where its thread stands. */
#include "lower/function.h"
#include "lower/sites.h"

#include <llvm-c/DebugInfo.h>

enum { DW_OP_DEREF = 0x06, DW_OP_PLUS_UCONST = 0x23 };

/* A store that no pass removes, moves or makes unconditional. */
static Value pin(Lowering *l, Value slot)
{
    Value store = LLVMBuildStore(l->builder, current_thread(l), slot);
    LLVMSetVolatile(store, true);
    return store;
}

/* A slot that holds the function's thread from before its first line. */
static Value thread_slot(Lowering *l)
{
    if (!l->output.thread_slot) {
        l->output.thread_slot = slot_new(l, l->ptr);
        LLVMInstructionSetDebugLoc(pin(l, l->output.thread_slot), NULL);
    }
    return l->output.thread_slot;
}

static void describe_position(Lowering *l)
{
    static const struct {
        const char *name;
        size_t offset;
    } of_block[] = {{"blockIdx", offsetof(Block, ctaid)},
                    {"blockDim", offsetof(Block, ntid)},
                    {"gridDim", offsetof(Block, nctaid)}};
    static_assert(offsetof(Thread, block) == 0, "the second DW_OP_DEREF reads it");
    debug_describe_triple(l, "threadIdx", thread_slot(l),
                          (uint64_t[]){DW_OP_DEREF, DW_OP_PLUS_UCONST, offsetof(Thread, tid)}, 3);
    for (size_t i = 0; i < COUNT_OF(of_block); i++)
        debug_describe_triple(l, of_block[i].name, thread_slot(l),
                              (uint64_t[]){DW_OP_DEREF, DW_OP_DEREF, DW_OP_PLUS_UCONST, of_block[i].offset}, 4);
}

static void before(Lowering *l, const PtxInst *inst)
{
    bool is_first = inst == l->activation->plan->function->body.items;
    if (is_first)
        describe_position(l);
    if (inst->location && (is_first || inst->location != inst[-1].location))
        pin(l, thread_slot(l));
}

const Instrumenter stepping_instrumenter = {.before = before};
