/* The machine that the compilers make code for. It is the one they run on, except with HEDDLE_CROSS: then they run
 * anywhere, and make code for an AArch64 that is emulated (scripts/test-aarch64). */
#pragma once

#if defined(HEDDLE_CROSS) || defined(__aarch64__)
#define TARGET_IS_AARCH64 1
#else
#define TARGET_IS_AARCH64 0
#endif

/* TARGET_TOOL gives the name of a program of gcc's or of binutils. */
#ifdef HEDDLE_CROSS
#define TARGET_TOOL(name) HEDDLE_CROSS "-" name
#else
#define TARGET_TOOL(name) name
#endif
