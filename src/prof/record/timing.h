/* Timing work on a GPU, with an event before it and another after it in its stream. Thread-safe. */
#pragma once
#include "prof/record/record.h"

typedef struct Timing Timing;

/* NULL if the work is not to be timed: the stream is being captured, say. */
Timing *timing_begin(CUstream stream);

/* Takes NULL. Without an activity, which is for work that was refused, the timing is dropped. */
void timing_end(Timing *timing, ActivityRecord *activity, uint64_t bytes);

/* Puts the work that has finished on the timeline. */
void timings_collect(void);

/* Waits a while for the rest, and then lets go of all events: a context may be about to go. */
void timings_close(void);
