/* Running a grid's blocks, and getting out of one that faults. */
#include "cpu/grid.h"

#include "cpu/host.h"
#include "cpu/model.h"
#include "cpu/scheduler.h"
#include "cpu/signals.h"
#include "cpu/station.h"
#include "cpu/watcher.h"

#include <string.h>

enum {
    /* Programs with a barrier of their own across blocks count on as many being resident as a GPU would hold. */
    MIN_RESIDENT = 512,
    RESIDENT_PER_WORKER = 32,
    HABITUAL_PARKS = 16,
};

Watcher watcher;

/* If parking did not end a block's wait, it was waiting for another block, which may have lost its core. It then made
 * the next one wait and park too, unless that has more patience. */
static void note_parking(const Code *code, CodeHabits *habits, const Station *station, bool parked)
{
    if (parked && station->kept_waiting && !station->block.awaits_blocks) {
        habits->awaits_blocks = true;
        return;
    }
    uint32_t parks = habits->parks; /* A lost update does no harm. */
    habits->parks = parked ? parks + 1 : parks / 2;
    if (parked && parks >= HABITUAL_PARKS && !habits->keeps_parking) {
        habits->keeps_parking = true;
        diag_log("jit", "%s keeps parking, and now starts in the thread form", code_name(code));
    }
}

static bool run_block(Station *station, const KernelInfo *info)
{
    station->last_spins = UINT32_MAX;
    station->relaxes = 0;
    station->kept_waiting = false;
    WATCH(block_begins, station);
    station->in_block = true;
    if (info->flushes_subnormals)
        fiber_flush_subnormals(true);
    bool parked = scheduler_run(info, &station->block, &station->thread);
    if (info->flushes_subnormals)
        fiber_flush_subnormals(false);
    station->in_block = false;
    WATCH(block_ends, station);
    return parked;
}

static void move_to(Block *block, uint64_t index, bool follows)
{
    if (follows && ++block->ctaid[0] < block->nctaid[0])
        return;
    for (int i = 0; i < 3; i++) {
        block->ctaid[i] = (uint32_t)(index % block->nctaid[i]);
        index /= block->nctaid[i];
    }
}

static Station *prepare(Grid *grid, Share *share, Code *code)
{
    Station *station = station_prepare(strand_of(share), grid, code);
    if (!station && cpu_device_fail(grid->device, FAULT_STACK_OVERFLOW)) {
        diag_say("there is no memory for the threads of kernel %s", code_name(code));
        cpu_device_reported(grid->device);
    }
    return station;
}

static void run_blocks(Task *task, Share *share)
{
    Grid *grid = CONTAINER_OF(task, Grid, task);
    Station *station = prepare(grid, share, grid->code);
    const _Atomic bool *stopped = cpu_device_stopped(grid->device);
    Code *code = grid->code;
    CodeHabits *habits = code_habits(code);
    for (uint64_t index, following = UINT64_MAX; station && !*stopped; following = index + 1) {
        if (!share_next(share, &index))
            return;
        Code *threads = habits->keeps_parking && code == grid->code ? code_in_thread_form(code) : NULL;
        if (threads && !(station = prepare(grid, share, code = threads)))
            break;
        move_to(&station->block, index, index == following && !threads);
        station->block.awaits_blocks = grid->cooperative || habits->awaits_blocks;
        bool parked = run_block(station, code_info(code));
        if (parked || (habits->parks && !habits->keeps_parking))
            note_parking(grid->code, habits, station, parked);
    }
    strand_drop_rest(strand_of(share));
}

/* Runs the block again in the thread form. It comes back only if no thread faults this time. */
static void retrace(Station *station)
{
    Code *code = code_in_thread_form(station->grid->code);
    if (!code || !station_prepare(station->strand, station->grid, code))
        return;
    station->retracing = true;
    station->waiting_since = host_nanoseconds();
    station->first_fault = station->fault;
    run_block(station, code_info(code));
}

/* Takes the place of run_blocks after a block was abandoned, and again if its retracing is. */
static void recover(Task *task, Share *share)
{
    Grid *grid = CONTAINER_OF(task, Grid, task);
    Station *station = strand_of(share)->scratch;
    Fault *fault = &station->fault;
    station->prepared_code = 0;
    bool ours = station->retracing || (fault->kind != FAULT_NONE && cpu_device_fail(grid->device, fault->kind));
    strand_drop_rest(station->strand);
    if (!ours)
        return;
    if (station->retracing && fault->kind != station->first_fault.kind)
        *fault = station->first_fault;
    else if (!station->retracing && code_info(fault->code)->run_block && fault->kind != FAULT_DEADLOCK &&
             fault->kind != FAULT_ASSERT)
        retrace(station);
    station->retracing = false;
    if (fault->kind != FAULT_ASSERT) /* That has reported itself. */
        report_fault(fault, &station->block);
    cpu_device_reported(grid->device);
}

void station_abandon(Station *station)
{
    const Thread *thread = station->thread;
    station->in_block = false;
    station->thread = NULL;
    station->fault.code = station->code;
    station->fault.has_thread = thread;
    if (thread)
        memcpy(station->fault.tid, thread->tid, sizeof thread->tid);
    strand_escape(station->strand, recover);
}

static void abandon_after_signal(Fiber *fiber) { station_abandon(CONTAINER_OF(fiber, Strand, fiber)->scratch); }

static bool catch_fault(const siginfo_t *signal, ucontext_t *interrupted)
{
    if (watcher.catch_fault && watcher.catch_fault(signal, interrupted))
        return true;
    const Runner *runner = workers_runner();
    Strand *strand = runner ? runner->running : NULL;
    Station *station = strand ? strand->scratch : NULL;
    if (!station || !station->in_block)
        return false;
    uintptr_t address = (uintptr_t)signal->si_addr;
    FaultKind kind = fiber_overflowed(&strand->fiber, address) ? FAULT_STACK_OVERFLOW : FAULT_ADDRESS;
    if (signal->si_signo == SIGILL)
        kind = FAULT_TRAP;
    else if (signal->si_signo == SIGBUS && signal->si_code == BUS_ADRALN)
        kind = FAULT_MISALIGNED;
    station->fault = (Fault){kind, address, fiber_divert(&strand->fiber, interrupted, abandon_after_signal),
                             .address_unknown = signal->si_code == SI_KERNEL};
    return true;
}

void grid_catch_faults(void) { signals_catch(catch_fault); }

void grid_note_polling(Grid *grid)
{
    uint32_t resident = MAX(MIN_RESIDENT, RESIDENT_PER_WORKER * workers_count());
    const GpuModel *model = model_in_force();
    if (model)
        resident = MAX(resident, model->multiprocessors * model->blocks);
    grid->task.resident = grid->cooperative ? UINT32_MAX : resident;
    code_habits(grid->code)->polls = true;
}

void grid_prepare(Grid *grid)
{
    static _Atomic uint64_t launches;
    grid_catch_faults();
    grid->id = ++launches;
    grid->task.count = (uint64_t)grid->nctaid[0] * grid->nctaid[1] * grid->nctaid[2];
    grid->task.run = run_blocks;
    grid->task.resident = 0;
    if (grid->cooperative)
        memset(grid->workspace, 0, sizeof grid->workspace);
    if (grid->cooperative || code_habits(grid->code)->polls)
        grid_note_polling(grid);
}
