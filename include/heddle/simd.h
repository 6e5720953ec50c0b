/* SIMD within a word: two halfwords or four bytes at a time, and the DPX functions. */
#pragma once
#include "intrinsic.h"

namespace __heddle
{
/* Arithmetic on the _Count fields of a word, done on the whole word with no carry from field to field. A test leaves
 * its answer in each field's top bit. */
template <int _Count> struct packed {
    enum : unsigned { top_bit = 32 / _Count - 1, tops = _Count == 2 ? 0x80008000 : 0x80808080, ones = tops >> top_bit };

    /* A test's answers as fields of all ones or zero, and as fields of 1 or 0. */
    static __HEDDLE_DEVICE unsigned mask(unsigned test) { return __nvvm_prmt(test, 0, _Count == 2 ? 0xbb99 : 0xba98); }
    static __HEDDLE_DEVICE unsigned flag(unsigned test) { return test >> top_bit & ones; }
    static __HEDDLE_DEVICE unsigned select(unsigned test, unsigned a, unsigned b) { return b ^ ((a ^ b) & mask(test)); }

    static __HEDDLE_DEVICE unsigned add(unsigned a, unsigned b)
    {
        return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
    }
    static __HEDDLE_DEVICE unsigned sub(unsigned a, unsigned b)
    {
        return ((a | tops) - (b & ~tops)) ^ ((a ^ ~b) & tops);
    }
    static __HEDDLE_DEVICE unsigned haddu(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~tops); }
    static __HEDDLE_DEVICE unsigned avgu(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1 & ~tops); }
    /* Halves round away from zero. */
    static __HEDDLE_DEVICE unsigned avgs(unsigned a, unsigned b)
    {
        unsigned down = haddu(a ^ tops, b ^ tops) ^ tops;
        return down + ((a ^ b) & flag(~down));
    }

    static __HEDDLE_DEVICE unsigned ne(unsigned a, unsigned b) { return (((a ^ b) & ~tops) + ~tops) | (a ^ b); }
    static __HEDDLE_DEVICE unsigned eq(unsigned a, unsigned b) { return ~ne(a, b); }
    static __HEDDLE_DEVICE unsigned gtu(unsigned a, unsigned b)
    {
        unsigned low_bits_greater = (a & ~tops) + (~b & ~tops);
        return (a & ~b) | ((a | ~b) & low_bits_greater);
    }
    static __HEDDLE_DEVICE unsigned gts(unsigned a, unsigned b) { return gtu(a ^ tops, b ^ tops); }
    static __HEDDLE_DEVICE unsigned ltu(unsigned a, unsigned b) { return gtu(b, a); }
    static __HEDDLE_DEVICE unsigned lts(unsigned a, unsigned b) { return gts(b, a); }
    static __HEDDLE_DEVICE unsigned geu(unsigned a, unsigned b) { return ~gtu(b, a); }
    static __HEDDLE_DEVICE unsigned ges(unsigned a, unsigned b) { return ~gts(b, a); }
    static __HEDDLE_DEVICE unsigned leu(unsigned a, unsigned b) { return ~gtu(a, b); }
    static __HEDDLE_DEVICE unsigned les(unsigned a, unsigned b) { return ~gts(a, b); }

    static __HEDDLE_DEVICE unsigned addus(unsigned a, unsigned b) { return add(a, b) | mask(gtu(a, ~b)); }
    static __HEDDLE_DEVICE unsigned subus(unsigned a, unsigned b) { return sub(a, b) & mask(gtu(a, b)); }
    /* A signed result that overflows does so towards the sign of a. */
    static __HEDDLE_DEVICE unsigned addss(unsigned a, unsigned b)
    {
        return select((add(a, b) ^ a) & ~(a ^ b), mask(a) ^ ~tops, add(a, b));
    }
    static __HEDDLE_DEVICE unsigned subss(unsigned a, unsigned b)
    {
        return select((sub(a, b) ^ a) & (a ^ b), mask(a) ^ ~tops, sub(a, b));
    }

    static __HEDDLE_DEVICE unsigned abs(unsigned a) { return (a ^ mask(a)) + flag(a); }
    static __HEDDLE_DEVICE unsigned absss(unsigned a) { return abs(a) - flag(abs(a)); }
    static __HEDDLE_DEVICE unsigned neg(unsigned a) { return sub(0, a); }
    static __HEDDLE_DEVICE unsigned negss(unsigned a) { return subss(0, a); }
};

/* The four kinds of operand that the DPX functions have, as vectors. */
typedef int s32 __attribute__((ext_vector_type(1)));
typedef unsigned u32 __attribute__((ext_vector_type(1)));
typedef short s16x2 __attribute__((ext_vector_type(2)));
typedef unsigned short u16x2 __attribute__((ext_vector_type(2)));

