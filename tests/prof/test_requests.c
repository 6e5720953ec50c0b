/* The rules for a request's cost, against each request that an H100 was recorded on. */
#include "prof/record/requests.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long next_number(char **rest) { return strtol(*rest, rest, 10); }

static Pattern read_pattern(char **rest, uint8_t size)
{
    Pattern pattern = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        bool is_idle = (*rest)[1] == '-';
        pattern.lanes |= (uint32_t)!is_idle << lane;
        pattern.offsets[lane] = is_idle ? (*rest += 2, -1) : (int32_t)(size * next_number(rest));
    }
    return pattern;
}

static void check_row(char *row)
{
    char *rest = row;
    uint8_t size = (uint8_t)next_number(&rest);
    Pattern pattern = read_pattern(&rest, size);
    for (int column = 0; column < 4; column++) {
        Site site = {.kind = column % 2 ? SITE_STORE : SITE_LOAD,
                     .space = column < 2 ? SPACE_GLOBAL : SPACE_SHARED,
                     .size = size};
        RequestCost cost = request_cost(&site, &pattern);
        long first = next_number(&rest), second = next_number(&rest);
        if (column < 2 ? second != cost.cost : first != cost.cost || second != cost.cost - cost.least)
            fail_msg("pair %d costs %u, and %u at least, in %s", column, cost.cost, cost.least, row);
    }
}

static void costs_are_those_recorded(void **state)
{
    (void)state;
    FILE *file = fopen(REQUESTS, "r");
    assert_non_null(file);
    int rows = 0;
    for (char row[512]; fgets(row, sizeof row, file);)
        if (strchr("1248", *row)) {
            check_row(row);
            rows++;
        }
    fclose(file);
    assert_int_equal(rows, 294);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(costs_are_those_recorded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
