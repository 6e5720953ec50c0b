/* Finding the object that an access lies in. Each instruction remembers its last, so that is usually one comparison. */
#pragma once
#include "check/probe.h"

bool views_begin_grid(Probe *probe);
void views_begin_block(Probe *probe);

/* Forgets the views of areas if any has been freed since they were made. */
void views_refresh(Probe *probe);

/* NULL, after a report, if the access is wrong. */
const View *view_find(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed);

/* The instruction's last view, if that allows the access; otherwise NULL. It is never that of local memory. */
static inline const View *view_at_hand(const Probe *probe, uintptr_t address, Access access, Deed deed)
{
    const View *view = probe->by_slot[access.slot];
    uintptr_t offset = address - view->start;
    bool fits = offset < view->size && offset + access.size <= view->size && !(address & access.misalignment);
    return fits && (deed == DEED_READ || view->may_write) ? view : NULL;
}

static inline const View *view_of(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed)
{
    return view_at_hand(probe, address, access, deed) ?: view_find(probe, thread, address, access, deed);
}

Target view_target(const Probe *probe, const View *view, uintptr_t address);

static inline uintptr_t local_start(const Thread *thread)
{
    return to_address(thread->block->local) + (size_t)thread->position * thread->block->local_size;
}

/* Reports a wrong access. A kernel that makes very many is ended, as it may be in a loop that they keep going. */
void view_refuse(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed, Problem problem,
                 const Target *target);
