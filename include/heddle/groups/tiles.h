/* The groups whose threads exchange values: any lanes of a warp, and tiles of a fixed size. */
#pragma once
#include <type_traits>

#include "group.h"

namespace cooperative_groups
{
namespace details
{
/* The bytes of a value of any trivially copyable type, as whole words. */
template <class _Type> union words {
    static const int count = (sizeof(_Type) + 3) / 4;
    unsigned word[count];
    _Type value;

    __HEDDLE_DEVICE words() : word() {}
    __HEDDLE_DEVICE explicit words(const _Type &from) : word()
    {
        __builtin_memcpy(word, (const void *)&from, sizeof from);
    }
};

/* Moves a value between lanes, word by word. */
template <class _Type, class _Shuffle> __HEDDLE_DEVICE _Type exchange(const _Type &value, _Shuffle shuffle)
{
    words<_Type> parts(value);
#pragma unroll
    for (int i = 0; i < parts.count; i++)
        parts.word[i] = shuffle(parts.word[i]);
    return parts.value;
}

/* Where the warps of a large tile leave values for each other: a slot for each warp of the block. The two phases of the
 * tile's barrier have a set each, so that a warp may write the next value while others still read the last. */
template <unsigned _Size, int _Words> __HEDDLE_DEVICE unsigned *tile_slots()
{
    static __shared__ unsigned slots[2][32][_Words];
    return slots[*(volatile unsigned *)tile_barrier(_Size) >> 31][rank_in_block() / _Size * (_Size / 32)];
}
} // namespace details

class coalesced_group : public thread_group
{
public:
    __HEDDLE_DEVICE void sync() const { __syncwarp(lanes_); }
    __HEDDLE_DEVICE unsigned thread_rank() const { return __popc(lanes_ & details::lanes_below()); }
    __HEDDLE_DEVICE unsigned num_threads() const { return __popc(lanes_); }
    __HEDDLE_DEVICE unsigned size() const { return num_threads(); }
    __HEDDLE_DEVICE unsigned meta_group_rank() const { return part_; }
    __HEDDLE_DEVICE unsigned meta_group_size() const { return parts_; }

