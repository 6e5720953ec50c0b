/* What device code may use without including anything. */
#pragma once

/* First, as it must declare the device's math overloads before the standard library imports their names. */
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
