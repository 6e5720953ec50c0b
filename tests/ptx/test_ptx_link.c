#include "ptx/link.h"
#include "sample.h"

#define INPUT(text_) {.text = HEADER text_, .size = SIZE_MAX}
#define LIBRARY(text_) {.text = HEADER text_, .size = SIZE_MAX, .is_library = true}
#define INPUTS(...) (PtxLinkInput[]){__VA_ARGS__}, COUNT_OF(((PtxLinkInput[]){__VA_ARGS__}))

static PtxModule *must_link(const PtxLinkInput *inputs, size_t count, PtxLinkMode mode)
{
    Text text = {0};
    Error error;
    if (!ptx_link(inputs, count, mode, &text, &error))
        fail_msg("%s", error.message);
    PtxModule *module = must_parse(text.bytes);
    text_free(&text);
    return module;
}

static void assert_link_fails(const PtxLinkInput *inputs, size_t count, ErrorKind kind, const char *part)
{
    Text text = {0};
    Error error = {0};
    assert_false(ptx_link(inputs, count, LINK_COMPLETE, &text, &error));
    assert_error(&error, kind, part);
    text_free(&text);
}

static const PtxSymbol *first_use(const PtxModule *module, const char *function)
{
    return ptx_find(module, function)->function->uses.items[0];
}

static void the_strongest_definition_wins(void **state)
{
    (void)state;
    PtxModule *module = must_link(
        INPUTS(
            INPUT(
                ".weak .global .u8 a = 1; .weak .global .u8 b = 1; .common .global .u8 c[2]; .weak .global .u8 d = 1;"),
            INPUT(".visible .global .u8 a = 2; .weak .global .u8 b = 2; .common .global .u8 c[8]; .common .global .u8 "
                  "d;"),
            INPUT(".extern .global .u8 a; .common .global .u8 c[4];")),
        LINK_COMPLETE);
    assert_int_equal(ptx_find(module, "a")->initial[0], 2);
    assert_int_equal(ptx_find(module, "b")->initial[0], 1);
    assert_int_equal(ptx_find(module, "c")->size, 8);
    assert_int_equal(ptx_find(module, "d")->initial_size, 0);
    ptx_free(module);
}

/* The variable is spelled as an instruction is, and only its uses may change. */
static void internal_names_stay_apart(void **state)
{
    (void)state;
#define USER(kernel, value) ".global .u8 exit = " #value "; .visible .entry " #kernel "() { st.u8 [exit], 0; exit; }"
    PtxModule *module =
        must_link(INPUTS(INPUT(USER(one, 1)), INPUT(USER(two, 2)), INPUT(".visible " USER(three, 3))), LINK_COMPLETE);
    assert_int_equal(first_use(module, "one")->initial[0], 1);
    assert_int_equal(first_use(module, "two")->initial[0], 2);
    assert_ptr_equal(first_use(module, "three"), ptx_find(module, "exit"));
    ptx_free(module);
}

static void a_call_loses_a_result_that_its_callee_lacks(void **state)
{
    (void)state;
    PtxModule *module =
        must_link(INPUTS(INPUT(".extern .func (.param .b64 r) f(); .visible .entry k() { .param .b64 r; "
                               "call.uni (r),\n f, (); }"),
                         INPUT(".visible .func f() { ret; }")),
                  LINK_COMPLETE);
    assert_int_equal(ptx_find(module, "k")->function->body.items[0].operands[0].count, 0);
    ptx_free(module);
}

static void variables_may_point_at_each_other(void **state)
{
    (void)state;
    PtxModule *module = must_link(
        INPUTS(INPUT(".extern .global .u64 b; .extern .func f(); .visible .global .u64 a[2] = {generic(b), f};"),
               INPUT(".extern .global .u64 a[]; .visible .global .u64 b = generic(a); .visible .func f() { ret; }")),
        LINK_COMPLETE);
    assert_null(ptx_find_unresolved(module));
    assert_ptr_equal(ptx_find(module, "a")->relocations.items[0].symbol, ptx_find(module, "b"));
    assert_ptr_equal(ptx_find(module, "b")->relocations.items[0].symbol, ptx_find(module, "a"));
    ptx_free(module);
}

