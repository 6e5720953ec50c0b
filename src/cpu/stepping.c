/* This file is compiled without line tables, so that a debugger's `step` passes over it. */
#include "cpu/stepping.h"

#include "cpu/station.h"

#include <stdlib.h>

struct SteppedThread {
    Fiber fiber;
    Thread *thread;
    void (*kernel)(Thread *thread);
};

static Station *station_of(const Thread *thread) { return thread->block->owner; }

static void run_to_exit(Fiber *fiber)
{
    const SteppedThread *stepped = CONTAINER_OF(fiber, SteppedThread, fiber);
    Thread *thread = stepped->thread;
    fiber_flush_subnormals(code_info(station_of(thread)->code)->flushes_subnormals);
    stepped->kernel(thread);
    thread->frames->wait[thread->position % WARP_SIZE] = WAIT_EXITED;
    fiber_leave(fiber);
}

void stepping_resume(Thread *thread, void (*kernel)(Thread *thread))
{
    Station *station = station_of(thread);
    if (!station->stepped)
        station->stepped = calloc(MAX_BLOCK_THREADS, sizeof *station->stepped);
    SteppedThread *stepped = station->stepped ? &station->stepped[thread->position] : NULL;
    if (!stepped || !(stepped->fiber.stack || fiber_init(&stepped->fiber))) {
        station->fault = (Fault){FAULT_STACK_OVERFLOW, .cause = "lack of memory for a debugged thread's stack"};
        station_abandon(station);
    }
    if (!thread->frames->point[thread->position % WARP_SIZE]) {
        stepped->thread = thread;
        stepped->kernel = kernel;
        fiber_reset(&stepped->fiber, run_to_exit);
    }
    fiber_enter(&stepped->fiber);
}

void stepping_suspend(const Thread *thread) { fiber_leave(&station_of(thread)->stepped[thread->position].fiber); }
