/* Jumps into libcudart.so.13, for the libraries that stand in for it. */
#pragma once
#include "base/jump.h"

/* Where each function of the shared runtime is. They are set before any other constructor of this image runs. */
#define FUNCTION(name) extern void *heddle_runtime_##name __attribute__((visibility("hidden")));
#include "runtime/exports.def"

/* Defines the function `name` as the shared runtime's `target`. Both are strings. An archive's copy belongs to the
 * program or library that links it, as it does with CUDA's. */
#ifdef STUB_IN_ARCHIVE
#define FORWARD(name, target) DEFINE_JUMP(name, "heddle_runtime_" target) __asm__(".hidden " name);
#else
#define FORWARD(name, target) DEFINE_JUMP(name, "heddle_runtime_" target)
#endif
