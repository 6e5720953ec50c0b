/* Copies, as the driver describes them. Streams and graphs share these. */
#pragma once
#include "runtime/api.h"

Result copy_from_params(const struct cudaMemcpy3DParms *params, CUDA_MEMCPY3D *copy);
Result copy_to_params(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *params);

/* The address `offset` bytes into a device variable, if `bytes` more fit there and `kind` suits a copy in `direction`.
 */
Result copy_symbol_address(const void *symbol, size_t offset, size_t bytes, enum cudaMemcpyKind kind,
                           enum cudaMemcpyKind direction, void **address);
