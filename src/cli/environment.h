/* The variables that make Heddle the CUDA toolkit. */
#pragma once
#include "base/base.h"

/* Sets them in this process, and with them the loader's hook. */
bool environment_enter(void);
