// Reading and writing a matrix in any of BLAS's forms.
#pragma once
#include "libs/common/elements.cuh"
#include "libs/cublas/gpu/jobs.h"

// One member of a batch.
template <class T> struct Member : View {
    DEVICE Member(const View &all, int64_t member) : View(all)
    {
        if (listed && data)
            data = reinterpret_cast<void *>(__ldg(static_cast<const unsigned long long *>(data) + member));
        offset += member * stride;
    }

    DEVICE bool stores(int64_t i, int64_t j) const { return i - j <= below && j - i <= above; }

    // The elements of row i that may be other than 0 lie from the first to before the end.
    DEVICE int64_t first_in(int64_t i) const { return max(i - (mirror ? below + above : below), int64_t(0)); }
    DEVICE int64_t end_in(int64_t i, int64_t n) const { return min(i + 1 + (mirror ? below + above : above), n); }

    DEVICE int64_t place(int64_t i, int64_t j) const
    {
        if (!packing)
            return offset + i * row_step + j * column_step;
        int64_t low = min(i, j), high = max(i, j);
        return packing == PACKED_UPPER ? (high * (high + 1) >> 1) + low : (low * (2 * order - low - 1) >> 1) + high;
    }

    // `native` promises data of the type T. There is then no branch, so a loop can have several loads under way.
    template <bool native = false> DEVICE T at(int64_t i, int64_t j = 0) const
    {
        bool stored = stores(i, j), is_one = (!native && !data) || (unit && i == j);
        int64_t where = place(stored ? i : j, stored ? j : i);
        T value = number<T>(stored && is_one);
        if ((stored || mirror) && !is_one)
            value = native ? static_cast<const T *>(data)[where] : load<T>(data, type, where);
        return conjugated(as_stored(i, j, value), conjugate != (!stored && mirror == HERMITIAN));
    }

    DEVICE void set(int64_t i, int64_t j, T value) const { store(data, type, place(i, j), as_stored(i, j, value)); }

    DEVICE T &plain(int64_t i, int64_t j = 0) const
    {
        return static_cast<T *>(data)[offset + i * row_step + j * column_step];
    }

private:
    DEVICE T as_stored(int64_t i, int64_t j, T x) const
    {
        return mirror == HERMITIAN && i == j ? number<T>(real_part(x)) : x;
    }
};
