/* RUN_BLOCK_SYMBOL. A block runs in phases: in each, every gang in turn runs one region. If all threads that have not
 * exited then stand at the same barrier, the region after it is next; otherwise the block parks. */
#include "widen/vector.h"

#include "widen/gang.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    Gang gang;
    uint32_t gangs;
    Val alive;  /* An array of each gang's Tally.alive. */
    Bb *phases; /* By point. */
    Bb finished, parked;
} Phases;

static Val alive_of(Phases *p, Val gang) { return ir_index(p->gang.u, p->gang.bits, p->alive, gang); }

static Counter begin_gangs(Phases *p)
{
    Gang *g = &p->gang;
    LLVMSetCurrentDebugLocation2(g->u->b, NULL);
    Counter counter = ir_count_begin(g->u, p->gangs);
    g->position = ir_binary_int(g->u, LLVMMul, counter.index, g->width);
    return counter;
}

static void run_gangs(Phases *p, const Region *region)
{
    Gang *g = &p->gang;
    Unit *u = g->u;
    const Tally *tally = &g->tally;
    Counter counter = begin_gangs(p);
    Val alive = region->partial ? ir_load(u, g->bits, alive_of(p, counter.index)) : LLVMConstAllOnes(g->bits);
    ir_store(u, LLVMBuildNot(u->b, alive, ""), tally->gone);
    ir_store(u, LLVMConstNull(g->bits), tally->alive);
    ir_store(u, LLVMConstNull(g->bits), tally->pollers);
    emit_region(g, region->partial ? mask_from_bits(g, alive) : NULL);
    if (p->alive)
        ir_store(u, ir_read(u, tally->alive), alive_of(p, counter.index));
    ir_count_end(u, counter, true);
}

static void emit_phase(Phases *p, const Region *region)
{
    Gang *g = &p->gang;
    Unit *u = g->u;
    const Tally *tally = &g->tally;
    ir_at_end(u, p->phases[region->start->number]);
    ir_store(u, ir_read(u, tally->votes), tally->last_votes);
    ir_store(u, ir_int(u->i32, 0), tally->votes);
    ir_store(u, ir_int(u->i32, 0), tally->next);
    for_each (slot, &g->regions->cut->slots)
        if (tally->slots[(*slot)->index])
            ir_store(u, ir_read(u, tally->new_slots[(*slot)->index]), tally->slots[(*slot)->index]);
    g->region = region;
    atomics_begin_phase(g);
    run_gangs(p, region);
    atomics_end_phase(g);

    Val choice = LLVMBuildSwitch(u->b, ir_read(u, tally->next), p->finished, 2);
    if (p->parked)
        LLVMAddCase(choice, ir_int(u->i32, NEXT_PARK), p->parked);
    for_each (block, &region->flow->cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            const Point *stop = region_stop(g->regions, inst);
            if (stop && p->phases[stop->number])
                LLVMAddCase(choice, ir_int(u->i32, stop->number), p->phases[stop->number]);
        }
}

/* The threads that stopped have recorded their waits; the others have exited. */
static void emit_parking(Phases *p)
{
    Gang *g = &p->gang;
    Unit *u = g->u;
    ir_at_end(u, p->parked);
    Counter counter = begin_gangs(p);
    g->mask = mask_not(g, mask_from_bits(g, ir_load(u, g->bits, alive_of(p, counter.index))));
    gang_set_frame_field(g, offsetof(WarpFrames, wait), gang_splat(g, ir_int(u->i32, WAIT_EXITED)));
    ir_count_end(u, counter, false);
    LLVMBuildRet(u->b, ir_int(u->i32, 1));
}

static Tally new_tally(Gang *g)
{
    Unit *u = g->u;
    const Cut *cut = g->regions->cut;
    Tally tally = {
        .next = ir_variable(u, u->i32),
        .votes = ir_variable(u, u->i32),
        .last_votes = ir_variable(u, u->i32),
        .slots = NEW_ARRAY(&u->arena, Val, cut->slots.count),
        .new_slots = NEW_ARRAY(&u->arena, Val, cut->slots.count),
        .alive = ir_variable(u, g->bits),
        .gone = ir_variable(u, g->bits),
        .spins = ir_variable(u, u->i32),
        .pollers = ir_variable(u, g->bits),
        .polls = ir_variable(u, u->i32),
    };
    ir_store(u, ir_int(u->i32, 0), tally.polls);
    for_each (slot, &cut->slots)
        if (g->regions->in_register[(*slot)->index]) {
            Ty type = LLVMIntTypeInContext(u->context, 8 * (*slot)->size);
            tally.slots[(*slot)->index] = ir_variable(u, type);
            tally.new_slots[(*slot)->index] = ir_variable(u, type);
        }
    return tally;
}

static Val emit_phases(const Regions *regions, uint32_t positions)
{
    Unit *u = regions->u;
    unsigned width = regions->shapes->width, lanes = MIN(width, u->target->lanes);
    Val function = ir_new_function(u, RUN_BLOCK_SYMBOL, u->i32);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, /* For spilled vectors. */
                            llvm_attribute(u->context, "alignstack", 4 * (uint64_t)u->target->lanes));
    Phases p = {
        .gang = {.u = u,
                 .regions = regions,
                 .shapes = regions->shapes,
                 .width = width,
                 .lanes = lanes,
                 .chunks = width / lanes,
                 .bits = LLVMIntTypeInContext(u->context, width),
                 .place = bind_place(u, false),
                 .prologue = LLVMGetInsertBlock(u->b)},
        .gangs = positions / width,
        .phases = NEW_ARRAY(&u->arena, Bb, regions->cut->points.count),
        .finished = ir_new_block(u),
        .parked = regions->can_park ? ir_new_block(u) : NULL,
    };
    p.gang.tally = new_tally(&p.gang);
    bool tracks_exits = regions->can_park;
    for_each (region, &regions->all) {
        p.phases[(*region)->start->number] = (*region)->reached ? ir_new_block(u) : NULL;
        tracks_exits |= (*region)->partial;
    }
    p.alive = tracks_exits ? ir_variable(u, LLVMArrayType2(p.gang.bits, p.gangs)) : NULL;
    LLVMBuildBr(u->b, p.phases[0]);

    for_each (region, &regions->all)
        if ((*region)->reached)
            emit_phase(&p, *region);
    if (p.parked)
        emit_parking(&p);
    ir_at_end(u, p.finished);
    LLVMBuildRet(u->b, ir_int(u->i32, 0));
    bind_function(u, function, &p.gang.place);
    return function;
}

VectorForm vector_form(Unit *u, const Cut *cut, const Layout *layout)
{
    uint32_t lanes = u->target->lanes;
    VectorForm form = {.width = layout->warps_matter ? WARP_SIZE
                                : layout->positions % lanes
                                    ? 1
                                    : MAX(lanes, MIN(WARP_SIZE, layout->positions & -layout->positions))};
    Regions regions;
    const char *obstacle = regions_build(&regions, u, cut, layout, form.width);
    if (obstacle) {
        form.note = obstacle;
    } else {
        form.note = layout->warps_matter ? "warps matter" : "the block is tiny";
        if (!layout->warps_matter && form.width > 1)
            form.width = width_choose(&regions, &form.note);
        if (form.width != regions.shapes->width)
            regions_analyse(&regions, form.width);
        form.can_park = regions.can_park;
        form.function = emit_phases(&regions, layout->positions);
    }
    regions_erase(&regions);
    return form;
}
