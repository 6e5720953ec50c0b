/* Memory that is allocated and freed in stream order. */
#pragma once
#include "driver/region.h"

/* Gives an allocation node its address. The region is not yet allocated, and the caller releases its one use. */
CUresult pool_reserve_for_graph(CUDA_MEM_ALLOC_NODE_PARAMS_v2 *allocation, Region **region);

/* Whether an allocation node made the region. */
bool pool_is_for_graphs(const Region *region);
