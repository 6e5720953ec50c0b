/* What `heddle check` needs to know that only the PTX tells: where each instruction came from, and where variables
 * begin and end. check/instrument/ does the rest. */
#include "abi/check.h"
#include "lower/function.h"
#include "lower/instructions.h"
#include "lower/sites.h"

#include <string.h>

enum { MAX_GAP = 256 << 10, GAP_UNIT = 1024 };

typedef struct {
    const PtxSymbol *variable; /* The one local variable in which compilers keep all of a function's. */
    ARRAY(uint64_t) starts;
} Depot;

typedef struct {
    Map sites;  /* The first instruction of each kind on each line. */
    Map depots; /* By function. */
    const PtxLocation *location;
} Checking;

/* ---- Shared memory ---- */

static void spread_shared(Lowering *l)
{
    KernelPlan *plan = l->plan;
    uint32_t gap = (uint32_t)MIN(CHECK_SHARED_SIZE / 2 / (plan->shared.count + 3), MAX_GAP) / GAP_UNIT * GAP_UNIT;
    uint32_t shift = gap;
    if (plan->uses_reserved_shared)
        sites_add_variable(l, "reserved shared memory", plan->reserved_shared += shift, RESERVED_SHARED_SIZE);
    for_each (variable, &plan->shared) {
        uint32_t *offset = map_get(&plan->shared_offsets, *variable);
        sites_add_variable(l, (*variable)->name, *offset += shift += gap, (uint32_t)(*variable)->size);
    }
    plan->dynamic_shared = (uint32_t)round_up(plan->dynamic_shared + shift + gap, GAP_UNIT);
    sites_add_variable(l, "", plan->dynamic_shared, 0);
}

static void begin(Lowering *l)
{
    l->instrument = NEW(&l->arena, Checking);
    spread_shared(l);
}

/* ---- Sites ---- */

static bool calls(const PtxInst *inst, const char *name)
{
    return inst->op == OP_call && inst->operands[1].kind == OPERAND_SYMBOL &&
           !strcmp(inst->operands[1].symbol->name, name);
}

static bool is_barrier(const PtxInst *inst) { return inst->op == OP_bar || inst->op == OP_barrier; }

static unsigned detail_of(const PtxInst *inst)
{
    bool on_image =
        inst->operand_count > 1 && (inst->operands[0].kind == OPERAND_IMAGE || inst->operands[1].kind == OPERAND_IMAGE);
    bool is_uncached = ptx_has(inst, MOD_cg) || strstr(inst->mnemonic, ".cv");
    bool is_aligned = inst->op == OP_bar || (inst->op == OP_barrier && ptx_has(inst, MOD_aligned));
    return (ptx_mod(inst, GROUP_SCOPE) == MOD_cta ? DETAIL_BLOCK_SCOPE : 0) | (is_uncached ? DETAIL_UNCACHED : 0) |
           (is_aligned ? DETAIL_ALIGNED : 0) | (calls(inst, "vprintf") ? DETAIL_PRINTS : 0) |
           (on_image ? DETAIL_UNCHECKED : 0);
}

/* Unrolling makes many instructions of one, and the checker has room for few sites in its record of an access. So those
 * of one kind on one line are one site. Barriers are told apart further. */
static uint32_t shared_site(Lowering *l, const PtxInst *inst)
{
    Checking *c = l->instrument;
    const PtxLocation *at = c->location;
    const char *key = arena_format(&l->arena, "%s %u %u", inst->mnemonic, detail_of(inst),
                                   !is_barrier(inst) ? 0
                                   : at              ? at->column
                                                     : inst->line);
    for (const PtxLocation *place = at; place; place = place->inlined_at)
        key = arena_format(&l->arena, "%s %u:%u", key, place->file_number, place->line);
    PtxInst *first = map_get_bytes(&c->sites, key, strlen(key));
    if (!first) {
        first = arena_copy(&l->arena, inst, sizeof *inst);
        first->location = at;
        map_put_bytes(&l->arena, &c->sites, key, strlen(key), first);
    }
    uint32_t site = site_of(l, first);
    site_at(l, site)->detail = (uint8_t)detail_of(inst);
    return site;
}

