/* Memory and events that are shared with other processes. */
#pragma once
#include "driver/region.h"
#include "driver/stream.h"

enum { IPC_TICKET_SIZE = 48 };

/* A handle has CU_IPC_HANDLE_SIZE bytes, of which those after the ticket are the caller's. An imported region is freed
 * when `owner` ends, unless that is NULL. */
CUresult ipc_export(Region *region, void *handle);
CUresult ipc_import(const void *handle, Context *owner, Region **region);

CUresult ipc_record(Event *event, Stream *stream);
CUresult ipc_await(Event *event, Stream *stream);

/* cuEventSynchronize, or without `wait`, cuEventQuery. */
CUresult ipc_finish(Event *event, bool wait);
