/* How a tool watches kernels run. */
#pragma once
#include "abi/sites.h"
#include "cpu/station.h"

#include <signal.h>

/* Any hook may be NULL. They run on the workers, several at once. A block that polls may be set aside, and go on on
 * another thread; its station stays its own. */
typedef struct {
    Instrument instrument; /* The variant of each kernel that runs. */
    bool needs_thread_form;
    size_t shared_size; /* How much shared memory that variant may address, if it is more than a launch may ask for. */
    /* May set the Block's `tool`, which stays with the station from block to block and from grid to grid. */
    void (*block_begins)(Station *station);
    void (*block_ends)(Station *station); /* Not after a fault. */

    /* In the thread form: lanes of a warp have met at a wait other than a barrier, which is about to give its results;
     * a warp's live lanes have come to the barrier of this number; and that has filled, so these warps go on. */
    void (*lanes_meet)(const Block *block, uint32_t warp, WaitKind kind, uint32_t lanes, uint32_t exited);
    void (*warp_arrives)(const Block *block, uint32_t warp, uint32_t lanes, uint32_t number);
    void (*warps_pass)(const Block *block, uint64_t warps, uint32_t number);

    /* In the handler of any thread's fault: true if the instruction can be tried again. */
    bool (*catch_fault)(const siginfo_t *fault, const ucontext_t *interrupted);

    /* The calling thread has compiled a kernel, which it began at that time of host_nanoseconds. */
    void (*compiled)(const char *symbol, uint64_t start);
} Watcher;

/* Set before the driver starts. Without a tool it is all zeros. */
extern Watcher watcher;

#define WATCH(hook, ...) (watcher.hook ? watcher.hook(__VA_ARGS__) : (void)0)
