/* The shape of the IR that lower/ writes. What the instructions compute is tested by the conformance cases. */
#include "abi/markers.h"
#include "lower/lower.h"
#include "unit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

typedef struct {
    bool done;
    Error error;
    KernelNeeds needs;
    Text ir; /* After inlining and simplification. */
} Lowered;

static void simplify(LLVMModuleRef module, Text *ir)
{
    assert_false(LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    assert_null(LLVMRunPasses(module, "always-inline,function(sroa,early-cse,instsimplify,simplifycfg,adce),globaldce",
                              NULL, options));
    LLVMDisposePassBuilderOptions(options);
    char *text = LLVMPrintModuleToString(module);
    text_format(ir, "%s", text);
    LLVMDisposeMessage(text);
}

/* The body finds unknown values in p, h, a, b, c, u, v, x and y, and what it leaves in the first of each is stored.
 * The result lasts until the next call. */
static const Lowered *lower(const char *declarations, const char *body)
{
    static Lowered lowered;
    text_free(&lowered.ir);
    lowered = (Lowered){0};

    Text text = {0};
    text_format(&text,
                ".version 9.0\n.target sm_100\n.address_size 64\n%s\n.entry k(.param .align 8 .b8 in[64]) {\n"
                ".reg .pred p; .reg .b16 h; .reg .b32 a, b, c; .reg .b64 u, v; .reg .f64 x, y;\n"
                "ld.param.b32 a, [in]; ld.param.b32 b, [in+4]; ld.param.b32 c, [in+8]; ld.param.b16 h, [in+12];\n"
                "ld.param.b64 u, [in+16]; ld.param.b64 v, [in+24]; ld.param.f64 x, [in+32]; ld.param.f64 y, [in+40];\n"
                "setp.eq.u16 p, h, 0;\n%s\n"
                "st.global.b16 [v], h; st.global.b32 [v+4], a; st.global.b64 [v+8], u; st.global.f64 [v+16], x; }",
                declarations, body);
    PtxModule *ptx = ptx_parse(text.bytes, text.size, &lowered.error);
    text_free(&text);
    if (!ptx)
        fail_msg("%s: %s", body, lowered.error.message);

    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("k", context);
    lowered.done = lower_kernel(ptx, "k", module, (LowerOptions){0}, &lowered.needs, &lowered.error);
    if (lowered.done)
        simplify(module, &lowered.ir);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    ptx_free(ptx);
    return &lowered;
}

static unsigned count(const Lowered *lowered, const char *piece)
{
    if (!lowered->done)
        fail_msg("%s", lowered->error.message);
    unsigned found = 0;
    for (const char *at = text_string(&lowered->ir); (at = strstr(at, piece)); at++)
        found++;
    return found;
}

static void assert_refused(const Lowered *lowered, ErrorKind kind, const char *cause)
{
    assert_false(lowered->done);
    assert_int_equal(lowered->error.kind, kind);
    if (!strstr(lowered->error.message, cause))
        fail_msg("'%s' does not name %s", lowered->error.message, cause);
}

static void pure_instructions_are_straight_scalar_code(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "@p div.s32 a, b, c;",
        "mul.hi.s64 u, u, v;",
        "prmt.b32.ecl a, a, b, c;",
        "fns.b32 a, a, b, c;",
        "@!p fma.rm.ftz.f32 a, a, b, c;",
        "div.rp.f32 a, a, b;",
        "add.rz.f64 x, x, y;",
        "add.rm.f64 x, x, y;",
        "fma.rn.relu.bf16x2 a, a, b, c;",
        "fma.rn.f16 h, h, h, h;",
        "cvt.rm.f16.s64 h, u;",
        "cvt.rn.satfinite.e4m3x2.f32 h, a, b;",
        "cvt.rni.u64.f64 u, x;",
        "ex2.approx.f32 a, b; lg2.approx.f32 a, a; sin.approx.f32 a, a; cos.approx.f32 a, a; tanh.approx.f32 a, a;",
        "vavrg4.s32.s32.s32.sat a, a, b, c;",
    };
    static const char *const forbidden[] = {" br ", " switch ", "i128", " x i", " x float", " x double", "alloca"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const Lowered *lowered = lower("", bodies[i]);
        assert_int_equal(count(lowered, "define "), 1);
        for (size_t j = 0; j < COUNT_OF(forbidden); j++)
            if (count(lowered, forbidden[j]))
                fail_msg("%s gave '%s':\n%s", bodies[i], forbidden[j], lowered->ir.bytes);
    }
}

