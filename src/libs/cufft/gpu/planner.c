/* A transform as kernels: one pass along each axis. A pass whose lines do not fit a kernel is made of smaller ones.
 * Planning takes microseconds, so it is done at each execution, and temporaries last only as long as that. */
#include "libs/common/kernels.h"
#include "libs/cufft/gpu/pass.h"
#include "libs/cufft/transform.h"

#include <stdlib.h>

EMBED_KERNELS(passes);

enum {
    LARGEST_PRIME = 61, /* A stage takes time in proportion to its radix. Beyond this, Bluestein's method is faster. */
    LONGEST_MIXED = 4096,   /* It has at most eight stages. */
    LONGEST_PART = 1024,    /* Of a line that is split. */
    SECTOR = 32,            /* Bytes: the least that memory moves. */
    WIDE_ROW = 128,         /* Bytes of neighbouring columns that are worth taking together. */
    OVERLAPPING_BLOCKS = 3, /* If so many share a multiprocessor, some load while others compute. */
    MIXED_ELEMENTS = 2048,  /* Of a block, if its lines are short. */
};

typedef struct {
    CUstream stream;
    cudaDataType precision; /* Complex. */
    int64_t size;           /* Of an element in it. */
    int64_t most_shared, most_threads;
} Planner;

static CUresult run_complex(const Planner *p, Pass pass);

/* ---- Describing passes ---- */

static int64_t distance(const Loop *loop) { return MIN(llabs(loop->strides[IN]), llabs(loop->strides[OUT])); }

/* The loop with the shortest stride comes first, so the lines of a block are neighbours. */
static void add_loop(Pass *pass, Loop loop)
{
    assert(pass->loop_count < MOST_LOOPS);
    if (loop.count == 1)
        return;
    int at = pass->loop_count++;
    for (; at > 0 && distance(&pass->loops[at - 1]) > distance(&loop); at--)
        pass->loops[at] = pass->loops[at - 1];
    pass->loops[at] = loop;
    pass->lines *= loop.count;
}

static Side *side_of(Pass *pass, int which) { return which == IN ? &pass->in : &pass->out; }

static bool is_across(Pass pass, int which)
{
    return pass.loop_count && pass.loops[0].strides[which] < side_of(&pass, which)->step;
}

/* Gives `to` one of the sides of `from`, which has the same loops. */
static void copy_side(Pass *to, int which, Pass from, int from_which)
{
    *side_of(to, which) = *side_of(&from, from_which);
    for (int l = 0; l < from.loop_count; l++)
        to->loops[l].strides[which] = from.loops[l].strides[from_which];
}

static Pass in_place_on(Pass pass, int which)
{
    copy_side(&pass, which == IN ? OUT : IN, pass, which);
    return pass;
}

/* Cuts a pass in two, with a temporary between the halves that has `length` elements a line. If the input is in
 * columns then so is that. The caller returns first->out.data. */
static CUresult divide(const Planner *p, Pass pass, int64_t length, Pass *first, Pass *second)
{
    bool across = is_across(pass, IN);
    *first = *second = pass;
    first->out = (Side){.type = p->precision, .step = across ? (int64_t)pass.loops[0].count : 1};
    int64_t stride = length * first->out.step;
    for (int l = 0; l < pass.loop_count; l++) {
        first->loops[l].strides[OUT] = across && l == 0 ? 1 : stride;
        stride *= across && l == 0 ? 1 : (int64_t)pass.loops[l].count;
    }
    CUresult result = scratch_take(&first->out.data, (size_t)(stride * p->size), p->stream);
    copy_side(second, IN, *first, OUT);
    return result;
}

/* ---- Passes that are one kernel ---- */

static CUresult launch(const Planner *p, const char *kernel, Pass pass, uint64_t blocks, int64_t threads,
                       int64_t shared)
{
    if (blocks > INT32_MAX || pass.lines > UINT32_MAX)
        return CUDA_ERROR_NOT_SUPPORTED;
    pass.in.across = is_across(pass, IN);
    pass.out.across = is_across(pass, OUT);
    Launch shape = {{(unsigned)blocks}, {(unsigned)threads}, (size_t)shared, .stream = p->stream};
    return kernel_launch(&passes_kernels, shape, &pass, "%s_%c", kernel,
                         precision_letter(element_real_type(p->precision)));
}

