/* The formatting of device printf. */
#pragma once
#include "base/text.h"

/* `arguments` are packed as PTX's vprintf takes them. Returns how many it used. A bad pointer among them faults in
 * this function, which holds no lock. */
int print_format(Text *text, const char *format, const char *arguments);
