/* The work that a grid issues from the device: dynamic parallelism.
 *
 * None of it starts until the grid's blocks have finished. CUDA allows that, since a kernel cannot wait for what it
 * launches, and it is kind to programs that launch before all their threads have written. So a family's dependencies
 * are complete before anything in it runs. */
#pragma once
#include "base/map.h"
#include "cpu/grid.h"
#include "driver/action.h"

typedef struct Family Family;
typedef struct Child Child;

/* A stream or an event: the work that it has last seen. */
typedef struct {
    Child *last;
} Mark;

/* The first members are for the calls of the grid's threads, under the lock, and go when its blocks have finished. */
struct Family {
    pthread_mutex_t lock;
    Arena arena;
    Map streams, events, buffers, errors;
    Mark tail;

    Grid *parent;
    Child *roots, *first_of_tail;
    _Atomic size_t before_tail, unfinished;
};

/* The grid's family, which is made on first use. NULL if memory ran out. */
Family *family_of(Grid *grid);

/* Under the lock. Takes over a kernel, a copy, a fill or an empty action, to run after the stream's work and after
 * `also`. Either may be NULL. */
bool family_add(Family *family, Mark *stream, Child *also, Action *action);

/* Starts a grid for a kernel's action. `owner` is the Work that the host issued. */
void family_launch(Grid *grid, const Action *action, void *owner, void *tool);

/* device_runtime.c */
DeviceRuntime device_runtime;
