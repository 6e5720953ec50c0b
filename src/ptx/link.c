/* Links modules by writing out, as one text, the definition that wins for each name. Every function is declared before
 * any variable, and each variable after those whose addresses it holds, as PTX has no forward references. */
#include "ptx/link.h"

#include "ptx/parser.h"
#include "ptx/print.h"

typedef struct Unit Unit;

/* One symbol of the result, which the symbols of several units may stand for. */
typedef struct {
    const char *name;
    Unit *unit; /* Of `symbol`, its best definition or else its first declaration. */
    const PtxSymbol *symbol;
    bool is_live;
    enum { UNSEEN, OPEN, WRITTEN } state; /* Of a variable, as the result is written. */
} Entity;

struct Unit {
    const char *name;
    PtxModule *module;
    Mentions mentions;
    bool is_linked;
    Entity **entities; /* By symbol index; NULL for what a function declares. */
    Map files;         /* From its own numbers to the result's. */
};

typedef ARRAY(Entity *) Entities;

typedef struct {
    Arena arena;
    jmp_buf on_full;
    Error *error;
    Text *out;
    Unit *units;
    size_t unit_count;
    Entities entities;
    Map exported, taken_names;
    ARRAY(const char *) files;
} Linker;

/* ---- Choosing definitions ---- */

static int strength(const PtxSymbol *symbol)
{
    return !symbol->is_defined ? 0 : symbol->linkage == LINKAGE_WEAK ? 1 : symbol->linkage == LINKAGE_COMMON ? 2 : 3;
}

/* Dynamic shared memory has a name only to be addressed by, and each declaration keeps its own type. */
static bool is_private(const PtxSymbol *symbol)
{
    return symbol->linkage == LINKAGE_INTERNAL
               ? symbol->is_defined
               : !symbol->is_defined && symbol->is_array && !symbol->size && symbol->space == PTX_SHARED;
}

static Entity *find_exported(const Linker *l, const char *name)
{
    return map_get_bytes(&l->exported, name, strlen(name));
}

static Entity *add_entity(Linker *l, Unit *unit, const PtxSymbol *symbol)
{
    Entity *entity = NEW(&l->arena, Entity);
    *entity = (Entity){.name = symbol->name, .unit = unit, .symbol = symbol};
    array_push(&l->arena, &l->entities, entity);
    return entity;
}

/* clang declares another unit's kernel, which a kernel may launch, as a plain function. */
static bool stands_for_kernel(const PtxSymbol *declared, const PtxSymbol *kernel)
{
    return declared->kind == SYMBOL_FUNCTION && !declared->is_defined && kernel->kind == SYMBOL_KERNEL;
}

/* Numba declares a function that returns nothing as one that returns a pointer, which NVIDIA's linker lets pass. */
static bool has_spare_result(const PtxSymbol *declared, const PtxSymbol *other)
{
    if (declared->kind != SYMBOL_FUNCTION || other->kind != SYMBOL_FUNCTION || declared->is_defined ||
        !declared->function->results.count)
        return false;
    return same_signature(&(PtxFunction){.params = declared->function->params}, other->function);
}

static bool are_alike(const PtxSymbol *a, const PtxSymbol *b)
{
    return stands_for_kernel(a, b) || stands_for_kernel(b, a) || has_spare_result(a, b) || has_spare_result(b, a) ||
           (a->kind == b->kind && a->space == b->space && (!a->function || same_signature(a->function, b->function)));
}

static bool merge(Linker *l, Entity *entity, Unit *unit, const PtxSymbol *symbol)
{
    const PtxSymbol *old = entity->symbol;
    if (!are_alike(old, symbol))
        return error_set(l->error, ERROR_INVALID, "'%s' is declared in one way in %s and in another in %s",
                         symbol->name, entity->unit->name, unit->name);
    if (strength(old) == 3 && strength(symbol) == 3)
        return error_set(l->error, ERROR_INVALID, "'%s' is defined both in %s and in %s", symbol->name,
                         entity->unit->name, unit->name);
    if (strength(symbol) > strength(old) || (strength(old) == 2 && strength(symbol) == 2 && symbol->size > old->size)) {
        entity->unit = unit;
        entity->symbol = symbol;
    }
    return true;
}

