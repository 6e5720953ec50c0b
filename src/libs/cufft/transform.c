/* A transform is one pass along each axis, and a pass is cut into tiles of neighbouring lines, which workers share.
 *
 * FFTW works on a tile where it lies if that suits it. Other tiles are copied to a buffer and back: those of long
 * columns, whose strides would thrash the cache, and those that are misaligned or in half precision. */
#include "libs/cufft/transform.h"

#include "libs/common/library.h"
#include "libs/cufft/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64,
    TILE_BYTES = 32 << 10,
    COLUMNS_BYTES = 2 * CACHE_LINE, /* The least width of a tile of columns... */
    LARGE_TILE_BYTES = 1 << 20,     /* ...unless it would exceed this. */
    SHORT_COLUMN = 32,              /* FFTW does these in registers, so their stride does no harm. */
    MEDIUM_COLUMN = 128,            /* FFTW does these several at once, if they lie side by side. */
    CACHED_BYTES = 256 << 10,       /* So much stays in the cache from one pass to the next, whatever its strides. */
    LONG_LINE = 1 << 14,            /* Worth sharing among workers. */
    PREFETCH_ROWS = 8,
    ITEMS_PER_PART = 4,
};

typedef struct {
    int last; /* The axis along which a real transform keeps half of the spectrum. */
    int64_t n[MAX_AXES];
    Array in, out;
    FftKind kind;
    bool inverse;
} Job;

typedef struct {
    int64_t count, in, out;
} Loop;

/* One side of a pass. */
typedef struct {
    char *start;
    cudaDataType type, computed;
    int64_t size, length; /* Of an element, and of a line. */
    Spacing spacing;      /* In the program's memory. */
    Spacing buffered;
    int64_t group_bytes; /* From one group of signals to the next. */
} Side;

typedef struct {
    Side in, out;
    Loop loops[MAX_RANK]; /* Over the lines; tiles run along the first. */
    int64_t width, tiles_across, tiles, items;
    bool buffered;
    Lines *whole, *rest; /* For a tile of `width` lines, and for the narrower one at the end. */
} Pass;

/* Workers share either each pass, or groups of small signals, which each takes through every pass. */
typedef struct {
    Job job; /* Of one group, if there are any. */
    int64_t groups, items;
    Pass passes[MAX_RANK];
    int pass_count;
    bool failed;
} Schedule;

/* ---- Tiles ---- */

static inline __attribute__((always_inline)) void copy_sized(const Side *side, char *memory, char *buffer,
                                                             int64_t lines, bool to_buffer, int64_t size)
{
    int64_t stride = side->spacing.stride * size, step = side->spacing.step * size, pitch = side->buffered.step * size;
    bool across = step < stride && lines > 1; /* The inner loop takes the short way through memory. */
    int64_t outer = across ? side->length : lines, inner = across ? lines : side->length;
    int64_t memory_outer = across ? stride : step, memory_inner = across ? step : stride;
    int64_t buffer_outer = across ? size : pitch, buffer_inner = across ? pitch : size;
    for (int64_t i = 0; i < outer; i++, memory += memory_outer, buffer += buffer_outer) {
        __builtin_prefetch(memory + PREFETCH_ROWS * memory_outer);
        __builtin_prefetch(memory + PREFETCH_ROWS * memory_outer + CACHE_LINE);
#pragma GCC unroll 4
        for (int64_t j = 0; j < inner; j++) {
            char *here = memory + j * memory_inner, *there = buffer + j * buffer_inner;
            memcpy(to_buffer ? there : here, to_buffer ? here : there, size);
        }
    }
}

/* For adjacent columns, which stay side by side in the buffer. */
static void copy_rows(const Side *side, char *memory, char *buffer, int64_t lines, bool to_buffer)
{
    int64_t stride = side->spacing.stride * side->size, size = lines * side->size;
    for (int64_t i = 0; i < side->length; i++, memory += stride, buffer += side->buffered.stride * side->size) {
        for (int64_t ahead = 0; to_buffer && ahead < size; ahead += CACHE_LINE)
            __builtin_prefetch(memory + PREFETCH_ROWS * stride + ahead);
        memcpy(to_buffer ? buffer : memory, to_buffer ? memory : buffer, size);
    }
}

static inline __attribute__((always_inline)) void copy_tile(const Side *side, char *memory, char *buffer, int64_t lines,
                                                            bool to_buffer)
{
    if (side->buffered.stride > 1) {
        copy_rows(side, memory, buffer, lines, to_buffer);
        return;
    }
    switch (side->size) {
    case 2: copy_sized(side, memory, buffer, lines, to_buffer, 2); break;
    case 4: copy_sized(side, memory, buffer, lines, to_buffer, 4); break;
    case 8: copy_sized(side, memory, buffer, lines, to_buffer, 8); break;
    default: copy_sized(side, memory, buffer, lines, to_buffer, 16); break;
    }
}

