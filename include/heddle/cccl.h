/* Prepares for Thrust, CUB and libcu++ (together CCCL), whether the toolkit's copy or the program's own.
 *
 * Build systems need __NVCC__, but CCCL would then use nvcc's private pragmas and built-ins. It decides once, in one
 * small header, so that header is read here with the macro hidden. */
#pragma once

#if __has_include(<cuda/std/__cccl/compiler.h>)
#pragma push_macro("__NVCC__")
#pragma push_macro("CUDA_VERSION")
#pragma push_macro("__CUDACC_RTC__")
#undef __NVCC__
#undef __CUDACC_RTC__
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#include <cuda/std/__cccl/compiler.h>
#pragma pop_macro("CUDA_VERSION")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC_RTC__")

/* Under clang it would take the version from cuda.h, which programs do not get unasked. */
#undef _CCCL_CUDACC
#define _CCCL_CUDACC() (CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)
#endif

/* nvcc replaces an extended lambda with a stand-in on the host, and these tell a library of that. Here a lambda is
 * itself on both sides. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
