/* Functions that only pass a call on, whatever its parameters. */
#pragma once
#include <stdint.h>

#if defined(__x86_64__)
#define JUMP_THROUGH(slot) "endbr64\n jmp *" slot "(%rip)\n"
#elif defined(__aarch64__)
#define JUMP_THROUGH(slot) "hint 34\n adrp x16, " slot "\n ldr x16, [x16, :lo12:" slot "]\n br x16\n"
#else
#error "Heddle runs on x86-64 and AArch64"
#endif

/* Defines the function `name` as a jump to wherever the hidden variable `slot` points. Both are strings. The function
 * is exported, and weak, so that an ordinary definition replaces it. */
#define DEFINE_JUMP(name, slot)                                                               \
    __asm__(".pushsection .text\n.balign 4\n.weak " name "\n.type " name ", %function\n" name \
            ":\n" JUMP_THROUGH(slot) ".size " name ", . - " name "\n.popsection");

/* One signature that passes on any call of at most eleven arguments, if each fills one integer register or stack slot.
 */
#define WORDS                                                                                               \
    uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, uintptr_t h, \
        uintptr_t i, uintptr_t j, uintptr_t k
