/* What the ways of loading and storing share. */
#pragma once
#include "widen/gang.h"

enum { MOST_FIELDS = 8 };

/* Accesses of one kind and size to the fields of one struct in each lane. They are done together. */
typedef struct {
    Gang *g;
    Val members[MOST_FIELDS];
    int64_t offsets[MOST_FIELDS]; /* From `address`. */
    Vec values[MOST_FIELDS];      /* Those to store, or those loaded. */
    unsigned count;
    bool stores;
    Space space;
    Ty type;
    int64_t size;
    Val address;
    Shape shape;
} Group;

/* Finishes a load or store that was built for the group. */
Val finish_access(const Group *group, Val access);

/* One of LLVM's masked intrinsics; `value` is NULL for those that load. */
Val masked_access(const Group *group, const char *name, Ty type, Val value, Val pointer, Val mask);

/* ---- window.c: addresses that follow the group's shape within parts of `span` lanes ---- */

/* Whether neighbouring lanes lie close enough for vector accesses. */
bool has_window(const Group *group, unsigned span);

/* Whether the pattern can be followed under a mask. */
bool suits_masks(const Group *group, unsigned span);

/* `parts` has a pointer for the first lane of each part. */
void move_by_pattern(Group *group, const Val *parts, unsigned span, Vec mask);

/* ---- gather.c: any addresses ---- */

void move_anywhere(Group *group);

/* How the lanes' addresses compare with their likely shape. */
typedef struct {
    Val parts[MAX_GANG]; /* As move_by_pattern takes them. */
    Val in_range;        /* Whether the parts can be trusted; NULL if they always can. */
    Vec others;          /* The active lanes that do not follow the shape. */
} Match;

/* Lays the shape through lane `reference` of each part. Returns false if the addresses cannot follow it. */
bool match_likely_shape(const Group *group, unsigned span, unsigned reference, Match *match);
