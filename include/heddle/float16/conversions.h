/* Conversions, and the packing of pairs; see all.h. */

__HEDDLE_ANYWHERE unsigned short __HEDDLE_BITS(__HEDDLE_ONE a) { return __heddle::bit_cast<unsigned short>(a); }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_FROM_BITS(unsigned short bits) { return __HEDDLE_RAW{bits}; }
__HEDDLE_ANYWHERE short __HEDDLE_NAMED(__, _as_short)(__HEDDLE_ONE a) { return (short)__HEDDLE_BITS(a); }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__short_as_, )(short bits)
{
    return __HEDDLE_FROM_BITS((unsigned short)bits);
}

__HEDDLE_ANYWHERE float __HEDDLE_WIDEN(__HEDDLE_ONE a)
{
    float wide = 0;
    if (__HEDDLE_IS_HALF && __HEDDLE_SM(50))
        __HEDDLE_DEVICE_PTX("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(__HEDDLE_BITS(a)));
    else
        wide = __HEDDLE_FORMAT::decode(__HEDDLE_BITS(a));
    return wide;
}

/* The rounding modes: CUDA's suffix, the enumerator, PTX's modifier, and whether every target with fma converts a
 * float so. */
#define __HEDDLE_ROUNDINGS(X, ...)                     \
    X(_rn, cudaRoundNearest, ".rn", true, __VA_ARGS__) \
    X(_rz, cudaRoundZero, ".rz", true, __VA_ARGS__)    \
    X(_rd, cudaRoundMinInf, ".rm", false, __VA_ARGS__) \
    X(_ru, cudaRoundPosInf, ".rp", false, __VA_ARGS__)

#define __HEDDLE_FROM_FLOAT(suffix, mode, modifier, basic, ...)                                          \
    __HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__float2, suffix)(float value)                         \
    {                                                                                                    \
        unsigned short bits = 0;                                                                         \
        if (basic ? __HEDDLE_HAS_FMA : __HEDDLE_HAS_ALL)                                                 \
            __HEDDLE_DEVICE_PTX("cvt" modifier "." __HEDDLE_F ".f32 %0, %1;" : "=h"(bits) : "f"(value)); \
        else                                                                                             \
            bits = (unsigned short)__HEDDLE_FORMAT::encode(value, mode);                                 \
        return __HEDDLE_FROM_BITS(bits);                                                                 \
    }
__HEDDLE_ROUNDINGS(__HEDDLE_FROM_FLOAT, )
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NARROW(float value) { return __HEDDLE_NAMED(__float2, _rn)(value); }

__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__double2, )(double value)
{
    unsigned short bits = 0;
    if (__HEDDLE_HAS_ALL)
        __HEDDLE_DEVICE_PTX("cvt.rn." __HEDDLE_F ".f64 %0, %1;" : "=h"(bits) : "d"(value));
    else
        bits = (unsigned short)__HEDDLE_FORMAT::encode(value);
    return __HEDDLE_FROM_BITS(bits);
}

