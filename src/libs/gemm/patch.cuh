/* What all the product's kernels share: which tile of d a block makes, and the epilogue. */
#pragma once
#include "libs/common/elements.cuh"
#include "libs/gemm/product.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define INLINE __attribute__((always_inline))

template <class T> DEVICE T least(T a, T b) { return b < a ? b : a; }

/* ---- Tiles ---- */

struct Tile {
    int64_t row, column;
    int64_t first, depth; /* Its share of k. */
    unsigned member;      /* Of a and b. */
    unsigned slice;       /* The member of d. */
};

DEVICE unsigned operator/(unsigned x, const Divisor &d) { return (__umulhi(x, d.multiplier) + x) >> d.shift; }
DEVICE unsigned operator%(unsigned x, const Divisor &d) { return x - x / d * d.value; }

/* Each band begins at the side where the last ended. */
DEVICE Tile tile_at(const Product &p, unsigned index, unsigned rows, unsigned columns)
{
    const Tiling &t = p.tiling;
    unsigned slice = index / t.per_slice, band = index % t.per_slice / t.per_band,
             within = index % t.per_slice % t.per_band;
    bool is_full = band < t.full_bands;
    unsigned i = band * t.height.value + (is_full ? within % t.height : within % t.last_height);
    unsigned j = is_full ? within / t.height : within / t.last_height;
    int64_t first = slice % t.splits * p.depth;
    return {(int64_t)i * rows,
            (int64_t)(band % 2 ? t.across - 1 - j : j) * columns,
            first,
            least(p.depth, p.k - first),
            slice / t.splits,
            slice};
}

DEVICE bool is_unwanted(const Product &p, const Tile &tile, int rows, int columns)
{
    return p.epilogue.part == PART_LOWER ? tile.row + rows <= tile.column
                                         : p.epilogue.part == PART_UPPER && tile.column + columns <= tile.row;
}

/* ---- Elements ---- */

/* One member of a term. */
struct View {
    char *base;
    int64_t origin, row_step, column_step;

    DEVICE View(const Term &t, unsigned member)
        : base(t.pointers ? (char *)t.pointers[member] + (size_t)t.data : (char *)t.data),
          origin(t.pointers ? 0 : member * t.stride), row_step(t.row_step), column_step(t.column_step)
    {
    }
    DEVICE int64_t at(int64_t row, int64_t column) const { return origin + row * row_step + column * column_step; }

    /* The part that begins at this element. */
    DEVICE View from(int64_t row, int64_t column) const
    {
        View part = *this;
        part.origin = at(row, column);
        return part;
    }
};

DEVICE bool is_present(const Term &t) { return t.data || t.pointers; }

/* Two ways to reach elements as values of type T. */
template <class T, class Stored> struct Known {
    DEVICE T load(const void *base, int64_t at) const { return T(((const Stored *)base)[at]); }
    DEVICE void store(void *base, int64_t at, T x) const { ((Stored *)base)[at] = Stored(x); }
};

template <class T> struct Unknown {
    cudaDataType type;
    DEVICE T load(const void *base, int64_t at) const { return load_converted<T>(base, type, at); }
    DEVICE void store(void *base, int64_t at, T x) const { store_converted(base, type, at, x); }
};

/* The types that code is made for: T; also halves and bfloat16s, if T is float; or all, which takes a call for each of
 * the others, and so more registers than the fast kernels can spare. */
enum class Types { OWN, FLOATS, ALL };

/* Calls `use` with a way to reach this type, so that its loops hold no switch. */
template <class T, Types TYPES, class Use> DEVICE void with_type(cudaDataType type, Use use)
{
    constexpr bool HALVES = __is_same(T, float) && TYPES != Types::OWN;
    if (type == Precision<T>::type || (!HALVES && TYPES != Types::ALL))
        return use(Known<T, T>());
    if constexpr (HALVES) {
        if (type == CUDA_R_16F)
            return use(Known<T, __half>());
        if (type == CUDA_R_16BF || TYPES != Types::ALL)
            return use(Known<T, __nv_bfloat16>());
    }
    if constexpr (TYPES == Types::ALL)
        use(Unknown<T>{type});
}

DEVICE float scale_at(const float *scale) { return scale ? *scale : 1; }

template <class T, Types TYPES> struct Factors {
    T alpha, beta;

    DEVICE explicit Factors(const Product &p)
        : alpha(Real<T>(scale_at(p.epilogue.a_scale)) * scale_at(p.epilogue.b_scale) * read(p.alpha)),
          beta(is_present(p.c) ? Real<T>(scale_at(p.epilogue.c_scale)) * read(p.beta) : T{})
    {
    }

    static DEVICE T read(const Factor &f)
    {
        T value = number<T>(Real<T>(f.re), Real<T>(f.im));
        if (f.pointer)
            with_type<T, TYPES>(f.type, [&](auto way) INLINE { value = way.load(f.pointer, 0); });
        return value;
    }
};

/* ---- GELU, in its form with tanh: x (1 + tanh(u)) / 2, where u = LINEAR x + CUBIC x^3 ---- */

constexpr float LINEAR = 0.7978845608F, CUBIC = LINEAR * 0.044715F;

DEVICE float gelu_gate(float x) { return __fdividef(1, 1 + __expf(-2 * x * (LINEAR + CUBIC * x * x))); }

DEVICE float gelu_slope(float x)
{
    float gate = gelu_gate(x);
    return gate + 2 * x * gate * (1 - gate) * (LINEAR + 3 * CUBIC * x * x);
}

