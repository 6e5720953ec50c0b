#include "packing.h"
#include "sample.h"

#include <stdlib.h>

#define FOR(target) ".version 8.0\n.target " #target "\n"
#define FILLER "// ................................................................................................\n"

static const char TEXT[] = HEADER FILLER ".extern .func f(); .visible .entry k() { call f; }";

static void assert_holds(const void *image, size_t size, unsigned target, const char *expected)
{
    Text ptx = {0};
    Error error;
    if (!image_read_ptx(image, size, target, &ptx, &error))
        fail_msg("%s", error.message);
    assert_non_null(strstr(text_string(&ptx), expected));
    text_free(&ptx);
}

static void assert_refused(const void *image, size_t size, ErrorKind kind, const char *part)
{
    Text ptx = {0};
    Error error = {0};
    assert_false(image_read_ptx(image, size, 89, &ptx, &error));
    assert_error(&error, kind, part);
    text_free(&ptx);
}

static void each_packing_is_read(void **state)
{
    (void)state;
    assert_holds(TEXT, IMAGE_SIZE_UNKNOWN, 89, TEXT);
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        Text fatbin = pack(TEXT, packings[i]);
        assert_int_equal(fatbin_size(fatbin.bytes), fatbin.size);
        assert_holds(fatbin.bytes, IMAGE_SIZE_UNKNOWN, 89, TEXT);
        assert_holds(&(FatbinWrapper){FATBIN_WRAPPER_MAGIC, 1, fatbin.bytes, NULL}, IMAGE_SIZE_UNKNOWN, 89, TEXT);
        text_free(&fatbin);
    }
}

/* The copies are exact, so that a sanitizer sees any read past them. */
static void only_the_last_byte_may_be_lost(void **state)
{
    (void)state;
    Text fatbin = pack(TEXT, PLAIN);
    for (size_t size = 4; size < fatbin.size; size++) {
        char *copy = memcpy(malloc(size), fatbin.bytes, size);
        if (size + 1 < fatbin.size) {
            assert_refused(copy, size, ERROR_INVALID, "damaged");
        } else {
            assert_holds(copy, size, 89, TEXT);
            assert_holds(copy, IMAGE_SIZE_UNKNOWN, 89, TEXT);
        }
        free(copy);
    }
    text_free(&fatbin);
}

static void the_nearest_target_is_chosen(void **state)
{
    (void)state;
    const char *const texts[] = {FOR(sm_90a), FOR(sm_75), FOR(sm_90), FOR(sm_86), FOR(sm_80)};
    Text fatbin = {0};
    assert_true(fatbin_write(texts, COUNT_OF(texts), &fatbin, NULL));
    assert_holds(fatbin.bytes, fatbin.size, 89, FOR(sm_86));
    assert_holds(fatbin.bytes, fatbin.size, 60, FOR(sm_75));
    assert_holds(fatbin.bytes, fatbin.size, 90, FOR(sm_90));
    text_free(&fatbin);
}

static void parts_are_linked(void **state)
{
    (void)state;
    Text caller = pack(TEXT, ZSTD), callee = pack(HEADER ".visible .func f() { trap; }", PLAIN),
         cubin = pack(TEXT, PLAIN);
    patch(&cubin, AT_KIND, 2);
    const void *parts[] = {cubin.bytes, caller.bytes, callee.bytes, NULL};
    FatbinWrapper wrapper = {FATBIN_WRAPPER_MAGIC, 2, cubin.bytes, .parts = parts};
    assert_holds(&wrapper, IMAGE_SIZE_UNKNOWN, 89, "trap");
    assert_refused(&wrapper, sizeof wrapper, ERROR_INVALID, "wrapper");
    parts[2] = NULL;
    assert_refused(&wrapper, IMAGE_SIZE_UNKNOWN, ERROR_UNSUPPORTED, "no PTX");
    text_free(&caller);
    text_free(&callee);
    text_free(&cubin);
}

static void refusals_give_the_cure_or_the_cause(void **state)
{
    (void)state;
    assert_refused("\177ELF\2\1\1", 8, ERROR_UNSUPPORTED, "ELF cubin");
    Text fatbin = pack(TEXT, ZSTD);
    patch(&fatbin, AT_EXPANDED_SIZE, PTX_MAX_TEXT_SIZE + 1);
    assert_refused(fatbin.bytes, fatbin.size, ERROR_INVALID, "beyond the limit");
    patch(&fatbin, AT_EXPANDED_SIZE, 10);
    assert_refused(fatbin.bytes, fatbin.size, ERROR_INVALID, "does not decompress");
    patch(&fatbin, AT_KIND, 2);
    assert_refused(fatbin.bytes, fatbin.size, ERROR_UNSUPPORTED, "-gencode arch=compute_80,code=compute_80");
    text_free(&fatbin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_packing_is_read),
        cmocka_unit_test(only_the_last_byte_may_be_lost),
        cmocka_unit_test(the_nearest_target_is_chosen),
        cmocka_unit_test(parts_are_linked),
        cmocka_unit_test(refusals_give_the_cure_or_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