static int64_t buffer_count(const Side *side, int64_t lines)
{
    return MAX(lines * side->buffered.step, side->length * side->buffered.stride);
}

/* Each buffer also holds the other's elements in half precision. */
static void run_buffered(const Pass *pass, const Lines *plan, int64_t lines, char *in, char *out, char *a, char *b)
{
    bool narrow = pass->in.type != pass->in.computed;
    copy_tile(&pass->in, in, narrow ? b : a, lines, true);
    if (narrow)
        elements_convert(a, pass->in.computed, b, pass->in.type, buffer_count(&pass->in, lines));
    lines_run(plan, a, b);
    if (narrow)
        elements_convert(a, pass->out.type, b, pass->out.computed, buffer_count(&pass->out, lines));
    copy_tile(&pass->out, out, narrow ? a : b, lines, false);
}

static size_t buffer_size_for(const Side *side, int64_t lines)
{
    return buffer_count(side, lines) * element_size(side->computed);
}

static void run_tiles(const void *context, size_t item)
{
    const Pass *pass = context;
    size_t buffer_size =
        round_up(MAX(buffer_size_for(&pass->in, pass->width), buffer_size_for(&pass->out, pass->width)), CACHE_LINE);
    char *buffers = pass->buffered ? call_allocate(2, buffer_size) : NULL;
    if (pass->buffered && !buffers)
        return;
    int64_t end = part_start(pass->tiles, item + 1, pass->items, 1);
    for (int64_t tile = part_start(pass->tiles, item, pass->items, 1); tile < end; tile++) {
        int64_t row = tile / pass->tiles_across;
        int64_t index[] = {tile % pass->tiles_across * pass->width, row % pass->loops[1].count,
                           row / pass->loops[1].count};
        char *in = pass->in.start, *out = pass->out.start;
        for (int i = 0; i < MAX_RANK; i++) {
            in += index[i] * pass->loops[i].in * pass->in.size;
            out += index[i] * pass->loops[i].out * pass->out.size;
        }
        int64_t lines = MIN(pass->width, pass->loops[0].count - index[0]);
        const Lines *plan = lines == pass->width ? pass->whole : pass->rest;
        if (pass->buffered)
            run_buffered(pass, plan, lines, in, out, buffers, buffers + buffer_size);
        else
            lines_run(plan, in, out);
    }
    free(buffers);
}

/* ---- Passes ---- */

/* The other axes, innermost first. Those that continue one another become one loop. */
static void find_loops(Loop loops[MAX_RANK], const Array *in, const Array *out, int axis, int last)
{
    int used = 0;
    for (int i = last; i >= 0; i--) {
        Loop loop = {out->count[i], in->stride[i], out->stride[i]}, *inner = &loops[used ? used - 1 : 0];
        if (i == axis || loop.count == 1)
            continue;
        if (used && loop.in == inner->count * inner->in && loop.out == inner->count * inner->out)
            inner->count *= loop.count;
        else
            loops[used++] = loop;
    }
    while (used < MAX_RANK)
        loops[used++] = (Loop){1, 0, 0};
}

static Side side_of(const Array *array, int axis, int64_t step, bool grouped)
{
    return (Side){.start = array->start,
                  .type = array->type,
                  .computed = element_precision(array->type),
                  .size = element_size(array->type),
                  .length = array->count[axis],
                  .spacing = {array->stride[axis], step},
                  .group_bytes = grouped ? array->count[0] * array->stride[0] * (int64_t)element_size(array->type) : 0};
}

/* FFTW makes vectors across short columns, and along long lines. An odd pitch spreads either over the cache's sets. */
static Spacing buffer_spacing(const Side *side, int64_t width)
{
    int64_t per_line = CACHE_LINE / element_size(side->computed);
    if (side->spacing.step == 1 && side->length <= MEDIUM_COLUMN && element_is_complex(side->type))
        return (Spacing){(divide_up(width, per_line) | 1) * per_line, 1};
    return (Spacing){1, (divide_up(side->length, per_line) | 1) * per_line};
}

static int64_t choose_width(const Pass *pass)
{
    int64_t line = MAX(pass->in.length * pass->in.size, pass->out.length * pass->out.size);
    int64_t width = TILE_BYTES / line;
    if (pass->in.spacing.stride > 1 || pass->out.spacing.stride > 1)
        width = MAX(width, MIN(COLUMNS_BYTES / pass->in.size, LARGE_TILE_BYTES / line));
    width = width < 4 ? MAX(width, 1) : width & ~3; /* Four of any precision keep the alignment. */
    return MIN(width, pass->loops[0].count);
}

