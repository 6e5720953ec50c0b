/* GPUs as data: the limits that the CPU device can take on, and the rates from which the profiler estimates times. */
#pragma once
#include "base/diag.h"

#define MODEL_VARIABLE "HEDDLE_GPU_MODEL"

/* What all the models have in common. */
enum {
    MODEL_SCHEDULERS = 4,         /* In a multiprocessor. Each starts one instruction of a warp in a cycle. */
    MODEL_REGISTERS = 64 << 10,   /* In a multiprocessor. */
    MODEL_SPECIAL_UNITS = 16,     /* In a multiprocessor. */
    MODEL_RESERVED_SHARED = 1024, /* For each block. */
};

typedef struct {
    const char *name, *title;
    unsigned target; /* 87 for compute capability 8.7. */
    unsigned multiprocessors, megahertz;
    /* Of each multiprocessor. `tensor` is the operations of a cycle on dense halves, with sums in floats. */
    unsigned threads, blocks, shared_kib, fp32_cores, fp64_cores, tensor;
    unsigned l2_mib, memory_gib, memory_megahertz, bus_bits;
    unsigned launch_nanoseconds, memory_nanoseconds; /* What an empty kernel takes, and a load from memory. */
    bool is_integrated;
} GpuModel;

/* Case, and what is neither a letter nor a digit, do not matter. NULL if there is none; the error lists the names. */
const GpuModel *model_named(const char *name, Error *error);

/* The one that MODEL_VARIABLE named when this was first called, or NULL. */
const GpuModel *model_in_force(void);

static inline double model_bytes_per_second(const GpuModel *model)
{
    return 2e6 * model->memory_megahertz * model->bus_bits / 8;
}
