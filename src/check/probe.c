#include "check/probe.h"

#include "check/deadlock.h"
#include "check/meeting.h"
#include "check/order.h"
#include "check/view.h"
#include "tool/kernel.h"

Party probe_party(const Probe *probe, uint32_t thread, uint32_t site, Deed deed)
{
    const Block *block = &probe->station->block;
    Party party = probe->job->party;
    party.deed = deed;
    party.name = probe->kernel;
    party.site = site;
    memcpy(party.block, block->ctaid, sizeof party.block);
    memcpy(party.thread, block->threads[thread].tid, sizeof party.thread);
    return party;
}

static Ref kernel_record(Code *code)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!*code_tool(code)) {
        pthread_mutex_lock(&lock);
        if (!*code_tool(code))
            *code_tool(code) = journal_add_kernel(code_name(code), code_info(code)->sites);
        pthread_mutex_unlock(&lock);
    }
    return journal_ref(*code_tool(code));
}

static Probe *new_probe(Station *station)
{
    Probe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return NULL;
    probe->station = station;
    access_connect(&probe->port);
    station->block.services = checked_services();
    return station->block.tool = probe;
}

static bool begin_grid(Probe *probe, const Grid *grid)
{
    probe->job = grid->tool;
    probe->kernel = kernel_record(grid->code);
    probe->sites = code_info(grid->code)->sites;
    probe->thread_count = grid->ntid[0] * grid->ntid[1] * grid->ntid[2];
    memset(probe->origins, 0, sizeof probe->origins);
    memset(probe->races, 0, sizeof probe->races);
    if (!probe->job || !views_begin_grid(probe))
        return false;
    probe->grid_id = grid->id;
    return true;
}

void probe_begin_block(Station *station)
{
    Probe *probe = probe_of(&station->block) ?: new_probe(station);
    if (!probe || (probe->grid_id != station->grid->id && !begin_grid(probe, station->grid)) ||
        !order_begin_block(probe)) {
        station->fault = (Fault){FAULT_TRAP, .cause = "no memory for the checker"};
        station_abandon(station);
    }
    views_begin_block(probe);
    meeting_begin_block(probe);
    deadlock_begin_block(probe);
}

void probe_end_block(Station *station)
{
    meeting_end_block(probe_of(&station->block));
    deadlock_end_block(probe_of(&station->block));
}
