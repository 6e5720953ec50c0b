/* Telling kernels that poll for ever from those that will be served.
 *
 * They are in a deadlock if every running block polls, none has changed memory or looked at a clock for a while, no
 * other work is running, and the host is waiting for them. The while is longer if the host has threads that could still
 * act. */
#pragma once
#include "check/probe.h"

void deadlock_begin_block(Probe *probe);
void deadlock_end_block(Probe *probe);

/* Takes the place of the `relax` service. */
void deadlock_relax(const Block *block, uint32_t spins);
