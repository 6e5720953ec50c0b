/* Where NVIDIA's toolkit is installed, the compiler and the linker may find in it what Heddle's toolkit lacks. That may
 * work on a GPU, so it is a warning. */
#pragma once
#include "cc/job.h"

/* Names the first of the files that a source read which is one of NVIDIA's headers. */
void foreign_report_headers(Job *job, const Args *files);

/* Names each -l that only NVIDIA's toolkit has. */
void foreign_report_libraries(Job *job);
