/* Plans over several devices. */
#pragma once
#include "libs/cufft/transform.h"

#include <cufftXt.h>

typedef struct {
    int count; /* 0 for an ordinary plan. */
    int list[MAX_CUDA_DESCRIPTOR_GPUS];
} Devices;

/* What a handle stands for, once it has a plan over several devices. */
cufftResult plan_find_spread(cufftHandle handle, const Transform **transform, const Devices **devices);

/* Runs a plan on whole arrays. `type` is NULL where any plan will do. */
cufftResult plan_execute(const char *name, cufftHandle handle, const cufftType *type, void *in, void *out,
                         int direction);

/* Returns `result`. HEDDLE_LOG=api shows the reason. */
cufftResult refuse(cufftResult result, const char *reason);
