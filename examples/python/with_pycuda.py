"""Estimates pi with PyCUDA: random points, a kernel of our own, and a reduction of PyCUDA's.

heddle run pip install pycuda numpy
heddle run python with_pycuda.py
"""

import math

import numpy as np
import pycuda.autoinit
from pycuda import curandom, gpuarray
from pycuda.compiler import SourceModule

POINTS, BLOCK = 1 << 22, 256

module = SourceModule("""
__global__ void in_circle(const float *x, const float *y, int *hits)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    hits[i] = hypotf(x[i], y[i]) <= 1;
}
""")

generator = curandom.XORWOWRandomNumberGenerator()
x, y = (generator.gen_uniform(POINTS, np.float32) for _ in range(2))
hits = gpuarray.empty(POINTS, np.int32)
module.get_function("in_circle")(x, y, hits, block=(BLOCK, 1, 1), grid=(POINTS // BLOCK, 1))
estimate = 4 * int(gpuarray.sum(hits).get()) / POINTS

np.testing.assert_allclose(estimate, math.pi, atol=0.01)
print(f"Pi is about {estimate:.3f} on {pycuda.autoinit.device.name()}")
