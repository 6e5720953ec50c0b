#include "from_host_compiler.h"

float on_host(__half2 pair, __nv_bfloat16 scale) { return mixture(pair, scale); }
