/* The runtime API with its C++ overloads and, in a .cu file, the device language. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "heddle/texture_references.h"
#include "library_types.h"
#include "vector_functions.h"

/* This comes before any standard header, since it must declare the device's overloads first. */
#ifdef __CUDA__
#include "heddle/device.h"
#endif

/* Programs count on getting these from here. */
#ifndef __CUDACC_RTC__
#include <stdlib.h>
#ifdef __cplusplus
extern "C++" {
#include "heddle/runtime_overloads.h"

#include <utility>
}
#endif
#endif

#endif
