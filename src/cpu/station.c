#include "cpu/station.h"

#include "cpu/host.h"
#include "cpu/scheduler.h"
#include "cpu/watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    GUARD_SIZE = 1 << 20,
    ARRAY_ALIGNMENT = 1024,
    /* Our frames are larger than a GPU's, and memory that is not touched costs nothing. */
    STACK_FACTOR = 4,
    MIN_STACK = 16 << 10,
};

/* Every 32-bit offset from the result is shared memory or faults, unless addresses are scarce. */
static char *map_shared(void)
{
    size_t reach = (size_t)INT32_MAX + 1, used = MAX(GRID_MAX_SHARED, watcher.shared_size);
    size_t size = 2 * reach + GUARD_SIZE;
    char *range = host_reserve(2 * size); /* The last addresses must be left for stacks, which cannot do with less. */
    if (range)
        munmap(range + size, size);
    else
        range = host_reserve(2 * (reach = MAX(GUARD_SIZE, used)));
    return range && host_commit(range + reach, used, false) ? range + reach : NULL;
}

static bool grow_arrays(Station *station, size_t size)
{
    if (station->arrays)
        munmap(station->arrays - GUARD_SIZE, GUARD_SIZE + station->arrays_size + GUARD_SIZE);
    station->arrays = NULL;
    station->arrays_size = station->prepared_code = 0;
    size = round_up(size, GUARD_SIZE);
    char *range = host_reserve(GUARD_SIZE + size + GUARD_SIZE);
    if (!range)
        return false;
    if (!host_commit(range + GUARD_SIZE, size, false)) {
        munmap(range, GUARD_SIZE + size + GUARD_SIZE);
        return false;
    }
    station->arrays = range + GUARD_SIZE;
    station->arrays_size = size;
    return true;
}

static uint32_t local_size_of(const KernelInfo *info, const CpuDevice *device)
{
    size_t stack = MAX(STACK_FACTOR * cpu_device_limit(device, CPU_LIMIT_STACK), MIN_STACK);
    return (uint32_t)round_up(info->local_size + (info->uses_stack ? stack + CACHE_LINE : 0), 16);
}

/* Local memory comes last, so that an overrun of it meets the guard and not our records. */
static bool place_arrays(Station *station, const KernelInfo *info, const uint32_t ntid[3])
{
    Block *block = &station->block;
    size_t positions = scheduler_positions(info, ntid);
    size_t frames = round_up(positions * sizeof(Thread), ARRAY_ALIGNMENT);
    size_t local = round_up(frames + positions * info->frame_size, ARRAY_ALIGNMENT);
    size_t size = local + positions * block->local_size;
    if (size > station->arrays_size && !grow_arrays(station, size))
        return false;
    block->threads = (Thread *)station->arrays;
    block->frames = station->arrays + frames;
    block->local = station->arrays + local;
    return true;
}

static Station *station_of(Strand *strand)
{
    if (!strand->scratch) {
        Station *station = aligned_alloc(CACHE_LINE, round_up(sizeof *station, CACHE_LINE));
        if (station)
            *station = (Station){.block = {.services = &station_services, .owner = station}, .strand = strand};
        strand->scratch = station;
    }
    return strand->scratch;
}

Station *station_prepare(Strand *strand, Grid *grid, const Code *code)
{
    Station *station = station_of(strand);
    if (!station || (!station->block.shared && !(station->block.shared = map_shared())))
        return NULL;
    const KernelInfo *info = code_info(code);
    Block *block = &station->block;
    station->grid = grid;
    station->code = code;
    block->dynamic_shared_size = grid->dynamic_shared_size;
    block->shared_size = info->shared_size + grid->dynamic_shared_size;
    block->local_size = local_size_of(info, grid->device);
    block->worker = strand->runner->number;
    block->workers = workers_count();
    block->grid_id = grid->id;
    block->params = grid->params;
    block->symbols = grid->symbols;
    block->grid_workspace = grid->cooperative ? grid->workspace : NULL;
    memcpy(block->nctaid, grid->nctaid, sizeof block->nctaid);
    if (!place_arrays(station, info, grid->ntid))
        return NULL;
    if (station->prepared_code != code_serial(code) || memcmp(block->ntid, grid->ntid, sizeof block->ntid) != 0) {
        memcpy(block->ntid, grid->ntid, sizeof block->ntid);
        scheduler_prepare(info, block);
        station->prepared_code = code_serial(code);
    }
    return station;
}
