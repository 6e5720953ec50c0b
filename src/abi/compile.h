/* How the CPU device runs the kernel compiler:
 *
 *     heddle-kernelc KERNEL --output FILE [--block X,Y,Z] [--cpu NAME]  < PTX
 *
 * The input is the text of a whole, linked module. Without --block the result is the thread form alone, which serves
 * every block shape. With it, the result holds the vector form for that shape, and the thread form if the vector form
 * can park or would be slower. --cpu is HEDDLE_CPU's value; the default is this machine.
 *
 * FILE becomes a shared object that exports a KernelInfo. It may be a path under /proc/PID/fd. The application may
 * reap the child, so the verdict is not its exit status but the last line of its standard output: one of these words,
 * and after any but the first a space and a message. No such line means that the compiler died. */
#pragma once

#define KERNELC_PATH "libexec/heddle-kernelc" /* In the toolkit folder. */

#define KERNELC_DONE "done"
#define KERNELC_INVALID "invalid"
#define KERNELC_UNSUPPORTED "unsupported"
#define KERNELC_FAILED "failed"