static bool add_unit(Linker *l, Unit *unit)
{
    unit->is_linked = true;
    unit->entities = NEW_ARRAY(&l->arena, Entity *, unit->module->symbols.count);
    for_each (entry, &unit->module->symbols) {
        const PtxSymbol *symbol = *entry;
        if (symbol->owner)
            continue;
        Entity *entity = is_private(symbol) ? NULL : find_exported(l, symbol->name);
        if (entity && !merge(l, entity, unit, symbol))
            return false;
        unit->entities[symbol->index] = entity ? entity : add_entity(l, unit, symbol);
        if (!entity && !is_private(symbol))
            map_put_bytes(&l->arena, &l->exported, symbol->name, strlen(symbol->name), unit->entities[symbol->index]);
    }
    return true;
}

static bool fills_a_gap(const Linker *l, const Unit *library)
{
    for_each (symbol, &library->module->symbols) {
        const Entity *entity = find_exported(l, (*symbol)->name);
        if (entity && !entity->symbol->is_defined && (*symbol)->is_defined && !(*symbol)->owner && !is_private(*symbol))
            return true;
    }
    return false;
}

static bool add_units(Linker *l, const PtxLinkInput *inputs)
{
    for (size_t i = 0; i < l->unit_count; i++)
        if (!inputs[i].is_library && !add_unit(l, &l->units[i]))
            return false;
    for (bool progress = true; progress;) {
        progress = false;
        for (Unit *unit = l->units; unit < l->units + l->unit_count; unit++) {
            if (unit->is_linked || !fills_a_gap(l, unit))
                continue;
            if (!add_unit(l, unit))
                return false;
            progress = true;
        }
    }
    return true;
}

/* An array of unknown size in shared memory is dynamic only if no unit defines it. */
static void bind_shared_arrays(Linker *l, Unit *unit)
{
    for_each (symbol, &unit->module->symbols) {
        Entity *defined = (*symbol)->owner || (*symbol)->is_defined ? NULL : find_exported(l, (*symbol)->name);
        if (defined && is_private(*symbol) && defined->symbol->space == PTX_SHARED) {
            unit->entities[(*symbol)->index]->symbol = NULL;
            unit->entities[(*symbol)->index] = defined;
        }
    }
}

/* ---- Keeping what is needed ---- */

static void keep(Linker *l, Entities *work, Entity *entity)
{
    if (entity && !entity->is_live) {
        entity->is_live = true;
        array_push(&l->arena, work, entity);
    }
}

/* A complete link drops the functions that nothing can call, so what they alone lack is not missed. */
static void mark_live(Linker *l, PtxLinkMode mode)
{
    Entities work = {0};
    for_each (entity, &l->entities) {
        const PtxSymbol *symbol = (*entity)->symbol;
        if (symbol && symbol->is_defined && (mode == LINK_PARTIAL || symbol->kind != SYMBOL_FUNCTION))
            keep(l, &work, *entity);
    }
    while (work.count) {
        const Entity *entity = work.items[--work.count];
        Entity **neighbours = entity->unit->entities;
        const PtxFunction *function = entity->symbol->function;
        for_each (relocation, &entity->symbol->relocations)
            keep(l, &work, neighbours[relocation->symbol->index]);
        if (function && !is_alias(entity->symbol))
            for_each (used, &function->uses)
                keep(l, &work, neighbours[(*used)->index]);
        else if (function)
            keep(l, &work, neighbours[function->symbol->index]);
    }
    uint32_t kept = 0;
    for_each (entity, &l->entities)
        if ((*entity)->is_live)
            l->entities.items[kept++] = *entity;
    l->entities.count = kept;
}

static bool check_complete(const Linker *l)
{
    for_each (entity, &l->entities)
        if (!(*entity)->symbol->is_defined && !ptx_device_supplies((*entity)->symbol))
            return error_set(l->error, ERROR_NOT_FOUND, "undefined reference to '%s' in %s", (*entity)->name,
                             (*entity)->unit->name);
    return true;
}

