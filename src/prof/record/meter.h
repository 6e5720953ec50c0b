/* A meter is where the blocks of one station count: the probes that their code sees, and the totals behind those. It
 * serves one thread at a time. */
#pragma once
#include "prof/record/sample.h"

typedef struct Meter Meter;

/* The site of each of a kernel's probes, or NULL for one of a run. */
typedef struct {
    const Site **sites;
    uint32_t count;
} ProbeList;

/* NULL if memory ran out. */
Meter *meter_new(void);

/* Makes an empty meter ready for a kernel, and returns what its code counts in; or NULL if memory ran out. The list
 * must last until the meter is emptied. */
Probes *meter_prepare(Meter *meter, const ProbeList *list);

void meter_begin_block(Meter *meter, bool samples);
void meter_end_block(Meter *meter);

/* Adds what it has counted to the totals, of which there is one for each probe, and to the sightings. */
void meter_empty(Meter *meter, Totals *totals, Sightings *sightings);
