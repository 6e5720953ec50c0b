/* Accesses whose lanes lie at known distances. Those that are close are moved as a window of whole registers, and
 * shuffled; that covers contiguous, reversed and strided accesses, and arrays of structs. */
#include "widen/memory.h"

enum {
    SPARSEST_WINDOW = 4, /* Elements in a window for each that is wanted. */
    LARGEST_WINDOW = 8 * 16,
};

/* Some neighbouring lanes of one chunk and one part. */
typedef struct {
    unsigned first, count;
    int64_t start;   /* The offset of the lowest byte that they touch from the address of the part's first lane. */
    unsigned extent; /* In elements from there; 0 if they are too far apart for a window. */
    bool flat, repeats;
    int elements[MOST_FIELDS * 16]; /* Where each field of each lane is, by field and then lane. */
} Run;

static Run run_at(const Group *group, unsigned span, unsigned first)
{
    Run run = {.first = first, .count = MIN(span, group->g->lanes), .start = INT64_MAX, .flat = true};
    int64_t places[MOST_FIELDS * 16], end = INT64_MIN, lead = shape_step(group->shape, first, span);
    unsigned total = group->count * run.count;
    bool regular = true;
    for (unsigned i = 0; i < total; i++) {
        int64_t step = shape_step(group->shape, first + i % run.count, span);
        run.flat &= step == lead;
        regular &= step % group->size == 0 && step > INT32_MIN && step < INT32_MAX;
        places[i] = regular ? step + group->offsets[i / run.count] : 0;
        run.start = MIN(run.start, places[i]);
        end = MAX(end, places[i]);
    }
    int64_t extent = (end - run.start) / group->size + 1;
    if (!regular || extent > MIN(SPARSEST_WINDOW * total, LARGEST_WINDOW))
        return run;
    run.extent = (unsigned)extent;
    bool taken[LARGEST_WINDOW] = {0};
    for (unsigned i = 0; i < total; i++) {
        run.elements[i] = (int)((places[i] - run.start) / group->size);
        run.repeats |= taken[run.elements[i]];
        taken[run.elements[i]] = true;
    }
    return run;
}

/* The elements that one access moves: a register's worth, or the least power of two that covers `extent`. */
static unsigned piece_size(const Group *group, unsigned extent)
{
    unsigned size = 1;
    while (size < extent && size * group->size < 4 * (int64_t)group->g->lanes)
        size *= 2;
    return size;
}

/* What lies between two readable elements is readable, so with all lanes active there is no need for masks: the last
 * load moves back to end where the window does. */
static Val load_whole_window(const Group *group, const Run *run, Val pointer)
{
    Unit *u = group->g->u;
    unsigned size = piece_size(group, run->extent / 2 + 1), pieces = 0;
    Val loaded[LARGEST_WINDOW];
    int elements[LARGEST_WINDOW];
    for (unsigned at = 0; at < run->extent; at += size) {
        unsigned start = MIN(at, run->extent - size);
        for (unsigned i = at; i < MIN(at + size, run->extent); i++)
            elements[i] = (int)(i + at - start);
        Val place = ir_offset(u, pointer, run->start + start * group->size);
        loaded[pieces++] = finish_access(group, ir_load(u, LLVMVectorType(group->type, size), place));
    }
    return vector_shuffle(u, vector_concat(u, loaded, pieces), elements, run->extent);
}

/* Loads a window, or stores `values` to it, touching only the elements of active lanes. */
static Val move_window(const Group *group, const Run *run, Val pointer, Val mask, Val values)
{
    Unit *u = group->g->u;
    if (!mask && !values)
        return load_whole_window(group, run, pointer);
    int sources[LARGEST_WINDOW], lanes[LARGEST_WINDOW];
    for (unsigned i = 0; i < LARGEST_WINDOW; i++)
        sources[i] = lanes[i] = -1;
    for (unsigned i = 0; i < group->count * run->count; i++) {
        sources[run->elements[i]] = (int)i;
        lanes[run->elements[i]] = (int)(i % run->count);
    }

    unsigned size = piece_size(group, run->extent), pieces = 0;
    Val moved[LARGEST_WINDOW], all = LLVMConstAllOnes(LLVMVectorType(u->i1, run->count));
    for (unsigned at = 0; at < run->extent; at += size)
        moved[pieces++] =
            masked_access(group, values ? "masked.store" : "masked.load", LLVMVectorType(group->type, size),
                          values ? vector_shuffle(u, values, sources + at, size) : NULL,
                          ir_offset(u, pointer, run->start + at * group->size),
                          vector_shuffle(u, mask ? mask : all, lanes + at, size));
    return values ? NULL : vector_concat(u, moved, pieces);
}

