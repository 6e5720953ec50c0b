#include "check/instrument/instrument.h"

#include "check/instrument/pass.h"

#include <string.h>

/* ---- For the other parts ---- */

bool pass_calls(Val inst, const char *name)
{
    size_t length;
    return ir_opcode(inst) == LLVMCall && !strcmp(LLVMGetValueName2(LLVMGetCalledValue(inst), &length), name);
}

bool pass_is_checked(const Pass *p, Val inst)
{
    if (!ir_pointer(inst) || pass_site(p, inst).detail & DETAIL_UNCHECKED)
        return false;
    return ir_space(inst) != SPACE_HOST && ir_space(inst) != SPACE_CONSTANT && ir_space(inst) != SPACE_FRAME;
}

Ty pass_accessed_type(Val access)
{
    return LLVMTypeOf(ir_opcode(access) == LLVMLoad ? access : ir_operand(access, !ir_pointer_index(access)));
}

void pass_spread(Pass *p, Map *set, size_t entry_size, Val value, bool (*follows)(Val user))
{
    Arena *arena = &p->u->arena;
    if (map_get(set, value))
        return;
    map_put(arena, set, value, arena_alloc(arena, 1, entry_size));
    for_each_use (use, value)
        if (follows(LLVMGetUser(use)))
            pass_spread(p, set, entry_size, LLVMGetUser(use), follows);
}

/* ---- The port ---- */

static Val port_field(Unit *u, Val offset)
{
    return ir_space_pointer(u, SPACE_HOST,
                            ir_binary(u, LLVMAdd, ir_block_field(u, u->i64, offsetof(Block, tool)), offset));
}

static Val mail_field(Unit *u, size_t offset)
{
    Val index = ir_resize(u, ir_mark(u, MARKER_INDEX, NULL, 0), u->i64);
    Val start = ir_binary_int(u, LLVMMul, index, sizeof(CheckMail));
    return port_field(u, ir_add_int(u, start, (int64_t)(offsetof(CheckPort, mail) + offset)));
}

static Val call_hook(Pass *p, size_t offset, Ty result, Val *arguments, size_t count)
{
    Unit *u = p->u;
    Val hook = ir_load(u, u->ptr, port_field(u, ir_int(u->i64, (int64_t)offset)));
    return ir_call_pointer(u, result, hook, arguments, count);
}

#define PORT(u, field) port_field(u, ir_int((u)->i64, offsetof(CheckPort, field)))
#define MAIL(u, field) mail_field(u, offsetof(CheckMail, field))
#define HOOK(p, name, result, ...) \
    call_hook(p, offsetof(CheckPort, name), result, VALS(LLVMGetParam((p)->function, 0), __VA_ARGS__))

/* ---- Uses that matter ---- */

/* A call of the hook, which will get a test round it once no more is to be learnt of the blocks. */
static void use(Pass *p, Vals *uses, Val inst, Val value, Use kind)
{
    Unit *u = p->u;
    Val origin = taint_of(p, value).origin;
    if (!origin)
        return;
    origin = LLVMBuildFreeze(u->b, origin, "");
    array_push(&u->arena, uses,
               HOOK(p, use, u->none, ir_int(u->i32, pass_site(p, inst).index), ir_int(u->i32, kind), origin));
}

static void call_only_if_undefined(Unit *u, Val call)
{
    Bb rest = ir_split_after(u, call), seldom = ir_new_block(u);
    LLVMInstructionRemoveFromParent(call);
    ir_branch(u, ir_compare_int(u, LLVMIntNE, ir_operand(call, 3), 0), seldom, rest, ODDS_UNLIKELY);
    ir_at_end(u, seldom);
    LLVMInsertIntoBuilder(u->b, call);
    LLVMBuildBr(u->b, rest);
}

/* ---- Accesses ---- */

static Val generic_address(Unit *u, Val access)
{
    Val address = ir_address(u, access);
    Space space = ir_space(access);
    if (space != SPACE_SHARED && space != SPACE_LOCAL)
        return ir_to_integer(u, address, u->i64);
    Val base = space == SPACE_SHARED ? ir_block_field(u, u->i64, offsetof(Block, shared))
                                     : ir_mark(u, MARKER_LOCAL_BASE, NULL, 0);
    return ir_binary(u, LLVMAdd, base, LLVMBuildSExt(u->b, ir_to_integer(u, address, u->i32), u->i64, ""));
}

/* From the first of the port's hooks for loads or stores to the one for this access. */
static size_t hook_offset(Val role)
{
    Access access = {.word = LLVMConstIntGetZExtValue(role)};
    bool is_plain = access.size <= 8 && access.misalignment == access.size - 1 && access.strength == STRONG_NEVER &&
                    !access.is_local;
    return is_plain ? (size_t)__builtin_ffs(access.size) * sizeof(LoadHook *) : 0;
}

