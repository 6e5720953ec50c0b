/* The tools that live in this library, and lie idle unless the `heddle` command has asked for one. */
#pragma once
#include <stdbool.h>

/* Starts the one that TOOL_VARIABLE names. Called once, after the choice of a driver and before its first call. */
void tools_start(bool on_gpu);
