#include "growth.h"
#include "ptx/forms.h"
#include "sample.h"

static int parse_syntax(void **state) { return !(*state = parse_sample(SAMPLES "/syntax.ptx")); }
static int free_syntax(void **state) { return ptx_free(*state), 0; }

static const PtxInst *nth(const PtxModule *module, const char *function, PtxOp op, unsigned n)
{
    for_each (inst, &ptx_find(module, function)->function->body)
        if (inst->op == op && n-- == 0)
            return inst;
    fail_msg("%s has too few of %s", function, ptx_op_name(op));
    return NULL;
}

static void initialisers_are_flat(void **state)
{
    const PtxSymbol *weights = ptx_find(*state, "weights"), *counts = ptx_find(*state, "counts");
    assert_int_equal(weights->size, 24);
    assert_int_equal(weights->initial_size, 16);
    assert_memory_equal(weights->initial, ((float[]){0.5F, -10, 0, 1}), 16);
    assert_int_equal(counts->size, 16);
    assert_true(counts->is_managed);
    assert_memory_equal(counts->initial, ((int32_t[]){16, -3, 8, 32}), 16);

    const PtxRelocation *whole = ptx_find(*state, "pointers")->relocations.items;
    assert_true(whole[0].symbol == counts && whole[0].generic && whole[0].addend == 4 && whole[0].size == 8);
    assert_true(whole[1].symbol == weights && !whole[1].generic && whole[1].offset == 8);
    const PtxRelocation *byte = &ptx_find(*state, "packed")->relocations.items[1];
    assert_true(byte->offset == 2 && byte->size == 1 && byte->shift == 8 && byte->addend == 8);
}

static void kernels_have_layouts_and_attributes(void **state)
{
    const PtxFunction *calls = ptx_find(*state, "calls")->function;
    assert_int_equal(calls->params.items[1]->offset, 16);
    assert_int_equal(calls->params.items[2]->offset, 40);
    assert_int_equal(calls->param_size, 48);
    assert_memory_equal(calls->max_threads, ((uint32_t[]){128, 1, 1}), 12);
    assert_int_equal(calls->min_blocks, 2);
    assert_int_equal(calls->registers.count, 5);
    assert_memory_equal(ptx_find(*state, "values")->function->required_threads, ((uint32_t[]){8, 4, 1}), 12);

    PtxFootprint footprint;
    assert_true(ptx_footprint(*state, calls->symbol, &footprint));
    assert_true(footprint.shared_size == 24 && footprint.local_size == 40 && footprint.const_size == 24);
    assert_null(ptx_find_unresolved(*state));
}

static void operands_get_their_types(void **state)
{
    const PtxInst *load = nth(*state, "values", OP_ld, 0), *add = nth(*state, "values", OP_add, 0);
    assert_true(load->space == PTX_GLOBAL && load->vector == 4 && load->type == TYPE_f32);
    assert_int_equal(load->operands[1].value, -16);
    assert_int_equal(add->operands[1].reg, load->operands[0].items[1].reg);
    assert_int_equal(add->operands[2].value, 0x3fc00000);
    assert_int_equal(nth(*state, "values", OP_mov, 0)->operands[1].component, 1);
    assert_int_equal(nth(*state, "values", OP_mov, 1)->operands[1].special, SREG_envreg);
    assert_int_equal(nth(*state, "values", OP_mov, 3)->operands[1].value, 0x4000000000000000);
    assert_int_equal(nth(*state, "values", OP_mov, 4)->operands[0].type, TYPE_b32);
    assert_int_equal(nth(*state, "values", OP_ld, 1)->operands[0].kind, OPERAND_REGISTER);
    assert_int_equal(nth(*state, "values", OP_ld, 2)->operands[1].value, 4);
    assert_int_equal(nth(*state, "values", OP_add, 2)->operands[1].reg,
                     nth(*state, "values", OP_add, 1)->operands[0].reg);
    assert_int_equal(nth(*state, "values", OP_add, 2)->operands[2].value, 0xffffffff);
    assert_int_equal(nth(*state, "values", OP_vadd4, 0)->operands[1].parts, 0x3210);

    const PtxInst *compare = nth(*state, "calls", OP_setp, 0);
    assert_true(ptx_mod(compare, GROUP_COMPARE) == MOD_lt && ptx_mod(compare, GROUP_OPERATION) == MOD_and);
    assert_true(compare->second_result && compare->operands[3].negated && compare->no_unroll && compare->is_labelled);
    assert_string_equal(compare->location->file, "/src/caf\303\251.cu");
    assert_int_equal(compare->location->line, 12);
}

static void blocks_hide_names(void **state)
{
    const PtxInst *body = ptx_find(*state, "values")->function->body.items,
                  *shuffle = nth(*state, "values", OP_shfl, 0);
    assert_int_not_equal(shuffle->operands[0].reg, body[0].operands[0].reg);
    assert_int_equal(shuffle->operands[1].reg, body[1].operands[0].reg);
    assert_ptr_equal(body + shuffle[1].operands[0].target, shuffle);
    assert_ptr_equal(body + shuffle[2].operands[0].target, shuffle + 2);
}

