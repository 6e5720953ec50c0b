/* swapcontext would do, but for its two system calls, which cost more than a whole launch. */
#include "cpu/fiber.h"

#include "cpu/host.h"

#include <string.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define IF_ASAN(...) __VA_ARGS__
#else
#define IF_ASAN(...)
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define IF_TSAN(...) __VA_ARGS__
#else
#define IF_TSAN(...)
#endif

/* The guard is wide because a kernel's frame may be, and nothing probes it. */
enum { STACK_SIZE = 16 << 20, GUARD_SIZE = 16 << 20 };

/* Pushes a Saved, stores the stack pointer in `*from`, and pops the Saved at `to`. A new fiber finds `fiber` in the
 * register of the first argument. */
void heddle_switch_stacks(Fiber *fiber, void **from, void *to);

#define SWITCH_STACKS(code)                                                                               \
    __asm__(".pushsection .text\n.p2align 4\n.globl heddle_switch_stacks\n.hidden heddle_switch_stacks\n" \
            ".type heddle_switch_stacks, %function\nheddle_switch_stacks:\n" code                         \
            ".size heddle_switch_stacks, . - heddle_switch_stacks\n.popsection")

#if defined(__x86_64__)
typedef struct {
    uint32_t mxcsr, x87_control;
    uint64_t registers[6];
    void (*resume)(Fiber *);
    uint64_t no_caller;
} Saved;
#define DEFAULT_ENVIRONMENT .mxcsr = 0x1f80, .x87_control = 0x37f

SWITCH_STACKS("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
              "sub $8, %rsp; stmxcsr (%rsp); fnstcw 4(%rsp)\n"
              "mov %rsp, (%rsi); mov %rdx, %rsp\n"
              "ldmxcsr (%rsp); fldcw 4(%rsp); add $8, %rsp\n"
              "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n");

void fiber_flush_subnormals(bool flush)
{
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    __builtin_ia32_ldmxcsr((Saved){DEFAULT_ENVIRONMENT}.mxcsr | (flush ? FLUSH_RESULTS | FLUSH_OPERANDS : 0));
}

static uintptr_t redirect(Fiber *fiber, ucontext_t *interrupted, void (*escape)(Fiber *fiber))
{
    greg_t *registers = interrupted->uc_mcontext.gregs;
    uintptr_t pc = (uintptr_t)registers[REG_RIP];
    registers[REG_RIP] = (greg_t)escape;
    registers[REG_RDI] = (greg_t)fiber;
    registers[REG_RSP] = (greg_t)(fiber->stack + STACK_SIZE - sizeof(void *));
    return pc;
}
#elif defined(__aarch64__)
typedef struct {
    uint64_t frame;
    void (*resume)(Fiber *);
    uint64_t registers[18], fpcr, unused;
} Saved;
#define DEFAULT_ENVIRONMENT .fpcr = 0

SWITCH_STACKS("stp x29, x30, [sp, -176]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48]\n"
              "stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]; stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
              "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]; mrs x9, fpcr; str x9, [sp, 160]\n"
              "mov x9, sp; str x9, [x1]; mov sp, x2\n"
              "ldr x9, [sp, 160]; msr fpcr, x9; ldp d14, d15, [sp, 144]; ldp d12, d13, [sp, 128]\n"
              "ldp d10, d11, [sp, 112]; ldp d8, d9, [sp, 96]; ldp x27, x28, [sp, 80]; ldp x25, x26, [sp, 64]\n"
              "ldp x23, x24, [sp, 48]; ldp x21, x22, [sp, 32]; ldp x19, x20, [sp, 16]; ldp x29, x9, [sp], 176\n"
              "mov x30, xzr; ret x9\n");

void fiber_flush_subnormals(bool flush) { __asm__ volatile("msr fpcr, %0" ::"r"((uint64_t)flush << 24)); }

static uintptr_t redirect(Fiber *fiber, ucontext_t *interrupted, void (*escape)(Fiber *fiber))
{
    mcontext_t *registers = &interrupted->uc_mcontext;
    uintptr_t pc = registers->pc;
    registers->pc = (uintptr_t)escape;
    registers->regs[0] = (uintptr_t)fiber;
    registers->sp = (uintptr_t)(fiber->stack + STACK_SIZE);
    return pc;
}
#else
#error "Heddle runs on x86-64 and AArch64"
#endif

bool fiber_init(Fiber *fiber)
{
    char *range = host_reserve(GUARD_SIZE + STACK_SIZE);
    if (range && host_commit(range + GUARD_SIZE, STACK_SIZE, false))
        fiber->stack = range + GUARD_SIZE;
    else if (range)
        munmap(range, GUARD_SIZE + STACK_SIZE);
    return fiber->stack;
}

static void begin(Fiber *fiber)
{
    IF_ASAN(__sanitizer_finish_switch_fiber(NULL, &fiber->caller_stack, &fiber->caller_stack_size));
    fiber->body(fiber);
}

void fiber_reset(Fiber *fiber, void (*body)(Fiber *fiber))
{
    IF_ASAN(__asan_unpoison_memory_region(fiber->stack, STACK_SIZE));
    IF_TSAN(if (fiber->own_state) __tsan_destroy_fiber(fiber->own_state); fiber->own_state = __tsan_create_fiber(0));
    Saved *saved = (Saved *)(fiber->stack + STACK_SIZE) - 1;
    *saved = (Saved){DEFAULT_ENVIRONMENT, .resume = begin};
    fiber->own_top = saved;
    fiber->body = body;
}

void fiber_enter(Fiber *fiber)
{
    void *to = fiber->own_top;
    IF_ASAN(__sanitizer_start_switch_fiber(&fiber->caller_state, fiber->stack, STACK_SIZE));
    IF_TSAN(fiber->caller_state = __tsan_get_current_fiber(); __tsan_switch_to_fiber(fiber->own_state, 0));
    heddle_switch_stacks(fiber, &fiber->caller_top, to);
    IF_ASAN(__sanitizer_finish_switch_fiber(fiber->caller_state, NULL, NULL));
}

void fiber_leave(Fiber *fiber)
{
    void *to = fiber->caller_top;
    IF_ASAN(__sanitizer_start_switch_fiber(&fiber->own_state, fiber->caller_stack, fiber->caller_stack_size));
    IF_TSAN(__tsan_switch_to_fiber(fiber->caller_state, 0));
    heddle_switch_stacks(fiber, &fiber->own_top, to);
    IF_ASAN(__sanitizer_finish_switch_fiber(fiber->own_state, &fiber->caller_stack, &fiber->caller_stack_size));
}

uintptr_t fiber_divert(Fiber *fiber, ucontext_t *interrupted, void (*escape)(Fiber *fiber))
{
    IF_ASAN(__asan_unpoison_memory_region(fiber->stack, STACK_SIZE));
    return redirect(fiber, interrupted, escape);
}

bool fiber_overflowed(const Fiber *fiber, uintptr_t address)
{
    return (uintptr_t)fiber->stack - address - 1 < GUARD_SIZE;
}
