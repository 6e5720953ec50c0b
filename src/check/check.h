/* The part of `heddle check` that runs inside the program. docs/architecture.md tells how it works. */
#pragma once

/* Sets the driver's observer and the device's watcher. The journal is open. */
void check_start(void);
