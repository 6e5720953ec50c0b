/* A launch, as a task whose items are blocks. */
#pragma once
#include "abi/device_runtime.h"
#include "cpu/code.h"
#include "cpu/device.h"
#include "cpu/workers.h"

enum { GRID_MAX_SHARED = 256 << 10, GRID_WORKSPACE_SIZE = 64 };

typedef struct Grid Grid;

/* Serves a kernel's call of the runtime API. A bad pointer faults as it would in the kernel, so it must follow none
 * while it holds a lock. */
typedef uint64_t DeviceRuntime(Grid *grid, const Thread *thread, DeviceCall call, const uint64_t *words);

/* The caller sets the fields down to `cooperative`, and keeps what they point to until the task is done. */
struct Grid {
    Task task;
    CpuDevice *device;
    Code *code; /* From code_select, for this shape. */
    uint32_t nctaid[3], ntid[3];
    uint32_t dynamic_shared_size;
    const void *params; /* Laid out as the kernel declares them, and aligned to 16 bytes or more. */
    const uint64_t *symbols;
    DeviceRuntime *runtime;
    void *owner;                   /* The caller's. */
    struct Family *_Atomic family; /* The caller's too, for what the grid launches. */
    bool cooperative;

    uint64_t id;
    void *tool; /* A tool's own record of the grid. */
    _Alignas(16) char workspace[GRID_WORKSPACE_SIZE];
};

/* Fills in `task`, all but `done`, for workers_submit; call it before each submission. Afterwards cpu_device_fault
 * tells whether the grid failed. A block that polls lets other blocks and tasks start, so any grid that the reported
 * occupancy allows is resident at once, cooperative or not. */
void grid_prepare(Grid *grid);

/* Puts the device's handler for faults ahead of the application's, as each launch does. */
void grid_catch_faults(void);

/* For the services: the grid's blocks wait for something outside themselves. */
void grid_note_polling(Grid *grid);
