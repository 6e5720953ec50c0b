/* The types of the runtime API, with CUDA 13's values and layouts. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__
#include "heddle/types/array.h"
#include "heddle/types/device.h"
#include "heddle/types/error.h"
#include "heddle/types/execution.h"
#include "heddle/types/graph.h"
#include "heddle/types/interop.h"
#include "heddle/types/memory.h"

#ifndef __CUDACC_RTC__
#include <limits.h>
#endif

#endif