template <class _Kind> __HEDDLE_ANYWHERE unsigned field_max(unsigned a, unsigned b)
{
    return __builtin_bit_cast(unsigned,
                              __builtin_elementwise_max(__builtin_bit_cast(_Kind, a), __builtin_bit_cast(_Kind, b)));
}
template <class _Kind> __HEDDLE_ANYWHERE unsigned field_min(unsigned a, unsigned b)
{
    return __builtin_bit_cast(unsigned,
                              __builtin_elementwise_min(__builtin_bit_cast(_Kind, a), __builtin_bit_cast(_Kind, b)));
}
template <class _Kind> __HEDDLE_ANYWHERE unsigned field_add(unsigned a, unsigned b)
{
    return __builtin_bit_cast(unsigned, __builtin_bit_cast(_Kind, a) + __builtin_bit_cast(_Kind, b));
}
} // namespace __heddle

#define __HEDDLE_SIMD1(name, count) \
    __HEDDLE_REPLACEABLE unsigned __v##name##count(unsigned a) { return __heddle::packed<count>::name(a); }
#define __HEDDLE_SIMD2(name, count, ...) \
    __HEDDLE_REPLACEABLE unsigned __v##name##count(unsigned a, unsigned b) { return __VA_ARGS__; }
#define __HEDDLE_ARITHMETIC(name, count) __HEDDLE_SIMD2(name, count, __heddle::packed<count>::name(a, b))
#define __HEDDLE_TEST(name, count)                                                                       \
    __HEDDLE_SIMD2(cmp##name, count, __heddle::packed<count>::mask(__heddle::packed<count>::name(a, b))) \
    __HEDDLE_SIMD2(set##name, count, __heddle::packed<count>::flag(__heddle::packed<count>::name(a, b)))
#define __HEDDLE_BOTH(X, name) X(name, 2) X(name, 4)
__HEDDLE_BOTH(__HEDDLE_SIMD1, abs)
__HEDDLE_BOTH(__HEDDLE_SIMD1, absss)
__HEDDLE_BOTH(__HEDDLE_SIMD1, neg)
__HEDDLE_BOTH(__HEDDLE_SIMD1, negss)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, add)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, addss)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, addus)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, sub)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, subss)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, subus)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, avgs)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, avgu)
__HEDDLE_BOTH(__HEDDLE_ARITHMETIC, haddu)
__HEDDLE_BOTH(__HEDDLE_TEST, eq)
__HEDDLE_BOTH(__HEDDLE_TEST, ne)
__HEDDLE_BOTH(__HEDDLE_TEST, ges)
__HEDDLE_BOTH(__HEDDLE_TEST, geu)
__HEDDLE_BOTH(__HEDDLE_TEST, gts)
__HEDDLE_BOTH(__HEDDLE_TEST, gtu)
__HEDDLE_BOTH(__HEDDLE_TEST, les)
__HEDDLE_BOTH(__HEDDLE_TEST, leu)
__HEDDLE_BOTH(__HEDDLE_TEST, lts)
__HEDDLE_BOTH(__HEDDLE_TEST, ltu)

__HEDDLE_SIMD2(maxs, 2, __heddle::field_max<__heddle::s16x2>(a, b))
__HEDDLE_SIMD2(maxu, 2, __heddle::field_max<__heddle::u16x2>(a, b))
__HEDDLE_SIMD2(mins, 2, __heddle::field_min<__heddle::s16x2>(a, b))
__HEDDLE_SIMD2(minu, 2, __heddle::field_min<__heddle::u16x2>(a, b))
__HEDDLE_SIMD2(maxs, 4, __heddle::packed<4>::select(__heddle::packed<4>::gts(a, b), a, b))
__HEDDLE_SIMD2(maxu, 4, __heddle::packed<4>::select(__heddle::packed<4>::gtu(a, b), a, b))
__HEDDLE_SIMD2(mins, 4, __heddle::packed<4>::select(__heddle::packed<4>::gts(a, b), b, a))
__HEDDLE_SIMD2(minu, 4, __heddle::packed<4>::select(__heddle::packed<4>::gtu(a, b), b, a))

/* GPUs have an instruction for the differences of unsigned bytes. Flipping the top bits makes signed fields unsigned.
 */
