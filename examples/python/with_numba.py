"""A histogram with numba-cuda: each block counts in shared memory, and then adds its counts to the result.

pip install numba-cuda
heddle run python with_numba.py
"""

from typing import Any

import numpy as np
from numba import cuda

BINS = 256


@cuda.jit  # type: ignore[untyped-decorator]
def histogram(values: Any, counts: Any) -> None:
    own = cuda.shared.array(BINS, np.uint32)
    own[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(own, values[i], 1)
    cuda.syncthreads()
    cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])


values = np.random.default_rng(1).integers(BINS, size=1 << 22, dtype=np.uint8)
counts = cuda.to_device(np.zeros(BINS, np.uint32))
histogram[128, BINS](cuda.to_device(values), counts)

np.testing.assert_array_equal(counts.copy_to_host(), np.bincount(values))
print(f"Counted {values.size} values on {cuda.get_current_device().name}")
