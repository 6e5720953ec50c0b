/* What the parts of the instrumentation share while they work on one function. */
#pragma once
#include "abi/check.h"
#include "widen/passes.h"

/* As abi/check.h describes it. With no origin the value is always defined; with no mask, wholly or not at all. */
typedef struct {
    Val origin, mask;
} Taint;

typedef struct {
    uint32_t index, detail;
} SiteMark;

typedef struct {
    Unit *u;
    Val function;
    Cfg *cfg;
    const Invariance *invariance;
    Map sites;   /* The SiteMark of each instruction. */
    Map taints;  /* Has a Taint, at first empty, for each value that may be undefined. */
    Map bounded; /* Has each value that may be derived from a local variable's address. */
    Map bounds;
    Map updated; /* The atomics on each address, as Vals. */
    Map guesses; /* Has each value that a compare-and-swap's guess is made from. */
    uint8_t accesses;
    Map polled; /* Has each address that some loop waits on. */
} Pass;

static inline SiteMark pass_site(const Pass *p, Val inst)
{
    const SiteMark *site = map_get(&p->sites, inst);
    return site ? *site : (SiteMark){0, DETAIL_UNCHECKED};
}

bool pass_calls(Val inst, const char *name);

/* Whether the instruction touches the program's memory. */
bool pass_is_checked(const Pass *p, Val inst);

/* The type that an access reads or writes. */
Ty pass_accessed_type(Val access);

/* Adds to a set whatever can be reached from `value` through users for which `follows` is true. */
void pass_spread(Pass *p, Map *set, size_t entry_size, Val value, bool (*follows)(Val user));

/* ---- roles.c: what an access means for races ---- */

void roles_find(Pass *p);
Access role_of(Pass *p, Val access); /* After taint_find too. */

/* ---- taint.c ---- */

void taint_find(Pass *p);
Taint taint_of(const Pass *p, Val value);

/* Makes phis first, and fills them in last. In between, each other instruction gets its taint in program order. */
void taint_begin_phis(Pass *p);
void taint_finish_phis(Pass *p, const Vals *program);
void taint_propagate(Pass *p, Val inst);
void taint_set(Pass *p, Val value, Taint taint);

/* At the builder's place. The mask is an integer as wide as the value. */
Val taint_origin(Pass *p, Val value);
Val taint_mask(Pass *p, Val value);

/* ---- bounds.c ---- */

void bounds_find(Pass *p);

/* The Bounds of an address, or NULL if it never has any. Moves the builder. */
Val bounds_of(Pass *p, Val value);