/* Half the work, and good to the last place of a half. */
DEVICE float rough_gelu(float x)
{
#if __CUDA_ARCH__ >= 750
    float tanh, half = x / 2;
    asm("tanh.approx.f32 %0, %1;" : "=f"(tanh) : "f"(x * (LINEAR + CUBIC * (x * x))));
    return half + half * tanh;
#else
    return x * gelu_gate(x);
#endif
}

/* ---- Patches ---- */

struct Times {
    template <class T> DEVICE T operator()(T a, T b) const { return a * b; }
};

/* Where mma and wgmma leave a thread's sums, counted from the first. */
template <int COUNT> struct Fragments {
    static constexpr int SIZE = COUNT;
    static DEVICE int row(int i) { return i / 2 % 2 * 8; }
    static DEVICE int column(int i) { return i / 4 * 8 + i % 2; }
};

/* Some of a thread's elements of d, which lie as `Layout` says. Those beyond d's edges are made of the edges' values,
 * so only stores need tests. */
template <class T, class Layout, Types TYPES = Types::FLOATS> struct Patch {
    static constexpr int SIZE = Layout::SIZE;
    const Product &p;
    int64_t row, column;
    unsigned member;
    T x[SIZE];

    /* Takes the first of a thread's sums and moves up the rest, so that a loop over its patches can stay rolled. */
    template <class Sum, int COUNT> DEVICE void take(Sum (&sums)[COUNT])
    {
        UNROLLED for (int i = 0; i < SIZE; i++) x[i] = __builtin_bit_cast(T, sums[i]);
        UNROLLED for (int i = SIZE; i < COUNT; i++) sums[i - SIZE] = sums[i];
    }

    template <class Change> DEVICE void map(Change change)
    {
        UNROLLED for (int i = 0; i < SIZE; i++) x[i] = change(x[i]);
    }

    DEVICE int64_t row_of(int i) const { return least(row + Layout::row(i), p.m - 1); }
    DEVICE int64_t column_of(int i) const { return least(column + Layout::column(i), p.n - 1); }

    template <Types AMONG = TYPES, bool BY_ROW = true, bool BY_COLUMN = true, class Change>
    DEVICE void combine(const Term &t, Change change)
    {
        if (!is_present(t))
            return;
        View view(t, member);
        with_type<T, AMONG>(t.type, [&](auto way) INLINE {
            UNROLLED for (int i = 0; i < SIZE; i++)
            {
                T y = way.load(view.base, view.at(BY_ROW ? row_of(i) : 0, BY_COLUMN ? column_of(i) : 0));
                x[i] = change(x[i], conjugated(y, t.conjugate));
            }
        });
    }

    template <Types AMONG = TYPES, class Change> DEVICE void combine_vector(const Term &t, Change change)
    {
        t.row_step ? combine<AMONG, true, false>(t, change) : combine<AMONG, false, true>(t, change);
    }

    /* Calls `use` with the number of each element that is to be written. */
    template <class Use> DEVICE void for_wanted(Use use) const
    {
        constexpr int64_t FAR = 1 << 20;
        auto near = [](int64_t distance) INLINE { return (int)-least(-least(distance, FAR), FAR); };
        int rows = near(p.m - row), columns = near(p.n - column);
        int lowest = p.epilogue.part == PART_LOWER ? near(column - row) : -FAR;
        int highest = p.epilogue.part == PART_UPPER ? near(column - row) : FAR;
        UNROLLED for (int i = 0; i < SIZE; i++)
        {
            int below = Layout::row(i) - Layout::column(i);
            if ((Layout::row(i) < rows) & (Layout::column(i) < columns) & (below >= lowest) & (below <= highest))
                use(i);
        }
    }

    DEVICE void store(const Term &t) const
    {
        View view = View(t, member).from(row, column);
        with_type<T, TYPES>(t.type, [&](auto way) INLINE {
            for_wanted([&](int i) INLINE { way.store(view.base, view.at(Layout::row(i), Layout::column(i)), x[i]); });
        });
    }

    /* ---- The epilogue's steps ---- */

    /* With a factor of 1 it keeps every bit, which is how sums of integers pass. */
    DEVICE void scale(T factor)
    {
        if (!(factor == number<T>(1)))
            map([&](T value) INLINE { return factor == T{} ? factor : value * factor; });
    }

    DEVICE void scale_product(T alpha)
    {
        scale(alpha);
        combine_vector<Types::OWN>(p.epilogue.a_scales, Times());
        combine_vector<Types::OWN>(p.epilogue.b_scales, Times());
    }

    DEVICE void add_c(T beta)
    {
        if (!(beta == T{}))
            combine(p.c, [&](T value, T c) INLINE { return value + beta * c; });
    }

    DEVICE void add_bias()
    {
        combine_vector(p.epilogue.bias, [](T value, T bias) INLINE { return value + bias; });
    }

    DEVICE void activate(bool roughly)
    {
        if constexpr (__is_floating_point(T))
            if (p.epilogue.activation == ACTIVATION_RELU)
                map([](T value) INLINE { return value < 0 ? 0 : value; });
        if constexpr (__is_same(T, float)) {
            if (p.epilogue.activation == ACTIVATION_GELU && !roughly)
                map([](T value) INLINE { return value * gelu_gate(value); });
            else if (p.epilogue.activation == ACTIVATION_GELU)
                map([](T value) INLINE { return rough_gelu(value); });
        }
    }

    /* All that is fused into a product's kernel, short of the store. */
    DEVICE void finish(const Factors<T, TYPES> &factors)
    {
        scale_product(factors.alpha);
        add_c(factors.beta);
        add_bias();
        activate(p.d.type != CUDA_R_32F);
    }
};
