/* The __nv_atomic_ functions, which take a memory order and a scope. Each is a relaxed access between fences. */
#pragma once
#include "atomics.h"
#include "memory.h"
#include "threads.h"

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

__HEDDLE_DEVICE void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    if (order == __NV_ATOMIC_RELAXED)
        return;
    if (scope <= __NV_THREAD_SCOPE_BLOCK)
        __threadfence_block();
    else if (scope <= __NV_THREAD_SCOPE_DEVICE)
        __threadfence();
    else
        __threadfence_system();
}

namespace __heddle
{
/* Orders the accesses that are made during its life. */
struct fenced {
    int order, scope;
    __HEDDLE_DEVICE fenced(int how, int where) : order(how), scope(where)
    {
        __nv_atomic_thread_fence(order >= __NV_ATOMIC_RELEASE ? order : __NV_ATOMIC_RELAXED, scope);
    }
    __HEDDLE_DEVICE ~fenced()
    {
        __nv_atomic_thread_fence(order == __NV_ATOMIC_RELEASE ? __NV_ATOMIC_RELAXED : order, scope);
    }
};

/* The integer that moves a value of 1, 2, 4 or 8 bytes, and the type that CUDA's older atomics have for a number. */
template <class _Type> using bits_of = typename registers_of_size<sizeof(_Type), sizeof(_Type) == 8>::type;
template <class _Type> struct operand {
    typedef _Type type;
};
template <> struct operand<long> : operand<long long> {
};
template <> struct operand<unsigned long> : operand<unsigned long long> {
};
template <class _Type> struct addend : operand<bits_of<_Type>> {
};
template <> struct addend<float> : operand<float> {
};
template <> struct addend<double> : operand<double> {
};
} // namespace __heddle

#define __HEDDLE_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __HEDDLE_IN_SCOPE(name, ...) \
    (scope == __NV_THREAD_SCOPE_SYSTEM ? name##_system(__VA_ARGS__) : name(__VA_ARGS__))

template <class _Type> __HEDDLE_DEVICE _Type __nv_atomic_load_n(const _Type *address, __HEDDLE_ORDER)
{
    __heddle::fenced fences(order, scope);
    return __heddle::bit_cast<_Type>((__heddle::bits_of<_Type>)*(const volatile __heddle::bits_of<_Type> *)address);
}
template <class _Type>
__HEDDLE_DEVICE void __nv_atomic_store_n(_Type *address, __heddle::same<_Type> value, __HEDDLE_ORDER)
{
    __heddle::fenced fences(order, scope);
    *(volatile __heddle::bits_of<_Type> *)address = __heddle::bit_cast<__heddle::bits_of<_Type>>(value);
}
template <class _Type>
__HEDDLE_DEVICE _Type __nv_atomic_exchange_n(_Type *address, __heddle::same<_Type> value, __HEDDLE_ORDER)
{
    typedef __heddle::bits_of<_Type> Bits;
    __heddle::fenced fences(order, scope);
    return __heddle::bit_cast<_Type>(__HEDDLE_IN_SCOPE(atomicExch, (Bits *)address, __heddle::bit_cast<Bits>(value)));
}
template <class _Type>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(_Type *address, _Type *expected, __heddle::same<_Type> value, bool,
                                                    int success_order, __HEDDLE_ORDER)
{
    typedef __heddle::bits_of<_Type> Bits;
    __heddle::fenced fences(order == __NV_ATOMIC_RELAXED ? success_order : __NV_ATOMIC_SEQ_CST, scope);
    Bits guess = __heddle::bit_cast<Bits>(*expected);
    Bits old = __HEDDLE_IN_SCOPE(atomicCAS, (Bits *)address, guess, __heddle::bit_cast<Bits>(value));
    *expected = __heddle::bit_cast<_Type>(old);
    return old == guess;
}

template <class _Type> __HEDDLE_DEVICE void __nv_atomic_load(const _Type *address, _Type *result, __HEDDLE_ORDER)
{
    *result = __nv_atomic_load_n(address, order, scope);
}
template <class _Type> __HEDDLE_DEVICE void __nv_atomic_store(_Type *address, const _Type *value, __HEDDLE_ORDER)
{
    __nv_atomic_store_n(address, *value, order, scope);
}
template <class _Type>
__HEDDLE_DEVICE void __nv_atomic_exchange(_Type *address, const _Type *value, _Type *result, __HEDDLE_ORDER)
{
    *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class _Type>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange(_Type *address, _Type *expected, const _Type *value, bool weak,
                                                  int success_order, __HEDDLE_ORDER)
{
    return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success_order, order, scope);
}

#define __HEDDLE_UPDATE(name, older, kind, sign)                                                                \
    template <class _Type>                                                                                      \
    __HEDDLE_DEVICE _Type __nv_atomic_fetch_##name(_Type *address, __heddle::same<_Type> value, __HEDDLE_ORDER) \
    {                                                                                                           \
        typedef typename __heddle::kind<_Type>::type Operand;                                                   \
        __heddle::fenced fences(order, scope);                                                                  \
        return __HEDDLE_IN_SCOPE(older, (Operand *)address, sign(Operand) value);                               \
    }                                                                                                           \
    template <class _Type>                                                                                      \
    __HEDDLE_DEVICE void __nv_atomic_##name(_Type *address, __heddle::same<_Type> value, __HEDDLE_ORDER)        \
    {                                                                                                           \
        __nv_atomic_fetch_##name(address, value, order, scope);                                                 \
    }
__HEDDLE_UPDATE(add, atomicAdd, addend, )
__HEDDLE_UPDATE(sub, atomicAdd, addend, -)
__HEDDLE_UPDATE(and, atomicAnd, operand, )
__HEDDLE_UPDATE(or, atomicOr, operand, )
__HEDDLE_UPDATE(xor, atomicXor, operand, )
__HEDDLE_UPDATE(min, atomicMin, operand, )
__HEDDLE_UPDATE(max, atomicMax, operand, )
#undef __HEDDLE_UPDATE
#undef __HEDDLE_IN_SCOPE
#undef __HEDDLE_ORDER
