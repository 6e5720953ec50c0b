/* The form of a kernel that a debugger steps through. */
#pragma once
#include "widen/cut.h"

/* Makes the kernel wait by calling a service, and adds RUN_THREAD_SYMBOL, which starts or resumes it. */
void stepping_form(Unit *u, const Cut *cut);