/* Returns the address to use, and gives the instruction the taint of what it reads. */
static Val check_read(Pass *p, Val inst, Val address, Val role)
{
    Unit *u = p->u;
    Ty pair = LLVMStructTypeInContext(u->context, (Ty[]){u->i64, u->i64}, 2, false);
    bool loads = ir_opcode(inst) == LLVMLoad;
    Val checked =
        loads ? call_hook(p, offsetof(CheckPort, loads) + hook_offset(role), pair,
                          VALS(LLVMGetParam(p->function, 0), address, role))
              : HOOK(p, update, pair, address, role, taint_origin(p, ir_operand(inst, ir_operand_count(inst) - 1)));
    Taint taint = {.origin = ir_resize(u, LLVMBuildExtractValue(u->b, checked, 1, ""), u->i32)};
    unsigned bits = 8 * ir_size(u, pass_accessed_type(inst));
    if (loads && bits <= 64) {
        Val mask = ir_select(u, ir_compare_int(u, LLVMIntNE, taint.origin, 0), ir_load(u, u->i64, PORT(u, loaded_mask)),
                             ir_int(u->i64, 0));
        taint.mask = ir_resize(u, mask, LLVMIntTypeInContext(u->context, bits));
    }
    taint_set(p, inst, taint);
    return LLVMBuildExtractValue(u->b, checked, 0, "");
}

static Val check_store(Pass *p, Val inst, Val address, Val role)
{
    Unit *u = p->u;
    Val value = ir_operand(inst, 0);
    return call_hook(p, offsetof(CheckPort, stores) + hook_offset(role), u->i64,
                     VALS(LLVMGetParam(p->function, 0), address, role, ir_to_integer(u, value, u->i64),
                          ir_resize(u, taint_mask(p, value), u->i64), taint_origin(p, value)));
}

static void observe(Pass *p, Val inst, Val address, Val role)
{
    Unit *u = p->u;
    ir_after(u, inst);
    Val value = ir_opcode(inst) == LLVMAtomicCmpXchg ? LLVMBuildExtractValue(u->b, inst, 0, "") : inst;
    HOOK(p, observe, u->none, address, role, ir_to_integer(u, value, u->i64));
}

static void check_access(Pass *p, Vals *uses, Val inst, Access access)
{
    Unit *u = p->u;
    Val bounds = bounds_of(p, ir_address(u, inst)), role = ir_int(u->i64, (int64_t)access.word);
    ir_before(u, inst);
    /* widen/ would put this between the hook and the access, if it still saw the space. */
    if (LLVMGetVolatile(inst) && (access.is_shared || ir_space(inst) == SPACE_GENERIC))
        ir_mark(u, MARKER_YIELD, NULL, 0);
    use(p, uses, inst, ir_address(u, inst), USE_ADDRESS);
    Val address = generic_address(u, inst);
    if (bounds)
        address = HOOK(p, confine, u->i64, address, role, bounds);
    address = (ir_opcode(inst) == LLVMStore ? check_store : check_read)(p, inst, address, role);
    LLVMSetOperand(inst, ir_pointer_index(inst), ir_space_pointer(u, SPACE_GLOBAL, address));
    if (!ir_is_ordered(inst))
        LLVMSetAlignment(inst, 1);
    if (access.is_observed)
        observe(p, inst, address, role);
}

/* ---- Waits and calls ---- */

static void post_site(Pass *p, Val inst)
{
    ir_store(p->u, ir_int(p->u->i32, pass_site(p, inst).index), MAIL(p->u, site));
}

static void exchange_taint(Pass *p, Val collective)
{
    Unit *u = p->u;
    Val given = ir_operand(collective, 1);
    ir_store(u, ir_resize(u, taint_mask(p, given), u->i32), MAIL(u, mask));
    ir_store(u, taint_origin(p, given), MAIL(u, origin));
    ir_after(u, collective);
    taint_set(p, collective, (Taint){ir_load(u, u->i32, MAIL(u, origin)), ir_load(u, u->i32, MAIL(u, mask))});
}

static void check_wait(Pass *p, Vals *uses, Val wait)
{
    int marker = ir_marker(wait);
    bool exchanges = marker == MARKER_SHUFFLE || marker == MARKER_BALLOT;
    for (unsigned i = 0; i < (exchanges ? 1 : LLVMGetNumArgOperands(wait)); i++)
        use(p, uses, wait, ir_operand(wait, i), USE_ARGUMENT);
    post_site(p, wait);
    if (exchanges)
        exchange_taint(p, wait);
}

