/* Catching the host's accesses, by protecting pages while no work runs. Device memory is always closed to the host.
 * Managed and pinned memory is closed from when a job has touched it until the host has waited for that job.
 *
 * So that a mistake shows whatever the timing, a call that issues work returns only once the work is done, unless that
 * waits for the host. This orders nothing: check/job.h goes by what the program asked for. */
#pragma once
#include "check/area.h"

#include <signal.h>
#include <ucontext.h>

void guard_start(void);

/* Under the areas' lock. */
void guard_open(Area *area);
void guard_close_fresh(Area *area);

/* Protects what should be, and opens what the host has waited for. */
void guard_settle(void);

/* From now on, others write the region. */
void guard_expose(Region *region);

/* Takes a fault that the protection caused, and opens the area so that the access can go on. */
bool guard_catch(const siginfo_t *fault, const ucontext_t *interrupted);
