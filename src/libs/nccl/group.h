/* Each thread's group of calls. Outside a group, a call is a group by itself. */
#pragma once
#include "libs/nccl/operation.h"

ncclResult_t group_add(Operation operation);

/* Adds a step that may wait for other ranks, with a copy of its argument. A group's steps run at the same time. */
ncclResult_t group_do(ncclResult_t (*run)(void *argument), const void *argument, size_t size);

/* Returns `result`, and so will the group's end, which then launches nothing. */
ncclResult_t group_spoil(ncclResult_t result);
