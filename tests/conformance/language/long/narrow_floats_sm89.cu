// The narrow floating-point types for a target that has instructions for the 8-bit ones.
// flags: -arch=sm_89
#include "narrow_floats.cu"
