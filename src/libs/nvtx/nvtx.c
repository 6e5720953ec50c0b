/* libnvToolsExt, for programs that link NVTX as they did before its third version: the headers' functions, exported. */
#include "base/base.h"

#define __HEDDLE_NVTX_LINKAGE HEDDLE_API
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
