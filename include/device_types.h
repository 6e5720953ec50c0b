/* Rounding modes, as arguments of device functions. */
#ifndef __DEVICE_TYPES_H__
#define __DEVICE_TYPES_H__
#include "heddle/qualifiers.h"

enum cudaRoundMode { cudaRoundNearest = 0, cudaRoundZero = 1, cudaRoundPosInf = 2, cudaRoundMinInf = 3 };

#endif
