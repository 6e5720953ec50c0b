/* Adds the profiler's markers: one at the end of each run, and one for each request that a GPU would make. Each inlined
 * copy of a function gets probes of its own, as each has its own patterns. */
#include "lower/counting.h"

#include "lower/function.h"
#include "lower/operand.h"

typedef struct {
    uint32_t probes;
    Map joinings; /* By function. */

    /* The current run. */
    bool in_run;
    uint32_t run_probe;
    Map trips; /* By register: how many round trips to global memory its value has waited for. */
    uintptr_t most_trips, trips_before_store;
} Counting;

static Counting *counting_of(Lowering *l)
{
    if (!l->instrument)
        l->instrument = NEW(&l->arena, Counting);
    return l->instrument;
}

static Joining joining_of(Lowering *l, const PtxInst *inst)
{
    const PtxFunction *function = l->activation->plan->function;
    const Joining *joinings = map_get(&counting_of(l)->joinings, function);
    if (!joinings)
        map_put(&l->arena, &counting_of(l)->joinings, function, (void *)(joinings = join_accesses(l, function)));
    return joinings[inst - function->body.items];
}

/* ---- Runs ---- */

static const void *register_key(const PtxOperand *operand) { return (const void *)((uintptr_t)operand->reg + 1); }

static uintptr_t trips_before(const Counting *c, const PtxOperand *operand)
{
    if (operand->kind == OPERAND_ADDRESS && operand->base)
        operand = operand->base;
    return operand->kind == OPERAND_REGISTER ? (uintptr_t)map_get(&c->trips, register_key(operand)) : 0;
}

/* A GPU starts all the loads of a run at once, but for those whose address another gives, and those that must
 * follow a store which may overlap them. */
static bool adds_round_trip(Lowering *l, const PtxInst *inst)
{
    Counting *c = counting_of(l);
    const PtxOperand *destination = destination_of(inst);
    bool reads = inst->op == OP_ld || inst->op == OP_ldu || inst->op == OP_wmma_load || inst->op == OP_tex;
    bool is_global = inst->space == PTX_GLOBAL || inst->space == PTX_GENERIC;
    if (is_global && inst->op == OP_st)
        c->trips_before_store = c->most_trips;
    uintptr_t trips = reads && is_global && !ptx_has(inst, MOD_nc) ? c->trips_before_store : 0;
    for (unsigned i = 1; i < inst->operand_count; i++)
        trips = MAX(trips, trips_before(c, &inst->operands[i]));
    trips += reads && is_global;
    for (unsigned i = 0; destination && i < item_count(destination); i++)
        if (item_of(destination, i)->kind == OPERAND_REGISTER)
            map_put(&l->arena, &c->trips, register_key(item_of(destination, i)), (void *)trips);
    if (trips <= c->most_trips)
        return false;
    c->most_trips = trips;
    return true;
}

static void count_instruction(Lowering *l, const PtxInst *inst)
{
    Counting *c = counting_of(l);
    if (!c->in_run)
        *c = (Counting){c->probes + 1, c->joinings, .in_run = true, .run_probe = c->probes};

    Site *site = site_at(l, site_add(l, inst));
    site->probe = c->run_probe;
    weigh_instruction(site, inst);
    if (adds_round_trip(l, inst) && site->detail == USES_CORE)
        site->detail = USES_ROUND_TRIP;
    if (joining_of(l, inst).is_absorbed)
        site->slots = 0;
    if (!ends_run(inst))
        return;
    bool branches = inst->guard && (inst->op == OP_bra || inst->op == OP_ret || inst->op == OP_exit);
    if (branches || site->kind == SITE_BRANCH)
        site->kind = branches ? SITE_BRANCH : SITE_OTHER;
    if (inst->op == OP_bra && inst->operands[0].target <= inst - l->activation->plan->function->body.items)
        site->detail = USES_BACK_EDGE;
    MARK(l, COUNT_RUN, const32(l, c->run_probe), branches ? read_as(l, inst->guard, l->i1) : const1(l, false));
    c->in_run = false;
}

/* ---- Requests ---- */

typedef struct {
    SiteKind kind;
    unsigned size;
    SiteUse use;
    Value active; /* NULL for all lanes that come to the instruction. */
} Request;

static void add_probe(Lowering *l, Request request, Space space, Value address, Value active)
{
    Site *site = site_at(l, site_add(l, l->inst));
    site->kind = request.kind;
    site->space = space;
    site->size = (uint8_t)request.size;
    site->detail = request.use;
    site->probe = counting_of(l)->probes++;
    if (active && request.active)
        active = ir_and(l, active, request.active);
    MARK(l, COUNT_REQUEST, const32(l, site->probe), ir_resize(l, address, l->i64, false),
         active ?: request.active ?: const1(l, true), const32(l, phase_bits(space, request.size)));
}