static void constant_operands_leave_no_guards(void **state)
{
    (void)state;
    const Lowered *lowered =
        lower("", "shl.b32 a, a, 3; shr.s32 a, a, 2; div.s32 a, a, 7; rem.u32 a, a, 9; bfe.u32 a, a, 1, 2;");
    assert_int_equal(count(lowered, "select"), 0);
}

static void floats_in_untyped_registers_need_no_casts(void **state)
{
    (void)state;
    const Lowered *lowered =
        lower("", "mov.b32 a, 0; AGAIN: ld.global.b32 b, [u]; add.rn.f32 c, a, b; selp.b32 a, c, b, p; @p bra AGAIN;");
    assert_int_equal(count(lowered, "phi float"), 1);
    assert_int_equal(count(lowered, "bitcast"), 0);
}

static void a_vector_access_has_the_alignment_of_the_whole(void **state)
{
    (void)state;
    assert_int_equal(count(lower("", "ld.global.v2.b64 {u, v}, [u];"), "align 16"), 1);
    assert_int_equal(count(lower("", "ld.volatile.global.v2.b32 {a, b}, [u];"), "load atomic volatile i64"), 1);
}

static void the_host_flushes_unless_something_needs_subnormals(void **state)
{
    (void)state;
    const Lowered *lowered = lower("", "fma.rn.ftz.f32 a, a, b, c; mul.ftz.f32 a, a, 3.0; cvt.rn.f16.f32 h, a;");
    assert_true(lowered->needs.flushes_subnormals);
    assert_int_equal(count(lowered, "copysign"), 0);

    assert_false(lower("", "add.f32 a, a, b;")->needs.flushes_subnormals);
    assert_false(lower("", "add.ftz.f32 a, a, b; add.f32 a, a, c;")->needs.flushes_subnormals);
    assert_false(lower("", "add.ftz.f32 a, a, b; add.f64 x, x, y;")->needs.flushes_subnormals);
    assert_false(lower("", "add.ftz.f32 a, a, b; add.bf16 h, h, h;")->needs.flushes_subnormals);
    assert_false(lower("", "add.ftz.f32 a, a, b; cvt.f64.f32 x, c;")->needs.flushes_subnormals);
}

static void what_is_lacking_is_named(void **state)
{
    (void)state;
    assert_refused(lower("", "barrier.cluster.arrive;"), ERROR_UNSUPPORTED, "barrier.cluster.arrive");
    assert_refused(lower("", "add.f32x2 u, u, v;"), ERROR_UNSUPPORTED, "add.f32x2 needs sm_100");
    assert_refused(lower("", "fma.rn.oob.f16 h, h, h, h;"), ERROR_UNSUPPORTED, "fma.rn.oob.f16");
    assert_refused(lower("", "mov.u32 a, %clusterid.x;"), ERROR_UNSUPPORTED, "%clusterid");
    assert_refused(lower(".extern .func elsewhere();", "call elsewhere;"), ERROR_UNSUPPORTED, "elsewhere");
    assert_refused(
        lower(".func f(.param .b8 rest[]) { .reg .b64 at; mov.b64 at, rest; }", ".param .b8 t[8]; call f, (t);"),
        ERROR_UNSUPPORTED, "unknown size");
    assert_refused(lower("", ".local .b8 huge[2000000000]; st.local.b8 [huge], h;"), ERROR_INVALID, "local variables");
    assert_refused(lower("", "tex.grad.3d.v4.f32.f32 {a,a,a,a}, [u,{a,b,c,c}], {b}, {c};"), ERROR_INVALID, "3 items");
}

static void only_a_reference_has_a_type(void **state)
{
    (void)state;
    const char *reference = ".global .texref image;";
    const Lowered *lowered = lower(reference, "mov.u64 u, image; istypep.texref p, u; selp.u32 a, 77, 55, p;");
    assert_int_equal(count(lowered, "store i32 77"), 1);
    lowered = lower(reference, "mov.u64 u, image; istypep.surfref p, u; selp.u32 a, 77, 55, p;");
    assert_int_equal(count(lowered, "store i32 55"), 1);
}

