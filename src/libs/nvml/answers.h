/* NVML's queries, as answered from the driver API. */
#pragma once

typedef struct {
    const char *name;
    void *function;
} NvmlAnswer;

/* Ends in a NULL name. */
extern const NvmlAnswer nvml_answers[];
