"""Compiles a kernel and a function apart with cuda.core, links them, and runs the result on managed memory.

pip install cuda-core cuda-bindings
heddle run python with_cuda_core.py
"""

import numpy as np
from cuda.core import (
    Device,
    LaunchConfig,
    Linker,
    LinkerOptions,
    ManagedMemoryResource,
    Program,
    ProgramOptions,
    launch,
)

SIZE, BLOCK = 1 << 20, 256
KERNEL = """
extern __device__ float transform(float x);
extern "C" __global__ void apply(float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = transform(values[i]);
}
"""
FUNCTION = "__device__ float transform(float x) { return 1 / (1 + expf(-x)); }"

device = Device()
device.set_current()
stream = device.create_stream()
arch = f"sm_{device.arch}"

options = ProgramOptions(arch=arch, link_time_optimization=True)
parts = [Program(source, "c++", options).compile("ltoir") for source in (KERNEL, FUNCTION)]
kernel = Linker(*parts, options=LinkerOptions(arch=arch, link_time_optimization=True)).link("cubin").get_kernel("apply")

inputs = np.linspace(-8, 8, SIZE, dtype=np.float32)
buffer = ManagedMemoryResource().allocate(inputs.nbytes, stream=stream)
stream.sync()
values = np.from_dlpack(buffer).view(np.float32)
values[:] = inputs
launch(stream, LaunchConfig(grid=SIZE // BLOCK, block=BLOCK), kernel, buffer)
stream.sync()

np.testing.assert_allclose(values, 1 / (1 + np.exp(-inputs)), rtol=1e-5)
print(f"Transformed {SIZE} values on {device.name}")