    template <class _Type> __HEDDLE_DEVICE _Type shfl(_Type value, unsigned rank) const
    {
        unsigned lane = rank == 0 ? __ffs(lanes_) - 1 : lanes_ == 0xffffffff ? rank : __fns(lanes_, 0, rank + 1);
        return details::exchange(value, [&](unsigned word) { return __shfl_sync(lanes_, word, lane); });
    }
    /* A thread with no partner at that distance keeps its own value. */
    template <class _Type> __HEDDLE_DEVICE _Type shfl_up(_Type value, unsigned distance) const
    {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    template <class _Type> __HEDDLE_DEVICE _Type shfl_down(_Type value, unsigned distance) const
    {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }

    __HEDDLE_DEVICE int any(int vote) const { return __any_sync(lanes_, vote); }
    __HEDDLE_DEVICE int all(int vote) const { return __all_sync(lanes_, vote); }
    __HEDDLE_DEVICE unsigned ballot(int vote) const { return ranks(__ballot_sync(lanes_, vote)); }
    template <class _Type> __HEDDLE_DEVICE unsigned match_any(_Type value) const
    {
        return ranks(__match_any_sync(lanes_, value));
    }
    template <class _Type> __HEDDLE_DEVICE unsigned match_all(_Type value, int &same) const
    {
        return ranks(__match_all_sync(lanes_, value, &same));
    }

private:
    friend struct details::access;
    __HEDDLE_DEVICE explicit coalesced_group(unsigned lanes, unsigned part = 0, unsigned parts = 1)
        : thread_group(details::lanes_kind, lanes, part, parts)
    {
    }

    /* Turns a bit for each lane into a bit for each rank. */
    __HEDDLE_DEVICE unsigned ranks(unsigned lanes) const
    {
        if (lanes_ == 0xffffffff)
            return lanes;
        unsigned packed = 0;
        for (lanes &= lanes_; lanes; lanes &= lanes - 1)
            packed |= 1u << __popc(lanes_ & ~lanes & (lanes - 1));
        return packed;
    }
};

namespace details
{
template <unsigned _Size> class tile : public thread_group
{
    static_assert(_Size && _Size <= 1024 && (_Size & (_Size - 1)) == 0, "a tile's size is a power of two up to 1024");

public:
    static __HEDDLE_DEVICE unsigned thread_rank() { return (_Size <= 32 ? lane() : rank_in_block()) % _Size; }
    static __HEDDLE_DEVICE constexpr unsigned num_threads() { return _Size; }
    static __HEDDLE_DEVICE constexpr unsigned size() { return _Size; }
    __HEDDLE_DEVICE unsigned meta_group_rank() const { return part_; }
    __HEDDLE_DEVICE unsigned meta_group_size() const { return parts_; }

protected:
    using thread_group::thread_group;
};

template <unsigned _Size> class tile_of_lanes : public tile<_Size>
{
public:
    __HEDDLE_DEVICE void sync() const { __syncwarp(mask()); }

#define __HEDDLE_TILE_SHUFFLE(name)                                                                         \
    template <class _Type> __HEDDLE_DEVICE _Type name(_Type value, unsigned which) const                    \
    {                                                                                                       \
        return exchange(value, [&](unsigned word) { return __##name##_sync(mask(), word, which, _Size); }); \
    }
    __HEDDLE_TILE_SHUFFLE(shfl)
    __HEDDLE_TILE_SHUFFLE(shfl_up)
    __HEDDLE_TILE_SHUFFLE(shfl_down)
    __HEDDLE_TILE_SHUFFLE(shfl_xor)
#undef __HEDDLE_TILE_SHUFFLE

    __HEDDLE_DEVICE int any(int vote) const { return __any_sync(mask(), vote); }
    __HEDDLE_DEVICE int all(int vote) const { return __all_sync(mask(), vote); }
    __HEDDLE_DEVICE unsigned ballot(int vote) const { return ranks(__ballot_sync(mask(), vote)); }
    template <class _Type> __HEDDLE_DEVICE unsigned match_any(_Type value) const
    {
        return ranks(__match_any_sync(mask(), value));
    }
    template <class _Type> __HEDDLE_DEVICE unsigned match_all(_Type value, int &same) const
    {
        return ranks(__match_all_sync(mask(), value, &same));
    }

protected:
    __HEDDLE_DEVICE tile_of_lanes(unsigned part, unsigned parts) : tile<_Size>(lanes_kind, mask(), part, parts) {}

private:
    static __HEDDLE_DEVICE unsigned first_lane() { return lane() & (32 - _Size); }
    static __HEDDLE_DEVICE unsigned mask() { return 0xffffffff >> (32 - _Size) << first_lane(); }
    static __HEDDLE_DEVICE unsigned ranks(unsigned lanes) { return (lanes & mask()) >> first_lane(); }
};

template <unsigned _Size> class tile_of_warps : public tile<_Size>
{
public:
    __HEDDLE_DEVICE void sync() const { sync_warps(tile_barrier(_Size), _Size); }

    /* All threads must name the same rank. */
    template <class _Type> __HEDDLE_DEVICE _Type shfl(_Type value, unsigned rank) const
    {
        return among_warps(value, this->thread_rank() == rank,
                           [&](const warp_values<_Type> &of) { return of(rank / 32); });
    }
    __HEDDLE_DEVICE int any(int vote) const
    {
        return among_warps(__any_sync(0xffffffff, vote), lane() == 0, [](const warp_values<int> &of) {
            return __any_sync(0xffffffff, of(lane() % (_Size / 32)));
        });
    }
    __HEDDLE_DEVICE int all(int vote) const { return !any(!vote); }

    /* Gives the value that a warp of this tile has offered. */
    template <class _Type> struct warp_values {
        unsigned *slots;
        __HEDDLE_DEVICE unsigned *slot(unsigned warp) const { return slots + warp * words<_Type>::count; }
        __HEDDLE_DEVICE _Type operator()(unsigned warp) const
        {
            words<_Type> parts;
            for (int i = 0; i < parts.count; i++)
                parts.word[i] = slot(warp)[i];
            return parts.value;
        }
    };

    /* At most one thread of each warp offers its value; then every thread returns what `combine` makes of them. */
    template <class _Type, class _Combine>
    __HEDDLE_DEVICE _Type among_warps(const _Type &value, bool offers, _Combine combine) const
    {
        warp_values<_Type> values = {tile_slots<_Size, words<_Type>::count>()};
        words<_Type> parts(value);
        for (int i = 0; offers && i < parts.count; i++)
            values.slot(this->thread_rank() / 32)[i] = parts.word[i];
        sync();
        return combine(values);
    }

protected:
    __HEDDLE_DEVICE tile_of_warps(unsigned part, unsigned parts) : tile<_Size>(warps_kind, 0xffffffff, part, parts)
    {
        this->tile_size_ = _Size;
        this->barrier_ = tile_barrier(_Size);
    }
};

template <unsigned _Size>
using tile_base = typename std::conditional<(_Size <= 32), tile_of_lanes<_Size>, tile_of_warps<_Size>>::type;
} // namespace details

template <unsigned _Size, class _Parent = void> class thread_block_tile;

template <unsigned _Size> class thread_block_tile<_Size, void> : public details::tile_base<_Size>
{
protected:
    friend struct details::access;
    __HEDDLE_DEVICE thread_block_tile(unsigned part, unsigned parts) : details::tile_base<_Size>(part, parts) {}
};

/* A tile that knows its parent's type can tell its place there without an object. */
template <unsigned _Size, class _Parent> class thread_block_tile : public thread_block_tile<_Size, void>
{
public:
    static __HEDDLE_DEVICE unsigned meta_group_rank() { return _Parent::thread_rank() / _Size; }
    static __HEDDLE_DEVICE unsigned meta_group_size() { return (_Parent::num_threads() + _Size - 1) / _Size; }

private:
    friend struct details::access;
    __HEDDLE_DEVICE thread_block_tile() : thread_block_tile<_Size, void>(meta_group_rank(), meta_group_size()) {}
};
} // namespace cooperative_groups