/* The lanes of a generic access may go to either space. */
static void count_request(Lowering *l, Request request, Address address)
{
    if (address.space == SPACE_GLOBAL || address.space == SPACE_SHARED) {
        add_probe(l, request, address.space, address.base, NULL);
    } else if (address.space == SPACE_GENERIC) {
        add_probe(l, request, SPACE_GLOBAL, address.base, is_in_space(l, address.base, PTX_GLOBAL));
        add_probe(l, request, SPACE_SHARED, address.base, is_in_space(l, address.base, PTX_SHARED));
    }
}

static void count_access(Lowering *l, const PtxInst *inst, SiteKind kind, unsigned address_at)
{
    Joining joining = joining_of(l, inst);
    Request request = {kind, joining.size ?: inst->vector * ptx_bits(inst->type) / 8,
                       kind == SITE_ATOMIC && ptx_is_float(inst->type) ? REQUEST_FLOAT_ATOMIC : REQUEST_PLAIN, NULL};
    if (joining.is_absorbed || inst->space == PTX_PARAM)
        return;
    Address address = operand_address(l, &inst->operands[address_at], inst->space);
    if (!joining.words)
        count_request(l, request, address_add(l, address, joining.shift));
    for (int64_t word = 0; joining.words >> word; word++)
        if (joining.words >> word & 1)
            count_request(l, (Request){kind, 4, REQUEST_PLAIN, NULL}, address_add(l, address, 4 * word));
}

/* The first eight lanes for each matrix name its rows. */
static void count_rows(Lowering *l, const PtxInst *inst, SiteKind kind, unsigned address_at)
{
    enum { ROWS = 8, ROW_SIZE = 16 };
    Value active = ir_compare(l, LLVMIntULT, lane_id(l), const32(l, ROWS * inst->operands[!address_at].count));
    count_request(l, (Request){kind, ROW_SIZE, REQUEST_ROWS, active},
                  operand_address(l, &inst->operands[address_at], inst->space));
}

/* A fragment moves in tiles, of eight lines by four lanes if it is large enough. A line is a row or a column,
 * whichever is contiguous. */
static void count_fragment(Lowering *l, const PtxInst *inst, SiteKind kind, unsigned address_at)
{
    bool is_a = ptx_has(inst, MOD_a), is_b = ptx_has(inst, MOD_b), by_rows = ptx_has(inst, MOD_row);
    unsigned rows = is_b ? inst->shape.k : inst->shape.m, columns = is_a ? inst->shape.k : inst->shape.n;
    unsigned bits = ptx_bits(inst->type), lines = by_rows ? rows : columns, length = by_rows ? columns : rows;
    unsigned size = MAX(4, (is_a || is_b ? bits : 2 * bits) / 8), line_size = length * bits / 8;
    unsigned lanes = MAX(MIN(4, line_size / size), WARP_SIZE / lines);

    Address start = operand_address(l, &inst->operands[address_at], inst->space);
    Type type = LLVMTypeOf(start.base);
    Value stride = ir_resize(l, inst->operand_count > 2 ? source(l, 2) : const32(l, length), type, false);
    stride = ir_lshr(l, ir_mul(l, stride, constant(type, bits)), 3);
    Value lane = ir_resize(l, lane_id(l), type, false);
    Value line = ir_lshr(l, lane, (unsigned)__builtin_ctz(lanes));
    start.base = ir_add(l, start.base, ir_mul(l, ir_mask(l, lane, lanes - 1), constant(type, size)));
    for (unsigned first = 0; first < lines; first += WARP_SIZE / lanes) {
        Value offset = ir_mul(l, ir_add(l, line, constant(type, first)), stride);
        Address tile = {start.space, ir_add(l, start.base, offset)};
        for (unsigned along = 0; along < line_size; along += lanes * size)
            count_request(l, (Request){kind, size, REQUEST_PLAIN, NULL}, address_add(l, tile, along));
    }
}

static void count_requests(Lowering *l, const PtxInst *inst)
{
    switch (inst->op) {
    case OP_ld:
    case OP_ldu: count_access(l, inst, SITE_LOAD, 1); break;
    case OP_st: count_access(l, inst, SITE_STORE, 0); break;
    case OP_atom: count_access(l, inst, SITE_ATOMIC, 1); break;
    case OP_red: count_access(l, inst, SITE_ATOMIC, 0); break;
    case OP_ldmatrix: count_rows(l, inst, SITE_LOAD, 1); break;
    case OP_stmatrix: count_rows(l, inst, SITE_STORE, 0); break;
    case OP_wmma_load: count_fragment(l, inst, SITE_LOAD, 1); break;
    case OP_wmma_store: count_fragment(l, inst, SITE_STORE, 0); break;
    case OP_cp_async: /* A GPU does not count its other half as a store. */
        count_request(l, (Request){SITE_LOAD, (unsigned)inst->operands[2].value, REQUEST_PLAIN, NULL},
                      operand_address(l, &inst->operands[1], PTX_GLOBAL));
        break;
    default: break;
    }
}

const Instrumenter counting_instrumenter = {.ahead = count_instruction, .before = count_requests};
