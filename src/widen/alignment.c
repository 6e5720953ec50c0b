/* A GPU faults on a misaligned access and a CPU does not, so the kernel tests. Most addresses are a pointer plus
 * multiples of the alignment, and then only the pointer needs a test. */
#include "widen/passes.h"

/* A test that has been placed. */
typedef struct Test {
    const CfgBlock *block;
    uint64_t bits;
    struct Test *earlier;
} Test;

typedef struct {
    Unit *u;
    const Cfg *cfg;
    const KnownBits *known;
    Map tests; /* By the value tested. */
} Tester;

static bool is_aligned(const Tester *t, Val value, uint64_t bits) { return !(bits & ~known_zeros(t->known, value)); }

/* A value with the same low bits as the address. */
static Val residue(const Tester *t, Val address, uint64_t bits)
{
    for (;;) {
        LLVMOpcode op = ir_opcode(address);
        bool sum = op == LLVMAdd || op == LLVMOr || op == LLVMXor;
        bool resize =
            (op == LLVMZExt || op == LLVMSExt || op == LLVMTrunc) && ir_bits(LLVMTypeOf(ir_operand(address, 0))) >= 8;
        if (resize || ((sum || op == LLVMSub) && is_aligned(t, ir_operand(address, 1), bits)))
            address = ir_operand(address, 0);
        else if (sum && is_aligned(t, ir_operand(address, 0), bits))
            address = ir_operand(address, 1);
        else
            return address;
    }
}

static bool runs_whenever_entered(const Loop *loop, const CfgBlock *block)
{
    for_each (member, &loop->blocks)
        for_each (to, &(*member)->successors)
            if ((*to == loop->header || !loop_contains(loop, *to)) && !cfg_dominates(block, *member))
                return false;
    return true;
}

static const CfgBlock *hoist(const Tester *t, const CfgBlock *block, Val value)
{
    for (const Loop *loop; (loop = block->loop); block = loop_preheader(loop))
        if (!loop_preheader(loop) || loop_preheader(loop)->successors.count != 1 || loop_defines(t->cfg, loop, value) ||
            !runs_whenever_entered(loop, block))
            break;
    return block;
}

/* Returns where the test belongs, or NULL if another serves. */
static const CfgBlock *claim(Tester *t, const CfgBlock *block, Val value, uint64_t bits)
{
    Test *latest = map_get(&t->tests, value);
    for (const Test *test = latest; test; test = test->earlier)
        if (test->bits >= bits && cfg_dominates(test->block, block))
            return NULL;
    Test *test = NEW(&t->u->arena, Test);
    *test = (Test){hoist(t, block, value), bits, latest};
    map_put(&t->u->arena, &t->tests, value, test);
    return test->block;
}

static void test_access(Tester *t, const CfgBlock *block, Val access, bool share)
{
    Unit *u = t->u;
    Space space = ir_space(access);
    if (space == SPACE_HOST || space == SPACE_CONSTANT || space == SPACE_FRAME)
        return;
    uint64_t bits = LLVMGetAlignment(access) - 1;
    Val address = ir_address(u, access), value = residue(t, address, bits);
    if (is_aligned(t, value, bits))
        return;
    const CfgBlock *place = share ? claim(t, block, value, bits) : block;
    if (!place)
        return;
    ir_before(u, place == block ? access : LLVMGetBasicBlockTerminator(place->bb));
    value = ir_to_integer(u, value, u->i64);
    ir_mark(u, MARKER_ALIGNED,
            VALS(value, ir_int(u->i64, (int64_t)bits), share ? value : ir_to_integer(u, address, u->i64)));
}

void test_alignment(Unit *u, Val function, bool share)
{
    Tester t = {.u = u, .cfg = cfg_build(u, function)};
    t.known = known_bits(u, t.cfg);
    for_each (block, &t.cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (ir_pointer(inst))
                test_access(&t, *block, inst, share);
}
