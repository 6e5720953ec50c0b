/* The built-in variables, barriers, fences, clocks and traps. */
#pragma once
#include "../vector_types.h"
#include "intrinsic.h"

/* A built-in variable is an empty object whose members read special registers. It cannot be a macro, because host code
 * has variables of its own named gridDim and blockDim. */
#define __HEDDLE_COORDINATES(name, reg)                                                    \
    namespace __heddle                                                                     \
    {                                                                                      \
    struct name##_t {                                                                      \
        __declspec(property(get = __x)) unsigned x;                                        \
        __declspec(property(get = __y)) unsigned y;                                        \
        __declspec(property(get = __z)) unsigned z;                                        \
        static __HEDDLE_DEVICE unsigned __x() { return __nvvm_read_ptx_sreg_##reg##_x(); } \
        static __HEDDLE_DEVICE unsigned __y() { return __nvvm_read_ptx_sreg_##reg##_y(); } \
        static __HEDDLE_DEVICE unsigned __z() { return __nvvm_read_ptx_sreg_##reg##_z(); } \
        __HEDDLE_DEVICE operator uint3() const { return uint3{__x(), __y(), __z()}; }      \
        typedef void __coordinates; /* For a constructor of dim3. */                       \
    };                                                                                     \
    }                                                                                      \
    constexpr __heddle::name##_t name = {};
__HEDDLE_COORDINATES(threadIdx, tid)
__HEDDLE_COORDINATES(blockIdx, ctaid)
__HEDDLE_COORDINATES(blockDim, ntid)
__HEDDLE_COORDINATES(gridDim, nctaid)
#undef __HEDDLE_COORDINATES

constexpr int warpSize = 32;

/* __syncthreads is built into clang. */
__HEDDLE_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__HEDDLE_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
__HEDDLE_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
__HEDDLE_DEVICE void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }
__HEDDLE_DEVICE void __barrier_sync_count(unsigned barrier, unsigned count) { __nvvm_barrier_sync_cnt(barrier, count); }

__HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__HEDDLE_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__HEDDLE_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }

__HEDDLE_DEVICE __attribute__((noreturn)) void __trap() { __builtin_trap(); }
__HEDDLE_DEVICE void __brkpt(int = 0) { asm volatile("brkpt;"); }
#define __prof_trigger(counter) asm volatile("pmevent %0;" ::"n"(counter))

/* Clusters of blocks, from sm_90. */
#define __HEDDLE_CLUSTER_COORDINATES(name, reg)                                         \
    __HEDDLE_DEVICE dim3 name()                                                         \
    {                                                                                   \
        return dim3(__nvvm_read_ptx_sreg_##reg##_x(), __nvvm_read_ptx_sreg_##reg##_y(), \
                    __nvvm_read_ptx_sreg_##reg##_z());                                  \
    }
__HEDDLE_CLUSTER_COORDINATES(__clusterDim, cluster_nctaid)
__HEDDLE_CLUSTER_COORDINATES(__clusterRelativeBlockIdx, cluster_ctaid)
__HEDDLE_CLUSTER_COORDINATES(__clusterGridDimInClusters, nclusterid)
__HEDDLE_CLUSTER_COORDINATES(__clusterIdx, clusterid)
#undef __HEDDLE_CLUSTER_COORDINATES
__HEDDLE_DEVICE unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
__HEDDLE_DEVICE unsigned __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
__HEDDLE_DEVICE unsigned __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
__HEDDLE_DEVICE void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__HEDDLE_DEVICE void __cluster_barrier_arrive_relaxed() { __nvvm_barrier_cluster_arrive_relaxed(); }
__HEDDLE_DEVICE void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
__HEDDLE_DEVICE void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }

/* Programmatic dependent launch, from sm_90. On earlier targets a grid starts only when the one before has ended. */
__HEDDLE_DEVICE void cudaGridDependencySynchronize()
{
    if (__HEDDLE_SM(90))
        asm volatile("griddepcontrol.wait;" ::: "memory");
}
__HEDDLE_DEVICE void cudaTriggerProgrammaticLaunchCompletion()
{
    if (__HEDDLE_SM(90))
        asm volatile("griddepcontrol.launch_dependents;");
}
