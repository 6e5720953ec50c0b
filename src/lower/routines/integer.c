/* Integer instructions that take more than a few operations. */
#include "routine.h"

uint64_t multiply_high(uint64_t a, uint64_t b, uint32_t is_signed)
{
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    uint64_t high = a_high * b_high + (first >> 32) + (second >> 32);
    uint64_t for_signs = ((int64_t)a < 0 ? b : 0) + ((int64_t)b < 0 ? a : 0);
    return is_signed ? high - for_signs : high;
}

HELPER uint32_t selected_byte(uint32_t a, uint32_t b, uint32_t selector)
{
    uint32_t byte = (selector & 4 ? b : a) >> 8 * (selector & 3) & 0xff;
    return selector & 8 ? (byte >> 7) * 0xff : byte;
}

uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t selectors)
{
    return selected_byte(a, b, selectors) | selected_byte(a, b, selectors >> 4) << 8 |
           selected_byte(a, b, selectors >> 8) << 16 | selected_byte(a, b, selectors >> 12) << 24;
}

/* The position of the offset-th set bit from `base` on, downwards if the offset is negative; or all ones. */
uint32_t find_nth_set(uint32_t mask, uint32_t base, int32_t offset)
{
    uint32_t flip = offset < 0 ? 31 : 0, wanted = offset < 0 ? -(uint32_t)offset : offset ? (uint32_t)offset : 1;
    uint32_t candidates = (offset ? UINT32_MAX : 1) << ((base ^ flip) & 31);
    candidates &= base > 31 ? 0 : offset < 0 ? __builtin_bitreverse32(mask) : mask;

    uint32_t position = 0;
#pragma unroll
    for (uint32_t step = 16; step; step /= 2)
        position += (uint32_t)__builtin_popcount(candidates << (32 - position - step)) < wanted ? step : 0;
    return (uint32_t)__builtin_popcount(candidates) < wanted ? UINT32_MAX : position ^ flip;
}
