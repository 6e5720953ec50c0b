/* Carrying out work that has nothing left to wait for. */
#pragma once
#include "driver/queue.h"

/* Either does the work at once, as it is brief, and returns true; or hands it to other threads, which call work_finish.
 * After a fault in its context, work is skipped. */
bool run_work(Work *work);

/* Whether the caller is on one of the threads that run host functions. */
bool run_is_on_host_thread(void);
