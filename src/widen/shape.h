/* What is known, before a kernel runs, of how a value differs from lane to lane. */
#pragma once
#include "widen/flow.h"

typedef enum {
    GRADE_EXACT,
    /* A 32-bit value may have wrapped inside a part before it was extended, which puts lanes off by multiples of 2^32.
     * For an address that is as good as exact, given one active lane's: no object is large enough to hold both. */
    GRADE_MODULAR,
    GRADE_LIKELY, /* A guess, as for a clamped index: only comparing the lanes tells. */
} Grade;

/* A gang is divided into parts of `span` lanes. Within a part, the lanes' values differ as their offsets do, so one
 * scalar stands for the part. Besides, every lane's value equals its offset in the `known` lowest bits.
 *
 * A uniform value has one part and equal offsets; threadIdx.y * n in a 16 x 16 block has parts of 16 lanes; a value of
 * which nothing is known has parts of one lane; and the lane number is known in all its bits. */
typedef struct {
    uint16_t span; /* 0 until the analysis comes to the value. */
    uint8_t bits;  /* 0 if it is no integer or pointer. */
    uint8_t known;
    Grade grade;
    Level level;            /* LEVEL_LANE unless it is uniform. */
    const int64_t *offsets; /* One for each lane. Equal arrays are one array. */
} Shape;

/* The shapes for gangs of one width. */
typedef struct {
    Unit *u;
    unsigned width;
    bool huge_objects; /* Some object is that large after all. */
    Map offsets, by_value;
    const int64_t *zeros;
} Shapes;

Shapes *shapes_create(Unit *u, unsigned width, bool huge_objects);

Shape shape_of(Shapes *shapes, Val value);
void shape_record(Shapes *shapes, Val value, Shape shape);

Shape shape_varying(Shapes *shapes, Ty type);
Shape shape_uniform(Shapes *shapes, Ty type, Level level);

/* The shape of an instruction's result, from those of its operands. It is no phi, and does not load from a slot. */
Shape shape_infer(Shapes *shapes, Val inst);

/* The shape of a value that is either one. `level` says who agrees on which. */
Shape shape_join(Shapes *shapes, Shape a, Shape b, Level level);

/* What is left of a shape once the value has been through memory. */
Shape shape_stored(Shapes *shapes, Shape shape);

bool shape_equal(Shape a, Shape b);

/* The difference between a lane's value and that of the first lane of its group of `span`. */
int64_t shape_step(Shape shape, unsigned lane, unsigned span);

/* The size of the largest parts within which all lanes are equal. */
unsigned shape_flat_span(const Shapes *shapes, Shape shape);

static inline bool shape_is_uniform(Shape shape) { return shape.level != LEVEL_LANE; }
static inline bool shape_is_constant(Shape shape) { return shape.bits && shape.known == shape.bits; }

/* Whether the value is kept as one scalar for each part. */
static inline bool shape_has_parts(Shape shape)
{
    return shape_is_uniform(shape) || (shape.span > 1 && shape.grade != GRADE_LIKELY);
}

/* The offsets of `count` lanes from `first`, as a constant vector. */
Val shape_constant(const Shapes *shapes, Shape shape, unsigned first, unsigned count);
