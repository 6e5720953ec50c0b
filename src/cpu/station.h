/* Where a strand runs blocks: the Block that a kernel sees, and the memory behind it. */
#pragma once
#include "cpu/grid.h"
#include "cpu/report.h"
#include "cpu/strand.h"

typedef struct SteppedThread SteppedThread;

typedef struct {
    Block block;
    Grid *grid;
    const Code *code;
    Strand *strand;
    const Thread *volatile thread; /* The one that the thread form is running. */
    volatile bool in_block;        /* A signal now is the kernel's fault. */

    Fault fault, first_fault;
    bool retracing; /* The block is running again only to show which thread faults. */

    uint32_t last_spins, relaxes;
    uint64_t waiting_since;
    bool kept_waiting; /* Even in the thread form, the block has waited long for something outside it. */
    Text line;         /* Of printf. */

    char *arrays; /* Threads, frames and local memory. */
    size_t arrays_size;
    uint64_t prepared_code; /* What the Thread records were last filled in for. */
    SteppedThread *stepped; /* By position, once a debugger has stepped a kernel here. */
    void *tool;             /* A tool's own record of the station, which starts as NULL. */
} Station;

/* The strand's station, made ready for blocks of `grid` in the form of `code`. NULL if memory ran out. */
Station *station_prepare(Strand *strand, Grid *grid, const Code *code);

/* Abandons the running block, because of the station's `fault` or, if that is FAULT_NONE, because the device stopped.
 */
_Noreturn void station_abandon(Station *station);

extern const Services station_services;
