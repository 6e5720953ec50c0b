/* Checking the jobs that touch memory by the box: copies, fills, library calls, and frees in stream order. */
#pragma once
#include "check/area.h"

/* As the job starts. */
void transfer_check(Job *job, const Action *action);

/* Reports a race between an access to a box of the area and each job that `clock` lacks. Under the areas' lock. */
void transfer_check_races(Area *area, const Box *box, const Party *party, const Clock *clock);

/* The same for one pair. */
void transfer_report_race(const Area *area, uintptr_t address, const Party *later, const Party *earlier);
