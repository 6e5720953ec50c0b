#include "lower/sites.h"

#include "lower/counting.h"

#include <string.h>

struct Sites {
    ARRAY(Site) sites;
    ARRAY(SitePlace) places;
    ARRAY(SiteVariable) variables;
    ARRAY(char) strings;
    Map by_instruction, by_location, by_string; /* Each holds an index plus one. */
};

const Instrumenter *instrumenter_for(Instrument instrument)
{
    static const Instrumenter *const instrumenters[INSTRUMENT_COUNT] = {[INSTRUMENT_CHECK] = &checking_instrumenter,
                                                                        [INSTRUMENT_PROF] = &counting_instrumenter,
                                                                        [INSTRUMENT_STEPPING] = &stepping_instrumenter};
    return instrumenters[instrument];
}

static Sites *sites_of(Lowering *l)
{
    if (!l->sites) {
        l->sites = NEW(&l->arena, Sites);
        array_push(&l->arena, &l->sites->places, (SitePlace){0});
        array_push(&l->arena, &l->sites->strings, '\0');
    }
    return l->sites;
}

static void *boxed(uint32_t index) { return (void *)((uintptr_t)index + 1); }
static uint32_t unboxed(const void *box) { return (uint32_t)((uintptr_t)box - 1); }

static uint32_t string_of(Lowering *l, const char *string)
{
    Sites *s = sites_of(l);
    size_t length = strlen(string);
    void *box = map_get_bytes(&s->by_string, string, length);
    if (!box) {
        map_put_bytes(&l->arena, &s->by_string, string, length, box = boxed(s->strings.count));
        for (size_t i = 0; i <= length; i++)
            array_push(&l->arena, &s->strings, string[i]);
    }
    return unboxed(box);
}

static uint32_t place_of(Lowering *l, const PtxLocation *location)
{
    if (!location)
        return 0;
    Sites *s = sites_of(l);
    void *box = map_get(&s->by_location, location);
    if (!box) {
        SitePlace place = {string_of(l, location->file), location->line, location->column,
                           place_of(l, location->inlined_at)};
        map_put(&l->arena, &s->by_location, location, box = boxed(s->places.count));
        array_push(&l->arena, &s->places, place);
    }
    return unboxed(box);
}

static SiteKind kind_of(const PtxInst *inst)
{
    switch (inst->op) {
    case OP_ld:
    case OP_ldu: return SITE_LOAD;
    case OP_st: return SITE_STORE;
    case OP_atom:
    case OP_red: return SITE_ATOMIC;
    case OP_membar:
    case OP_fence: return SITE_FENCE;
    case OP_bar:
    case OP_barrier: return SITE_BARRIER;
    case OP_bra:
    case OP_brx_idx: return SITE_BRANCH;
    default: return SITE_OTHER;
    }
}

static Space named_space(const PtxInst *inst)
{
    switch (inst->space) {
    case PTX_GLOBAL: return SPACE_GLOBAL;
    case PTX_SHARED: return SPACE_SHARED;
    case PTX_LOCAL: return SPACE_LOCAL;
    case PTX_CONST: return SPACE_READ_ONLY;
    case PTX_PARAM: return SPACE_CONSTANT;
    default: return SPACE_GENERIC;
    }
}

uint32_t site_add(Lowering *l, const PtxInst *inst)
{
    Sites *s = sites_of(l);
    Site site = {.place = place_of(l, inst->location), .mnemonic = string_of(l, inst->mnemonic), .kind = kind_of(inst)};
    if (site.kind == SITE_LOAD || site.kind == SITE_STORE || site.kind == SITE_ATOMIC) {
        site.space = named_space(inst);
        site.size = (uint8_t)(inst->vector * ptx_bits(inst->type) / 8);
    }
    array_push(&l->arena, &s->sites, site);
    return s->sites.count - 1;
}

uint32_t site_of(Lowering *l, const PtxInst *inst)
{
    Sites *s = sites_of(l);
    void *box = map_get(&s->by_instruction, inst);
    if (!box)
        map_put(&l->arena, &s->by_instruction, inst, box = boxed(site_add(l, inst)));
    return unboxed(box);
}

Site *site_at(Lowering *l, uint32_t index) { return &l->sites->sites.items[index]; }

void sites_add_variable(Lowering *l, const char *name, uint32_t offset, uint32_t size)
{
    SiteVariable variable = {string_of(l, name), offset, size};
    array_push(&l->arena, &l->sites->variables, variable);
}

/* Takes an array, which may be empty. */
#define APPEND(at, array) ((array).count ? mempcpy(at, (array).items, (array).count * sizeof *(array).items) : (at))

void sites_finish(Lowering *l)
{
    const Sites *s = sites_of(l);
    SiteTable counts = {0, s->sites.count, s->places.count, s->variables.count};
    size_t size = sites_strings_offset(&counts) + s->strings.count;
    SiteTable *table = arena_alloc(&l->arena, 1, size);
    *table = counts;
    table->size = (uint32_t)size;
    void *at = APPEND((void *)table->sites, s->sites);
    at = APPEND(at, s->places);
    memcpy(APPEND(at, s->variables), s->strings.items, s->strings.count);

    Value bytes = LLVMConstStringInContext2(l->context, (const char *)table, size, true);
    Value global = LLVMAddGlobal(l->module, LLVMTypeOf(bytes), SITES_SYMBOL);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, _Alignof(SiteTable));
}
