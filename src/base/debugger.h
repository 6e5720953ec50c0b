/* Noticing a debugger. */
#pragma once
#include <stdbool.h>

/* Whether gdb or lldb was tracing this process when that was first asked. */
bool debugger_is_attached(void);
