/* The hooks that an instrumented kernel calls. */
#include "check/origin.h"
#include "check/race.h"
#include "check/view.h"

/* ---- Races ---- */

static Strength strength_in(const View *view, Access access)
{
    if (access.strength == STRONG_UNLESS_SHARED)
        return view->kind == MEMORY_SHARED ? STRONG_VOLATILE : STRONG_IN_DEVICE;
    return access.strength;
}

ALWAYS_INLINE bool check_races(Probe *probe, const View *view, uint32_t thread, uintptr_t address, Access access,
                               Deed deed, uint64_t value, bool in_haste)
{
    Cell floor = view->kind == MEMORY_SHARED ? probe->block.stamp : view->floor;
    Cell bytes = access.size >= 4 ? CELL_BYTES : ((1u << access.size) - 1) << address % 4 & CELL_BYTES;
    Cell now = probe->lanes[thread].stamp | MIN(access.site, CELL_LAST_SITE) << CELL_SITE_AT |
               strength_in(view, access) << CELL_STRENGTH_AT | (deed == DEED_READ ? 0 : CELL_WRITES) | bytes;
#pragma GCC unroll 2
    for (unsigned at = 0; at < access.size; at += 4, value >>= 32)
        if (!race_touch(&(Touch){probe, view, thread, access, deed, address + at, (uint32_t)value}, floor, now,
                        in_haste))
            return false;
    return true;
}

/* A strong write to memory that the host can see may be a flag for it. */
static void hand_on(Probe *probe, const View *view, uint32_t thread, uintptr_t address, Access access)
{
    bool has_fenced = probe->lanes[thread].learning.fenced[SCOPE_BLOCK] || probe->learning.fenced[SCOPE_BLOCK];
    if (access.releases || has_fenced)
        order_release(probe, thread, address, access, view->kind == MEMORY_SHARED);
    if (view->is_open && (access.releases || has_fenced || probe->job->is_stalled))
        job_tells_host(probe->job);
}

/* ---- Undefined bits ---- */

/* Of up to 8 bytes. Words of 4 are the rule. */
ALWAYS_INLINE uint64_t read_bits(const void *from, unsigned size)
{
    uint64_t bits = 0;
    if (size == 4)
        memcpy(&bits, from, 4);
    else if (size >= 8)
        memcpy(&bits, from, 8);
    else if (size == 2)
        memcpy(&bits, from, 2);
    else
        memcpy(&bits, from, 1);
    return bits;
}

ALWAYS_INLINE void write_bits(void *to, unsigned size, uint64_t bits)
{
    if (size == 4)
        memcpy(to, &bits, 4);
    else if (size >= 8)
        memcpy(to, &bits, 8);
    else if (size == 2)
        memcpy(to, &bits, 2);
    else
        memcpy(to, &bits, 1);
}

ALWAYS_INLINE uint64_t undefined_bits(const View *view, uintptr_t address, unsigned size)
{
    return ~read_bits(shadow_defined(&view->shadow, address), size) & low_bits(8 * size);
}

/* Leaves the mask in the port. */
static __attribute__((noinline)) uint32_t read_undefined(Probe *probe, const View *view, const Thread *thread,
                                                         uintptr_t address, Access access, uint64_t mask)
{
    if (view->is_open && (read_bits(to_pointer(address), access.size) & mask || probe->job->is_stalled))
        return 0; /* The host has been at it since. */
    probe->port.loaded_mask = mask;
    uint32_t origin = *shadow_origin(&view->shadow, address + (unsigned)__builtin_ctzll(mask) / 8);
    if (origin && !(origin & ORIGIN_COPIED))
        return origin;
    Memo *memo = memo_for(probe->origins, (uint64_t)origin << 32 | access.site, view->start);
    if (!memo->answer) {
        FindingRecord example = {PROBLEM_UNINITIALIZED, .address = address,
                                 .parties = {probe_party(probe, thread->index, access.site, DEED_READ)}};
        example.parties[0].size = access.size;
        example.target = view_target(probe, view, address);
        memo->answer = origin ? origin_moved(origin, example.parties) : origin_new(&example);
    }
    return (uint32_t)memo->answer;
}

/* The host reads such memory unseen, so a value has reached it once it is there. */
static __attribute__((noinline)) void write_undefined(Probe *probe, const View *view, const Thread *thread,
                                                      uintptr_t address, Access access, uint64_t mask, uint32_t origin)
{
    bool is_computed = !(origin & ORIGIN_COPIED);
    if (view->is_open && is_computed) {
        Party use = probe_party(probe, thread->index, access.site, DEED_DELIVER);
        origin_report(origin, &use);
    }
    write_bits(shadow_defined(&view->shadow, address), access.size, view->is_open ? UINT64_MAX : ~mask);
    if ((uint32_t)mask)
        *shadow_origin(&view->shadow, address) = origin;
    if (mask >> 32)
        *shadow_origin(&view->shadow, address + 4) = origin;
    if (view->area && is_computed && !view->area->has_computed_undefined)
        view->area->has_computed_undefined = true;
}

