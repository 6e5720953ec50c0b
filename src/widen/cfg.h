/* A snapshot of a function's control flow: order, dominators and natural loops. */
#pragma once
#include "widen/ir.h"

typedef struct CfgBlock CfgBlock;
typedef struct Loop Loop;
typedef ARRAY(CfgBlock *) CfgBlocks;

struct CfgBlock {
    Bb bb;
    uint32_t order;
    CfgBlocks predecessors, successors;
    CfgBlock *dominator; /* The immediate one; NULL for the entry. */
    Loop *loop;          /* The innermost, or NULL. */
    uint32_t stamp;      /* For walks: see cfg_visit. */
};

struct Loop {
    CfgBlock *header;
    Loop *parent;
    CfgBlocks blocks; /* Those of inner loops too. */
    CfgBlocks latches, exits;
    bool has_inner_loop;
};

typedef struct {
    CfgBlocks
        blocks; /* The reachable ones, in program order: forward edges go forward, and a loop precedes its exits. */
    ARRAY(Loop *) loops; /* Inner before outer. */
    Map by_bb;
    uint32_t stamp;
} Cfg;

Cfg *cfg_build(Unit *u, Val function);

static inline CfgBlock *cfg_block(const Cfg *cfg, Bb bb) { return map_get(&cfg->by_bb, bb); }
static inline CfgBlock *cfg_block_of(const Cfg *cfg, Val inst) { return cfg_block(cfg, ir_block_of(inst)); }

bool cfg_dominates(const CfgBlock *a, const CfgBlock *b);
bool loop_contains(const Loop *loop, const CfgBlock *block);
bool loop_defines(const Cfg *cfg, const Loop *loop, Val value);

/* The header's one predecessor outside the loop, or NULL if it has several. */
CfgBlock *loop_preheader(const Loop *loop);

/* A walk starts with cfg_start_walk. cfg_visit is then true the first time that it is given a block. */
static inline void cfg_start_walk(Cfg *cfg) { cfg->stamp++; }
static inline bool cfg_visit(const Cfg *cfg, CfgBlock *block)
{
    bool first = block->stamp != cfg->stamp;
    block->stamp = cfg->stamp;
    return first;
}