static void check_service(Pass *p, Vals *uses, Val call)
{
    Unit *u = p->u;
    SiteMark site = pass_site(p, call);
    Val printed = site.detail & DETAIL_PRINTS ? bounds_of(p, ir_operand(call, 2)) : NULL;
    ir_before(u, call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        use(p, uses, call, ir_operand(call, i), USE_ARGUMENT);
    if (printed)
        HOOK(p, print, u->none, ir_int(u->i32, site.index), printed);
    post_site(p, call);
}

static void check_other(Pass *p, Vals *uses, Val inst)
{
    Unit *u = p->u;
    LLVMOpcode op = ir_opcode(inst);
    if (op == LLVMSwitch || (op == LLVMBr && LLVMIsConditional(inst)))
        use(p, uses, inst, op == LLVMBr ? LLVMGetCondition(inst) : ir_operand(inst, 0), USE_BRANCH);
    else if (op == LLVMFence)
        HOOK(p, fence, u->none, ir_int(u->i32, LLVMIsAtomicSingleThread(inst) ? STRONG_IN_BLOCK : STRONG_IN_DEVICE));
    else if (ir_is_wait(inst))
        check_wait(p, uses, inst);
    else if (ir_marker(inst) == MARKER_CLOCK)
        ir_store(u, ir_int(u->i32, true), PORT(u, has_progressed));
    else if (op == LLVMCall && !LLVMIsAFunction(LLVMGetCalledValue(inst)))
        check_service(p, uses, inst);
    else
        taint_propagate(p, inst);
}

/* ---- Functions ---- */

/* The blocks still lie in the order of the PTX, so an instruction belongs to the last mark before it. */
static void read_sites(Pass *p)
{
    Arena *arena = &p->u->arena;
    SiteMark *site = NULL;
    for_each_block (block, p->function)
        for_each_inst (inst, block) {
            if (!pass_calls(inst, CHECK_SITE_SYMBOL)) {
                map_put(arena, &p->sites, inst, site);
                continue;
            }
            site = NEW(arena, SiteMark);
            *site = (SiteMark){(uint32_t)LLVMConstIntGetZExtValue(ir_operand(inst, 0)),
                               (uint32_t)LLVMConstIntGetZExtValue(ir_operand(inst, 1))};
            ir_replace(inst, NULL);
        }
}

/* A compiler takes the load of a flag that is not volatile out of its loop. What is left never ends, and must come to
 * the checker's notice as a loop that polls. */
static bool spins(const Loop *loop)
{
    for_each (block, &loop->blocks)
        for_each_inst (inst, (*block)->bb) {
            bool only_reads = ir_opcode(inst) == LLVMLoad && !ir_is_ordered(inst);
            if (!only_reads && !ir_is_pure(inst) && !LLVMIsATerminatorInst(inst) && ir_marker(inst) != MARKER_YIELD)
                return false;
        }
    return true;
}

static void mark_spinning(Pass *p)
{
    for_each (loop, &p->cfg->loops)
        if (spins(*loop)) {
            Val branch = LLVMGetBasicBlockTerminator((*loop)->latches.items[0]->bb);
            ir_before(p->u, branch);
            map_put(&p->u->arena, &p->sites, ir_mark(p->u, MARKER_POLL, VALS(ir_int(p->u->i32, PATIENCE_USUAL))),
                    map_get(&p->sites, branch));
        }
}

static void instrument_function(Unit *u, Val function)
{
    Pass *p = &(Pass){.u = u, .function = function};
    read_sites(p);
    p->cfg = cfg_build(u, function);
    if (function == LLVMGetNamedFunction(u->module, THREAD_ENTRY))
        mark_spinning(p);
    bounds_find(p);
    roles_find(p);
    taint_find(p);

    /* All is learnt of the program before any of it is changed. */
    Vals program = {0}, uses = {0};
    Map roles = {0};
    for_each (block, &p->cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            array_push(&u->arena, &program, inst);
            if (pass_is_checked(p, inst))
                map_put(&u->arena, &roles, inst, arena_copy(&u->arena, (Access[]){role_of(p, inst)}, sizeof(Access)));
        }

    taint_begin_phis(p);
    for_each (inst, &program) {
        const Access *role = map_get(&roles, *inst);
        ir_before(u, *inst);
        if (role)
            check_access(p, &uses, *inst, *role);
        else
            check_other(p, &uses, *inst);
    }
    taint_finish_phis(p, &program);
    while (uses.count) /* Last first, so that splitting a block never moves an instruction twice. */
        call_only_if_undefined(u, uses.items[--uses.count]);
}

static void drop_objects(Val objects)
{
    for_each_use (use, objects)
        ir_replace(LLVMGetUser(use), ir_operand(LLVMGetUser(use), 0));
}

static bool has_sites(Val function)
{
    for_each_block (block, function)
        for_each_inst (inst, block)
            if (pass_calls(inst, CHECK_SITE_SYMBOL))
                return true;
    return false;
}

void instrument_for_check(Unit *u)
{
    /* A load whose value is not used is no access: compilers widen loads over their neighbours. */
    ir_run_passes(u, "always-inline,globaldce,function(sroa,instsimplify,early-cse,adce)", NULL, 0);
    for_each_function (function, u->module)
        if (has_sites(function))
            instrument_function(u, function);
    Val objects = LLVMGetNamedFunction(u->module, CHECK_OBJECT_SYMBOL);
    if (objects)
        drop_objects(objects);
}

bool instrument_is_large(LLVMModuleRef module)
{
    enum { LARGE = 3000 };
    return ir_count_instructions(LLVMGetNamedFunction(module, RUN_THREAD_SYMBOL)) > LARGE;
}
