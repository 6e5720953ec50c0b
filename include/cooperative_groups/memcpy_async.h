/* A group's copies from global to shared memory, which run while it does other work. */
#pragma once
#include "../cooperative_groups.h"
#if defined(__cplusplus) && defined(__CUDA__)
#include "../cuda_pipeline_primitives.h"

namespace cooperative_groups
{
namespace details
{
/* The alignment that a size promises, as cuda::aligned_size_t does. */
template <class _Size> __HEDDLE_DEVICE constexpr auto promised_alignment(int) -> decltype(+_Size::align)
{
    return _Size::align;
}
template <class _Size> __HEDDLE_DEVICE constexpr size_t promised_alignment(long) { return 1; }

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
    if (low_bits % 16 == 0)
        done = copy_pieces<uint4>(group, to, from, done, size);
    if (alignment < 16 && low_bits % 4 == 0)
        done = copy_pieces<unsigned>(group, to, from, done, size);
    if (alignment < 4)
        copy_pieces<char>(group, to, from, done, size);
    __pipeline_commit();
}
} // namespace details

/* Copies `size` bytes. */
template <class _Group, class _Element, class _Size>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Element *to, const _Element *from, const _Size &size)
{
    details::copy_async(group, to, from, size, details::promised_alignment<_Size>(0));
}

/* Copies as many elements as both arrays have. */
template <class _Group, class _Element, class _ToCount, class _FromCount>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Element *to, const _ToCount &to_count, const _Element *from,
                                  const _FromCount &from_count)
{
    size_t count = (size_t)to_count < (size_t)from_count ? (size_t)to_count : (size_t)from_count;
    details::copy_async(group, to, from, count * sizeof(_Element), alignof(_Element));
}

/* Waits for all but the group's latest _Pending copies. */
template <unsigned _Pending, class _Group> __HEDDLE_DEVICE void wait_prior(const _Group &group)
{
    __pipeline_wait_prior(_Pending);
    group.sync();
}
template <class _Group> __HEDDLE_DEVICE void wait(const _Group &group) { wait_prior<0>(group); }
} // namespace cooperative_groups
#endif
