/* Kernels for the 2:4 structure. Along k, a group of four elements keeps two; or with floats, a pair keeps one. */
#include "libs/common/elements.cuh"
#include "libs/cusparselt/structure.h"

#define KERNEL(name) extern "C" __global__ void __launch_bounds__(STRUCTURE_THREADS) name(const Structure s)

DEVICE int group_size(const Structure &s) { return s.size == 4 ? 2 : 4; }

DEVICE int64_t index_of(const Structure &s, int64_t member, int64_t row, int64_t k)
{
    return member * s.dense.stride + row * s.dense.row_step + k * s.dense.column_step;
}

/* A NaN counts as large. */
DEVICE float magnitude(const Structure &s, int64_t index)
{
    return fminf(fabsf(load<float>(s.dense.data, s.dense.type, index)), 1e37F);
}

DEVICE unsigned bits_at(const void *data, unsigned size, int64_t i)
{
    return size == 1   ? ((const uint8_t *)data)[i]
           : size == 2 ? ((const uint16_t *)data)[i]
                       : ((const uint32_t *)data)[i];
}

DEVICE void put_bits(void *data, unsigned size, int64_t i, unsigned bits)
{
    if (size == 1)
        ((uint8_t *)data)[i] = bits;
    else if (size == 2)
        ((uint16_t *)data)[i] = bits;
    else
        ((uint32_t *)data)[i] = bits;
}

/* ---- Pruning ---- */

/* A square of groups, as high as it is wide. Sets of its elements are masks with four bits for each row. */
struct Square {
    const Structure &s;
    int side;
    int64_t first;
    float weights[4][4];

    DEVICE int64_t index(int i, int j) const { return first + index_of(s, 0, i, j); }

    /* The ways to keep half a row, by number. */
    DEVICE int ways() const { return side == 4 ? 6 : 2; }
    DEVICE unsigned mask_of(int way) const { return (side == 4 ? 0xCA6953 : 0x21) >> 4 * way & 15; }

    DEVICE float weight(int i, unsigned mask) const
    {
        float sum = 0;
        for (int j = 0; j < 4; j++)
            sum += mask >> j & 1 ? weights[i][j] : 0;
        return sum;
    }

    DEVICE unsigned heaviest_by_row() const
    {
        unsigned kept = 0;
        for (int i = 0; i < side; i++) {
            unsigned best = mask_of(0);
            for (int way = 1; way < ways(); way++)
                best = weight(i, mask_of(way)) > weight(i, best) ? mask_of(way) : best;
            kept |= best << 4 * i;
        }
        return kept;
    }

    /* Each column keeps half too, so the last row follows from the others. */
    DEVICE unsigned heaviest_both_ways() const
    {
        if (side == 2)
            return weight(0, 2) + weight(1, 1) >= weight(0, 1) + weight(1, 2) ? 0x12 : 0x21;
        unsigned kept = 0;
        float most = -1;
        for (int choice = 0; choice < 6 * 6 * 6; choice++) {
            unsigned a = mask_of(choice / 36), b = mask_of(choice / 6 % 6), c = mask_of(choice % 6), d = a ^ b ^ c;
            if ((a & b & c) != 0 || (a | b | c) != 15)
                continue;
            float sum = weight(0, a) + weight(1, b) + weight(2, c) + weight(3, d);
            if (sum > most)
                most = sum, kept = a | b << 4 | c << 8 | d << 12;
        }
        return kept;
    }

    DEVICE void keep(unsigned kept) const
    {
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++)
                put_bits(s.other, s.size, index(i, j),
                         kept >> (4 * i + j) & 1 ? bits_at(s.dense.data, s.size, index(i, j)) : 0);
    }
};

template <class Use> DEVICE void for_squares(const Structure &s, Use use)
{
    int side = group_size(s);
    int64_t down = s.rows / side, across = s.k / side;
    for (int64_t at = thread_in_grid(); at < s.batch * down * across; at += threads_in_grid()) {
        Square square{s, side, index_of(s, at / across / down, at / across % down * side, at % across * side)};
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++)
                square.weights[i][j] = magnitude(s, square.index(i, j));
        use(square);
    }
}

KERNEL(prune_strips)
{
    for_squares(s, [](const Square &square) { square.keep(square.heaviest_by_row()); });
}

