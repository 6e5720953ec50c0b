/* The part of `heddle check` that runs inside the program. docs/check.md tells how it works. */
#pragma once

/* Sets the driver's observer and the device's watcher. The journal is open. */
void check_start(void);
