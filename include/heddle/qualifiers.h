/* CUDA's qualifiers: attributes under clang's CUDA mode, and nothing to a host compiler. */
#pragma once

/* Those that a program has defined for itself, to share code with plain C++, are replaced. */
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __grid_constant__
#undef __launch_bounds__
#undef __forceinline__
#undef __align__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* clang ignores its own `managed` in CUDA; the compiler driver finds this section and binds the variable. */
#define __managed__ __attribute__((device, section("heddle.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#if __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__
#endif
#if __has_attribute(cluster_dims)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#else
#define __cluster_dims__(...)
#endif
/* __noinline__ is a keyword here. As a macro it would break the standard library's __attribute__((__noinline__)). */
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __grid_constant__
#define __cluster_dims__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __inline_hint__
#define __maxnreg__(n)
#define __no_return__ __attribute__((noreturn))
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDART_CB