static CUresult run_step(const Planner *p, const char *kernel, Pass pass, int64_t length)
{
    return launch(p, kernel, pass, divide_up(pass.lines * (uint64_t)length, THREADS), THREADS, 0);
}

/* Copies `filled` elements a line, and pads them with zeros to n. */
static CUresult run_copy(const Planner *p, Pass pass, int64_t filled, int64_t n)
{
    pass.filled = filled;
    pass.n = n;
    return run_step(p, "copy", pass, n);
}

/* Bytes of shared memory for a block of so many lines, or 0 if the kernel cannot have that many. */
typedef int64_t Demand(const Planner *p, Pass *pass, int64_t lines);

static int64_t points_for(const Pass *pass) { return pass->n < (int64_t)POINTS * FEW_POINTS ? FEW_POINTS : POINTS; }

static int64_t power_demand(const Planner *p, Pass *pass, int64_t lines)
{
    pass->pitch = (unsigned)(pass->n + pass->n / points_for(pass));
    if (is_across(*pass, IN) || is_across(*pass, OUT))
        pass->pitch |= (unsigned)MAX(WIDE_ROW / p->size / lines, 1);
    return lines * pass->n / points_for(pass) <= p->most_threads ? lines * pass->pitch * p->size : 0;
}

static int64_t mixed_demand(const Planner *p, Pass *pass, int64_t lines)
{
    pass->pitch = (unsigned)pass->n | 1;
    return lines <= THREADS ? (pass->n + 2 * lines * pass->pitch) * p->size + lines * LINE_BYTES : 0;
}

/* Chooses the lines of a block: enough for `elements`, and for columns enough to use the memory well. Returns the
 * shared memory that they need, or 0 if too few fit. */
static int64_t choose_block(const Planner *p, Pass *pass, Demand *demand, int64_t elements)
{
    bool across = is_across(*pass, IN) || is_across(*pass, OUT);
    int64_t least = across ? MIN(SECTOR / p->size, (int64_t)pass->loops[0].count) : 1;
    for (int64_t lines = MAX(elements / pass->n, across ? WIDE_ROW / p->size : 1); lines >= least; lines /= 2) {
        int64_t size = demand(p, pass, lines);
        pass->block_lines = (unsigned)lines;
        if (size && size <= p->most_shared / (lines / 2 >= least ? OVERLAPPING_BLOCKS : 1))
            return size;
    }
    return 0;
}

static int64_t fit_power(const Planner *p, Pass *pass)
{
    bool plain = pass->in.type == pass->out.type && !pass->in.halved && !pass->out.halved;
    return plain && pass->n > FEW_POINTS && is_power_of_two((uint64_t)pass->n)
               ? choose_block(p, pass, power_demand, points_for(pass) * THREADS / 2)
               : 0;
}

/* The odd radices come first, as their strides through shared memory meet no bank twice. */
static int64_t fit_mixed(const Planner *p, Pass *pass)
{
    int64_t rest = pass->n;
    pass->radices = 0;
    for (uint64_t prime = 2; prime <= LARGEST_PRIME && pass->n <= LONGEST_MIXED; prime++) {
        for (; rest % (int64_t)prime == 0; rest /= (int64_t)prime) {
            uint64_t last = pass->radices & 0xff;
            bool doubles = prime == 2 && (last == 2 || last == 4);
            pass->radices = doubles ? pass->radices + last : pass->radices << 8 | prime;
        }
    }
    return rest == 1 ? choose_block(p, pass, mixed_demand, MIXED_ELEMENTS) : 0;
}

/* False if no kernel takes the pass. */
static bool try_kernel(const Planner *p, Pass pass, CUresult *result)
{
    int64_t power = fit_power(p, &pass), shared = power ?: pass.folds ? 0 : fit_mixed(p, &pass);
    int64_t elements = pass.block_lines * pass.n;
    int64_t threads = power ? elements / points_for(&pass)
                            : MAX(threads_for(elements * THREADS / MIXED_ELEMENTS, (unsigned)p->most_threads), THREADS);
    const char *kernel = !power ? "mixed" : points_for(&pass) == POINTS ? "power" : "short_power";
    if (shared)
        *result = launch(p, kernel, pass, divide_up(pass.lines, pass.block_lines), threads, shared);
    return shared;
}

