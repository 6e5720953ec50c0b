/* The atomic functions, each also with _block and _system. */
#pragma once
#include "../vector_types.h"
#include "intrinsic.h"

/* Atomics are relaxed, yet programs count on the compiler's not moving other accesses across them. */
#define __HEDDLE_COMPILER_FENCE() __HEDDLE_VOLATILE_PTX("" :: : "memory")

/* Only inline PTX can ask for a scope. In shared memory all scopes are one. */
#define __HEDDLE_SCOPED_ATOMIC(name, suffix, scope, Type, instruction, reg, sign)                           \
    __HEDDLE_REPLACEABLE Type atomic##name##suffix(Type *address, Type value)                               \
    {                                                                                                       \
        if (!__HEDDLE_SM(60) || __nvvm_isspacep_shared(address))                                            \
            return atomic##name<>(address, value);                                                          \
        Type old;                                                                                           \
        __HEDDLE_VOLATILE_PTX("atom." scope "." instruction " %0, [%1], %2;" : "=" reg(old) : "l"(address), \
                              reg(sign value) : "memory");                                                  \
        return old;                                                                                         \
    }
#define __HEDDLE_SCOPED_CAS(suffix, scope, Type, bits, reg)                                                   \
    __HEDDLE_REPLACEABLE Type atomicCAS##suffix(Type *address, Type expected, Type value)                     \
    {                                                                                                         \
        if (!__HEDDLE_SM(60) || __nvvm_isspacep_shared(address))                                              \
            return atomicCAS<>(address, expected, value);                                                     \
        Type old;                                                                                             \
        __HEDDLE_VOLATILE_PTX("atom." scope ".cas.b" bits " %0, [%1], %2, %3;" : "=" reg(old) : "l"(address), \
                              reg(expected), reg(value) : "memory");                                          \
        return old;                                                                                           \
    }

/* The plain form is the compiler's own atomic, so that it learns the address space. */
#define __HEDDLE_ATOMIC(name, Type, builtin, instruction, reg, sign)          \
    __HEDDLE_REPLACEABLE Type atomic##name(Type *address, Type value)         \
    {                                                                         \
        __HEDDLE_COMPILER_FENCE();                                            \
        Type old = builtin;                                                   \
        __HEDDLE_COMPILER_FENCE();                                            \
        return old;                                                           \
    }                                                                         \
    __HEDDLE_SCOPED_ATOMIC(name, _block, "cta", Type, instruction, reg, sign) \
    __HEDDLE_SCOPED_ATOMIC(name, _system, "sys", Type, instruction, reg, sign)
#define __HEDDLE_FETCH(name, Type, operation, instruction, reg) \
    __HEDDLE_ATOMIC(name, Type, __atomic_##operation(address, value, __ATOMIC_RELAXED), instruction, reg, )

#define __HEDDLE_ATOMIC_CAS(Type, bits, reg)                                                               \
    __HEDDLE_REPLACEABLE Type atomicCAS(Type *address, Type expected, Type value)                          \
    {                                                                                                      \
        __HEDDLE_COMPILER_FENCE();                                                                         \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        __HEDDLE_COMPILER_FENCE();                                                                         \
        return expected;                                                                                   \
    }                                                                                                      \
    __HEDDLE_SCOPED_CAS(_block, "cta", Type, bits, reg)                                                    \
    __HEDDLE_SCOPED_CAS(_system, "sys", Type, bits, reg)

#define __HEDDLE_ORDERED_ATOMICS(Type, sign, bits, reg)         \
    __HEDDLE_FETCH(Min, Type, fetch_min, "min." sign bits, reg) \
    __HEDDLE_FETCH(Max, Type, fetch_max, "max." sign bits, reg) \
    __HEDDLE_FETCH(And, Type, fetch_and, "and.b" bits, reg)     \
    __HEDDLE_FETCH(Or, Type, fetch_or, "or.b" bits, reg)        \
    __HEDDLE_FETCH(Xor, Type, fetch_xor, "xor.b" bits, reg)
#define __HEDDLE_INTEGER_ATOMICS(Type, sign, bits, reg)        \
    __HEDDLE_ORDERED_ATOMICS(Type, sign, bits, reg)            \
    __HEDDLE_FETCH(Add, Type, fetch_add, "add.u" bits, reg)    \
    __HEDDLE_FETCH(Exch, Type, exchange_n, "exch.b" bits, reg) \
    __HEDDLE_ATOMIC_CAS(Type, bits, reg)

__HEDDLE_INTEGER_ATOMICS(int, "s", "32", "r")
__HEDDLE_INTEGER_ATOMICS(unsigned, "u", "32", "r")
__HEDDLE_INTEGER_ATOMICS(unsigned long long, "u", "64", "l")
__HEDDLE_ORDERED_ATOMICS(long long, "s", "64", "l")
__HEDDLE_ATOMIC(Sub, int, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED), "add.u32", "r", 0u -)
__HEDDLE_ATOMIC(Sub, unsigned, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED), "add.u32", "r", 0u -)
__HEDDLE_ATOMIC(Inc, unsigned, __nvvm_atom_inc_gen_ui(address, value), "inc.u32", "r", )
__HEDDLE_ATOMIC(Dec, unsigned, __nvvm_atom_dec_gen_ui(address, value), "dec.u32", "r", )
__HEDDLE_FETCH(Add, float, fetch_add, "add.f32", "f")
__HEDDLE_FETCH(Add, double, fetch_add, "add.f64", "d")
__HEDDLE_ATOMIC(Exch, float, __builtin_bit_cast(float, atomicExch<>((int *)address, __builtin_bit_cast(int, value))),
                "exch.b32", "f", )

