/* Two ways to work out a correlation on the calling thread. Each overwrites the tensor that is sought. */
#pragma once
#include "libs/cudnn/jobs.h"

/* For packed floats. Returns false if oneDNN does not take the shape. */
bool onednn_correlate(const Correlation *correlation);

/* For doubles that are packed with their channels last. */
void taps_correlate(const Correlation *correlation);
