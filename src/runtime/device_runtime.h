/* Device code that calls the runtime itself, as kernels do that launch kernels. The CPU device supplies those calls;
 * on a GPU they come from the archive in NVIDIA's toolkit, which is found and linked when the code is loaded. */
#pragma once
#include "runtime/api.h"

/* Loads a fat binary that makes such calls. */
Result device_runtime_load(CUlibrary *library, const void *fat_binary);