#undef __HEDDLE_INTEGER_ATOMICS
#undef __HEDDLE_ORDERED_ATOMICS
#undef __HEDDLE_ATOMIC_CAS
#undef __HEDDLE_FETCH
#undef __HEDDLE_ATOMIC
#undef __HEDDLE_SCOPED_CAS
#undef __HEDDLE_SCOPED_ATOMIC

/* The compiler makes this one a loop on the surrounding word, which only old targets need. */
__HEDDLE_REPLACEABLE unsigned short atomicCAS(unsigned short *address, unsigned short expected, unsigned short value)
{
    unsigned short old = expected;
    if (!__HEDDLE_SM(70))
        return __atomic_compare_exchange_n(address, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), old;
    __HEDDLE_VOLATILE_PTX("atom.cas.b16 %0, [%1], %2, %3;" : "=h"(old) : "l"(address), "h"(expected),
                          "h"(value) : "memory");
    return old;
}

/* Vectors of floats are atomic element by element. Before sm_90 there is no instruction for the whole. */
#if __HEDDLE_SM(90)
#define __HEDDLE_VECTOR_ATOMICS(suffix, scope)                                                                  \
    __HEDDLE_REPLACEABLE float2 atomicAdd##suffix(float2 *address, float2 v)                                    \
    {                                                                                                           \
        __HEDDLE_VOLATILE_PTX("atom" scope ".v2.f32.add {%0, %1}, [%2], {%0, %1};" : "+f"(v.x),                 \
                              "+f"(v.y) : "l"(address) : "memory");                                             \
        return v;                                                                                               \
    }                                                                                                           \
    __HEDDLE_REPLACEABLE float4 atomicAdd##suffix(float4 *address, float4 v)                                    \
    {                                                                                                           \
        __HEDDLE_VOLATILE_PTX("atom" scope ".v4.f32.add {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};" : "+f"(v.x), \
                              "+f"(v.y), "+f"(v.z), "+f"(v.w) : "l"(address) : "memory");                       \
        return v;                                                                                               \
    }
#else
#define __HEDDLE_VECTOR_ATOMICS(suffix, scope)                                                   \
    __HEDDLE_REPLACEABLE float2 atomicAdd##suffix(float2 *address, float2 v)                     \
    {                                                                                            \
        return float2{atomicAdd##suffix(&address->x, v.x), atomicAdd##suffix(&address->y, v.y)}; \
    }                                                                                            \
    __HEDDLE_REPLACEABLE float4 atomicAdd##suffix(float4 *address, float4 v)                     \
    {                                                                                            \
        return float4{atomicAdd##suffix(&address->x, v.x), atomicAdd##suffix(&address->y, v.y),  \
                      atomicAdd##suffix(&address->z, v.z), atomicAdd##suffix(&address->w, v.w)}; \
    }
#endif
__HEDDLE_VECTOR_ATOMICS(, "")
__HEDDLE_VECTOR_ATOMICS(_block, ".cta")
__HEDDLE_VECTOR_ATOMICS(_system, ".sys")
#undef __HEDDLE_VECTOR_ATOMICS
