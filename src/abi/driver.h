/* What Heddle's own libraries and tools may ask of Heddle's libcuda beyond the CUDA API. NVIDIA's libcuda lacks these
 * symbols. They ship together with their callers, so they may change freely. */
#pragma once
#include <cuda.h>
#include <stdbool.h>

typedef struct {
    bool on_gpu;        /* Calls go to NVIDIA's driver, and not to the CPU device. */
    const char *reason; /* Why, as a sentence without a full stop. */
} HeddleBackend;

/* Initialises as cuInit does, and fills in `backend` even if that fails. */
CUresult heddleGetBackend(HeddleBackend *backend);

/* Loads the kernels of an image that was built with -G, so that a debugger can set breakpoints in them. It does not
 * initialise the driver. */
void heddleShowKernels(const void *image);

/* For the tools: the calling thread has collected an error, so the program knows that a call failed. */
void heddleNoteErrorCollected(void);

/* Memory that a task touches, for the tools: `rows` runs of `size` bytes, `pitch` bytes apart. 0 rows count as 1. */
typedef struct {
    const void *start;
    size_t size, rows, pitch;
    bool reads, writes;
} HeddleRange;

typedef struct {
    const char *name; /* Static, such as "cublasSgemm". */
    /* Called on the workers once for each item below `items`; several at once, if there are several. It gets a copy of
     * the arguments that is aligned to 16 bytes, and may not call CUDA. */
    void (*run)(const void *arguments, size_t item);
    size_t items;
    const void *arguments;
    size_t arguments_size;
    const HeddleRange *ranges;
    size_t range_count;
    bool blocks; /* It may wait for other streams or processes, so its items run in turn on a thread of their own. */
} HeddleTask;

/* Runs a task on the CPU device in stream order, or captures it into a graph. The arguments and ranges are copied. The
 * device has as many workers as it reports multiprocessors. Not supported on a GPU. */
CUresult heddleLaunchTask(const HeddleTask *task, CUstream stream);

/* For a running task that has failed: the next call that synchronises with the context returns `result`, once.
 * CUDA_SUCCESS takes that back. */
void heddleSetPendingError(CUcontext context, CUresult result);

/* For a running task: fails if the context will run no more work, as it has faulted or is gone. */
CUresult heddleCheckContext(CUcontext context);

/* Makes memory that the caller has mapped, and shares with other processes, the memory of every CPU device, until the
 * caller takes it back. Not supported on a GPU. */
CUresult heddleLendMemory(void *base, size_t size);
CUresult heddleTakeBackMemory(void *base);

/* For a running task: calls `run` for each item below `count` on all workers, and returns after the last. */
void heddleRunItems(size_t count, void (*run)(const void *context, size_t item), const void *context);
unsigned heddleCountWorkers(void);