static void calls_have_one_shape(void **state)
{
    assert_int_equal(nth(*state, "calls", OP_call, 0)->operands[3].symbol->kind, SYMBOL_PROTOTYPE);
    for (unsigned i = 1; i <= 2; i++)
        assert_string_equal(nth(*state, "calls", OP_call, i)->operands[3].items[1].symbol->name, "second");
    assert_ptr_equal(nth(*state, "calls", OP_call, 3)->operands[1].symbol->function,
                     ptx_find(*state, "first")->function);
    const PtxFunction *calls = ptx_find(*state, "calls")->function;
    const PtxInst *end = &calls->body.items[nth(*state, "calls", OP_brx_idx, 0)->operands[1].items[1].target];
    assert_true(end->op == OP_ret && end->is_labelled);
}

static void an_excerpt_keeps_indices_and_drops_the_rest(void **state)
{
    const PtxModule *module = *state;
    Text text = {0};
    Error error;
    assert_true(ptx_excerpt(module, ptx_find(module, "calls"), &text));
    assert_null(ptx_parse(text.bytes, text.size, &error));
    PtxModule *excerpt = ptx_parse_excerpt(text.bytes, text.size, &error);
    assert_non_null(excerpt);
    for_each (symbol, &excerpt->symbols)
        assert_string_equal(module->symbols.items[(*symbol)->index]->name, (*symbol)->name);
    assert_true(ptx_find(excerpt, "twice")->is_defined && ptx_find(excerpt, "second")->is_address_taken);
    assert_true(!ptx_find(excerpt, "values") && !ptx_find(excerpt, "weights"));
    assert_string_equal(nth(excerpt, "calls", OP_setp, 0)->location->file, "/src/caf\303\251.cu");
    ptx_free(excerpt);
    text_free(&text);
}

static void later_instructions_carry_their_targets(void **state)
{
    (void)state;
    PtxModule *module = parse_sample(SAMPLES "/matrix.ptx");
    const PtxInst *mma = nth(module, "tiles", OP_mma, 0);
    assert_true(mma->target == 80 && mma->shape.m == 16 && mma->shape.n == 8 && mma->shape.k == 16);
    assert_int_equal(ptx_second_mod(mma, GROUP_LAYOUT), MOD_col);
    assert_int_equal(nth(module, "tiles", OP_wgmma, 1)->target, 90);
    ptx_free(module);
}

/* A form is reached by the first choice in each of its required slots. */
static void every_form_decodes(void **state)
{
    (void)state;
    for (PtxOp op = 0; op < OP_COUNT; op++) {
        assert_non_null(ptx_forms(op)->modifiers);
        for (const PtxForm *form = ptx_forms(op); form->modifiers; form++) {
            Text text = {0};
            text_format(&text, "%s", ptx_op_name(op));
            for (const char *slot = form->modifiers, *end; *(slot += strspn(slot, " ")); slot = end)
                if (!strchr("?*", (end = strchrnul(slot, ' '))[-1]))
                    text_format(&text, ".%.*s", (int)strcspn(slot, "|@ "), slot);
            Mnemonic mnemonic;
            Error error;
            if (!mnemonic_decode(text.bytes, &mnemonic, &error))
                fail_msg("%s", error.message);
            assert_int_equal(mnemonic.inst.op, op);
            text_free(&text);
        }
    }
}

static void assert_refused(const char *text, ErrorKind kind, const char *part)
{
    Error error = {0};
    assert_null(ptx_parse(text, SIZE_MAX, &error));
    assert_error(&error, kind, part);
}

