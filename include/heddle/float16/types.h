/* The type and its pair; see all.h. Their conversions are defined in conversions.h. */

/* The integer types that convert both ways, each with the name that CUDA's functions have for one of its size. */
#define __HEDDLE_INTEGERS(X)  \
    X(short, short)           \
    X(unsigned short, ushort) \
    X(int, int) X(unsigned, uint) X(long, ll) X(unsigned long, ull) X(long long, ll) X(unsigned long long, ull)

struct __align__(2) __HEDDLE_ONE {
protected:
    unsigned short __x;

public:
    __HEDDLE_ONE() = default;
    __HEDDLE_ANYWHERE constexpr __HEDDLE_ONE(const __HEDDLE_RAW &raw) : __x(raw.x) {}
    __HEDDLE_ANYWHERE __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw) { return __x = raw.x, *this; }
    __HEDDLE_ANYWHERE volatile __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw) volatile { return __x = raw.x, *this; }
    __HEDDLE_ANYWHERE volatile __HEDDLE_ONE &operator=(const volatile __HEDDLE_RAW &raw) volatile
    {
        return __x = raw.x, *this;
    }
    __HEDDLE_ANYWHERE operator __HEDDLE_RAW() const { return __HEDDLE_RAW{__x}; }
    __HEDDLE_ANYWHERE operator __HEDDLE_RAW() const volatile { return __HEDDLE_RAW{__x}; }

#ifdef __HEDDLE_WITH_CONVERSIONS
    __HEDDLE_ANYWHERE explicit __HEDDLE_ONE(__HEDDLE_OTHER value);
#define __HEDDLE_FROM(Type)                     \
    __HEDDLE_ANYWHERE __HEDDLE_ONE(Type value); \
    __HEDDLE_ANYWHERE __HEDDLE_ONE &operator=(Type value) { return *this = __HEDDLE_ONE(value); }
#define __HEDDLE_BOTH_WAYS(Type, name) __HEDDLE_FROM(Type) __HEDDLE_ANYWHERE operator Type() const;
    __HEDDLE_FROM(double)
    __HEDDLE_BOTH_WAYS(float, float)
    __HEDDLE_INTEGERS(__HEDDLE_BOTH_WAYS)
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_FROM
    __HEDDLE_ANYWHERE operator char() const;
    __HEDDLE_ANYWHERE operator signed char() const;
    __HEDDLE_ANYWHERE operator unsigned char() const;
    __HEDDLE_ANYWHERE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

struct __align__(4) __HEDDLE_TWO {
#ifdef __CUDA__
    /* With the second member, a pair stays in one register; otherwise clang splits it and joins it again. */
    __extension__ union {
        __extension__ struct {
            __HEDDLE_ONE x, y;
        };
        __heddle::pair_register __whole;
    };
#else
    __HEDDLE_ONE x, y;
#endif

    __HEDDLE_TWO() = default;
    __HEDDLE_ANYWHERE constexpr __HEDDLE_TWO(const __HEDDLE_ONE &low, const __HEDDLE_ONE &high) : x(low), y(high) {}
    __HEDDLE_ANYWHERE __HEDDLE_TWO(const __HEDDLE_RAW2 &raw) { *this = raw; }
    __HEDDLE_ANYWHERE __HEDDLE_TWO &operator=(const __HEDDLE_RAW2 &raw)
    {
        __builtin_memcpy((void *)this, &raw, sizeof raw);
        return *this;
    }
    __HEDDLE_ANYWHERE operator __HEDDLE_RAW2() const { return __heddle::bit_cast<__HEDDLE_RAW2>(*this); }
};
