/* What one kernel needs of its module. Everything here costs in proportion to that, not to the module. */
#include "ptx/parser.h"
#include "ptx/print.h"

#include <inttypes.h>
#include <stdlib.h>

bool ptx_device_supplies(const PtxSymbol *symbol)
{
    static const char *const names[] = {"__heddle_call_host",         "vprintf",  "malloc", "free", "__assertfail",
                                        "__nv_aligned_device_malloc", "__profile"};
    static const char *const runtime_prefixes[] = {"cuda", "__cuda", "cnp"};
    if (symbol->kind == SYMBOL_VARIABLE)
        return symbol->space == PTX_SHARED;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(symbol->name, names[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(runtime_prefixes); i++)
        if (!strncmp(symbol->name, runtime_prefixes[i], strlen(runtime_prefixes[i])))
            return true;
    return false;
}

const PtxSymbol *ptx_find_unresolved(const PtxModule *module)
{
    for_each (symbol, &module->symbols)
        if ((*symbol)->is_used && !(*symbol)->is_defined && !ptx_device_supplies(*symbol))
            return *symbol;
    return NULL;
}

typedef struct {
    Arena *arena;
    Map seen;
    PtxSymbols *reached;
    bool failed;
} Walk;

static void visit(Walk *walk, const PtxSymbol *symbol)
{
    if (!map_get(&walk->seen, symbol))
        walk->failed |= !map_put(walk->arena, &walk->seen, symbol, walk) ||
                        !array_push(walk->arena, walk->reached, (PtxSymbol *)symbol);
}

static void visit_all(Walk *walk, const PtxSymbols *symbols)
{
    for_each (symbol, symbols)
        visit(walk, *symbol);
}

static bool runs_in(const PtxSymbol *symbol, const PtxSymbol *kernel)
{
    return symbol == kernel || (symbol->kind == SYMBOL_FUNCTION && symbol->is_defined && !is_alias(symbol));
}

static int by_index(const void *a, const void *b)
{
    uint32_t left = (*(PtxSymbol *const *)a)->index, right = (*(PtxSymbol *const *)b)->index;
    return (left > right) - (left < right);
}

bool ptx_reach(const PtxModule *module, const PtxSymbol *kernel, Arena *arena, PtxSymbols *reached)
{
    Walk walk = {arena, .reached = reached};
    bool calls_indirectly = false;
    *reached = (PtxSymbols){0};
    visit(&walk, kernel);
    for (uint32_t i = 0; i < reached->count && !walk.failed; i++) {
        const PtxSymbol *symbol = reached->items[i];
        if (is_alias(symbol))
            visit(&walk, symbol->function->symbol);
        if (symbol->is_call_table)
            for_each (relocation, &symbol->relocations)
                visit(&walk, relocation->symbol);
        if (!runs_in(symbol, kernel))
            continue;
        visit_all(&walk, &symbol->function->uses);
        if (symbol->function->calls_indirectly && !calls_indirectly) {
            calls_indirectly = true;
            visit_all(&walk, &module->address_taken);
        }
    }
    if (!walk.failed)
        qsort(reached->items, reached->count, sizeof(PtxSymbol *), by_index);
    return !walk.failed;
}

static void add_to_footprint(PtxFootprint *footprint, const PtxSymbol *variable)
{
    uint64_t *total = variable->space == PTX_SHARED  ? &footprint->shared_size
                      : variable->space == PTX_LOCAL ? &footprint->local_size
                                                     : NULL;
    if (total && variable->is_defined)
        *total = round_up(*total, variable->align) + variable->size;
}

bool ptx_footprint(const PtxModule *module, const PtxSymbol *kernel, PtxFootprint *footprint)
{
    Arena arena = {0};
    PtxSymbols reached;
    bool done = ptx_reach(module, kernel, &arena, &reached);
    *footprint = (PtxFootprint){.const_size = module->const_size};
    for_each (symbol, &reached) {
        add_to_footprint(footprint, *symbol);
        if (runs_in(*symbol, kernel))
            for_each (variable, &(*symbol)->function->variables)
                if ((*variable)->is_used)
                    add_to_footprint(footprint, *variable);
    }
    arena_free(&arena);
    return done;
}

/* ---- Excerpts ---- */

typedef struct {
    const PtxModule *module;
    Arena arena;
    Text indices, text; /* A symbol's index is listed when the text first declares it. */
    Map files;
    bool failed;
} Excerpt;

static void list_index(Excerpt *e, const PtxSymbol *symbol)
{
    text_format(&e->indices, " %u%s", symbol->index, symbol->is_address_taken ? "*" : "");
}

static void declare_function(Excerpt *e, const PtxSymbol *symbol)
{
    list_index(e, symbol);
    text_format(&e->text, "%s ", ptx_linkage_directives[symbol->linkage]);
    ptx_print_span(&e->text, e->module, symbol->header.start, symbol->header.end);
    text_format(&e->text, ";\n");
}

static void declare_variable(Excerpt *e, const PtxSymbol *v)
{
    list_index(e, v);
    ptx_print_variable(&e->text, v, v->name, v->linkage);
    if (v->is_call_table)
        ptx_print_span(&e->text, e->module, v->header.start, v->end);
    else if (v->is_array)
        text_format(&e->text, "[%" PRIu64 "]", v->size / (divide_up(ptx_bits(v->type), 8) * v->vector));
    text_format(&e->text, ";\n");
}

static void name_files(Excerpt *e, const PtxFunction *function)
{
    for_each (inst, &function->body) {
        const PtxLocation *location = inst->location;
        if (location && !map_get(&e->files, number_key(location->file_number))) {
            e->failed |= !map_put(&e->arena, &e->files, number_key(location->file_number), e);
            ptx_print_file(&e->text, location->file_number, location->file);
        }
    }
}

static void define_function(Excerpt *e, const PtxSymbol *symbol)
{
    for_each (used, &symbol->function->uses)
        if ((*used)->owner == symbol->function)
            list_index(e, *used);
    name_files(e, symbol->function);
    text_format(&e->text, "%s ", ptx_linkage_directives[symbol->linkage]);
    ptx_print_span(&e->text, e->module, symbol->header.start, symbol->end);
    text_format(&e->text, "\n");
}

static void write_excerpt(Excerpt *e, const PtxSymbol *kernel, const PtxSymbols *reached)
{
    ptx_print_header(&e->text, e->module);
    for_each (symbol, reached)
        if ((*symbol)->function)
            declare_function(e, *symbol);
    for_each (symbol, reached)
        if (!(*symbol)->function && !(*symbol)->owner)
            declare_variable(e, *symbol);
    for_each (symbol, reached) {
        if (runs_in(*symbol, kernel))
            define_function(e, *symbol);
        else if (is_alias(*symbol))
            text_format(&e->text, ".alias %s, %s;\n", (*symbol)->name, (*symbol)->function->symbol->name);
    }
}

bool ptx_excerpt(const PtxModule *module, const PtxSymbol *kernel, Text *excerpt)
{
    Excerpt e = {.module = module};
    PtxSymbols reached;
    bool done = ptx_reach(module, kernel, &e.arena, &reached);
    if (done) {
        write_excerpt(&e, kernel, &reached);
        text_format(excerpt, EXCERPT_WORD "%s\n", text_string(&e.indices));
        text_append(excerpt, e.text.bytes, e.text.size);
    }
    done &= !e.failed && !e.indices.failed && !e.text.failed && !excerpt->failed;
    text_free(&e.indices);
    text_free(&e.text);
    arena_free(&e.arena);
    return done;
}