static void rename_clashes(Linker *l)
{
    unsigned serial = 0;
    for_each (entry, &l->entities) {
        Entity *entity = *entry;
        if (!is_private(entity->symbol))
            continue;
        while (find_exported(l, entity->name) || map_get_bytes(&l->taken_names, entity->name, strlen(entity->name)))
            entity->name = arena_format(&l->arena, "%s$link%u", entity->symbol->name, ++serial);
        map_put_bytes(&l->arena, &l->taken_names, entity->name, strlen(entity->name), entity);
    }
}

/* ---- Writing ---- */

static uint32_t file_number(Linker *l, Unit *unit, const PtxLocation *location)
{
    uintptr_t number = (uintptr_t)map_get(&unit->files, number_key(location->file_number));
    if (!number) {
        array_push(&l->arena, &l->files, location->file);
        number = l->files.count;
        map_put(&l->arena, &unit->files, number_key(location->file_number), (void *)number);
    }
    return number;
}

static const Mention *first_mention_from(const Mentions *mentions, uint32_t offset)
{
    uint32_t low = 0, high = mentions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (mentions->items[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < mentions->count ? &mentions->items[low] : NULL;
}

/* Where the text to keep before a mention ends. Of "call (result), f", a spare result is left out. */
static uint32_t end_before(const Unit *unit, uint32_t start, const Mention *m)
{
    if (!m->symbol || !has_spare_result(m->symbol, unit->entities[m->symbol->index]->symbol))
        return m->span.start;
    const char *text = unit->module->text, *open = memrchr(text + start, '(', m->span.start - start);
    const char *close = open ? memchr(open, ')', (size_t)(text + m->span.start - open)) : NULL;
    bool is_call = close && close + 1 + strspn(close + 1, ", \t\r\n") == text + m->span.start;
    return is_call ? (uint32_t)(open - text) : m->span.start;
}

/* Copies a unit's text, with the names and the file numbers of the result. */
static void write_span(Linker *l, Unit *unit, uint32_t start, uint32_t end)
{
    for (const Mention *m; (m = first_mention_from(&unit->mentions, start)) && m->span.start < end;
         start = m->span.end) {
        ptx_print_span(l->out, unit->module, start, end_before(unit, start, m));
        if (m->symbol)
            text_format(l->out, "%s", unit->entities[m->symbol->index]->name);
        else
            text_format(l->out, ".loc %u %u %u", file_number(l, unit, m->location), m->location->line,
                        m->location->column);
    }
    ptx_print_span(l->out, unit->module, start, end);
}

static void write_function(Linker *l, const Entity *entity, bool with_body)
{
    const PtxSymbol *symbol = entity->symbol;
    text_format(l->out, "%s ", ptx_linkage_directives[symbol->is_defined ? symbol->linkage : LINKAGE_EXTERN]);
    write_span(l, entity->unit, symbol->header.start, with_body ? symbol->end : symbol->header.end);
    text_format(l->out, with_body ? "\n" : ";\n");
}

static void write_variable(Linker *l, const Entity *entity, bool as_extern)
{
    const PtxSymbol *symbol = entity->symbol;
    ptx_print_variable(l->out, symbol, entity->name, as_extern ? LINKAGE_EXTERN : symbol->linkage);
    write_span(l, entity->unit, symbol->header.start, as_extern ? symbol->header.end : symbol->end);
    text_format(l->out, ";\n");
}

/* Depth first, with a stack of its own, as a chain of variables may be long. A cycle is cut by an .extern. */
static void write_variable_after_its_targets(Linker *l, Entity *root)
{
    typedef struct {
        Entity *entity;
        uint32_t next;
    } Visit;
    ARRAY(Visit) stack = {0};
    root->state = OPEN;
    array_push(&l->arena, &stack, (Visit){root, 0});
    while (stack.count) {
        Visit *top = &stack.items[stack.count - 1];
        Entity *entity = top->entity;
        if (top->next == entity->symbol->relocations.count) {
            write_variable(l, entity, false);
            entity->state = WRITTEN;
            stack.count--;
            continue;
        }
        Entity *target = entity->unit->entities[entity->symbol->relocations.items[top->next++].symbol->index];
        if (!target || target->symbol->function || target == entity)
            continue;
        if (target->state == OPEN) {
            write_variable(l, target, true);
            target->state = WRITTEN;
        } else if (target->state == UNSEEN) {
            target->state = OPEN;
            array_push(&l->arena, &stack, (Visit){target, 0});
        }
    }
}

static void write_header(Linker *l)
{
    PtxModule header = {.version = 40, .target = 50};
    bool is_first = true;
    for (const Unit *unit = l->units; unit < l->units + l->unit_count; unit++) {
        const PtxModule *module = unit->module;
        if (!unit->is_linked)
            continue;
        header.version = is_first ? module->version : MAX(header.version, module->version);
        if (is_first || module->target > header.target || (module->target == header.target && module->target_suffix)) {
            header.target = module->target;
            header.target_suffix = module->target_suffix;
        }
        header.has_independent_samplers |= module->has_independent_samplers;
        header.is_debug |= module->is_debug;
        is_first = false;
    }
    ptx_print_header(l->out, &header);
}

static void write_all(Linker *l)
{
    write_header(l);
    for_each (entity, &l->entities)
        if ((*entity)->symbol->function)
            write_function(l, *entity, false);
    for_each (entity, &l->entities)
        if (!(*entity)->symbol->function && (*entity)->state == UNSEEN)
            write_variable_after_its_targets(l, *entity);
    for_each (entity, &l->entities)
        if ((*entity)->symbol->function && (*entity)->symbol->is_defined && !is_alias((*entity)->symbol))
            write_function(l, *entity, true);
    for_each (entity, &l->entities)
        if (is_alias((*entity)->symbol))
            text_format(l->out, ".alias %s, %s;\n", (*entity)->name,
                        (*entity)->unit->entities[(*entity)->symbol->function->symbol->index]->name);
    for (uint32_t i = 0; i < l->files.count; i++)
        ptx_print_file(l->out, i + 1, l->files.items[i]);
}

/* ---- The whole ---- */

static bool parse_units(Linker *l, const PtxLinkInput *inputs, size_t count)
{
    l->units = NEW_ARRAY(&l->arena, Unit, count);
    for (size_t i = 0; i < count; i++) {
        Unit *unit = &l->units[l->unit_count++];
        Error error;
        unit->name = inputs[i].name ? inputs[i].name : arena_format(&l->arena, "input %zu", i + 1);
        unit->module = ptx_parse_with_mentions(inputs[i].text, inputs[i].size, &unit->mentions, &error);
        if (!unit->module)
            return error_set(l->error, error.kind, "%s, %s", unit->name, error.message);
    }
    return true;
}

static bool link_units(Linker *l, const PtxLinkInput *inputs, size_t count, PtxLinkMode mode)
{
    if (setjmp(l->on_full))
        return error_set(l->error, ERROR_MEMORY, "out of memory");
    if (!parse_units(l, inputs, count) || !add_units(l, inputs))
        return false;
    for (Unit *unit = l->units; unit < l->units + l->unit_count; unit++)
        if (unit->is_linked)
            bind_shared_arrays(l, unit);
    mark_live(l, mode);
    if (mode == LINK_COMPLETE && !check_complete(l))
        return false;
    rename_clashes(l);
    write_all(l);
    return !l->out->failed || error_set(l->error, ERROR_MEMORY, "out of memory");
}

bool ptx_link(const PtxLinkInput *inputs, size_t count, PtxLinkMode mode, Text *linked, Error *error)
{
    Linker l = {.error = error, .out = linked};
    l.arena.on_full = &l.on_full;
    bool done = link_units(&l, inputs, count, mode);
    for (size_t i = 0; i < l.unit_count; i++)
        ptx_free(l.units[i].module);
    arena_free(&l.arena);
    return done;
}
