/* What only device code has: math functions, shuffles, cached loads and atomics; see all.h. */

/* A math function is that of float, whose error is far below the result's last place. */
#define __HEDDLE_MATH16(name, ...)                            \
    __HEDDLE_REPLACEABLE __HEDDLE_ONE h##name(__HEDDLE_ONE a) \
    {                                                         \
        float v = __HEDDLE_WIDEN(a);                          \
        __VA_ARGS__;                                          \
        return __HEDDLE_NARROW(v);                            \
    }                                                         \
    __HEDDLE_REPLACEABLE __HEDDLE_TWO h2##name(__HEDDLE_TWO a) { return __HEDDLE_TWO(h##name<>(a.x), h##name<>(a.y)); }
#define __HEDDLE_APPROXIMATE(instruction) __HEDDLE_PTX(instruction ".approx" __HEDDLE_FTZ ".f32 %0, %0;" : "+f"(v))
__HEDDLE_MATH16(ceil, v = __builtin_ceilf(v))
__HEDDLE_MATH16(floor, v = __builtin_floorf(v))
__HEDDLE_MATH16(rint, v = __builtin_rintf(v))
__HEDDLE_MATH16(trunc, v = __builtin_truncf(v))
__HEDDLE_MATH16(rcp, __HEDDLE_APPROXIMATE("rcp"))
__HEDDLE_MATH16(sqrt, __HEDDLE_APPROXIMATE("sqrt"))
__HEDDLE_MATH16(rsqrt, __HEDDLE_APPROXIMATE("rsqrt"))
__HEDDLE_MATH16(exp, v *= 1.44269504f; __HEDDLE_APPROXIMATE("ex2"))
__HEDDLE_MATH16(exp2, __HEDDLE_APPROXIMATE("ex2"))
__HEDDLE_MATH16(exp10, v *= 3.32192809f; __HEDDLE_APPROXIMATE("ex2"))
__HEDDLE_MATH16(log, __HEDDLE_APPROXIMATE("lg2"); v *= 0.693147181f)
__HEDDLE_MATH16(log2, __HEDDLE_APPROXIMATE("lg2"))
__HEDDLE_MATH16(log10, __HEDDLE_APPROXIMATE("lg2"); v *= 0.301029996f)
__HEDDLE_MATH16(sin, v = sinf(v))
__HEDDLE_MATH16(cos, v = cosf(v))
__HEDDLE_MATH16(tanh, v = tanhf(v))
__HEDDLE_MATH16(tanh_approx, if (__HEDDLE_SM(75)) __HEDDLE_PTX("tanh.approx.f32 %0, %0;" : "+f"(v)); else v = tanhf(v))

#define __HEDDLE_SHUFFLE16(name, Lane, ...)                                                                \
    __HEDDLE_DEVICE __HEDDLE_ONE name##_sync(unsigned mask, __HEDDLE_ONE value, Lane lane, int width = 32) \
    {                                                                                                      \
        return __HEDDLE_FROM_BITS(name##_sync(mask, (unsigned)__HEDDLE_BITS(value), lane, width));         \
    }                                                                                                      \
    __HEDDLE_REPLACEABLE __HEDDLE_ONE name(__HEDDLE_ONE value, Lane lane, int width = 32)                  \
    {                                                                                                      \
        return name##_sync(__activemask(), value, lane, width);                                            \
    }
__HEDDLE_SHUFFLES(__HEDDLE_SHUFFLE16, )
__HEDDLE_SHUFFLES(__HEDDLE_SHUFFLE, __HEDDLE_TWO, 32)

__HEDDLE_DEVICE __HEDDLE_ONE __ldg(const __HEDDLE_ONE *address)
{
    return __HEDDLE_FROM_BITS(__ldg((const unsigned short *)address));
}
__HEDDLE_DEVICE __HEDDLE_TWO __ldg(const __HEDDLE_TWO *address)
{
    return __heddle::bit_cast<__HEDDLE_TWO>(__ldg((const unsigned *)address));
}

#define __HEDDLE_ATOMIC_ADD16(Type, Bits, reg, type, add)                                                \
    __HEDDLE_REPLACEABLE Type atomicAdd(Type *address, Type value)                                       \
    {                                                                                                    \
        Bits old;                                                                                        \
        if (__HEDDLE_SM(__HEDDLE_IS_HALF ? 70 : 90)) {                                                   \
            __HEDDLE_VOLATILE_PTX("atom.add.noftz." type " %0, [%1], %2;" : "=" reg(old) : "l"(address), \
                                  reg(__heddle::bit_cast<Bits>(value)) : "memory");                      \
            return __heddle::bit_cast<Type>(old);                                                        \
        }                                                                                                \
        old = *(volatile Bits *)address;                                                                 \
        for (Bits guess = ~old; guess != old;) {                                                         \
            guess = old;                                                                                 \
            old = atomicCAS((Bits *)address, guess,                                                      \
                            __heddle::bit_cast<Bits>(add(__heddle::bit_cast<Type>(guess), value)));      \
        }                                                                                                \
        return __heddle::bit_cast<Type>(old);                                                            \
    }
__HEDDLE_ATOMIC_ADD16(__HEDDLE_ONE, unsigned short, "h", __HEDDLE_F, __hadd_rn)
__HEDDLE_ATOMIC_ADD16(__HEDDLE_TWO, unsigned, "r", __HEDDLE_F "x2", __hadd2_rn)