static void errors_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"frobnicate.u32 r1;", "unknown instruction 'frobnicate.u32'"},
        {"add.up.u32 r1, r1, 1;", "'add' does not take '.up'"},
        {"add r1, r2, r3;", "'add' lacks a type"},
        {"mul.u32 r1, r2, r3;", "'mul.u32' lacks a modifier, such as '.hi'"},
        {"add.sat.u32 r1, r2, r3;", "the modifiers and types of 'add.sat.u32' do not go together"},
        {"mov.u32 r4, 1;", "'r4' is not declared"},
        {"add.u32 r1, d, 1;", "operand 2 of 'add.u32' is a .b64 register, but must be .u32"},
        {"add.u32 r1, f, 1;", "operand 2 of 'add.u32' is a .f32 register"},
        {"add.f32 f, f, 1;", "operand 3 of 'add.f32' is an integer constant"},
        {"add.u32 1, r1, r2;", "operand 1 of 'add.u32' must be a register"},
        {"add.u32 r1, r2;", "'add.u32' takes 3 operands, but has 2"},
        {"add.u32 r1 r2, r3;", "expected ',' or ';', but found 'r2'"},
        {"ld.v2.u32 {r1, r2, r3}, [d];", "operand 1 of 'ld.v2.u32' must be a vector of 2"},
        {"ld.shared.u32 r1, [g];", "operand 2 of 'ld.shared.u32' names 'g', which is in .global space"},
        {"@r1 ret;", "the guard of 'ret' must be a predicate"},
        {"bra NOWHERE;", "the label 'NOWHERE' is not defined"},
        {"{ INNER: ret; } bra INNER;", "the label 'INNER' is not defined"},
        {"L: L: ret;", "'L' is already declared"},
        {"call one, (r1, r2);", "operand 3 of 'call' lists 2 arguments, but the callee has 1"},
        {"elect.sync r1|p, -1;", "'elect.sync' needs .target sm_90"},
        {"shfl.up.b32 r1, r2, 1, 0;", "'shfl.up.b32' needs .sync"},
        {"mov.u32 r1, 1 / 0;", "a constant is divided by zero"},
        {"mov.u64 d, 0x10000000000000000;", "'0x10000000000000000' is not a number that fits"},
        {".global .u8 a[2] = {1, 2, 3};", "'a' has too many initialisers"},
        {".shared .u8 a = 1;", "'a' cannot have an initialiser"},
        {"/* ret;", "a comment is not closed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0}, message = {0};
        text_format(&text,
                    HEADER ".global .u32 g; .func one(.param .b32 x);\n.entry k() {\n"
                           ".reg .b32 r<4>; .reg .b64 d; .reg .f32 f; .reg .pred p;\n%s\n}",
                    cases[i][0]);
        text_format(&message, "line 7: %s", cases[i][1]);
        assert_refused(text.bytes, ERROR_INVALID, message.bytes);
        text_free(&text);
        text_free(&message);
    }
}

static void headers_are_told_apart(void **state)
{
    (void)state;
    assert_refused("", ERROR_NOT_FOUND, "not PTX");
    assert_refused("__global__ void k() {}", ERROR_NOT_FOUND, "not PTX");
    assert_refused(".version 9.1\n.target sm_999", ERROR_VERSION, "9.1 is newer than 9.0");
    assert_refused(".version 7.0\n.target sm_999", ERROR_INVALID, "line 2: unknown target");
    assert_refused(".version 6.0\n.target sm_80", ERROR_INVALID, "needs PTX version 7.0");
    assert_refused(".version 6.0\n.target sm_50\n.address_size 32", ERROR_UNSUPPORTED, "64 bits");
    assert_refused(".version 1.4\n.target sm_10, map_f64_to_f32\n.entry k() { .reg .f32 f; .reg .f64 d;\n"
                   "add.f32 f, f, f;\ncvt.rn.f32.f64 f, d; }",
                   ERROR_UNSUPPORTED, "line 5: 'cvt.rn.f32.f64' on .f64");
    assert_refused(HEADER ".entry k() {}\n.entry k() {}", ERROR_INVALID, "line 5: 'k' is already defined, on line 4");
}

static void limits_are_refused(void **state)
{
    (void)state;
    static const char *const nests[][2] = {
        {".entry k() ", "{"}, {".global .u32 a = ", "("}, {".global .u32 a = ", "1?"}};
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        Text text = {0};
        text_format(&text, HEADER "%s", nests[i][0]);
        for (unsigned depth = 0; depth < 100000; depth++)
            text_format(&text, "%s", nests[i][1]);
        assert_refused(text.bytes, ERROR_INVALID, "nesting is deeper than the limit");
        text_free(&text);
    }
    assert_refused(HEADER ".global .u8 a[2][1 << 40] = {{1}, {1}};", ERROR_INVALID, "initialisers exceed the limit");
    assert_refused(HEADER ".global .u64 a[1 << 40][1 << 40];", ERROR_INVALID, "too large");
    assert_refused(HEADER ".const .u8 a[65536], b;", ERROR_INVALID, "constant data exceeds the limit");
    assert_refused(HEADER ".entry k(.param .u8 a[32765]) {}", ERROR_INVALID, "parameters exceed the limit");
}

static size_t memory_for(const Growth *growth, unsigned count)
{
    Text text = grow(growth, count);
    PtxModule *module = must_parse(text.bytes);
    size_t memory = module->arena.reserved;
    ptx_free(module);
    text_free(&text);
    return memory;
}

/* Arenas and arrays grow by doubling, hence the slack. */
static void memory_is_linear(void **state)
{
    (void)state;
    for (const Growth *growth = growths; growth < growths + COUNT_OF(growths); growth++)
        assert_in_range(memory_for(growth, 30000), 0, 20 * memory_for(growth, 3000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(initialisers_are_flat),
        cmocka_unit_test(kernels_have_layouts_and_attributes),
        cmocka_unit_test(operands_get_their_types),
        cmocka_unit_test(blocks_hide_names),
        cmocka_unit_test(calls_have_one_shape),
        cmocka_unit_test(an_excerpt_keeps_indices_and_drops_the_rest),
        cmocka_unit_test(later_instructions_carry_their_targets),
        cmocka_unit_test(every_form_decodes),
        cmocka_unit_test(errors_name_line_and_cause),
        cmocka_unit_test(headers_are_told_apart),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(memory_is_linear),
    };
    return cmocka_run_group_tests(tests, parse_syntax, free_syntax);
}
