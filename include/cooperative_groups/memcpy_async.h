/* A group's copies from global to shared memory, which run while it does other work. */
#pragma once
#include "../cooperative_groups.h"
#if defined(__cplusplus) && defined(__CUDA__)
#include "../heddle/async_copy.h"

namespace cooperative_groups
{
/* Copies `size` bytes. */
template <class _Group, class _Element, class _Size>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Element *to, const _Element *from, const _Size &size)
{
    __heddle::copy_async(group, to, from, size, __heddle::promised_alignment<_Size>(0));
    __pipeline_commit();
}

/* Copies as many elements as both arrays have. */
template <class _Group, class _Element, class _ToCount, class _FromCount>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Element *to, const _ToCount &to_count, const _Element *from,
                                  const _FromCount &from_count)
{
    size_t count = (size_t)to_count < (size_t)from_count ? (size_t)to_count : (size_t)from_count;
    __heddle::copy_async(group, to, from, count * sizeof(_Element), alignof(_Element));
    __pipeline_commit();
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
