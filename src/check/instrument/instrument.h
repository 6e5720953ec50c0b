/* Turns the IR of one thread, as lower/ leaves it for INSTRUMENT_CHECK, into one that calls the checker (abi/check.h).
 * The result keeps the contract of abi/markers.h, and is meant for the thread form. */
#pragma once
#include "widen/widen.h"

void instrument_for_check(Unit *u);

/* Whether the thread form that was made of it would take seconds to optimise, when its time goes to the hooks anyway.
 */
bool instrument_is_large(LLVMModuleRef module);
