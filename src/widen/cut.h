/* The kernel, cut at its wait points. Both forms are built from one Cut, so they agree on every frame. */
#pragma once
#include "widen/cfg.h"

/* A place in the frame. Values share one if no wait point needs both. */
typedef struct {
    uint32_t index, offset, size;
    bool seems_invariant;
    uint64_t *points; /* One bit for each point at which it is taken. */
} Slot;

/* Point 0 is the kernel's start, and has no `wait`. Any other ends its block, and `resume` is the only way on. */
typedef struct {
    uint32_t number;
    Val wait;
    WaitKind kind;
    CfgBlock *resume;
} Point;

typedef struct {
    Val kernel;
    Cfg *cfg;
    ARRAY(Point) points;
    ARRAY(Slot *) slots;
    Vals saved; /* The values that are live across some point. */
    Map slot_by_value, slot_by_offset, point_by_wait;
    uint32_t frame_size;
} Cut;

/* With `recompute`, a value that is cheap to compute from the thread's position and invariant values is computed again
 * after a wait instead of being saved, and so keeps its shape. */
Cut *cut_kernel(Unit *u, Val kernel, bool recompute);

/* The first half of that: it finds the points, and saves nothing. */
Cut *cut_find_points(Unit *u, Val kernel);

/* Writes MARKER_SUSPEND for the point. `operands` stand for those of its wait, and the rest are NULL. */
enum { WAIT_OPERANDS = 3 };
void cut_mark_suspension(Unit *u, const Point *point, Val operands[WAIT_OPERANDS]);

/* The point that ends the block, or that it resumes from; NULL if none. */
const Point *cut_point_ending(const Cut *cut, const CfgBlock *block);
const Point *cut_point_before(const Cut *cut, const CfgBlock *block);

/* The slot that a frame access touches, or NULL if it touches a warp routine's words. */
const Slot *cut_slot_accessed(const Unit *u, const Cut *cut, Val access);

/* Where the value is defined, and the blocks at whose start it is live. */
CfgBlock *cut_definition(const Cut *cut, Val value);
void cut_find_live_blocks(Unit *u, const Cut *cut, Val value, CfgBlocks *blocks);

/* The block in which a use happens: for a phi, the predecessor. */
CfgBlock *cut_use_block(const Cut *cut, Val user, unsigned operand);

/* ---- piece.c: functions that run from wait points to wait points ---- */

typedef enum {
    POINT_STOPS,  /* The piece saves its values and returns. */
    POINT_PARKS,  /* The same, but only the thread form can go on. */
    POINT_PASSES, /* The gang carries the wait out and goes on. */
    POINT_TESTS,  /* It passes if it can, and else parks. */
} PointRule;

typedef struct Plan Plan;
Plan *plan_pieces(Unit *u, const Cut *cut, const PointRule *rules);

/* A function of no parameters that matter, which starts after one point. A collective that it keeps has its point's
 * number in piece_point_of. */
Val piece_from(Unit *u, const Plan *plan, const Point *start);
uint32_t piece_point_of(const Unit *u, Val collective);

/* RUN_THREAD_SYMBOL: starts after whichever point the frame names, and stops at all. */
Val piece_for_thread(Unit *u, const Cut *cut);
