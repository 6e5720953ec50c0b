/* Address spaces, and loads and stores with a cache hint. */
#pragma once
#include "../vector_types.h"
#include "intrinsic.h"

#define __HEDDLE_SPACE(Name, name, test, number)                                                         \
    __HEDDLE_DEVICE unsigned __is##Name(const void *address) { return __nvvm_isspacep_##test(address); } \
    __HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *address)                          \
    {                                                                                                    \
        return (__SIZE_TYPE__)(const __attribute__((address_space(number))) void *)address;              \
    }                                                                                                    \
    __HEDDLE_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ offset)                               \
    {                                                                                                    \
        return (void *)(__attribute__((address_space(number))) void *)offset;                            \
    }
__HEDDLE_SPACE(Global, global, global, 1)
__HEDDLE_SPACE(Shared, shared, shared, 3)
__HEDDLE_SPACE(Constant, constant, const, 4)
__HEDDLE_SPACE(Local, local, local, 5)
#undef __HEDDLE_SPACE

__HEDDLE_DEVICE unsigned __isGridConstant(const void *address)
{
    unsigned result;
    asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(result) : "l"(address));
    return result;
}
__HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_grid_constant(const void *address)
{
    __SIZE_TYPE__ offset;
    asm("cvta.to.param.u64 %0, %1;" : "=l"(offset) : "l"(address));
    return offset;
}
__HEDDLE_DEVICE void *__cvta_grid_constant_to_generic(__SIZE_TYPE__ offset)
{
    void *address;
    asm("cvta.param.u64 %0, %1;" : "=l"(address) : "l"(offset));
    return address;
}
__HEDDLE_DEVICE unsigned __nvvm_get_smem_pointer(void *address) { return __cvta_generic_to_shared(address); }

/* The shared memory of a cluster's other blocks, from sm_90. */
__HEDDLE_DEVICE unsigned __isCtaShared(const void *address) { return __isShared(address); }
__HEDDLE_DEVICE unsigned __isClusterShared(const void *address) { return __nvvm_isspacep_shared_cluster(address); }
__HEDDLE_DEVICE unsigned __cluster_query_shared_rank(const void *address) { return __nvvm_getctarank((void *)address); }
__HEDDLE_DEVICE void *__cluster_map_shared_rank(const void *address, unsigned rank)
{
    return __nvvm_mapa((void *)address, rank);
}

/* How long L2 should keep an access's data is only a hint, which clang has no way to attach to a pointer. */
__HEDDLE_DEVICE void *__nv_associate_access_property(const void *address, unsigned long long)
{
    return (void *)address;
}

namespace __heddle
{
/* The registers that carry a value to or from memory in one access. */
template <int _Size, bool _Wide> struct registers_of_size {
};
#define __HEDDLE_REGISTERS(size, wide, Type)           \
    template <> struct registers_of_size<size, wide> { \
        typedef Type type;                             \
    };
__HEDDLE_REGISTERS(1, false, unsigned char)
__HEDDLE_REGISTERS(2, false, unsigned short)
__HEDDLE_REGISTERS(4, false, unsigned)
__HEDDLE_REGISTERS(8, false, uint2)
__HEDDLE_REGISTERS(16, false, uint4)
__HEDDLE_REGISTERS(8, true, unsigned long long)
__HEDDLE_REGISTERS(16, true, ulonglong2)
#undef __HEDDLE_REGISTERS

template <class _Type> constexpr bool has_wide_elements()
{
    return (sizeof(_Type) == 8 && !__is_class(_Type)) || __is_same(_Type, double2) || __is_same(_Type, longlong2) ||
           __is_same(_Type, ulonglong2);
}
template <class _Type> using registers = typename registers_of_size<sizeof(_Type), has_wide_elements<_Type>()>::type;
} // namespace __heddle

/* For each kind of registers: its type, PTX's type, the operands after the address, and their constraints. */
#define __HEDDLE_ACCESSES(X, hint, mode)                                                                    \
    X(hint, unsigned char, unsigned short, ".u8", "%0", "%1", mode "h"(v))                                  \
    X(hint, unsigned short, unsigned short, ".u16", "%0", "%1", mode "h"(v))                                \
    X(hint, unsigned, unsigned, ".u32", "%0", "%1", mode "r"(v))                                            \
    X(hint, unsigned long long, unsigned long long, ".u64", "%0", "%1", mode "l"(v))                        \
    X(hint, uint2, uint2, ".v2.u32", "{%0, %1}", "%2", mode "r"(v.x), mode "r"(v.y))                        \
    X(hint, ulonglong2, ulonglong2, ".v2.u64", "{%0, %1}", "%2", mode "l"(v.x), mode "l"(v.y))              \
    X(hint, uint4, uint4, ".v4.u32", "{%0, %1, %2, %3}", "%4", mode "r"(v.x), mode "r"(v.y), mode "r"(v.z), \
      mode "r"(v.w))

