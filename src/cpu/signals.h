/* Catching a kernel's faults, in a process whose signals belong to the application. */
#pragma once
#include "base/base.h"

#include <signal.h>
#include <ucontext.h>

/* Says whether the fault is a kernel's, and if so has changed `interrupted` to get away from it. */
typedef bool FaultCatcher(const siginfo_t *fault, ucontext_t *interrupted);

/* Puts `catcher` ahead of the application's handlers, which still get every other fault. To be called before each
 * launch, as the application may have installed one since. */
void signals_catch(FaultCatcher *catcher);

/* Gives the calling thread a stack for handlers, unless it has one. */
void signals_prepare_thread(void);
