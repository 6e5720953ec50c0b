/* The CUDA driver API, with the names, values and layouts of CUDA 13. Plain C.
 *
 * The parts under heddle/cuda/ declare every revision of a function under its exported name, such as cuMemAlloc_v2.
 * Macros then bind the names that programs write, unless HEDDLE_EXPORTED_NAMES is defined. */
#pragma once
#define __cuda_cuda_h__ /* Programs test for this header by that name. */

#define CUDA_VERSION 13000

/* Calling conventions, which are empty on Linux. */
#define CUDAAPI
#define CUDA_CB

#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "heddle/cuda/arrays.h"
#include "heddle/cuda/copies.h"
#include "heddle/cuda/devices.h"
#include "heddle/cuda/graphs.h"
#include "heddle/cuda/handles.h"
#include "heddle/cuda/interop.h"
#include "heddle/cuda/memory.h"
#include "heddle/cuda/modules.h"
#include "heddle/cuda/streams.h"

#ifndef HEDDLE_EXPORTED_NAMES
#include "heddle/cuda/older.h"
#endif

#ifdef __cplusplus
}
#endif