/* A row gives an integer type, its name in CUDA and in PTX, and its kind of register. */
#define __HEDDLE_TO_INTEGER(suffix, mode, modifier, basic, Type, name, type, Register, reg)                         \
    __HEDDLE_ANYWHERE Type __HEDDLE_NAMED(__, 2##name##suffix)(__HEDDLE_ONE a)                                      \
    {                                                                                                               \
        Register whole = 0;                                                                                         \
        if (__HEDDLE_SM(50))                                                                                        \
            __HEDDLE_DEVICE_PTX("cvt" modifier "i." type ".f32 %0, %1;" : "=" reg(whole) : "f"(__HEDDLE_WIDEN(a))); \
        else                                                                                                        \
            whole = __heddle::to_integer<Type>(__HEDDLE_WIDEN(a), mode);                                            \
        return (Type)whole;                                                                                         \
    }
#define __HEDDLE_FROM_INTEGER(suffix, mode, modifier, basic, Type, name, type, reg)                                    \
    __HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__##name##2, suffix)(Type value)                                     \
    {                                                                                                                  \
        unsigned short bits = 0;                                                                                       \
        float down = 0, up = 0;                                                                                        \
        if (__HEDDLE_HAS_ALL) {                                                                                        \
            __HEDDLE_DEVICE_PTX("cvt" modifier "." __HEDDLE_F "." type " %0, %1;" : "=h"(bits) : reg(value));          \
            return __HEDDLE_FROM_BITS(bits);                                                                           \
        }                                                                                                              \
        if (!__HEDDLE_SM(50))                                                                                          \
            return __HEDDLE_FROM_BITS((unsigned short)__HEDDLE_FORMAT::encode(__heddle::integer_to_odd(value), mode)); \
        /* Doubles are slow on GPUs, so round to odd in float. */                                                      \
        __HEDDLE_DEVICE_PTX("cvt.rm.f32." type " %0, %2; cvt.rp.f32." type " %1, %2;" : "=f"(down),                    \
                            "=f"(up) : reg(value));                                                                    \
        return __HEDDLE_NAMED(__float2, suffix)(__heddle::bit_cast<int>(down) & 1 ? down : up);                        \
    }
#define __HEDDLE_INTEGER(Type, name, type, reg)                          \
    __HEDDLE_ROUNDINGS(__HEDDLE_TO_INTEGER, Type, name, type, Type, reg) \
    __HEDDLE_ROUNDINGS(__HEDDLE_FROM_INTEGER, Type, name, type, reg)
__HEDDLE_INTEGER(short, short, "s16", "h")
__HEDDLE_INTEGER(unsigned short, ushort, "u16", "h")
__HEDDLE_INTEGER(int, int, "s32", "r")
__HEDDLE_INTEGER(unsigned, uint, "u32", "r")
__HEDDLE_INTEGER(long long, ll, "s64", "l")
__HEDDLE_INTEGER(unsigned long long, ull, "u64", "l")
__HEDDLE_TO_INTEGER(_rz, cudaRoundZero, ".rz", true, signed char, char, "s8", int, "r")
__HEDDLE_TO_INTEGER(_rz, cudaRoundZero, ".rz", true, unsigned char, uchar, "u8", int, "r")
#undef __HEDDLE_INTEGER
#undef __HEDDLE_FROM_INTEGER
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_FROM_FLOAT
#undef __HEDDLE_ROUNDINGS

#ifdef __HEDDLE_WITH_CONVERSIONS
#define __HEDDLE_MEMBERS(Type, name)                                                                               \
    __HEDDLE_ANYWHERE __HEDDLE_ONE::__HEDDLE_ONE(Type value) : __x(__HEDDLE_NAMED(__##name##2, _rn)(value).__x) {} \
    __HEDDLE_ANYWHERE __HEDDLE_ONE::operator Type() const { return __HEDDLE_NAMED(__, 2##name##_rz)(*this); }
__HEDDLE_INTEGERS(__HEDDLE_MEMBERS)
#undef __HEDDLE_MEMBERS
__HEDDLE_ANYWHERE __HEDDLE_ONE::__HEDDLE_ONE(float value) : __x(__HEDDLE_NARROW(value).__x) {}
__HEDDLE_ANYWHERE __HEDDLE_ONE::__HEDDLE_ONE(double value) : __x(__HEDDLE_NAMED(__double2, )(value).__x) {}
__HEDDLE_ANYWHERE __HEDDLE_ONE::operator float() const { return __HEDDLE_WIDEN(*this); }
__HEDDLE_ANYWHERE __HEDDLE_ONE::operator signed char() const { return __HEDDLE_NAMED(__, 2char_rz)(*this); }
__HEDDLE_ANYWHERE __HEDDLE_ONE::operator unsigned char() const { return __HEDDLE_NAMED(__, 2uchar_rz)(*this); }
__HEDDLE_ANYWHERE __HEDDLE_ONE::operator char() const
{
    return (char)((char)-1 < (char)1 ? +operator signed char() : +operator unsigned char());
}
#endif
#undef __HEDDLE_INTEGERS

__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__floats2, 2_rn)(float low, float high)
{
    unsigned bits = 0;
    if (!__HEDDLE_SM(80))
        return __HEDDLE_TWO(__HEDDLE_NARROW(low), __HEDDLE_NARROW(high));
    __HEDDLE_DEVICE_PTX("cvt.rn." __HEDDLE_F "x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
    return __heddle::bit_cast<__HEDDLE_TWO>(bits);
}
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__float2, 2_rn)(float a) { return __HEDDLE_NAMED(__floats2, 2_rn)(a, a); }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__float22, 2_rn)(float2 a)
{
    return __HEDDLE_NAMED(__floats2, 2_rn)(a.x, a.y);
}
__HEDDLE_ANYWHERE float __low2float(__HEDDLE_TWO a) { return __HEDDLE_WIDEN(a.x); }
__HEDDLE_ANYWHERE float __high2float(__HEDDLE_TWO a) { return __HEDDLE_WIDEN(a.y); }
__HEDDLE_ANYWHERE float2 __HEDDLE_NAMED(__, 22float2)(__HEDDLE_TWO a)
{
    return make_float2(__low2float(a), __high2float(a));
}

__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__low2, )(__HEDDLE_TWO a) { return a.x; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAMED(__high2, )(__HEDDLE_TWO a) { return a.y; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(make_, 2)(__HEDDLE_ONE low, __HEDDLE_ONE high) { return {low, high}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__halves2, 2)(__HEDDLE_ONE low, __HEDDLE_ONE high) { return {low, high}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__low2, 2)(__HEDDLE_TWO a) { return {a.x, a.x}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__high2, 2)(__HEDDLE_TWO a) { return {a.y, a.y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__lows2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) { return {a.x, b.x}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAMED(__highs2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) { return {a.y, b.y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __lowhigh2highlow(__HEDDLE_TWO a) { return {a.y, a.x}; }
#if __HEDDLE_IS_HALF
__HEDDLE_ANYWHERE __half2 __half2half2(__half a) { return {a, a}; }
#else
__HEDDLE_ANYWHERE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }
#endif
