/* Files that are built in. */
#pragma once

/* Defines the array `name` as the bytes of a file on the assembler's include path, and name_end as a NUL after
 * them. */
#define EMBED(name, file)                                                                   \
    __asm__(".pushsection .rodata\n.balign 16\n.irp s, " #name ", " #name                   \
            "_end\n.hidden \\s\n.globl \\s\n.endr\n" #name ": .incbin \"" file "\"\n" #name \
            "_end: .byte 0\n.popsection");                                                  \
    __attribute__((visibility("hidden"))) extern const unsigned char name[], name##_end[]
