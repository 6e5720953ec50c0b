/* Arithmetic and comparisons, of single values and of pairs; see all.h. */

#define __HEDDLE_H(value) "h"(__HEDDLE_BITS(value))
#define __HEDDLE_R(value) "r"(__heddle::bit_cast<unsigned>(value))
/* Expands its macro for as many of a, b and c as an operation has. */
#define __HEDDLE_EACH1(X) X(a)
#define __HEDDLE_EACH2(X) X(a), X(b)
#define __HEDDLE_EACH3(X) X(a), X(b), X(c)
#define __HEDDLE_OPERANDS1 " %0, %1;"
#define __HEDDLE_OPERANDS2 " %0, %1, %2;"
#define __HEDDLE_OPERANDS3 " %0, %1, %2, %3;"
#define __HEDDLE_ONE_PARAMETER(name) __HEDDLE_ONE name
#define __HEDDLE_TWO_PARAMETER(name) __HEDDLE_TWO name
#define __HEDDLE_LOW(pair) pair.x
#define __HEDDLE_HIGH(pair) pair.y

/* Defines name##suffix and name##2##suffix: the instruction if `native`, and else the expressions. */
#define __HEDDLE_OPERATION_AS(name, suffix, count, native, instruction, otherwise, otherwise2)                         \
    __HEDDLE_ANYWHERE __HEDDLE_ONE name##suffix(__HEDDLE_EACH##count(__HEDDLE_ONE_PARAMETER))                          \
    {                                                                                                                  \
        unsigned short bits = 0;                                                                                       \
        if (!(native))                                                                                                 \
            return otherwise;                                                                                          \
        __HEDDLE_DEVICE_PTX(instruction                                                                                \
                            "." __HEDDLE_F __HEDDLE_OPERANDS##count : "=h"(bits) : __HEDDLE_EACH##count(__HEDDLE_H));  \
        return __HEDDLE_FROM_BITS(bits);                                                                               \
    }                                                                                                                  \
    __HEDDLE_ANYWHERE __HEDDLE_TWO name##2##suffix(__HEDDLE_EACH##count(__HEDDLE_TWO_PARAMETER))                       \
    {                                                                                                                  \
        unsigned bits = 0;                                                                                             \
        if (!(native))                                                                                                 \
            return otherwise2;                                                                                         \
        __HEDDLE_DEVICE_PTX(                                                                                           \
            instruction "." __HEDDLE_F "x2" __HEDDLE_OPERANDS##count : "=r"(bits) : __HEDDLE_EACH##count(__HEDDLE_R)); \
        return __heddle::bit_cast<__HEDDLE_TWO>(bits);                                                                 \
    }
#define __HEDDLE_BY_HALVES(function, count) \
    __HEDDLE_TWO(function(__HEDDLE_EACH##count(__HEDDLE_LOW)), function(__HEDDLE_EACH##count(__HEDDLE_HIGH)))
#define __HEDDLE_OPERATION(name, suffix, count, native, instruction, otherwise) \
    __HEDDLE_OPERATION_AS(name, suffix, count, native, instruction, otherwise, __HEDDLE_BY_HALVES(name##suffix, count))

#define __HEDDLE_NAN __HEDDLE_FROM_BITS(__HEDDLE_FORMAT::nan)
#define __HEDDLE_UNIT __HEDDLE_FROM_BITS(__HEDDLE_FORMAT::one)
#define __HEDDLE_ZERO __HEDDLE_FROM_BITS(0)
#define __HEDDLE_MINUS_ZERO __HEDDLE_FROM_BITS(0x8000)
#define __HEDDLE_BOTH(value) __HEDDLE_TWO(value, value)

__HEDDLE_ANYWHERE bool __hisnan(__HEDDLE_ONE a) { return __HEDDLE_FORMAT::is_nan(__HEDDLE_BITS(a)); }
__HEDDLE_ANYWHERE int __hisinf(__HEDDLE_ONE a)
{
    return (__HEDDLE_BITS(a) == __HEDDLE_FORMAT::infinity) - (__HEDDLE_BITS(a) == (__HEDDLE_FORMAT::infinity | 0x8000));
}

namespace __heddle
{
/* The smaller or the larger, counting -0 as below +0, and NaN only if both are. */
__HEDDLE_ANYWHERE __HEDDLE_ONE pick(__HEDDLE_ONE a, __HEDDLE_ONE b, bool larger)
{
    int p = (short)__HEDDLE_BITS(a), q = (short)__HEDDLE_BITS(b);
    bool a_is_larger = (p & q) < 0 ? p < q : p > q;
    return __hisnan(a) ? (__hisnan(b) ? __HEDDLE_NAN : b) : __hisnan(b) || a_is_larger == larger ? a : b;
}
} // namespace __heddle

__HEDDLE_OPERATION(__hneg, , 1, __HEDDLE_HAS_FMA, "neg",
                   __hisnan(a) ? __HEDDLE_NAN : __HEDDLE_FROM_BITS(__HEDDLE_BITS(a) ^ 0x8000))
__HEDDLE_OPERATION(__habs, , 1, __HEDDLE_HAS_FMA, "abs",
                   __hisnan(a) ? __HEDDLE_NAN : __HEDDLE_FROM_BITS(__HEDDLE_BITS(a) & 0x7fff))
__HEDDLE_OPERATION(__hmin, , 2, __HEDDLE_SM(80), "min", __heddle::pick(a, b, false))
__HEDDLE_OPERATION(__hmax, , 2, __HEDDLE_SM(80), "max", __heddle::pick(a, b, true))
__HEDDLE_OPERATION(__hmin, _nan, 2, __HEDDLE_SM(80), "min.NaN",
                   __hisnan(a) || __hisnan(b) ? __HEDDLE_NAN : __hmin(a, b))
__HEDDLE_OPERATION(__hmax, _nan, 2, __HEDDLE_SM(80), "max.NaN",
                   __hisnan(a) || __hisnan(b) ? __HEDDLE_NAN : __hmax(a, b))
__HEDDLE_OPERATION(__hfma, , 3, __HEDDLE_HAS_FMA, "fma.rn",
                   __HEDDLE_NAMED(__double2, )(__heddle::fma_to_odd(__HEDDLE_EACH3(__HEDDLE_WIDEN))))
__HEDDLE_OPERATION(__hfma, _relu, 3, __HEDDLE_SM(80), "fma.rn.relu", __hmax_nan(__hfma(a, b, c), __HEDDLE_ZERO))

/* A target that has only fma adds, subtracts and multiplies with it: `operands` gives the three, with K
 * making a constant. Rounding twice, through float, is harmless for these three. The plain forms may be fused with
 * their neighbours, and the _rn forms may not. */
#define __HEDDLE_BASIC_AS(name, suffix, instruction, operator, operands)                                    \
    __HEDDLE_OPERATION_AS(name, suffix, 2, __HEDDLE_HAS_ALL, instruction,                                   \
                          __HEDDLE_HAS_FMA ? __hfma(operands())                                             \
                                           : __HEDDLE_NARROW(__HEDDLE_WIDEN(a) operator __HEDDLE_WIDEN(b)), \
                          __HEDDLE_HAS_FMA ? __hfma2(operands(__HEDDLE_BOTH)) : __HEDDLE_BY_HALVES(name##suffix, 2))
#define __HEDDLE_SUM(K) a, K(__HEDDLE_UNIT), b
#define __HEDDLE_DIFFERENCE(K) b, K(__HEDDLE_FROM_BITS(__HEDDLE_FORMAT::one | 0x8000)), a
#define __HEDDLE_PRODUCT(K) a, b, K(__HEDDLE_MINUS_ZERO)

/* Only half precision has instructions that clamp to [0, 1]. */
#define __HEDDLE_SATURATED(name, count, instruction)                                \
    __HEDDLE_OPERATION_AS(                                                          \
        name, _sat, count, __HEDDLE_IS_HALF &&__HEDDLE_HAS_ALL, instruction ".sat", \
        __hmin(__hmax(name(__HEDDLE_EACH##count()), __HEDDLE_ZERO), __HEDDLE_UNIT), \
        __hmin2(__hmax2(name##2(__HEDDLE_EACH##count()), __HEDDLE_BOTH(__HEDDLE_ZERO)), __HEDDLE_BOTH(__HEDDLE_UNIT)))
#define __HEDDLE_BASIC(name, instruction, operator, operands)           \
    __HEDDLE_BASIC_AS(name, , instruction, operator, operands)          \
    __HEDDLE_BASIC_AS(name, _rn, instruction ".rn", operator, operands) \
    __HEDDLE_SATURATED(name, 2, instruction)
__HEDDLE_BASIC(__hadd, "add", +, __HEDDLE_SUM)
__HEDDLE_BASIC(__hsub, "sub", -, __HEDDLE_DIFFERENCE)
__HEDDLE_BASIC(__hmul, "mul", *, __HEDDLE_PRODUCT)
__HEDDLE_SATURATED(__hfma, 3, "fma.rn")

/* Halves are far from the ends of float's range, so one Newton step does the work of a full division. */
__HEDDLE_ANYWHERE __HEDDLE_ONE __hdiv(__HEDDLE_ONE a, __HEDDLE_ONE b)
{
    float p = __HEDDLE_WIDEN(a), q = __HEDDLE_WIDEN(b), inverse = 0;
    if (!(__HEDDLE_IS_HALF && __HEDDLE_SM(50)))
        return __HEDDLE_NARROW(p / q);
    __HEDDLE_DEVICE_PTX("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(q));
    float rough = p * inverse, refined = __builtin_fmaf(__builtin_fmaf(-q, rough, p), inverse, rough);
    return __HEDDLE_NARROW(__builtin_fabsf(refined) > 0 ? refined : rough);
}
__HEDDLE_ANYWHERE __HEDDLE_TWO __h2div(__HEDDLE_TWO a, __HEDDLE_TWO b) { return __HEDDLE_BY_HALVES(__hdiv, 2); }

/* a * b + c for complex numbers. */
__HEDDLE_ANYWHERE __HEDDLE_TWO __hcmadd(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c)
{
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

/* A comparison of two values; and of pairs, giving masks, ones and zeros, or whether it holds for both. */
#define __HEDDLE_COMPARISON(name, holds)                                                                        \
    __HEDDLE_ANYWHERE bool __h##name(__HEDDLE_ONE a, __HEDDLE_ONE b)                                            \
    {                                                                                                           \
        float p = __HEDDLE_WIDEN(a), q = __HEDDLE_WIDEN(b);                                                     \
        unsigned answer = 0;                                                                                    \
        if (!__HEDDLE_HAS_ALL)                                                                                  \
            return holds;                                                                                       \
        __HEDDLE_DEVICE_PTX("{ .reg .pred p; setp." #name "." __HEDDLE_F                                        \
                            " p, %1, %2; selp.u32 %0, 1, 0, p; }" : "=r"(answer) : __HEDDLE_EACH2(__HEDDLE_H)); \
        return answer;                                                                                          \
    }                                                                                                           \
    __HEDDLE_ANYWHERE unsigned __h##name##2_mask(__HEDDLE_TWO a, __HEDDLE_TWO b)                                \
    {                                                                                                           \
        unsigned mask = 0;                                                                                      \
        if (!__HEDDLE_HAS_ALL)                                                                                  \
            return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0);                 \
        __HEDDLE_DEVICE_PTX("set." #name ".u32." __HEDDLE_F                                                     \
                            "x2 %0, %1, %2;" : "=r"(mask) : __HEDDLE_EACH2(__HEDDLE_R));                        \
        return mask;                                                                                            \
    }                                                                                                           \
    __HEDDLE_ANYWHERE __HEDDLE_TWO __h##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)                                 \
    {                                                                                                           \
        return __heddle::bit_cast<__HEDDLE_TWO>(__h##name##2_mask(a, b) & __HEDDLE_FORMAT::one * 0x10001);      \
    }                                                                                                           \
    __HEDDLE_ANYWHERE bool __hb##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)                                        \
    {                                                                                                           \
        return __h##name##2_mask(a, b) == 0xffffffff;                                                           \
    }
__HEDDLE_COMPARISON(eq, p == q)
__HEDDLE_COMPARISON(ne, p < q || q < p)
__HEDDLE_COMPARISON(lt, p < q)
__HEDDLE_COMPARISON(le, p <= q)
__HEDDLE_COMPARISON(gt, p > q)
__HEDDLE_COMPARISON(ge, p >= q)
__HEDDLE_COMPARISON(equ, !(p < q || q < p))
__HEDDLE_COMPARISON(neu, p != q)
__HEDDLE_COMPARISON(ltu, !(p >= q))
__HEDDLE_COMPARISON(leu, !(p > q))
__HEDDLE_COMPARISON(gtu, !(p <= q))
__HEDDLE_COMPARISON(geu, !(p < q))
__HEDDLE_ANYWHERE __HEDDLE_TWO __hisnan2(__HEDDLE_TWO a) { return __hneu2(a, a); }

/* The operators of a type whose functions end in `two`, and whose comparisons start with `test`. */
#define __HEDDLE_ARITHMETIC_OPERATOR(Type, symbol, function)                                        \
    __HEDDLE_ANYWHERE Type operator symbol(const Type &a, const Type &b) { return function(a, b); } \
    __HEDDLE_ANYWHERE Type &operator symbol## = (Type & a, const Type &b) { return a = function(a, b); }
#define __HEDDLE_STEP_OPERATOR(Type, symbol, function, unit)                           \
    __HEDDLE_ANYWHERE Type &operator symbol(Type &a) { return a = function(a, unit); } \
    __HEDDLE_ANYWHERE Type operator symbol(Type &a, int)                               \
    {                                                                                  \
        Type old = a;                                                                  \
        symbol a;                                                                      \
        return old;                                                                    \
    }
#define __HEDDLE_TEST_OPERATOR(Type, symbol, function) \
    __HEDDLE_ANYWHERE bool operator symbol(const Type &a, const Type &b) { return function(a, b); }
#define __HEDDLE_OPERATORS(Type, two, test, unit)                 \
    __HEDDLE_ARITHMETIC_OPERATOR(Type, +, __hadd##two)            \
    __HEDDLE_ARITHMETIC_OPERATOR(Type, -, __hsub##two)            \
    __HEDDLE_ARITHMETIC_OPERATOR(Type, *, __hmul##two)            \
    __HEDDLE_ARITHMETIC_OPERATOR(Type, /, __h##two##div)          \
    __HEDDLE_STEP_OPERATOR(Type, ++, __hadd##two, unit)           \
    __HEDDLE_STEP_OPERATOR(Type, --, __hsub##two, unit)           \
    __HEDDLE_TEST_OPERATOR(Type, ==, test##eq##two)               \
    __HEDDLE_TEST_OPERATOR(Type, !=, test##neu##two)              \
    __HEDDLE_TEST_OPERATOR(Type, <, test##lt##two)                \
    __HEDDLE_TEST_OPERATOR(Type, <=, test##le##two)               \
    __HEDDLE_TEST_OPERATOR(Type, >, test##gt##two)                \
    __HEDDLE_TEST_OPERATOR(Type, >=, test##ge##two)               \
    __HEDDLE_ANYWHERE Type operator+(const Type &a) { return a; } \
    __HEDDLE_ANYWHERE Type operator-(const Type &a) { return __hneg##two(a); }
#ifdef __HEDDLE_WITH_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_ONE, , __h, __HEDDLE_UNIT)
#endif
#ifdef __HEDDLE_WITH_PAIR_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_TWO, 2, __hb, __HEDDLE_BOTH(__HEDDLE_UNIT))
#endif
