// The functions of __half and __nv_bfloat16 for a target that lacks most of their instructions.
// flags: -arch=sm_75
#include "half_functions.cu"
