#include "check/guard.h"

#include "check/finding.h"
#include "check/transfer.h"
#include "cpu/memory.h"

#include <dlfcn.h>
#include <sys/mman.h>

enum { OPEN = PROT_READ | PROT_WRITE };

static bool is_off;

/* The areas whose protection may have to change at the next chance. */
static VECTOR(Area *) listed;

/* MPI takes device pointers, and reads and writes through them on the host. */
void guard_start(void)
{
    is_off = getenv("PMIX_RANK") || getenv("PMI_RANK") || dlsym(RTLD_DEFAULT, "MPI_Init");
    if (is_off)
        finding_gap("the program uses MPI, so the host's accesses and uninitialised global memory were not checked");
}

static void protect(Area *area, int protection)
{
    if (!area->region || protection == area->protection)
        return;
    if (protection != OPEN)
        grid_catch_faults();
    if (memory_protect(to_pointer(area->start), protection))
        area->protection = protection;
}

void guard_open(Area *area)
{
    area->is_unguarded |= is_off;
    protect(area, OPEN);
    if (area->region && !area->is_unguarded && !area->is_listed && vector_push(&listed, area))
        area_keep(area)->is_listed = true;
}

/* A system call on a closed page would fail. So a buffer stays open while a copy has only a part of it, and the program
 * may be filling the rest from a file. */
static int wanted_protection(const Area *area)
{
    if (!area->region || area->is_unguarded)
        return OPEN;
    if (area->target.kind == MEMORY_DEVICE)
        return area->region->kind == REGION_DEVICE ? PROT_NONE : OPEN;
    int protection = OPEN;
    for (const Visit *visit = area->visits.items; visit < area->visits.items + area->visits.count; visit++)
        if (!clock_has(&host_clock, visit->epoch) &&
            (visit->party.actor == ACTOR_THREAD || box_end(&visit->box) - visit->box.start == area->size))
            protection &= visit->writes ? PROT_NONE : PROT_READ;
    return protection;
}

void guard_close_fresh(Area *area)
{
    if (!area->visits.count && !area->shadow.defined)
        protect(area, wanted_protection(area));
}

void guard_settle(void)
{
    areas_lock();
    bool is_idle = jobs_are_idle();
    size_t kept = 0;
    for (size_t i = 0; i < listed.count; i++) {
        Area *area = listed.items[i];
        int wanted = wanted_protection(area);
        if (is_idle || wanted == OPEN)
            protect(area, wanted);
        if (wanted != OPEN && (!is_idle || area->target.kind != MEMORY_DEVICE)) {
            listed.items[kept++] = area;
        } else {
            area->is_listed = false;
            area_drop(area);
        }
    }
    listed.count = kept;
    areas_unlock();
}

void guard_expose(Region *region)
{
    areas_lock();
    Area *area = area_near(to_address(region->base));
    if (area && area->region == region) {
        area->is_unguarded = true;
        guard_open(area);
        shadow_define(&area->shadow, area->start, area->size);
    }
    areas_unlock();
}

/* ---- Faults ---- */

static Party interrupted_party(const ucontext_t *context, int protection)
{
#if defined(__x86_64__)
    enum { WRITE_FAULT = 2 };
    uintptr_t pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    bool writes = context->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT || protection == PROT_READ;
#else
    uintptr_t pc = context->uc_mcontext.pc;
    bool writes = protection == PROT_READ;
#endif
    return (Party){.actor = ACTOR_HOST, .deed = writes ? DEED_WRITE : DEED_READ, .stack = finding_stack(pc)};
}

static void judge(Area *area, uintptr_t address, const Party *party)
{
    const StackRecord *stack = journal_at(party->stack);
    bool is_ours = stack && stack->is_from_library;
    if (area->target.kind != MEMORY_DEVICE) {
        if (!is_ours && area_holds(area, address, 1))
            transfer_check_races(area, &(Box){address, 1, 1, 1, 0, 0}, party, &host_clock);
        return;
    }
    if (!is_ours)
        finding_report(&(FindingRecord){PROBLEM_DEVICE_MEMORY, .address = address, .parties = {*party},
                                        .target = area_target(area, address)});
    area_define(area); /* What the host goes on to write cannot be seen. */
}

/* While work runs, a fault is most likely its own: a texture's, say. */
bool guard_catch(const siginfo_t *fault, const ucontext_t *interrupted)
{
    uintptr_t address = to_address(fault->si_addr);
    if (fault->si_signo != SIGSEGV || !memory_is_device(fault->si_addr))
        return false;
    areas_lock();
    Area *area = area_near(address);
    bool is_guarded = memory_protect(fault->si_addr, OPEN) && area && area->region;
    if (area && jobs_are_idle() && (!is_guarded || area->protection != OPEN)) {
        Party party = interrupted_party(interrupted, area->protection);
        if (is_guarded)
            judge(area, address, &party);
        else
            area_refuses(area, address, &party);
    }
    if (is_guarded)
        guard_open(area);
    areas_unlock();
    return is_guarded;
}
