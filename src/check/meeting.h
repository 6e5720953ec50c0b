/* Checking barriers and warp collectives. */
#pragma once
#include "check/probe.h"

void meeting_begin_block(Probe *probe);
void meeting_end_block(const Probe *probe);

void meeting_in_warp(const Block *block, uint32_t warp, WaitKind kind, uint32_t lanes, uint32_t exited);
void meeting_arrives(const Block *block, uint32_t warp, uint32_t lanes, uint32_t number);
void meeting_passes(const Block *block, uint64_t warps, uint32_t number);

/* Nothing in the block can go on. */
void meeting_report_stuck(const Probe *probe, const Thread *culprit);
