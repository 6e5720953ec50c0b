/* Device memory, the device heap, transfers and printf's formatting. */
#include "cpu/heap.h"
#include "cpu/memory.h"
#include "cpu/print.h"
#include "cpu/transfer.h"
#include "random.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_readable(const void *address)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    bool readable = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static void allocations_are_apart_and_found(void **state)
{
    (void)state;
    uint64_t seed = 1;
    Allocation live[200] = {0}, found;
    size_t available = memory_available();
    for (size_t round = 0; round < 20000 + COUNT_OF(live); round++) {
        size_t index = round < 20000 ? random_below(&seed, COUNT_OF(live)) : round - 20000;
        Allocation *it = &live[index];
        if (it->base) {
            assert_true(memory_find(it->base + random_below(&seed, it->size), &found));
            assert_memory_equal(&found, it, sizeof found);
            assert_false(memory_free(it->base + 1));
            assert_true(memory_free(it->base));
            assert_false(memory_free(it->base));
            assert_false(memory_find(it->base, &found));
            it->base = NULL;
        } else if (round < 20000) {
            size_t size = 2 + random_below(&seed, UINT64_C(1) << random_below(&seed, 23));
            *it = (Allocation){memory_alloc(size, it), size, it};
            assert_non_null(it->base);
            assert_int_equal((uintptr_t)it->base % MEMORY_ALIGNMENT, 0);
            for (Allocation *other = live; other < live + COUNT_OF(live); other++)
                assert_true(other == it || !other->base || other->base + other->size <= it->base ||
                            it->base + size <= other->base);
        }
    }
    assert_int_equal(memory_available(), available);
    assert_null(memory_alloc(memory_total() + 1, NULL));
    assert_null(memory_alloc(SIZE_MAX, NULL));
    assert_false(memory_is_device(&seed));
}

static void large_allocations_have_guards_and_colours(void **state)
{
    (void)state;
    enum { SIZE = 64 << 20, REACH = 2 << 20 };
    char *a = memory_alloc(SIZE, NULL), *b = memory_alloc(SIZE, NULL);
    assert_true(is_readable(a) && is_readable(a + SIZE - 1));
    assert_false(is_readable(a - REACH) || is_readable(a + SIZE + REACH - 1));
    assert_int_not_equal((uintptr_t)a % 4096, (uintptr_t)b % 4096);
    assert_true(memory_free(a) && memory_free(b));
}

static void the_heap_reuses_all_it_gets_back(void **state)
{
    (void)state;
    enum { SIZE = 1 << 16 };
    Heap heap;
    assert_true(heap_init(&heap, SIZE));
    uint64_t seed = 2;
    char *blocks[100] = {0};
    size_t sizes[100];
    for (int round = 0; round < 20000; round++) {
        size_t i = random_below(&seed, COUNT_OF(blocks));
        if (blocks[i]) {
            for (size_t at = 0; at < sizes[i]; at += 16)
                assert_int_equal(blocks[i][at], i);
            assert_false(sizes[i] > 16 && heap_free(&heap, blocks[i] + 16));
            assert_true(heap_free(&heap, blocks[i]));
            assert_false(heap_free(&heap, blocks[i]));
            blocks[i] = NULL;
        } else if ((blocks[i] = heap_alloc(&heap, sizes[i] = random_below(&seed, 3000), 1))) {
            memset(blocks[i], (int)i, sizes[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        assert_true(!blocks[i] || heap_free(&heap, blocks[i]));
    assert_null(heap_alloc(&heap, SIZE_MAX, 1));
    assert_null(heap_alloc(&heap, 1, 48));
    void *first = heap_alloc(&heap, 1, 1), *aligned = heap_alloc(&heap, 1, 1024);
    assert_int_equal((uintptr_t)aligned % 1024, 0);
    assert_true(heap_free(&heap, first) && heap_free(&heap, aligned));
    assert_ptr_equal(heap_alloc(&heap, SIZE, 1), heap.base);
    assert_null(heap_alloc(&heap, 1, 1));
    heap_destroy(&heap);
}

static void transfers_match_plain_loops(void **state)
{
    (void)state;
    enum { SIZE = 3 << 20 };
    char *from = malloc(SIZE), *got = calloc(SIZE, 1), *wanted = calloc(SIZE, 1);
    uint64_t seed = 3;
    for (size_t i = 0; i < SIZE; i++)
        from[i] = (char)random_below(&seed, 256);
    for (int round = 0; round < 30; round++) {
        Transfer t = {.to = got, .from = round % 3 ? from : NULL, .pattern = round % 2 ? 0x01020304 : 0x07070707};
        t.depth = 1 + random_below(&seed, 4), t.height = 1 + random_below(&seed, round % 5 ? 300 : 1);
        t.width = random_below(&seed, SIZE / 2 / t.depth / t.height);
        t.to_pitch = t.width + 5, t.to_slice = t.to_pitch * t.height + 9;
        t.from_pitch = t.width + 1, t.from_slice = t.from_pitch * t.height;
        transfer_run(&t);
        for (size_t z = 0; z < t.depth; z++)
            for (size_t y = 0; y < t.height; y++)
                for (size_t x = 0; x < t.width; x++)
                    wanted[z * t.to_slice + y * t.to_pitch + x] =
                        t.from ? from[z * t.from_slice + y * t.from_pitch + x] : (char)(t.pattern >> x % 4 * 8);
        assert_int_equal(memcmp(got, wanted, SIZE), 0);
    }
    free(from), free(got), free(wanted);
}

static void printf_takes_packed_arguments(void **state)
{
    (void)state;
    const struct {
        int width, value, letter;
        double real;
        const char *nothing;
        size_t size;
        int narrow;
    } arguments = {-4, 7, 'x', 2.5, NULL, (size_t)1 << 40, 0x1ff};
    Text text = {0};
    assert_int_equal(print_format(&text, "[%*d] %c %.2lf %s %zu %hhd %n %% %", (const char *)&arguments), 7);
    assert_string_equal(text_string(&text), "[7   ] x 2.50 (null) 1099511627776 -1 %n % %");
    text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_apart_and_found), cmocka_unit_test(large_allocations_have_guards_and_colours),
        cmocka_unit_test(the_heap_reuses_all_it_gets_back), cmocka_unit_test(transfers_match_plain_loops),
        cmocka_unit_test(printf_takes_packed_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
