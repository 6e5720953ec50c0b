/* The formats and shapes of arrays, in the runtime's terms and in the driver's. */
#pragma once
#include "runtime/api.h"

Result format_to_driver(const struct cudaChannelFormatDesc *format, CUarray_format *element, unsigned *channels);
Result format_from_driver(CUarray_format element, unsigned channels, struct cudaChannelFormatDesc *format);

Result array_describe(const struct cudaChannelFormatDesc *format, struct cudaExtent extent, unsigned flags,
                      CUDA_ARRAY3D_DESCRIPTOR *descriptor);

/* Any of the results may be NULL. */
Result array_info(cudaArray_const_t array, struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                  unsigned *flags);

/* The bytes in an element and in a row. */
Result array_sizes(cudaArray_const_t array, size_t *element, size_t *row);
