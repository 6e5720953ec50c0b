/* A group's copy, which is asynchronous where it goes from global to shared memory. The caller commits it. */
#pragma once
#include "../cuda_pipeline_primitives.h"

namespace __heddle
{
/* The alignment that a size promises, as cuda::aligned_size_t does. */
template <class _Size> __HEDDLE_ANYWHERE constexpr auto promised_alignment(int) -> decltype(+_Size::align)
{
    return _Size::align;
}
template <class _Size> __HEDDLE_ANYWHERE constexpr size_t promised_alignment(long) { return 1; }

/* Shares out the bytes from `start` in pieces of one size, and returns where the last whole piece ends. */
template <class _Piece, class _Group>
__HEDDLE_DEVICE size_t copy_pieces(const _Group &group, char *to, const char *from, size_t start, size_t end)
{
    bool asynchronous = sizeof(_Piece) >= 4 && __isShared(to) && __isGlobal(from);
    end -= (end - start) % sizeof(_Piece);
    for (size_t at = start + group.thread_rank() * sizeof(_Piece); at < end; at += group.size() * sizeof(_Piece)) {
        if (asynchronous)
            __pipeline_memcpy_async(to + at, from + at, sizeof(_Piece));
        else
            __builtin_memcpy((_Piece *)(to + at), (const _Piece *)(from + at), sizeof(_Piece));
    }
    return end;
}

/* `alignment` is known to divide both addresses and the size. More is used where the addresses have it. */
template <class _Group>
__HEDDLE_DEVICE void copy_async(const _Group &group, void *target, const void *source, size_t size, size_t alignment)
{
    char *to = (char *)target;
    const char *from = (const char *)source;
    size_t low_bits = ((size_t)to | (size_t)from) & -alignment, done = 0;
    if (size >= 16 && low_bits % 16 == 0)
        done = copy_pieces<uint4>(group, to, from, done, size);
    if (alignment < 16 && low_bits % 4 == 0)
        done = copy_pieces<unsigned>(group, to, from, done, size);
    if (alignment < 4)
        copy_pieces<char>(group, to, from, done, size);
}
} // namespace __heddle