/* ---- Longer complex lines ---- */

static bool is_smooth(int64_t n)
{
    for (int64_t prime = 2; prime <= LARGEST_PRIME; prime++)
        while (n % prime == 0)
            n /= prime;
    return n == 1;
}

/* The line is a matrix of `rows` rows: its columns are transformed and twisted, then its rows, which become the
 * result's columns (Bailey, "FFTs in external or hierarchical memory", 1990). */
static CUresult run_split(const Planner *p, Pass pass)
{
    int64_t longest = MIN(LONGEST_PART, p->most_shared / (3 * SECTOR)), rows = 1; /* Two buffers, and the roots. */
    for (int64_t d = 2; d <= longest && (d * d <= pass.n || rows == 1); d++)
        rows = pass.n % d == 0 ? d : rows;
    int64_t columns = pass.n / rows;
    Pass down, along;
    CUresult result = pass.loop_count < MOST_LOOPS ? divide(p, pass, pass.n, &down, &along) : CUDA_ERROR_NOT_SUPPORTED;
    if (result != CUDA_SUCCESS)
        return result;
    add_loop(&down, (Loop){(uint64_t)columns, {down.in.step, down.out.step, 1}});
    down.n = rows, down.in.step *= columns, down.out.step *= columns;
    down.turn = -2.0 / (double)pass.n;
    add_loop(&along, (Loop){(uint64_t)rows, {along.in.step * columns, along.out.step}});
    along.n = columns, along.out.step *= rows;
    if (!try_kernel(p, down, &result))
        result = CUDA_ERROR_NOT_SUPPORTED;
    return scratch_return(result ?: run_complex(p, along), down.out.data, p->stream);
}

/* Convolves the lines of a pass that is in place with the chirp. */
static CUresult convolve(const Planner *p, Pass lines, int64_t chirp)
{
    Pass filter = {
        .n = lines.n, .inverse = !lines.inverse, .out = {.type = p->precision, .step = 1}, .lines = 1, .chirp = chirp};
    CUresult result = scratch_take(&filter.out.data, (size_t)(lines.n * p->size), p->stream);
    Pass product = lines, back = lines;
    product.in = filter.in = filter.out;
    back.inverse = !lines.inverse;
    result = result ?: run_step(p, "make_filter", filter, filter.n) ?: run_complex(p, filter) ?: run_complex(p, lines)
                 ?: run_step(p, "apply_filter", product, lines.n) ?: run_complex(p, back);
    return scratch_return(result, filter.out.data, p->stream);
}

/* Any length, as a convolution whose length is a power of two. */
static CUresult run_bluestein(const Planner *p, Pass pass)
{
    int64_t length = 1;
    while (length < 2 * pass.n - 1)
        length *= 2;
    Pass before, after;
    CUresult result = divide(p, pass, length, &before, &after);
    Pass padded = in_place_on(before, OUT);
    padded.n = length;
    before.chirp = after.chirp = pass.n;
    result = result ?: run_copy(p, before, pass.n, length) ?: convolve(p, padded, pass.n) ?: run_copy(p, after, pass.n, pass.n);
    return scratch_return(result, before.out.data, p->stream);
}

static CUresult run_complex(const Planner *p, Pass pass)
{
    CUresult result;
    return try_kernel(p, pass, &result) ? result : is_smooth(pass.n) ? run_split(p, pass) : run_bluestein(p, pass);
}

/* ---- Real lines ---- */

/* Takes the pairs of a real line for complex numbers, if its layout allows that. */
static bool pair_up(const Planner *p, Pass *pass)
{
    int real = pass->inverse ? OUT : IN;
    Pass pairs = *pass;
    int64_t odd = pass->n;
    for (int l = 0; l < pass->loop_count; l++) {
        odd |= pass->loops[l].strides[real];
        pairs.loops[l].strides[real] /= 2;
    }
    if (odd % 2 || side_of(pass, real)->step != 1)
        return false;
    pairs.n /= 2;
    pairs.in.type = pairs.out.type = p->precision;
    pairs.in.halved = pairs.out.halved = false;
    *pass = pairs;
    return true;
}

