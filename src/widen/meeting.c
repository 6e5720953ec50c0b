/* Decides which collectives a gang can carry out without asking who is there. That holds if every lane that parted from
 * the active ones on the way to it can meet no collective before the next barrier. */
#include "widen/region.h"

typedef struct {
    Regions *regions;
    const Flow *flow;
    bool orders_memory; /* The collective in question is __syncwarp, to which stores matter too. */
    Map verdicts;
} Meeting;

static const Point *collective_of(const Regions *r, Val inst)
{
    const Point *point = ir_is_wait(inst) ? &r->cut->points.items[piece_point_of(r->u, inst)] : NULL;
    return point && point->kind >= WAIT_SYNC_WARP ? point : NULL;
}

static bool matters(const Meeting *m, const CfgBlock *block)
{
    const Regions *r = m->regions;
    for_each_inst (inst, block->bb) {
        const Point *stop = region_stop(r, inst);
        if (collective_of(r, inst) || (stop && r->rules[stop->number] != POINT_STOPS))
            return true;
        if (m->orders_memory && ir_pointer(inst) && ir_opcode(inst) != LLVMLoad && ir_space(inst) != SPACE_HOST &&
            ir_space(inst) != SPACE_FRAME)
            return true;
    }
    return false;
}

/* Whether a lane that leaves `from` and avoids `avoided` can come to something that matters, or back to `from`. */
static bool can_matter(const Meeting *m, const CfgBlock *from, const CfgBlock *avoided)
{
    CfgBlocks work = {0};
    cfg_start_walk(m->flow->cfg);
    for (const CfgBlock *block = from;;) {
        for_each (to, &block->successors)
            if (*to != avoided && cfg_visit(m->flow->cfg, *to))
                array_push(&m->regions->u->arena, &work, *to);
        if (!work.count)
            return false;
        block = work.items[--work.count];
        if (block == from || matters(m, block))
            return true;
    }
}

static bool leaves_lanes_behind(const Meeting *m, const Node *node)
{
    if (node->dominator)
        return node->reach == LEVEL_LANE && can_matter(m, node->dominator->block, node->block);
    if (!node->graph->owner || flow_level(node->graph->again) != LEVEL_LANE)
        return false;
    const CfgBlock *exit = node->graph->leave->block;
    return exit && (matters(m, exit) || can_matter(m, exit, NULL));
}

static bool may_lack_lanes(Meeting *m, const Node *node)
{
    static char yes, no;
    if (!node)
        return false;
    char *verdict = map_get(&m->verdicts, node);
    if (!verdict) {
        bool lacks =
            may_lack_lanes(m, node->dominator ? node->dominator : node->graph->owner) || leaves_lanes_behind(m, node);
        map_put(&m->regions->u->arena, &m->verdicts, node, verdict = lacks ? &yes : &no);
    }
    return verdict == &yes;
}

bool meeting_add_tests(Regions *r, const Region *region)
{
    Meeting plain = {r, region->flow, false, {0}}, ordering = {r, region->flow, true, {0}};
    bool changed = false;
    for_each (block, &region->flow->cfg->blocks) {
        Val met = NULL; /* Members that are known to be here. */
        for_each_inst (inst, (*block)->bb) {
            const Point *point = collective_of(r, inst);
            if (!point || ir_operand(inst, 0) == met ||
                !may_lack_lanes(point->kind == WAIT_SYNC_WARP ? &ordering : &plain, flow_node(region->flow, *block)))
                continue;
            changed |= r->rules[point->number] != POINT_TESTS;
            r->rules[point->number] = POINT_TESTS;
            met = ir_operand(inst, 0);
        }
    }
    return changed;
}
