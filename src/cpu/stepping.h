/* The services for a kernel that a debugger steps through. Each thread has a stack of its own and waits inside a call,
 * so a step over a barrier ends in the thread that took it. */
#pragma once
#include "abi/launch.h"

void stepping_resume(Thread *thread, void (*kernel)(Thread *thread));
void stepping_suspend(const Thread *thread);
