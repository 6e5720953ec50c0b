#include "prof/record/requests.h"

/* A set of at most a warp's numbers. Only `used` needs initialising. */
typedef struct {
    uint64_t used;
    uint32_t numbers[2 * WARP_SIZE];
} Set;

/* The number's place in the set. Sets `is_new` if it had none. */
static inline unsigned set_add(Set *set, uint32_t number, bool *is_new)
{
    unsigned at = number * 0x9e3779b1 >> 26;
    while (set->used >> at & 1 && set->numbers[at] != number)
        at = (at + 1) % COUNT_OF(set->numbers);
    *is_new = !(set->used >> at & 1);
    set->used |= UINT64_C(1) << at;
    set->numbers[at] = number;
    return at;
}

/* Global memory moves each sector that some lane touches, once. */
static RequestCost global_cost(const Site *site, const Pattern *pattern)
{
    RequestCost cost = {0};
    Set lines;
    uint8_t sectors[COUNT_OF(lines.numbers)] = {0}; /* A bit for each of a line's. */
    uint8_t *touched = sectors;
    uint32_t bytes = 0, line = UINT32_MAX;
    lines.used = 0;
    for_each_bit (lane, pattern->lanes) {
        bool is_new = false;
        uint32_t address = pattern_address(pattern, lane), sector = 1u << address % LINE_SIZE / SECTOR_SIZE;
        if (line != address / LINE_SIZE)
            touched = &sectors[set_add(&lines, line = address / LINE_SIZE, &is_new)];
        cost.lines += is_new;
        cost.cost += !(*touched & sector);
        *touched |= sector;
        bytes += site->size;
    }
    cost.least = MIN(cost.cost, (uint32_t)divide_up(bytes, SECTOR_SIZE));
    return cost;
}

/* A bank gives one word to a wavefront. Lanes that want the same word share it, unless they are atomic. */
static uint32_t wavefronts_of(const Site *site, const Pattern *pattern, uint32_t lanes)
{
    unsigned shift = (unsigned)__builtin_ctz(MAX(site->size, BANK_SIZE)), last_bank = (BANKS * BANK_SIZE >> shift) - 1;
    uint32_t banks = 0, twice = 0;
    for_each_bit (lane, lanes) {
        uint32_t bank = 1u << (pattern_address(pattern, lane) >> shift & last_bank);
        twice |= banks & bank;
        banks |= bank;
    }
    if (!twice)
        return 1;

    Set words;
    uint8_t depths[BANKS] = {0}, deepest = 0;
    words.used = 0;
    for_each_bit (lane, lanes) {
        bool is_new = true;
        uint32_t word = pattern_address(pattern, lane) >> shift;
        if (site->kind != SITE_ATOMIC)
            set_add(&words, word, &is_new);
        depths[word & last_bank] += is_new;
        deepest = MAX(deepest, depths[word & last_bank]);
    }
    return deepest;
}

/* Whether each active lane wants what the one at this distance wants, if that is active too. */
static bool is_paired(const Pattern *pattern, uint32_t distance)
{
    for_each_bit (lane, pattern->lanes)
        if (pattern->lanes >> (lane ^ distance) & 1 && pattern->offsets[lane] != pattern->offsets[lane ^ distance])
            return false;
    return true;
}

/* Lanes are served in groups that could fill the banks once: halves of the warp for 8 bytes, and quarters for 16. A
 * load whose lanes come in pairs has groups of twice the size. */
static RequestCost shared_cost(const Site *site, const Pattern *pattern)
{
    RequestCost cost = {0};
    unsigned group = MIN(WARP_SIZE, BANKS * BANK_SIZE / site->size);
    if (group < WARP_SIZE && site->kind == SITE_LOAD && site->detail != REQUEST_ROWS &&
        (is_paired(pattern, 1) || is_paired(pattern, 2)))
        group *= 2;
    for (unsigned first = 0; first < WARP_SIZE; first += group) {
        uint32_t lanes = pattern->lanes & (uint32_t)low_bits(group) << first;
        cost.least += lanes != 0;
        cost.cost += lanes ? wavefronts_of(site, pattern, lanes) : 0;
    }
    return cost;
}

RequestCost request_cost(const Site *site, const Pattern *pattern)
{
    return site->space == SPACE_SHARED ? shared_cost(site, pattern) : global_cost(site, pattern);
}
