/* Seeding the two Mersenne Twisters, which the host does for either device. */
#pragma once
#include "base/base.h"
#include "libs/curand/states.h"

void mtgp32_seed(Mtgp32 states[static MTGP32_SEQUENCES], uint64_t seed);

/* False if memory ran out. */
bool mt19937_seed(Mt19937 groups[static MT19937_LANES / MT19937_GROUP], uint32_t seed);