static void memory_is_laid_out_along_the_calls(void **state)
{
    (void)state;
    const Lowered *lowered = lower(".shared .align 4 .b8 unused[4000]; .shared .align 8 .b8 fixed[40];"
                                   ".extern .shared .align 64 .b8 dynamic[];"
                                   ".func small() { .local .b8 t[16]; st.local.b8 [t], 1; }"
                                   ".func large() { .local .b8 t[64]; st.local.b8 [t], 1; }",
                                   ".local .b8 own[32]; st.local.b8 [own], h; call small; call large; call small;"
                                   "st.shared.b8 [fixed], h; st.shared.b8 [dynamic], h;");
    assert_int_equal(count(lowered, "inttoptr (i32 64 to ptr addrspace(3))"), 1);
    assert_int_equal(lowered->needs.shared_size, 64);
    assert_int_equal(lowered->needs.local_size, 32 + 64);
    assert_false(lowered->needs.uses_stack);
}

/* A function of 100 instructions and `extra`, which the kernel calls `calls` times. */
static const Lowered *lower_calls(const char *extra, unsigned calls)
{
    Text function = {0}, body = {0};
    text_format(&function, ".func f(.reg .b64 at) { .reg .pred q; setp.eq.u64 q, at, 0; %s", extra);
    for (unsigned i = 0; i < 100; i++)
        text_format(&function, "st.global.b8 [at+%u], 0;", i);
    text_format(&function, "}");
    for (unsigned i = 0; i < calls; i++)
        text_format(&body, "call f, (u);");
    const Lowered *lowered = lower(function.bytes, body.bytes);
    text_free(&function);
    text_free(&body);
    return lowered;
}

static void only_what_never_waits_stays_a_function(void **state)
{
    (void)state;
    assert_int_equal(count(lower_calls("", 3), "define "), 1);
    assert_int_equal(count(lower_calls("", 50), "define "), 2);
    assert_int_equal(count(lower_calls("bar.sync 0;", 50), "define "), 1);
    assert_int_equal(count(lower_calls("@q exit;", 50), "define "), 1);
    assert_int_equal(count(lower_calls("ld.volatile.b64 at, [at];", 50), "define "), 1);
}

static void recursion_never_uses_the_host_stack(void **state)
{
    (void)state;
    const Lowered *lowered = lower_calls("@q call f, (at);", 1);
    assert_int_equal(count(lowered, "call void @lane.f("), 1);
    assert_true(lowered->needs.uses_stack);

    lowered = lower_calls("bar.sync 0; @q call f, (at);", 1);
    assert_int_equal(count(lowered, "define "), 1);
    assert_int_equal(count(lowered, "call i32 @" MARKER_PREFIX "barrier"), 1);
}

static void source_lines_become_locations(void **state)
{
    (void)state;
    assert_int_equal(count(lower("", ""), "!dbg"), 0);
    const Lowered *lowered = lower(".file 1 \"a.cu\"\n.file 2 \"b.h\"\n",
                                   "\n.loc 1 12 3\nadd.u32 a, a, b;\n.loc 2 99 1\nmul.lo.u32 a, a, c;");
    assert_int_equal(count(lowered, "line: 12, column: 3"), 1);
    assert_int_equal(count(lowered, "line: 99, column: 1"), 1);
    assert_int_equal(count(lowered, "filename: \"b.h\""), 1);

    lowered = lower(".file 1 \"a.cu\"\n.func f(.reg .b64 at) {\n.loc 1 5 1\nst.global.b8 [at], 0; }",
                    "\n.loc 1 20 1\ncall f, (u);");
    assert_int_equal(count(lowered, "inlinedAt"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pure_instructions_are_straight_scalar_code),
        cmocka_unit_test(constant_operands_leave_no_guards),
        cmocka_unit_test(floats_in_untyped_registers_need_no_casts),
        cmocka_unit_test(a_vector_access_has_the_alignment_of_the_whole),
        cmocka_unit_test(the_host_flushes_unless_something_needs_subnormals),
        cmocka_unit_test(what_is_lacking_is_named),
        cmocka_unit_test(only_a_reference_has_a_type),
        cmocka_unit_test(memory_is_laid_out_along_the_calls),
        cmocka_unit_test(only_what_never_waits_stays_a_function),
        cmocka_unit_test(recursion_never_uses_the_host_stack),
        cmocka_unit_test(source_lines_become_locations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
