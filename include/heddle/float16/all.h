/* Everything about one 16-bit floating-point format. cuda_fp16.h and cuda_bf16.h each include this once, with:
 *
 *   __HEDDLE_NAMED(before, after)   a function's name, with the format's name in the middle
 *   __HEDDLE_ONE, __HEDDLE_TWO      the type and its pair; __HEDDLE_RAW and __HEDDLE_RAW2 are their C structures
 *   __HEDDLE_OTHER                  the other format's type
 *   __HEDDLE_F                      the type's name in PTX
 *   __HEDDLE_FTZ                    ".ftz" if no value is subnormal as a float
 *   __HEDDLE_IS_HALF                whether this is IEEE half precision
 *   __HEDDLE_HAS_FMA                whether the target has fma, neg and abs for it
 *   __HEDDLE_HAS_ALL                whether it also has add, mul, comparisons and every conversion
 *   __HEDDLE_WITH_...               defined for each optional part that is wanted
 *
 * A function uses the target's instruction where there is one, and otherwise computes the same result in float. */
#define __HEDDLE_FORMAT __heddle::__HEDDLE_NAMED(, _format)
#define __HEDDLE_WIDEN __HEDDLE_NAMED(__, 2float)
#define __HEDDLE_NARROW __HEDDLE_NAMED(__float2, )
#define __HEDDLE_BITS __HEDDLE_NAMED(__, _as_ushort)
#define __HEDDLE_FROM_BITS __HEDDLE_NAMED(__ushort_as_, )

#include "types.h"

#include "conversions.h"

#include "arithmetic.h"

#ifdef __CUDA__
#include "device_only.h"
#endif

#undef __HEDDLE_FORMAT
#undef __HEDDLE_WIDEN
#undef __HEDDLE_NARROW
#undef __HEDDLE_BITS
#undef __HEDDLE_FROM_BITS
#undef __HEDDLE_NAMED
#undef __HEDDLE_ONE
#undef __HEDDLE_TWO
#undef __HEDDLE_RAW
#undef __HEDDLE_RAW2
#undef __HEDDLE_OTHER
#undef __HEDDLE_F
#undef __HEDDLE_FTZ
#undef __HEDDLE_IS_HALF
#undef __HEDDLE_HAS_FMA
#undef __HEDDLE_HAS_ALL
#undef __HEDDLE_WITH_CONVERSIONS
#undef __HEDDLE_WITH_OPERATORS
#undef __HEDDLE_WITH_PAIR_OPERATORS