ALWAYS_INLINE void write_taint(Probe *probe, const View *view, const Thread *thread, uintptr_t address, Access access,
                               uint64_t mask, uint32_t origin)
{
    if (origin)
        write_undefined(probe, view, thread, address, access, mask, origin);
    else
        write_bits(shadow_defined(&view->shadow, address), access.size, UINT64_MAX);
    if (access.size > 8) /* Only an atomic is so wide, and its upper half is not followed. */
        shadow_define(&view->shadow, address + 8, access.size - 8u);
}

/* ---- Hooks ---- */

ALWAYS_INLINE void note_store(Probe *probe, const Thread *thread, uintptr_t address, Access access, uint64_t value)
{
    probe->lanes[thread->index].stored = access.site + 1;
    probe->port.has_progressed |= read_bits(to_pointer(address), access.size) != value;
}

static __attribute__((noinline)) Checked load(const Thread *thread, uint64_t address, uint64_t role)
{
    Probe *probe = probe_of(thread->block);
    Access access = {.word = role};
    const View *view = view_of(probe, thread, address, access, DEED_READ);
    if (!view || !view->shadow.defined)
        return (Checked){view ? address : to_address(probe->scratch), 0};
    if (view->kind != MEMORY_LOCAL)
        check_races(probe, view, thread->index, address, access, DEED_READ, 0, false);
    uint64_t mask = undefined_bits(view, address, access.size);
    return (Checked){address,
                     mask && access.size <= 8 ? read_undefined(probe, view, thread, address, access, mask) : 0};
}

static __attribute__((noinline)) uint64_t store(const Thread *thread, uint64_t address, uint64_t role, uint64_t value,
                                                uint64_t mask, uint32_t origin)
{
    Probe *probe = probe_of(thread->block);
    Access access = {.word = role};
    const View *view = view_of(probe, thread, address, access, DEED_WRITE);
    if (!view)
        return to_address(probe->scratch);
    if (view->kind != MEMORY_LOCAL) {
        note_store(probe, thread, address, access, value);
        if (view->shadow.defined)
            check_races(probe, view, thread->index, address, access, DEED_WRITE, value, false);
        if (access.strength != STRONG_NEVER)
            hand_on(probe, view, thread->index, address, access);
        if (access.strength == STRONG_IN_DEVICE && view->area)
            order_release_reads(probe, thread->index, address);
    }
    if (view->shadow.defined)
        write_taint(probe, view, thread, address, access, mask, origin);
    return address;
}

/* The usual case of those two: a plain access of a known size, in the same object as the instruction's last, where
 * nothing is amiss. */

ALWAYS_INLINE Access plain_access(uint64_t role, uint8_t size)
{
    Access access = {.word = role};
    return (Access){.site = access.site, .slot = access.slot, .size = size, .misalignment = size - 1};
}

ALWAYS_INLINE bool is_tagged(const View *view, uintptr_t address, uint8_t size)
{
    const uint8_t *tags = shadow_tag(&view->shadow, address);
    return view->tag && tags[0] == view->tag && (size <= 4 || tags[1] == view->tag);
}

ALWAYS_INLINE Checked load_plainly(const Thread *thread, uint64_t address, uint64_t role, uint8_t size)
{
    Probe *probe = probe_of(thread->block);
    Access access = plain_access(role, size);
    const View *view = view_at_hand(probe, address, access, DEED_READ);
    bool is_done = view && view->shadow.defined &&
                   (is_tagged(view, address, size) ||
                    (!undefined_bits(view, address, size) &&
                     check_races(probe, view, thread->index, address, access, DEED_READ, 0, true)));
    return is_done ? (Checked){address, 0} : load(thread, address, role);
}

ALWAYS_INLINE uint64_t store_plainly(const Thread *thread, uint64_t address, uint64_t role, uint64_t value,
                                     uint64_t mask, uint32_t origin, uint8_t size)
{
    Probe *probe = probe_of(thread->block);
    Access access = plain_access(role, size);
    const View *view = view_at_hand(probe, address, access, DEED_WRITE);
    if (!view || !view->shadow.defined || origin)
        return store(thread, address, role, value, mask, origin);
    note_store(probe, thread, address, access, value);
    if (!check_races(probe, view, thread->index, address, access, DEED_WRITE, value, true))
        return store(thread, address, role, value, 0, 0);
    write_bits(shadow_defined(&view->shadow, address), size, UINT64_MAX);
    return address;
}

