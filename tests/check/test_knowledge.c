/* Knowledge against plain arrays, under seeded sequences of operations. */
#include "check/knowledge.h"
#include "unit.h"

#include <stdlib.h>

enum { MAPS = 8, KEYS = 200, STEPS = 5000 };

static uint64_t key_at(unsigned index) { return index % 3 ? index : index * UINT64_C(0x9e3779b97f4a7c15); }

static void joins_as_arrays_do(void **state)
{
    (void)state;
    static uint32_t times[MAPS][KEYS];
    Knowledge *maps[MAPS] = {0};
    unsigned seed = 1;
    for (unsigned step = 0; step < STEPS; step++) {
        unsigned to = rand_r(&seed) % MAPS, from = rand_r(&seed) % MAPS, key = rand_r(&seed) % KEYS;
        unsigned operation = rand_r(&seed) % 20, time = rand_r(&seed) % (step + 1);
        if (operation == 0)
            knowledge_forget(&maps[to]);
        else if (operation < 4)
            knowledge_learn(&maps[to], maps[from]);
        else
            knowledge_note(&maps[to], key_at(key), time);
        for (unsigned i = 0; i < KEYS; i++) {
            uint32_t news = operation < 4 ? times[from][i] : i == key ? time : 0;
            times[to][i] = operation ? MAX(times[to][i], news) : 0;
            assert_int_equal(knowledge_time(maps[to], key_at(i)), times[to][i]);
            assert_int_equal(knowledge_time(maps[from], key_at(i)), times[from][i]);
        }
    }
    for (unsigned i = 0; i < MAPS; i++)
        knowledge_forget(&maps[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(joins_as_arrays_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
