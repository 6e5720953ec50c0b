/* Runs one block of a compiled kernel. */
#pragma once
#include "abi/launch.h"
#include "base/base.h"

/* How many positions the block's frames, local memory and Thread records must have room for. */
uint32_t scheduler_positions(const KernelInfo *kernel, const uint32_t ntid[3]);

/* Fills in the block's Thread records, once for any number of blocks of one shape. */
void scheduler_prepare(const KernelInfo *kernel, const Block *block);

/* Runs the block to its end, in the vector form if there is one.
 * While the thread form runs, `*current` names the running thread, for a fault handler; otherwise it is NULL.
 * Returns whether the vector form parked. */
bool scheduler_run(const KernelInfo *kernel, const Block *block, const Thread *volatile *current);