static bool suits_fftw(const Pass *pass, bool real)
{
    const Side *in = &pass->in, *out = &pass->out;
    uint64_t addresses = (uintptr_t)in->start | (uintptr_t)out->start | in->group_bytes | out->group_bytes;
    for (int i = 0; i < MAX_RANK; i++) {
        int64_t move = i == 0 ? pass->width : 1;
        if (move < pass->loops[i].count)
            addresses |= move * pass->loops[i].in * in->size | move * pass->loops[i].out * out->size;
    }
    bool rows = in->spacing.stride == 1 && out->spacing.stride == 1;
    int64_t reach = in->length * MAX(in->spacing.stride, out->spacing.stride) * in->size;
    bool has_codelet = in->length <= MEDIUM_COLUMN && !(in->length & (in->length - 1));
    bool columns = in->length <= SHORT_COLUMN || (has_codelet && reach <= CACHED_BYTES);
    return in->type == in->computed && addresses % LINES_ALIGNMENT == 0 && (rows || (columns && !real));
}

static void add_pass(Schedule *s, const Array *in, const Array *out, int axis, FftKind kind)
{
    const Job *job = &s->job;
    Pass pass = {0};
    find_loops(pass.loops, in, out, axis, job->last);
    pass.in = side_of(in, axis, pass.loops[0].in, s->groups);
    pass.out = side_of(out, axis, pass.loops[0].out, s->groups);
    pass.width = choose_width(&pass);
    pass.in.buffered = buffer_spacing(&pass.in, pass.width);
    pass.out.buffered = buffer_spacing(&pass.out, pass.width);
    pass.buffered = !suits_fftw(&pass, kind == FFT_FROM_REAL || kind == FFT_TO_REAL);
    pass.tiles_across = divide_up(pass.loops[0].count, pass.width);
    pass.tiles = pass.tiles_across * pass.loops[1].count * pass.loops[2].count;

    int64_t length = job->n[axis];
    int64_t parts = s->groups ? 1 : call_parts(2 * log2(length + 1) * length * pass.width * pass.tiles);
    pass.items = parts == 1 ? 1 : MIN(pass.tiles, parts * ITEMS_PER_PART);
    LinesShape shape = {
        .length = length,
        .count = pass.width,
        .in = pass.buffered ? pass.in.buffered : pass.in.spacing,
        .out = pass.buffered ? pass.out.buffered : pass.out.spacing,
        .kind = kind,
        .parts = length < LONG_LINE ? 1 : MAX(parts / pass.tiles, 1),
        .is_double = element_real_type(in->type) == CUDA_R_64F,
        .in_place = !pass.buffered && in->start == out->start,
    };
    pass.whole = lines_acquire(&shape);
    shape.count = pass.loops[0].count % pass.width;
    pass.rest = shape.count ? lines_acquire(&shape) : NULL;
    s->failed |= !pass.whole || (shape.count && !pass.rest);
    s->passes[s->pass_count++] = pass;
}

/* ---- Transforms ---- */

/* Bytes from the first element to the end of the last, along the axes from `first` on. */
static size_t extent(const Array *array, int first, int last)
{
    int64_t elements = 1;
    for (int axis = first; axis <= last; axis++)
        elements += (array->count[axis] - 1) * array->stride[axis];
    return elements * element_size(array->type);
}

bool rows_coincide(int last, const Array *in, const Array *out)
{
    int64_t in_size = element_size(in->type), out_size = element_size(out->type);
    for (int axis = 0; axis < last; axis++) {
        if (in->count[axis] > 1 && in->stride[axis] * in_size != out->stride[axis] * out_size)
            return false;
    }
    return in->stride[last] == out->stride[last] && (in_size == out_size || in->stride[last] == 1);
}

static void add_outer_axes(Schedule *s, const Array *spectrum)
{
    for (int axis = s->job.last - 1; axis > 0; axis--) {
        if (s->job.n[axis] > 1)
            add_pass(s, spectrum, spectrum, axis, s->job.inverse ? FFT_INVERSE : FFT_FORWARD);
    }
}

static void run_groups(const void *context, size_t item)
{
    const Schedule *s = context;
    int64_t end = part_start(s->groups, item + 1, s->items, 1);
    for (int64_t group = part_start(s->groups, item, s->items, 1); group < end; group++)
        for (int i = 0; i < s->pass_count; i++) {
            Pass pass = s->passes[i];
            pass.in.start += group * pass.in.group_bytes;
            pass.out.start += group * pass.out.group_bytes;
            run_tiles(&pass, 0);
        }
}