KERNEL(prune_tiles)
{
    for_squares(s, [](const Square &square) { square.keep(square.heaviest_both_ways()); });
}

KERNEL(check)
{
    for_squares(s, [&](const Square &square) {
        for (const auto &row : square.weights)
            if ((row[0] != 0) + (row[1] != 0) + (row[2] != 0) + (row[3] != 0) > square.side / 2)
                atomicExch((int *)s.other, 1);
    });
}

/* ---- Blocks ---- */

/* Four groups of a row, whose positions make 16 bits. A group's four bits name two of its quarters, the lower first. */
struct Run {
    int64_t member, row, k;
    char *values;
    uint16_t *positions;

    /* Both places are those from which wgmma.sp reads. */
    DEVICE Run(const Structure &s, int64_t at)
    {
        unsigned length = 4 * group_size(s), runs = LINE_BYTES / s.size / length;
        unsigned run = at % runs, i = at / runs % HOPPER_ROWS;
        int64_t block = at / runs / HOPPER_ROWS;
        member = block / s.across / s.down;
        row = block / s.across % s.down * HOPPER_ROWS + i;
        k = (block % s.across * runs + run) * length;

        char *start = (char *)s.other + block * SPARSE_BLOCK_BYTES(s.size);
        unsigned byte = i / BOX_LINES * (LINE_BYTES / 2) + run * length / 2 * s.size;
        values = start + i % BOX_LINES * LINE_BYTES + (byte ^ i % 8 * 16);
        unsigned quad = i / 16 * WARP + i % 8 * 4, lower = i / 8 % 2;
        unsigned word = s.size == 1 ? run / 4 * 2 * HOPPER_ROWS + quad + (run & 2) + lower : quad + run;
        positions = (uint16_t *)(start + BOX_BYTES) + 2 * word + (s.size == 1 ? run % 2 : lower);
    }

    DEVICE bool has_group(const Structure &s, int group) const
    {
        return row < s.rows && k + group * group_size(s) < s.k;
    }
    DEVICE int64_t index(const Structure &s, int group, int j) const
    {
        return index_of(s, member, row, k + group * group_size(s) + j);
    }
};

template <class Use> DEVICE void for_runs(const Structure &s, Use use)
{
    int64_t count = s.batch * s.down * s.across * (SPARSE_BLOCK_BYTES(s.size) - BOX_BYTES) / 2;
    for (int64_t at = thread_in_grid(); at < count; at += threads_in_grid())
        use(Run(s, at));
}

/* Which element of its group the value `kept` is. A float is two quarters. */
DEVICE int position_of(const Structure &s, unsigned choice, int kept)
{
    return s.size == 4 ? choice % 4 / 2 : choice >> 2 * kept & 3;
}

KERNEL(compress)
{
    for_runs(s, [&](Run run) {
        unsigned positions = 0;
        for (int group = 0, side = group_size(s); group < 4; group++) {
            bool inside = run.has_group(s, group);
            unsigned used = 0;
            for (int j = 0; inside && j < side; j++)
                used |= magnitude(s, run.index(s, group, j)) == 0 ? 0 : side == 2 ? 3 << 2 * j : 1 << j;
            while (__popc(used) < 2)
                used |= used + 1;
            unsigned choice = (__ffs(used) - 1) | (__ffs(used & (used - 1)) - 1) << 2;
            for (int kept = 0; kept < side / 2; kept++)
                put_bits(run.values, s.size, group * side / 2 + kept,
                         inside ? bits_at(s.dense.data, s.size, run.index(s, group, position_of(s, choice, kept))) : 0);
            positions |= choice << 4 * group;
        }
        *run.positions = positions;
    });
}

KERNEL(expand)
{
    for_runs(s, [&](Run run) {
        for (int group = 0, side = group_size(s); group < 4 && run.has_group(s, group); group++) {
            for (int j = 0; j < side; j++)
                put_bits(s.dense.data, s.size, run.index(s, group, j), 0);
            for (int kept = 0; kept < side / 2; kept++)
                put_bits(s.dense.data, s.size,
                         run.index(s, group, position_of(s, *run.positions >> 4 * group & 15, kept)),
                         bits_at(run.values, s.size, group * side / 2 + kept));
        }
    });
}
