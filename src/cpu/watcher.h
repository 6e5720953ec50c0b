/* How a tool watches kernels run. */
#pragma once
#include "abi/sites.h"
#include "cpu/station.h"

/* Any hook may be NULL. They run on the workers, several at once. A block that polls may be set aside, and go on on
 * another thread; its station stays its own. */
typedef struct {
    Instrument instrument; /* The variant of each kernel that runs. */
    bool needs_thread_form;
    /* May set the Block's `tool`, which stays with the station from block to block and from grid to grid. */
    void (*block_begins)(Station *station);
    void (*block_ends)(Station *station); /* Not after a fault. */
} Watcher;

/* Set before the driver starts. Without a tool it is all zeros. */
extern Watcher watcher;

#define WATCH(hook, ...) (watcher.hook ? watcher.hook(__VA_ARGS__) : (void)0)
