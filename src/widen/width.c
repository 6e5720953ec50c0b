#include "widen/region.h"
#include <stdlib.h>
unsigned width_choose(const Regions *regions, uint32_t positions, const char **reason)
{
    unsigned width = getenv("HW") ? (unsigned)atoi(getenv("HW")) : 2 * regions->u->target->lanes;
    while (positions % width)
        width /= 2;
    *reason = "default";
    return width;
}
