/* Writes the code with which one gang runs a region.
 *
 * A gang is usually wider than a register, so a vector is kept as several chunks of the machine's width: LLVM is slow
 * on wider types, and clumsy with their masks. Pointers are kept as integers. Code is entered only if some lane is
 * active, so it may do once whatever is uniform. Scalar code keeps its markers and spaces, for bind_function. */
#pragma once
#include "widen/bind.h"
#include "widen/region.h"

typedef Val *Vec; /* One value for each chunk. */

/* A value of the region, for the whole gang. */
typedef struct Wide {
    Val *parts; /* If its shape has parts: the value in the first lane of each, active or not. */
    Vec chunks;
    Bb chunks_in; /* If set, the chunks were made on demand, and serve only in that block. */
    Vec *fields;  /* For a struct. */
} Wide;

/* Variables that last for a phase, in which every gang runs one region, or for one gang's turn. */
typedef struct {
    Val next;               /* The point that the block goes on from; 0 if it has finished, or NEXT_PARK. */
    Val votes, last_votes;  /* For the barrier ahead, and the one behind. */
    Val *slots, *new_slots; /* By index, for those that are kept in registers. */
    Val alive;              /* The gang's lanes that stopped and did not exit. */
    Val gone;               /* Its lanes that matter to no collective any more. */
    Val spins, pollers;     /* Turns of a polling loop with the same lanes in it. */
    Val polls;              /* All turns of the block, as the loop may hold a barrier. */
} Tally;

enum { NEXT_PARK = -1 };

/* An atomic whose updates wait in variables for the end of the phase. */
typedef struct {
    Val atomic, address, total;
} Postponed;

typedef struct {
    Unit *u;
    const Regions *regions;
    const Region *region;
    Shapes *shapes;
    unsigned width, lanes, chunks; /* width = lanes * chunks */
    Ty bits;                       /* An integer with a bit for each lane. */
    Place place;
    Bb prologue; /* Runs once for the block. */
    Tally tally;
    ARRAY(Postponed) postponed;
    Val position; /* That of the gang's first lane. */
    Vec mask;     /* The active lanes; NULL if all are. */
    Map wides, variables;
    Vals scratch;
    unsigned scratch_used;
    int64_t spare_size; /* How many more instructions may be written twice. */
} Gang;

/* ---- gang.c: values and masks ---- */

static inline Shape gang_shape(const Gang *g, Val value) { return shape_of(g->shapes, value); }
static inline bool gang_is_uniform(const Gang *g, Val value) { return shape_is_uniform(gang_shape(g, value)); }
static inline Vec gang_new_vec(Gang *g) { return NEW_ARRAY(&g->u->arena, Val, g->chunks); }

/* The type in which a value of the region is kept, and that of a chunk of them. */
Ty gang_element(const Gang *g, Ty type);
static inline Ty gang_chunk(const Gang *g, Ty type) { return LLVMVectorType(gang_element(g, type), g->lanes); }

/* Starts the value afresh, with room for its parts. */
Wide *gang_define(Gang *g, Val value);

/* The value in one lane. Its shape must have parts. */
Val gang_lane(Gang *g, Val value, unsigned lane);
Vec gang_vector(Gang *g, Val value);

/* shape_step, for one of `span` lanes from `first` that is chosen as the code runs. */
Val gang_step(Gang *g, Shape shape, unsigned first, unsigned span, Val lane);

/* An address for the first lane of a part, from which its steps lead to the address of each active lane. */
Val gang_part_address(Gang *g, Val address, unsigned first);

/* Both conditions, either of which may be NULL for true. */
Val gang_both(Gang *g, Val a, Val b);

Vec gang_splat(Gang *g, Val scalar);

Val vector_of_lanes(Gang *g, Vec vector, unsigned first, unsigned count);

/* Elements by number, where -1 gives zero. */
Val vector_shuffle(Unit *u, Val vector, const int *indices, unsigned count);
Val vector_slice(Unit *u, Val vector, unsigned first, unsigned count);
Val vector_concat(Unit *u, const Val *vectors, unsigned count); /* They are of one type. */

/* A NULL mask stands for all lanes. */
Vec mask_and(Gang *g, Vec mask, Vec condition);
Vec mask_not(Gang *g, Vec condition);
Val mask_any(Gang *g, Vec mask);
Val mask_all(Gang *g, Vec mask);
Val mask_bits(Gang *g, Vec mask);
Vec mask_from_bits(Gang *g, Val bits);
Vec mask_blend(Gang *g, Vec mask, Vec active, Vec inactive);

/* Whether any of `count` lanes from `first` is active. */
Val mask_any_of(Gang *g, unsigned first, unsigned count);

/* The first active one of `count` lanes from `first`, counted from there; the last of them if none is active. */
Val mask_first_active(Gang *g, unsigned first, unsigned count);

/* ---- lanes.c: one lane at a time ---- */

/* An array with an element for each lane, which is good until the next instruction of the region. */
Val lanes_array(Gang *g);
Val lanes_spill(Gang *g, Vec vector);
Vec lanes_reload(Gang *g, Val array, Ty element);
Val lanes_get(Gang *g, Val array, Ty element, Val lane);
void lanes_put(Gang *g, Val array, Val lane, Val value);

/* A loop over the active lanes, from the lowest. */
typedef struct {
    Val lane, rest; /* `rest` has the bits of this lane and those to come. */
    Bb body;
} LaneLoop;
LaneLoop lanes_begin(Gang *g);
void lanes_end(Gang *g, LaneLoop loop);

/* A copy of the instruction on scalar operands. In an access, the pointer's place is taken by its address. */
Val lanes_copy(Gang *g, Val inst, const Val *operands);

/* The operand that lanes_copy wants at an index. */
Val lanes_operand(const Gang *g, Val inst, unsigned index);

/* The same, with the operands of one lane. They must have parts. */
Val lanes_copy_for(Gang *g, Val inst, unsigned lane);

/* Runs the instruction for each active lane. */
void lanes_run(Gang *g, Val inst);

/* ---- The instructions: operations.c, memory.c, addresses.c, frame.c, atomics.c, collectives.c, probes.c ---- */

void emit_operation(Gang *g, Val inst); /* A pure one. */
Vec emit_vector_operation(Gang *g, Val inst);

/* Whether a condition is sure to have a value in all lanes, by a test on scalars; NULL if there is no such test. */
Val emit_is_certain(Gang *g, Val condition, bool value);

/* `done` holds the accesses of the block that were taken along with an earlier one. */
void emit_access(Gang *g, Val access, Map *done);
void emit_alignment_test(Gang *g, Val marker);
void emit_prefetch(Gang *g, Val marker);
void emit_frame_access(Gang *g, Val access);
void emit_suspend(Gang *g, Val marker);
void emit_atomic(Gang *g, Val atomic);
void emit_collective(Gang *g, Val marker);
void emit_count(Gang *g, Val marker);

/* Before the first gang runs a region, and after the last. */
void atomics_begin_phase(Gang *g);
void atomics_end_phase(Gang *g);

/* The address of the frames of the gang's first warp. */
Val gang_frames(Gang *g);

/* Writes a field of WarpFrames for the active lanes. */
void gang_set_frame_field(Gang *g, size_t offset, Vec values);

/* ---- control.c ---- */

/* Runs the region under a mask that may be empty. */
void emit_region(Gang *g, Vec mask);
