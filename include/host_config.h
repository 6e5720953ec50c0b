/* Programs include this by name for __host__, __device__ and their kin. */
#include "heddle/qualifiers.h"
