/* The form for a debugger. The kernel stays whole, and calls a service where it waits: see cpu/stepping.h. */
#include "widen/stepping.h"

#include "abi/services.h"
#include "widen/bind.h"

static void wait_in_place(Unit *u, const Place *place, const Point *point)
{
    Val operands[WAIT_OPERANDS] = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(point->wait); i++)
        operands[i] = ir_operand(point->wait, i);
    ir_before(u, point->wait);
    cut_mark_suspension(u, point, operands);
    bind_call_service(u, place, offsetof(Services, suspend), u->none, VALS(place->thread));
    ir_replace(point->wait, LLVMGetFirstUse(point->wait) ? ir_mark(u, MARKER_RESULT, NULL, 0) : NULL);
}

void stepping_form(Unit *u, const Cut *cut)
{
    ir_before(u, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(cut->kernel)));
    Place place = bind_place(u, true);
    for_each (point, &cut->points)
        if (point->wait)
            wait_in_place(u, &place, point);
    LLVMSetLinkage(cut->kernel, LLVMInternalLinkage);

    ir_new_function(u, RUN_THREAD_SYMBOL, u->none);
    place = bind_place(u, true);
    bind_call_service(u, &place, offsetof(Services, resume), u->none, VALS(place.thread, cut->kernel));
    LLVMBuildRetVoid(u->b);
}
