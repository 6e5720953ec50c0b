/* What NVSHMEM adds to OpenSHMEM, which nvshmem.h has too. */
#pragma once
#include "nvshmem.h"