#define PLAIN_HOOKS(size)                                                                                              \
    static Checked load_##size(const Thread *thread, uint64_t address, uint64_t role)                                  \
    {                                                                                                                  \
        return load_plainly(thread, address, role, size);                                                              \
    }                                                                                                                  \
    static uint64_t store_##size(const Thread *thread, uint64_t address, uint64_t role, uint64_t value, uint64_t mask, \
                                 uint32_t origin)                                                                      \
    {                                                                                                                  \
        return store_plainly(thread, address, role, value, mask, origin, size);                                        \
    }
PLAIN_HOOKS(1)
PLAIN_HOOKS(2)
PLAIN_HOOKS(4)
PLAIN_HOOKS(8)
#undef PLAIN_HOOKS

static Checked update(const Thread *thread, uint64_t address, uint64_t role, uint32_t origin)
{
    Probe *probe = probe_of(thread->block);
    Access access = {.word = role};
    const View *view = view_of(probe, thread, address, access, DEED_UPDATE);
    if (!view)
        return (Checked){to_address(probe->scratch), 0};
    probe->port.has_progressed |= !access.is_observed;
    probe->lanes[thread->index].stored = access.site + 1;
    if (view->shadow.defined && view->kind != MEMORY_LOCAL)
        check_races(probe, view, thread->index, address, access, DEED_UPDATE, 0, false);
    hand_on(probe, view, thread->index, address, access);
    if (!view->shadow.defined)
        return (Checked){address, 0};

    uint64_t mask = undefined_bits(view, address, access.size);
    uint32_t old = mask ? read_undefined(probe, view, thread, address, access, mask) : 0;
    if (mask || origin)
        write_taint(probe, view, thread, address, access, low_bits(8 * access.size),
                    access.exchanges ? origin : MAX(old, origin) & ~(uint32_t)ORIGIN_COPIED);
    return (Checked){address, old};
}

static void observe(const Thread *thread, uint64_t address, uint64_t role, uint64_t value)
{
    Probe *probe = probe_of(thread->block);
    Access access = {.word = role};
    const View *view = view_of(probe, thread, address, access, DEED_READ);
    if (!view || view->kind == MEMORY_LOCAL)
        return;
    probe->port.mail[thread->index].site = access.site;
    probe->port.has_progressed |= read_bits(to_pointer(address), access.size) != value;
    order_acquire(probe, thread->index, address, access, view->kind == MEMORY_SHARED);
    probe->polls_other_process |= view->is_open && view->kind == MEMORY_DEVICE;
    if (probe->job->is_stalled && view->area && (view->is_open || view->area->may_signal))
        job_hears(probe->job, NULL);
}

static uint64_t confine(const Thread *thread, uint64_t address, uint64_t role, Bounds bounds)
{
    Access access = {.word = role};
    uint32_t size = (uint32_t)bounds;
    uintptr_t offset = address - local_start(thread) - (bounds >> 32);
    if (!size || bounds >> 32 >= thread->block->local_size || (offset < size && offset + access.size <= size))
        return address;
    Probe *probe = probe_of(thread->block);
    view_refuse(probe, thread, address, access, access.writes ? DEED_WRITE : DEED_READ, PROBLEM_OUT_OF_BOUNDS,
                &(Target){MEMORY_LOCAL, .size = size, .offset = (int64_t)offset});
    return to_address(probe->scratch);
}

static void fence(const Thread *thread, uint32_t strength)
{
    order_fence(probe_of(thread->block), thread->index, strength == STRONG_IN_BLOCK ? SCOPE_BLOCK : SCOPE_DEVICE);
}

static void use(const Thread *thread, uint32_t site, uint32_t kind, uint32_t origin)
{
    static const Deed deeds[] = {[USE_BRANCH] = DEED_BRANCH, [USE_ADDRESS] = DEED_ADDRESS, [USE_ARGUMENT] = DEED_PASS};
    Party party = probe_party(probe_of(thread->block), thread->index, site, deeds[kind]);
    origin_report(origin, &party);
}

/* The padding between the arguments was never written, so it has no origin. */
static void print(const Thread *thread, uint32_t site, Bounds arguments)
{
    Probe *probe = probe_of(thread->block);
    if ((arguments >> 32) + (uint32_t)arguments > thread->block->local_size)
        return;
    Party party = probe_party(probe, thread->index, site, DEED_PRINT);
    origin_report(
        shadow_find_origin(&probe->local.shadow, local_start(thread) + (arguments >> 32), (uint32_t)arguments, 0),
        &party);
}

void access_connect(CheckPort *port)
{
    memcpy(port->loads, (LoadHook *[]){load, load_1, load_2, load_4, load_8}, sizeof port->loads);
    memcpy(port->stores, (StoreHook *[]){store, store_1, store_2, store_4, store_8}, sizeof port->stores);
    port->update = update;
    port->confine = confine;
    port->observe = observe;
    port->fence = fence;
    port->use = use;
    port->print = print;
}