static void a_kernel_may_be_declared_as_a_function(void **state)
{
    (void)state;
    PtxModule *module = must_link(
        INPUTS(INPUT(".extern .func child(.param .b64 p); .visible .entry parent() { .reg .u64 a; mov.u64 a, child; }"),
               INPUT(".visible .entry child(.param .u64 p) { ret; }")),
        LINK_COMPLETE);
    assert_int_equal(first_use(module, "parent")->kind, SYMBOL_KERNEL);
    ptx_free(module);
}

static void source_files_keep_their_names(void **state)
{
    (void)state;
    PtxModule *module = must_link(
        INPUTS(INPUT(".entry one() { .loc 1 5 1, function_name name, inlined_at 1 9 1\n ret; } .file 1 \"one.cu\""),
               {.text = ".version 8.5 .target sm_89, debug .file 1 \"two.cu\" .entry two() { .loc 1 6 1\n ret; }",
                .size = SIZE_MAX}),
        LINK_COMPLETE);
    assert_string_equal(ptx_find(module, "one")->function->body.items[0].location->file, "one.cu");
    assert_string_equal(ptx_find(module, "two")->function->body.items[0].location->file, "two.cu");
    assert_true(module->version == 85 && module->target == 89);
    ptx_free(module);
}

static void code_from_a_toolkit_header_lies_at_its_call(void **state)
{
    (void)state;
    PtxModule *module = must_link(INPUTS(INPUT(".entry k() { .loc 1 9 1\n"
                                               ".loc 2 50 1, function_name f, inlined_at 1 9 1\n"
                                               ".loc 2 70 1, function_name g, inlined_at 2 50 1\n ret; }"
                                               ".file 1 \"a.cu\" .file 2 \"/opt/include/heddle/warp.h\"")),
                                  LINK_COMPLETE);
    const PtxLocation *location = ptx_find(module, "k")->function->body.items[0].location;
    assert_string_equal(location->file, "a.cu");
    assert_int_equal(location->line, 9);
    ptx_free(module);
}

#define CALLER ".extern .func f(); .visible .entry k() { call f; }"

static void libraries_give_only_what_is_missing(void **state)
{
    (void)state;
    PtxModule *module = must_link(INPUTS(LIBRARY(".visible .func g() { ret; }"), LIBRARY(".visible .entry k() { }"),
                                         INPUT(CALLER), LIBRARY(".extern .func g(); .visible .func f() { call g; }")),
                                  LINK_COMPLETE);
    assert_true(first_use(module, "f")->is_defined);
    ptx_free(module);
}

static void only_what_can_run_must_be_defined(void **state)
{
    (void)state;
    assert_link_fails(INPUTS(INPUT(CALLER)), ERROR_NOT_FOUND, "undefined reference to 'f' in input 1");
    PtxModule *partial = must_link(INPUTS(INPUT(CALLER)), LINK_PARTIAL);
    assert_string_equal(ptx_find_unresolved(partial)->name, "f");
    PtxModule *unused = must_link(INPUTS(INPUT(".extern .func f(); .visible .func idle() { call f; }")), LINK_COMPLETE);
    assert_null(ptx_find_unresolved(unused));
    ptx_free(partial);
    ptx_free(unused);
}

static void conflicts_are_named(void **state)
{
    (void)state;
    assert_link_fails(INPUTS(INPUT(CALLER), INPUT(CALLER)), ERROR_INVALID,
                      "'k' is defined both in input 1 and in input 2");
    assert_link_fails(INPUTS(INPUT(CALLER), INPUT(".visible .func f(.param .b32 x) { }")), ERROR_INVALID,
                      "'f' is declared in one way");
    assert_link_fails(INPUTS(INPUT(CALLER), INPUT("nonsense")), ERROR_INVALID, "input 2, line 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_strongest_definition_wins),
        cmocka_unit_test(internal_names_stay_apart),
        cmocka_unit_test(a_call_loses_a_result_that_its_callee_lacks),
        cmocka_unit_test(variables_may_point_at_each_other),
        cmocka_unit_test(a_kernel_may_be_declared_as_a_function),
        cmocka_unit_test(source_files_keep_their_names),
        cmocka_unit_test(libraries_give_only_what_is_missing),
        cmocka_unit_test(only_what_can_run_must_be_defined),
        cmocka_unit_test(conflicts_are_named),
        cmocka_unit_test(code_from_a_toolkit_header_lies_at_its_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