static Value declare(Lowering *l, const char *name, const char *signature)
{
    Value function = LLVMGetNamedFunction(l->module, name);
    return function ? function : llvm_declare(l->module, name, signature);
}

static bool needs_site(const PtxInst *inst)
{
    if (inst->guard || inst->op == OP_bra || inst->op == OP_brx_idx || inst->op == OP_call || may_wait(inst))
        return true;
    for (unsigned i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == OPERAND_ADDRESS || inst->operands[i].kind == OPERAND_IMAGE)
            return true;
    return false;
}

/* Code that the optimiser has merged from several lines has line 0, and is given the last line seen. */
static void mark_site(Lowering *l, const PtxInst *inst)
{
    Checking *c = l->instrument;
    if (!inst->location || inst->location->line)
        c->location = inst->location;
    if (needs_site(inst))
        ir_call(l, declare(l, CHECK_SITE_SYMBOL, "vii"),
                VALUES(const32(l, shared_site(l, inst)), const32(l, detail_of(inst))));
}

/* ---- Local variables ---- */

static bool is_frame_register(const PtxFunction *function, const PtxOperand *operand)
{
    const char *name = operand->kind == OPERAND_REGISTER ? function->registers.items[operand->reg].name : "";
    return !strcmp(name, "%SP") || !strcmp(name, "%SPL");
}

/* Compilers take the address of each variable in the depot as %SP or %SPL plus its offset. */
static bool takes_variable(const PtxFunction *function, const PtxInst *inst)
{
    return inst->op == OP_add && !inst->guard && ptx_bits(inst->type) == 64 &&
           is_frame_register(function, &inst->operands[1]) && inst->operands[2].kind == OPERAND_IMMEDIATE;
}

static const Depot *depot_of(Lowering *l, const PtxFunction *function)
{
    Checking *c = l->instrument;
    Depot *depot = map_get(&c->depots, function);
    if (depot)
        return depot;
    map_put(&l->arena, &c->depots, function, depot = NEW(&l->arena, Depot));
    for_each (variable, &function->variables)
        if ((*variable)->space == PTX_LOCAL && strstr((*variable)->name, "__local_depot"))
            depot->variable = *variable;
    for_each (inst, &function->body)
        if (takes_variable(function, inst))
            array_push(&l->arena, &depot->starts, (uint64_t)inst->operands[2].value);
    return depot;
}

static void bound_result(Lowering *l, const PtxInst *inst, const PtxSymbol *variable, uint64_t start, uint64_t end)
{
    Value offset = address_add(l, variable_address(l, variable), (int64_t)start).base;
    Value bounds = ir_pack(l, VALUES(const32(l, (uint32_t)(end - start)), offset));
    Value address = read_as(l, &inst->operands[0], l->i64);
    write_operand(l, &inst->operands[0], ir_call(l, declare(l, CHECK_OBJECT_SYMBOL, "lll"), VALUES(address, bounds)));
}

static void after(Lowering *l, const PtxInst *inst)
{
    const PtxFunction *function = l->activation->plan->function;
    const PtxOperand *from = inst->op == OP_mov && !inst->guard ? &inst->operands[1] : NULL;
    if (from && from->kind == OPERAND_SYMBOL && from->symbol->kind == SYMBOL_VARIABLE &&
        from->symbol->space == PTX_LOCAL)
        bound_result(l, inst, from->symbol, 0, from->symbol->size);

    const Depot *depot = takes_variable(function, inst) ? depot_of(l, function) : NULL;
    if (!depot || !depot->variable)
        return;
    uint64_t start = (uint64_t)inst->operands[2].value, end = depot->variable->size;
    for_each (other, &depot->starts)
        if (*other > start)
            end = MIN(end, *other);
    if (start < end)
        bound_result(l, inst, depot->variable, start, end);
}

const Instrumenter checking_instrumenter = {.begin = begin, .ahead = mark_site, .after = after};