static CUresult run_pairs(const Planner *p, Pass pass)
{
    CUresult result;
    Pass fused = pass, result_alone = in_place_on(pass, OUT);
    fused.folds = true;
    if (try_kernel(p, fused, &result))
        return result;
    return pass.inverse ? run_step(p, "fold", pass, pass.n / 2 + 1) ?: run_complex(p, result_alone)
                        : run_complex(p, pass) ?: run_step(p, "fold", result_alone, pass.n / 2 + 1);
}

static CUresult run_real(const Planner *p, Pass pass)
{
    CUresult result;
    if (pair_up(p, &pass))
        return run_pairs(p, pass);
    if (try_kernel(p, pass, &result))
        return result;
    Pass widen, narrow;
    result = divide(p, pass, pass.n, &widen, &narrow) ?: run_copy(p, widen, pass.n, pass.n)
                 ?: run_complex(p, in_place_on(widen, OUT)) ?: run_copy(p, narrow, pass.n, pass.n);
    return scratch_return(result, widen.out.data, p->stream);
}

/* ---- Whole transforms ---- */

static Pass pass_along(int axis, const Array *in, const Array *out, bool inverse)
{
    Pass pass = {.n = MAX(in->count[axis], out->count[axis]),
                 .inverse = inverse,
                 .lines = 1,
                 .in = {in->start, in->type, .step = in->stride[axis]},
                 .out = {out->start, out->type, .step = out->stride[axis]}};
    for (int other = 0; other < MAX_AXES; other++)
        if (other != axis)
            add_loop(&pass, (Loop){(uint64_t)in->count[other], {in->stride[other], out->stride[other]}});
    return pass;
}

/* A packed array of the same shape, in the precision. */
static CUresult take_like(const Planner *p, Array *array)
{
    array->type = element_is_complex(array->type) ? p->precision : element_real_type(p->precision);
    int64_t stride = 1;
    for (int axis = MAX_AXES - 1; axis >= 0; stride *= array->count[axis--])
        array->stride[axis] = stride;
    return scratch_take(&array->start, (size_t)stride * element_size(array->type), p->stream);
}

static CUresult copy_array(const Planner *p, int last, const Array *from, const Array *to)
{
    return run_copy(p, pass_along(last, from, to, false), from->count[last], from->count[last]);
}

/* Along all axes but the batch and the last. The first pass also moves the data. */
static CUresult run_columns(const Planner *p, int last, const Array *from, const Array *to, bool inverse)
{
    CUresult result = CUDA_SUCCESS;
    for (int axis = last - 1; axis > 0 && !result; axis--, from = to)
        result = run_complex(p, pass_along(axis, from, to, inverse));
    return result;
}

static CUresult run_rows(const Planner *p, int last, const Array *in, const Array *out, bool inverse)
{
    Pass pass = pass_along(last, in, out, inverse);
    pass.in.halved = !element_is_complex(out->type);
    pass.out.halved = !element_is_complex(in->type);
    return in->type == out->type ? run_complex(p, pass) : run_real(p, pass);
}

CUresult transform_queue(CUstream stream, int last, Array in, Array out, bool inverse)
{
    bool to_real = !element_is_complex(out.type);
    cudaDataType complex_type = to_real ? in.type : out.type, precision = element_precision(complex_type);
    Planner p = {stream, precision, (int64_t)element_size(precision),
                 library_device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                 precision == CUDA_C_32F ? MOST_THREADS_SINGLE : MOST_THREADS_DOUBLE};
    bool narrow = complex_type != precision, columns_first = to_real && last > 1;
    bool copies_in = narrow || (in.start == out.start && !columns_first && !rows_coincide(last, &in, &out));
    Array from = in, to = out;
    CUresult result = copies_in || columns_first ? take_like(&p, &from) : CUDA_SUCCESS;
    if (copies_in)
        result = result ?: copy_array(&p, last, &in, &from);
    if (narrow)
        result = result ?: take_like(&p, &to);
    if (to_real)
        result = result ?: run_columns(&p, last, copies_in ? &from : &in, &from, true) ?: run_rows(&p, last, &from, &to, true);
    else
        result = result ?: run_rows(&p, last, &from, &to, inverse) ?: run_columns(&p, last, &to, &to, inverse);
    if (narrow)
        result = result ?: copy_array(&p, last, &to, &out);
    result = scratch_return(result, from.start == in.start ? NULL : from.start, stream);
    return scratch_return(result, to.start == out.start ? NULL : to.start, stream);
}
