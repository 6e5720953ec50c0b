/* The kernel as regions: the pieces that start at its entry and after its block barriers, and that a gang runs through
 * without stopping. */
#pragma once
#include "widen/cut.h"
#include "widen/passes.h"
#include "widen/shape.h"

typedef struct {
    const Point *start;
    Val function;
    Flow *flow;
    Shape *slots; /* At its start, by slot index. */
    bool reached;
    bool partial; /* Some threads may have exited before it. */
} Region;

typedef struct {
    Unit *u;
    const Cut *cut;
    const Layout *layout;
    PointRule *rules;
    Region **by_point; /* NULL where none starts. */
    ARRAY(Region *) all;
    Shapes *shapes;
    bool *in_register; /* By slot: all threads of the block always keep the same value there. */
    bool can_park;
} Regions;

/* Builds and analyses the regions for gangs of a width. Returns NULL, or the reason why there can be no vector form. */
const char *regions_build(Regions *regions, Unit *u, const Cut *cut, const Layout *layout, unsigned width);

/* Analyses them again, for another width. Warps must not matter. */
void regions_analyse(Regions *regions, unsigned width);

void regions_erase(Regions *regions);

/* The point at which MARKER_SUSPEND stops; NULL for any other instruction. */
const Point *region_stop(const Regions *regions, Val inst);

/* ---- meeting.c ---- */

/* Makes a point test wherever lanes that matter to its collective may be elsewhere. Returns whether it changed a rule.
 */
bool meeting_add_tests(Regions *regions, const Region *region);

/* ---- width.c ---- */

/* The best width that divides the number of positions, given regions that were analysed for some width above 1. */
unsigned width_choose(const Regions *regions, const char **reason);
