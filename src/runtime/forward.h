/* Jumps into libcudart.so.13, for the libraries that stand in for it. */
#pragma once

/* Where each function of the shared runtime is. They are set before any other constructor of this image runs. */
#define FUNCTION(name) extern void *heddle_runtime_##name __attribute__((visibility("hidden")));
#include "runtime/exports.def"

#if defined(__x86_64__)
#define JUMP_THROUGH(slot) "endbr64\n jmp *" slot "(%rip)\n"
#elif defined(__aarch64__)
#define JUMP_THROUGH(slot) "hint 34\n adrp x16, " slot "\n ldr x16, [x16, :lo12:" slot "]\n br x16\n"
#else
#error "Heddle runs on x86-64 and AArch64"
#endif

/* A static library's copy belongs to its own program or library, as it does with CUDA's. */
#ifdef FORWARD_FROM_ARCHIVE
#define FORWARD_VISIBILITY(name) ".hidden " name "\n"
#else
#define FORWARD_VISIBILITY(name) ""
#endif

/* Defines the function `name` as a jump to `target`, whatever their parameters. Both are strings. It is weak, so that
 * a library may replace it. */
#define FORWARD(name, target)                                                                                      \
    __asm__(".pushsection .text\n.balign 4\n.weak " name                                                           \
            "\n" FORWARD_VISIBILITY(name) ".type " name ", %function\n" name                                       \
                                          ":\n" JUMP_THROUGH("heddle_runtime_" target) ".size " name ", . - " name \
                                                                                       "\n.popsection");