static Val field_pointer(const Group *group, Val part, unsigned span, unsigned lane, unsigned field)
{
    return ir_offset(group->g->u, part, shape_step(group->shape, lane, span) + group->offsets[field]);
}

/* A pointer for a run that is the same in all its lanes, and safe to read even if none of them is active. */
static Val if_active(Gang *g, Val pointer, Val mask)
{
    Unit *u = g->u;
    if (!mask)
        return pointer;
    Val bits = ir_bitcast(u, mask, LLVMIntTypeInContext(u->context, LLVMGetVectorSize(LLVMTypeOf(mask))));
    return ir_select(u, ir_compare_int(u, LLVMIntNE, bits, 0), pointer, g->place.block);
}

static void load_run(const Group *group, const Run *run, Val part, unsigned span, Val mask, Val *fields)
{
    Unit *u = group->g->u;
    Val window = run->extent && !run->flat ? move_window(group, run, part, mask, NULL) : NULL;
    for (unsigned f = 0; f < group->count; f++) {
        if (window) {
            fields[f] = vector_shuffle(u, window, run->elements + (size_t)f * run->count, run->count);
        } else if (run->flat) {
            Val pointer = if_active(group->g, field_pointer(group, part, span, run->first, f), mask);
            fields[f] = arithmetic_splat(u, finish_access(group, ir_load(u, group->type, pointer)), run->count);
        } else {
            fields[f] = LLVMGetPoison(LLVMVectorType(group->type, run->count));
            for (unsigned i = 0; i < run->count; i++) {
                Val value =
                    finish_access(group, ir_load(u, group->type, field_pointer(group, part, span, run->first + i, f)));
                fields[f] = LLVMBuildInsertElement(u->b, fields[f], value, ir_int(u->i32, i), "");
            }
        }
    }
}

static void store_run(const Group *group, const Run *run, Val part, unsigned span, Val mask)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Val fields[MOST_FIELDS];
    for (unsigned f = 0; f < group->count; f++)
        fields[f] = vector_slice(u, group->values[f][run->first / g->lanes], run->first % g->lanes, run->count);
    if (run->extent) {
        move_window(group, run, part, mask, vector_concat(u, fields, group->count));
        return;
    }
    for (unsigned i = 0; i < run->count; i++)
        for (unsigned f = 0; f < group->count; f++)
            finish_access(group, ir_store(u, LLVMBuildExtractElement(u->b, fields[f], ir_int(u->i32, i), ""),
                                          field_pointer(group, part, span, run->first + i, f)));
}

void move_by_pattern(Group *group, const Val *parts, unsigned span, Vec mask)
{
    Gang *g = group->g;
    unsigned count = MIN(span, g->lanes);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        group->values[f] = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++) {
        Val pieces[MOST_FIELDS][16], fields[MOST_FIELDS];
        for (unsigned i = 0; i < g->lanes / count; i++) {
            Run run = run_at(group, span, c * g->lanes + i * count);
            Val active = mask ? vector_slice(g->u, mask[c], i * count, count) : NULL;
            if (group->stores) {
                store_run(group, &run, parts[run.first / span], span, active);
                continue;
            }
            load_run(group, &run, parts[run.first / span], span, active, fields);
            for (unsigned f = 0; f < group->count; f++)
                pieces[f][i] = fields[f];
        }
        for (unsigned f = 0; f < group->count && !group->stores; f++)
            group->values[f][c] = vector_concat(g->u, pieces[f], g->lanes / count);
    }
}

bool has_window(const Group *group, unsigned span)
{
    Run first = run_at(group, span, 0);
    return first.extent && !(first.flat && group->stores);
}

bool suits_masks(const Group *group, unsigned span)
{
    unsigned smallest = group->g->u->target->masked_bytes;
    for (unsigned first = 0; first < group->g->width; first += MIN(span, group->g->lanes)) {
        Run run = run_at(group, span, first);
        if (!(run.flat && !group->stores) && !(run.extent && !run.repeats && smallest && group->size >= smallest))
            return false;
    }
    return true;
}
