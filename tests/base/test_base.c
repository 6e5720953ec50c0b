#include "unit.h"

#include "base/map.h"
#include "base/process.h"

#include <signal.h>
#include <string.h>

static void arrays_and_maps_keep_what_they_are_given(void **state)
{
    Arena arena = {0};
    ARRAY(char *) names = {0};
    Map by_text = {0}, by_pointer = {0};
    for (int i = 0; i < 5000; i++) {
        char *name = arena_format(&arena, "name%d", i);
        assert_true(array_push(&arena, &names, name));
        assert_true(map_put_bytes(&arena, &by_text, name, strlen(name), name));
        assert_true(map_put(&arena, &by_pointer, name, name + 1));
    }
    for_each (name, &names) {
        assert_ptr_equal(map_get_bytes(&by_text, arena_format(&arena, "%s", *name), strlen(*name)), *name);
        assert_ptr_equal(map_get(&by_pointer, *name), *name + 1);
    }
    assert_null(map_get_bytes(&by_text, "name", 4));
    assert_null(arena_alloc(&arena, SIZE_MAX / 2, 4));
    arena_free(&arena);
}

static void a_child_is_heard_even_if_its_status_is_lost(void **state)
{
    for (int ignore = 0; ignore < 2; ignore++) {
        signal(SIGCHLD, ignore ? SIG_IGN : SIG_DFL);
        Text output = {0};
        Process child = {.argv = (const char *[]){"sh", "-c", "cat; echo two >&2; exit 3", NULL},
                         .input = "one ",
                         .input_size = 4,
                         .output = &output,
                         .errors = &output};
        assert_true(process_run(&child, NULL));
        assert_string_equal(text_string(&output), "one two\n");
        assert_int_equal(child.status, ignore ? PROCESS_STATUS_LOST : 3);
        text_free(&output);
    }
}

static void a_missing_program_is_named(void **state)
{
    Error error;
    assert_false(process_run(&(Process){.argv = (const char *[]){"/no/such/program", NULL}}, &error));
    assert_int_equal(error.kind, ERROR_NOT_FOUND);
    assert_non_null(strstr(error.message, "/no/such/program"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_and_maps_keep_what_they_are_given),
        cmocka_unit_test(a_child_is_heard_even_if_its_status_is_lost),
        cmocka_unit_test(a_missing_program_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
