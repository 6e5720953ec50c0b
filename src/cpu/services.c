/* What a running kernel asks of the device. */
#include "base/file.h"
#include "cpu/host.h"
#include "cpu/print.h"
#include "cpu/station.h"
#include "cpu/stepping.h"

#include <sched.h>
#include <unistd.h>

enum {
    /* After this long, what a block waits for may be a block or a grid that has not begun. */
    PATIENCE_NANOSECONDS = 100000,
    PATIENCE_CALLS = 512, /* For a wait that does not look like one, as its loop has barriers. */
    RETRACE_NANOSECONDS = 50000000,
};

#define CALLER ((uintptr_t)__builtin_return_address(0) - 1)

static _Noreturn void fail(const Block *block, const Thread *thread, Fault fault)
{
    Station *station = block->owner;
    station->fault = fault;
    if (thread)
        station->thread = thread;
    station_abandon(station);
}

static void fault(const Block *block, const Thread *thread, uint32_t kind, uint64_t address)
{
    fail(block, thread, (Fault){.kind = kind, .address = address, .pc = CALLER});
}

static void relax(const Block *block, uint32_t spins)
{
    Station *station = block->owner;
    Grid *grid = station->grid;
    uint64_t now = host_nanoseconds();
    if (station->retracing) {
        if (now - station->waiting_since > RETRACE_NANOSECONDS)
            fail(block, NULL, (Fault){0});
        return;
    }
    if (*cpu_device_stopped(grid->device))
        fail(block, NULL, (Fault){0});
    if (!grid->task.resident)
        grid_note_polling(grid);

    if (spins <= station->last_spins)
        station->waiting_since = now;
    station->last_spins = spins;
    bool is_long = now - station->waiting_since > PATIENCE_NANOSECONDS;
    bool overdue = is_long || ++station->relaxes % PATIENCE_CALLS == 0;
    station->kept_waiting |= is_long && station->thread;
    if (overdue) {
        station->waiting_since = now;
        sched_yield(); /* It may also be a thread that wants this core. */
    }
    if (!strand_yield(station->strand, overdue || grid->cooperative))
        host_pause();
}

static int32_t print(const Thread *thread, const char *format, const void *arguments)
{
    Station *station = thread->block->owner;
    if (!format)
        return -1;
    station->line.size = 0;
    int count = print_format(&station->line, format, arguments);
    if (station->line.failed) {
        text_free(&station->line);
        return -2;
    }
    if (!station->retracing)
        cpu_device_print(station->grid->device, text_string(&station->line), station->line.size);
    return count;
}

/* In CUDA's words, which programs and people search for. The kernel faults next: in the vector form, once every lane
 * that fails here has had its say. */
static void assert_fail(const Thread *thread, const char *condition, const char *file, uint32_t line,
                        const char *function)
{
    const Block *block = thread->block;
    Station *station = block->owner;
    station->line.size = 0;
    text_format(&station->line, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line,
                function, block->ctaid[0], block->ctaid[1], block->ctaid[2], thread->tid[0], thread->tid[1],
                thread->tid[2], condition);
    if (!station->retracing)
        file_write_all(STDERR_FILENO, station->line.bytes, station->line.size);
}

static CpuDevice *device_of(const Thread *thread) { return ((Station *)thread->block->owner)->grid->device; }

static void *allocate_aligned(const Thread *thread, uint64_t size, uint64_t align)
{
    return cpu_device_malloc(device_of(thread), size, align);
}

static void *allocate(const Thread *thread, uint64_t size) { return allocate_aligned(thread, size, 1); }

static void release(const Thread *thread, void *memory)
{
    const Station *station = thread->block->owner;
    if (memory && !station->retracing && !cpu_device_free_block(device_of(thread), memory))
        fail(thread->block, thread,
             (Fault){FAULT_ADDRESS, (uintptr_t)memory, CALLER, .cause = "free of what malloc did not give"});
}

static uint64_t call_host(const Thread *thread, HostFunction *function, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                          uint64_t e, uint64_t f)
{
    const Station *station = thread->block->owner;
    return station->retracing ? 0 : function(a, b, c, d, e, f);
}

static uint64_t call_runtime(const Thread *thread, uint32_t call, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                             uint64_t e, uint64_t f, uint64_t g, uint64_t h, uint64_t i, uint64_t j)
{
    Grid *grid = ((Station *)thread->block->owner)->grid;
    return grid->runtime(grid, thread, call, (const uint64_t[DEVICE_CALL_WORDS]){a, b, c, d, e, f, g, h, i, j});
}

const Services station_services = {
    .fault = fault,
    .relax = relax,
    .nanoseconds = host_nanoseconds,
    .resume = stepping_resume,
    .suspend = stepping_suspend,
    .vprintf = print,
    .assert_fail = assert_fail,
    .malloc = allocate,
    .aligned_malloc = allocate_aligned,
    .free = release,
    .call_host = call_host,
    .device_runtime = call_runtime,
};