__HEDDLE_REPLACEABLE unsigned __vabsdiffu4(unsigned a, unsigned b)
{
    __HEDDLE_PTX("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(0));
    return a;
}
__HEDDLE_REPLACEABLE unsigned __vsadu4(unsigned a, unsigned b)
{
    __HEDDLE_PTX("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(0));
    return a;
}
__HEDDLE_SIMD2(absdiffu, 2, __vmaxu2(a, b) - __vminu2(a, b))
__HEDDLE_SIMD2(sadu, 2, (__vabsdiffu2(a, b) >> 16) + (__vabsdiffu2(a, b) & 0xffff))
__HEDDLE_SIMD2(absdiffs, 2, __vabsdiffu2(a ^ 0x80008000, b ^ 0x80008000))
__HEDDLE_SIMD2(absdiffs, 4, __vabsdiffu4(a ^ 0x80808080, b ^ 0x80808080))
__HEDDLE_SIMD2(sads, 2, __vsadu2(a ^ 0x80008000, b ^ 0x80008000))
__HEDDLE_SIMD2(sads, 4, __vsadu4(a ^ 0x80808080, b ^ 0x80808080))
#undef __HEDDLE_BOTH
#undef __HEDDLE_TEST
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_SIMD2
#undef __HEDDLE_SIMD1

/* DPX. `pick` is min or max; `Sum` is the unsigned kind, in which additions wrap. */
#define __HEDDLE_DPX_FUNCTION template <int = 0> __HEDDLE_ANYWHERE
#define __HEDDLE_DPX(pick, Kind, Sum, Word)                                                             \
    __HEDDLE_DPX_FUNCTION Word __vi##pick##3_##Kind(Word a, Word b, Word c)                             \
    {                                                                                                   \
        return __heddle::field_##pick<__heddle::Kind>(__heddle::field_##pick<__heddle::Kind>(a, b), c); \
    }                                                                                                   \
    __HEDDLE_DPX_FUNCTION Word __viadd##pick##_##Kind(Word a, Word b, Word c)                           \
    {                                                                                                   \
        return __heddle::field_##pick<__heddle::Kind>(__heddle::field_add<__heddle::Sum>(a, b), c);     \
    }
#define __HEDDLE_DPX_RELU(pick, Kind, Word)                                                          \
    __HEDDLE_DPX_FUNCTION Word __vi##pick##_##Kind##_relu(Word a, Word b)                            \
    {                                                                                                \
        return __heddle::field_max<__heddle::Kind>(__heddle::field_##pick<__heddle::Kind>(a, b), 0); \
    }                                                                                                \
    __HEDDLE_DPX_FUNCTION Word __vi##pick##3_##Kind##_relu(Word a, Word b, Word c)                   \
    {                                                                                                \
        return __heddle::field_max<__heddle::Kind>(__vi##pick##3_##Kind(a, b, c), 0);                \
    }                                                                                                \
    __HEDDLE_DPX_FUNCTION Word __viadd##pick##_##Kind##_relu(Word a, Word b, Word c)                 \
    {                                                                                                \
        return __heddle::field_max<__heddle::Kind>(__viadd##pick##_##Kind(a, b, c), 0);              \
    }
/* These also tell whether a was picked. */
#define __HEDDLE_DPX_WHICH(pick, sign, Word)                                                                 \
    __HEDDLE_DPX_FUNCTION Word __vib##pick##_##sign##32(Word a, Word b, bool *first)                         \
    {                                                                                                        \
        Word picked = __heddle::field_##pick<__heddle::sign##32>(a, b);                                      \
        *first = picked == a;                                                                                \
        return picked;                                                                                       \
    }                                                                                                        \
    __HEDDLE_DPX_FUNCTION unsigned __vib##pick##_##sign##16x2(unsigned a, unsigned b, bool *high, bool *low) \
    {                                                                                                        \
        unsigned picked = __heddle::field_##pick<__heddle::sign##16x2>(a, b);                                \
        *high = (picked ^ a) >> 16 == 0;                                                                     \
        *low = (picked ^ a) << 16 == 0;                                                                      \
        return picked;                                                                                       \
    }
#define __HEDDLE_DPX_ALL(pick)                 \
    __HEDDLE_DPX(pick, s32, u32, int)          \
    __HEDDLE_DPX(pick, u32, u32, unsigned)     \
    __HEDDLE_DPX(pick, s16x2, u16x2, unsigned) \
    __HEDDLE_DPX(pick, u16x2, u16x2, unsigned) \
    __HEDDLE_DPX_RELU(pick, s32, int)          \
    __HEDDLE_DPX_RELU(pick, s16x2, unsigned)   \
    __HEDDLE_DPX_WHICH(pick, s, int)           \
    __HEDDLE_DPX_WHICH(pick, u, unsigned)
__HEDDLE_DPX_ALL(min)
__HEDDLE_DPX_ALL(max)
#undef __HEDDLE_DPX_ALL
#undef __HEDDLE_DPX_WHICH
#undef __HEDDLE_DPX_RELU
#undef __HEDDLE_DPX
#undef __HEDDLE_DPX_FUNCTION

__HEDDLE_ANYWHERE unsigned short __nv_bswap16(unsigned short value) { return __builtin_bswap16(value); }
__HEDDLE_ANYWHERE unsigned __nv_bswap32(unsigned value) { return __builtin_bswap32(value); }
__HEDDLE_ANYWHERE unsigned long long __nv_bswap64(unsigned long long value) { return __builtin_bswap64(value); }
