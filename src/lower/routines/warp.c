/* WarpRoutines for match and redux. A lane's value is in its first words, and its result goes to the first. */
#include "abi/launch.h"
#include "routine.h"

#include <stdbool.h>

typedef uint32_t Words[][WARP_SIZE];

HELPER void give_to(Words words, uint32_t lanes, uint32_t result)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        words[0][lane] = lanes >> lane & 1 ? result : words[0][lane];
}

/* Those of `lanes` that hold the same value as the first of them. */
HELPER uint32_t first_group(Words words, uint32_t lanes, bool is_wide)
{
    unsigned first = (unsigned)__builtin_ctz(lanes);
    uint32_t same = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        same |= (uint32_t)(words[0][lane] == words[0][first] && (!is_wide || words[1][lane] == words[1][first]))
                << lane;
    return same & lanes;
}

HELPER void match_any(Words words, uint32_t lanes, bool is_wide)
{
    while (lanes) {
        uint32_t group = first_group(words, lanes, is_wide);
        give_to(words, group, group);
        lanes &= ~group;
    }
}

HELPER void match_all(Words words, uint32_t lanes, bool is_wide)
{
    give_to(words, lanes, lanes && first_group(words, lanes, is_wide) == lanes ? lanes : 0);
}

OUT_OF_LINE void match_any_b32(Words words, uint32_t lanes) { match_any(words, lanes, false); }
OUT_OF_LINE void match_any_b64(Words words, uint32_t lanes) { match_any(words, lanes, true); }
OUT_OF_LINE void match_all_b32(Words words, uint32_t lanes) { match_all(words, lanes, false); }
OUT_OF_LINE void match_all_b64(Words words, uint32_t lanes) { match_all(words, lanes, true); }

/* `combined` is an expression in the total so far, a, and the next value, b. */
#define REDUX(name, Type, neutral, combined)                                              \
    OUT_OF_LINE void redux_##name(Words words, uint32_t lanes)                            \
    {                                                                                     \
        Type a = neutral;                                                                 \
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {                               \
            Type value = (Type)words[0][lane], b = lanes >> lane & 1 ? value : (neutral); \
            a = combined;                                                                 \
        }                                                                                 \
        give_to(words, lanes, (uint32_t)a);                                               \
    }

REDUX(add, uint32_t, 0, a + b)
REDUX(and, uint32_t, UINT32_MAX, a &b)
REDUX(or, uint32_t, 0, a | b)
REDUX(xor, uint32_t, 0, a ^ b)
REDUX(min, uint32_t, UINT32_MAX, a < b ? a : b)
REDUX(max, uint32_t, 0, a > b ? a : b)
REDUX(min_signed, int32_t, INT32_MAX, a < b ? a : b)
REDUX(max_signed, int32_t, INT32_MIN, a > b ? a : b)
