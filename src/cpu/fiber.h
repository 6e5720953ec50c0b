/* A stack of its own on which a function runs, and from which it may leave and later go on, on any thread. It has the
 * default floating-point environment, and leaves the thread's as it was. */
#pragma once
#include "base/base.h"

#include <ucontext.h>

typedef struct Fiber Fiber;
struct Fiber {
    char *stack;
    void *own_top, *caller_top; /* Where each side saved its registers. */
    void (*body)(Fiber *fiber);
    /* For the sanitizers. */
    void *own_state, *caller_state;
    const void *caller_stack;
    size_t caller_stack_size;
};

/* Gives a zeroed fiber its stack. */
bool fiber_init(Fiber *fiber);

/* Forgets what the fiber was doing: the next fiber_enter calls `body`, which must not return. */
void fiber_reset(Fiber *fiber, void (*body)(Fiber *fiber));

/* Runs the fiber until it calls fiber_leave. */
void fiber_enter(Fiber *fiber);
void fiber_leave(Fiber *fiber);

/* For the handler of a signal that interrupted the fiber. When the handler returns, the fiber calls `escape`, which
 * must not return, in place of what it was doing. Gives the address of the interrupted instruction. */
uintptr_t fiber_divert(Fiber *fiber, ucontext_t *interrupted, void (*escape)(Fiber *fiber));

/* Whether the running fiber treats subnormal operands and results as zero. */
void fiber_flush_subnormals(bool flush);

/* Whether a fault at this address means that the stack is full. */
bool fiber_overflowed(const Fiber *fiber, uintptr_t address);
