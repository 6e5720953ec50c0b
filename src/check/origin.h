/* Where undefined values come from. An origin (abi/check.h) stands for a finding that is made only if the value comes
 * to matter. Thread-safe. */
#pragma once
#include "abi/check.h"
#include "check/findings.h"

/* For a read of what was never written, or a shuffle from nowhere. The earlier an origin is made, the greater it is. */
uint32_t origin_new(const FindingRecord *example);

/* For a read of bits that were only copied from another origin. */
uint32_t origin_moved(uint32_t origin, const Party *reader);

/* Takes 0. */
void origin_report(uint32_t origin, const Party *use);