#define __HEDDLE_LOAD(hint, Type, Held, type, value, where, ...)             \
    __HEDDLE_DEVICE Type load_##hint(const Type *address)                    \
    {                                                                        \
        Held v;                                                              \
        __HEDDLE_VOLATILE_PTX("ld.global." #hint type " " value ", [" where  \
                              "];" : __VA_ARGS__ : "l"(address) : "memory"); \
        return v;                                                            \
    }
#define __HEDDLE_STORE(hint, Type, Held, type, value, where, ...)                               \
    __HEDDLE_DEVICE void store_##hint(Type *address, Held v)                                    \
    {                                                                                           \
        __HEDDLE_VOLATILE_PTX("st.global." #hint type " [" where "], " value ";" ::__VA_ARGS__, \
                              "l"(address) : "memory");                                         \
    }

#define __HEDDLE_HINTED_LOAD(hint)                                                      \
    namespace __heddle                                                                  \
    {                                                                                   \
    __HEDDLE_ACCESSES(__HEDDLE_LOAD, hint, "=")                                         \
    }                                                                                   \
    template <class _Type, class _Raw = __heddle::registers<_Type>>                     \
    __HEDDLE_DEVICE _Type __ld##hint(const _Type *address)                              \
    {                                                                                   \
        return __heddle::bit_cast<_Type>(__heddle::load_##hint((const _Raw *)address)); \
    }
#define __HEDDLE_HINTED_STORE(hint)                                               \
    namespace __heddle                                                            \
    {                                                                             \
    __HEDDLE_ACCESSES(__HEDDLE_STORE, hint, "")                                   \
    }                                                                             \
    template <class _Type, class _Raw = __heddle::registers<_Type>>               \
    __HEDDLE_DEVICE void __st##hint(_Type *address, __heddle::same<_Type> value)  \
    {                                                                             \
        __heddle::store_##hint((_Raw *)address, __heddle::bit_cast<_Raw>(value)); \
    }
__HEDDLE_HINTED_LOAD(ca)
__HEDDLE_HINTED_LOAD(cg)
__HEDDLE_HINTED_LOAD(cs)
__HEDDLE_HINTED_LOAD(lu)
__HEDDLE_HINTED_LOAD(cv)
__HEDDLE_HINTED_STORE(wb)
__HEDDLE_HINTED_STORE(cg)
__HEDDLE_HINTED_STORE(cs)
__HEDDLE_HINTED_STORE(wt)
namespace __heddle
{
__HEDDLE_ACCESSES(__HEDDLE_LOAD, nc, "=")
}
#undef __HEDDLE_HINTED_STORE
#undef __HEDDLE_HINTED_LOAD
#undef __HEDDLE_STORE
#undef __HEDDLE_LOAD
#undef __HEDDLE_ACCESSES

/* Loads through the read-only cache. These are overloads, not a template, as programs add a template of their own.
 * The builtins let the compiler fold addresses, but it forgets their hint when it splits a vector. */
#define __HEDDLE_LDG_SCALAR(Type, Raw, builtin) \
    __HEDDLE_DEVICE Type __ldg(const Type *address) { return __nvvm_ldg_##builtin((const Raw *)address); }
#define __HEDDLE_LDG(Type)                                                                              \
    __HEDDLE_REPLACEABLE Type __ldg(const Type *address)                                                \
    {                                                                                                   \
        return __heddle::bit_cast<Type>(__heddle::load_nc((const __heddle::registers<Type> *)address)); \
    }
__HEDDLE_LDG_SCALAR(char, char, c)
__HEDDLE_LDG_SCALAR(signed char, char, c)
__HEDDLE_LDG_SCALAR(unsigned char, char, c)
__HEDDLE_LDG_SCALAR(short, short, s)
__HEDDLE_LDG_SCALAR(unsigned short, short, s)
__HEDDLE_LDG_SCALAR(int, int, i)
__HEDDLE_LDG_SCALAR(unsigned, int, i)
__HEDDLE_LDG_SCALAR(long, long, l)
__HEDDLE_LDG_SCALAR(unsigned long, long, l)
__HEDDLE_LDG_SCALAR(long long, long long, ll)
__HEDDLE_LDG_SCALAR(unsigned long long, long long, ll)
__HEDDLE_LDG_SCALAR(float, float, f)
__HEDDLE_LDG_SCALAR(double, double, d)
__HEDDLE_LDG(char2)
__HEDDLE_LDG(uchar2)
__HEDDLE_LDG(char4)
__HEDDLE_LDG(uchar4)
__HEDDLE_LDG(short2)
__HEDDLE_LDG(ushort2)
__HEDDLE_LDG(short4)
__HEDDLE_LDG(ushort4)
__HEDDLE_LDG(int2)
__HEDDLE_LDG(uint2)
__HEDDLE_LDG(int4)
__HEDDLE_LDG(uint4)
__HEDDLE_LDG(longlong2)
__HEDDLE_LDG(ulonglong2)
__HEDDLE_LDG(float2)
__HEDDLE_LDG(float4)
__HEDDLE_LDG(double2)
#undef __HEDDLE_LDG_SCALAR
