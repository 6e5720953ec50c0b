/* What device code may use without including anything. */
#pragma once

/* These two come first, in this order: the standard library, which math.h includes, must see their overloads. */
#include "system_calls.h"

#include "math.h"

#include "atomics.h"
#include "c_library.h"
#include "cccl.h"
#include "memory.h"
#include "ordered_atomics.h"
#include "simd.h"
#include "surfaces.h"
#include "textures.h"
#include "threads.h"
#include "warp.h"

#include "../cuda_device_runtime_api.h"