static void run_passes(Job job, int64_t groups)
{
    Schedule s = {.job = job, .groups = groups, .items = MIN(groups, (int64_t)call_workers() * ITEMS_PER_PART)};
    if (job.kind == FFT_TO_REAL)
        add_outer_axes(&s, &job.in);
    add_pass(&s, &job.in, &job.out, job.last, job.kind);
    if (job.kind != FFT_TO_REAL)
        add_outer_axes(&s, &job.out);

    if (groups && !s.failed)
        call_in_parallel(s.items, run_groups, &s);
    for (Pass *pass = s.passes; pass < s.passes + s.pass_count; pass++) {
        if (!groups && !s.failed)
            call_in_parallel(pass->items, run_tiles, pass);
        lines_release(pass->whole);
        lines_release(pass->rest);
    }
}

static Job with_signals(Job job, int64_t first, int64_t count)
{
    job.n[0] = job.in.count[0] = job.out.count[0] = count;
    job.in.start = element_at(job.in.start, job.in.type, first * job.in.stride[0]);
    job.out.start = element_at(job.out.start, job.out.type, first * job.out.stride[0]);
    return job;
}

static void run_job(const void *arguments)
{
    Job job = *(const Job *)arguments;
    char *copy = NULL;
    if (job.in.start == job.out.start && !rows_coincide(job.last, &job.in, &job.out)) {
        size_t size = extent(&job.in, 0, job.last);
        if (!(copy = call_allocate(size, 1)))
            return;
        job.in.start = memcpy(copy, job.in.start, size);
    }
    int64_t signal = extent(&job.out, 1, job.last), group = MAX(TILE_BYTES / signal, 1), groups = job.n[0] / group;
    if (job.last == 1 || signal > CACHED_BYTES || groups < (int64_t)call_workers() * ITEMS_PER_PART)
        groups = 0;
    if (groups)
        run_passes(with_signals(job, 0, group), groups);
    if (groups * group < job.n[0])
        run_passes(with_signals(job, groups * group, job.n[0] - groups * group), 0);
    free(copy);
}

size_t array_size(const Array *array) { return extent(array, 0, MAX_RANK); }

Array transform_array(const Transform *t, const Layout *layout, void *start, bool in_place)
{
    Array array = {.start = start, .type = layout->type, .count = {t->batch}};
    for (int i = 0; i < MAX_RANK; i++)
        array.count[i + 1] = i < t->rank ? t->n[i] : 1;
    int64_t row = array.count[t->rank], half = row / 2 + 1;
    if (t->in.type != t->out.type && element_is_complex(layout->type))
        row = array.count[t->rank] = half;
    else if (t->in.type != t->out.type && in_place)
        row = 2 * half;
    int64_t stride = layout->packed ? 1 : layout->stride;
    for (int axis = t->rank; axis > 0; axis--) {
        array.stride[axis] = stride;
        stride *= !layout->packed ? layout->embed[axis - 1] : axis == t->rank ? row : array.count[axis];
    }
    array.stride[0] = layout->packed ? stride : layout->distance;
    return array;
}

/* Leaves out the gaps between signals, or between the rows of interleaved ones. */
static HeddleRange range_of(const Array *array, int last)
{
    size_t size = element_size(array->type), signal = extent(array, 1, last);
    if (array->stride[0] * size > signal)
        return matrix_span(array->start, signal / size, array->count[0], array->stride[0], size);
    if (last == 1 && array->stride[1] * size > extent(array, 0, 0))
        return matrix_span(array->start, extent(array, 0, 0) / size, array->count[1], array->stride[1], size);
    return span(array->start, extent(array, 0, last));
}

CUresult transform_launch(Call *call, const Transform *transform, Array in, Array out, bool inverse)
{
    Job job = {.last = transform->rank, .n = {transform->batch}, .in = in, .out = out};
    memcpy(job.n + 1, transform->n, sizeof transform->n);
    job.kind = !element_is_complex(transform->in.type)    ? FFT_FROM_REAL
               : !element_is_complex(transform->out.type) ? FFT_TO_REAL
               : inverse                                  ? FFT_INVERSE
                                                          : FFT_FORWARD;
    job.inverse = job.kind == FFT_INVERSE || job.kind == FFT_TO_REAL;
    if (library_uses_kernels())
        return transform_queue(call->stream, job.last, in, out, job.inverse);

    bool overwrites = job.kind == FFT_TO_REAL && transform->rank > 1;
    (overwrites ? call_updates : call_reads)(call, range_of(&job.in, job.last));
    call_writes(call, range_of(&job.out, job.last));
    lines_start();
    return call_run(call, run_job, &job, sizeof job);
}
