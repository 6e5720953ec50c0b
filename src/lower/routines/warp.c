/* WarpRoutines for match and redux. A lane's value is in its first words, and its result goes to the first.
 * They are written on whole rows, so that the kernel compiler can use the widest registers that the CPU has. */
#include "abi/launch.h"
#include "routine.h"

#include <stdbool.h>

typedef uint32_t Words[][WARP_SIZE];
typedef uint32_t Row __attribute__((ext_vector_type(WARP_SIZE), aligned(4), may_alias));
typedef int32_t SignedRow __attribute__((ext_vector_type(WARP_SIZE)));
typedef bool LaneMask __attribute__((ext_vector_type(WARP_SIZE)));

HELPER Row *row(Words words, unsigned word) { return (Row *)words[word]; }

/* `inside` in the given lanes, and `outside` in the others. */
HELPER Row blend(uint32_t lanes, Row inside, Row outside)
{
    Row mask = -__builtin_convertvector(__builtin_bit_cast(LaneMask, lanes), Row);
    return (inside & mask) | (outside & ~mask);
}

HELPER void give_to(Words words, uint32_t lanes, uint32_t result)
{
    *row(words, 0) = blend(lanes, result, *row(words, 0));
}

HELPER uint32_t lanes_like(Words words, unsigned word, unsigned lane)
{
    return __builtin_bit_cast(uint32_t, __builtin_convertvector(*row(words, word) == words[word][lane], LaneMask));
}

/* Those of `lanes` that hold the same value as the first of them. */
HELPER uint32_t first_group(Words words, uint32_t lanes, bool is_wide)
{
    unsigned first = (unsigned)__builtin_ctz(lanes);
    return lanes & lanes_like(words, 0, first) & (is_wide ? lanes_like(words, 1, first) : UINT32_MAX);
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

#define REDUX(name, operation, Type, neutral)                                                                         \
    OUT_OF_LINE void redux_##name(Words words, uint32_t lanes)                                                        \
    {                                                                                                                 \
        give_to(words, lanes, __builtin_reduce_##operation((Type)blend(lanes, *row(words, 0), (uint32_t)(neutral)))); \
    }

REDUX(add, add, Row, 0)
REDUX(and, and, Row, UINT32_MAX)
REDUX(or, or, Row, 0)
REDUX(xor, xor, Row, 0)
REDUX(min, min, Row, UINT32_MAX)
REDUX(max, max, Row, 0)
REDUX(min_signed, min, SignedRow, INT32_MAX)
REDUX(max_signed, max, SignedRow, INT32_MIN)
