/* How the CPU device runs the kernel compiler:
 *
 *     heddle-kernelc KERNEL --output FILE [--block X,Y,Z [--huge]] [--cpu NAME] [--instrument NAME]  < PTX
 *
 * The input is the text of a whole, linked module. Without --block the result is the thread form alone, which serves
 * every block shape. With it, the result holds the vector form for that shape, and the thread form if the vector form
 * can park, would be slower or cannot be compiled. --cpu is HEDDLE_CPU's value; the default is this machine.
 * --instrument asks for a tool's variant of the kernel (abi/sites.h).
 *
 * FILE becomes a shared object that exports a KernelInfo. It may be a path under /proc/PID/fd. The application may
 * reap the child, so the verdict is not its exit status but the last line of its standard output: one of these words,
 * and after any but the first a space and a message. No such line means that the compiler died. */
#pragma once
#include <stdint.h>

/* What the vector form is compiled for. */
typedef struct {
    uint32_t ntid[3];
    uint32_t huge; /* --huge: the grid may be huge, and the kernel may reach a HUGE_OBJECT. */
} BlockShape;

/* The gridDim.x from which a grid is huge: in a smaller one, blockIdx.x * blockDim.x + threadIdx.x stays below 2^30. */
static inline uint32_t huge_grid(uint32_t ntid_x)
{
    return UINT32_C(1) << (ntid_x > 1 ? __builtin_clz(ntid_x - 1) - 2 : 30);
}

/* Two threads whose addresses would be less than NEAR_ADDRESSES apart, but for a 32-bit index that wrapped between
 * them, cannot both be inside a smaller object. */
#define NEAR_ADDRESSES (UINT64_C(1) << 24)
#define HUGE_OBJECT ((UINT64_C(1) << 32) - NEAR_ADDRESSES)

#define KERNELC_PATH "libexec/heddle-kernelc" /* In the toolkit folder. */

#define KERNELC_DONE "done"
#define KERNELC_INVALID "invalid"
#define KERNELC_UNSUPPORTED "unsupported"
#define KERNELC_FAILED "failed"
