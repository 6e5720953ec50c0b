"""PyCUDA's features, in the ways that its documentation uses them."""

import numpy as np
import pycuda.autoinit  # noqa: F401
import pytest
from pycuda import cumath, curandom, driver, gpuarray
from pycuda.compiler import DynamicSourceModule, SourceModule
from pycuda.elementwise import ElementwiseKernel
from pycuda.scan import InclusiveScanKernel

SIZE = 1000
VALUES = np.linspace(1, 2, SIZE, dtype=np.float32)


def test_source_module_with_a_constant():
    module = SourceModule("""
    #include <pycuda-helpers.hpp>
    __constant__ float factor;
    __global__ void scale(float *values) { values[threadIdx.x] *= factor; }""")
    driver.memcpy_htod(module.get_global("factor")[0], np.float32(3))
    values = VALUES.copy()
    module.get_function("scale")(driver.InOut(values), block=(SIZE, 1, 1))
    np.testing.assert_array_equal(values, VALUES * 3)


def test_prepared_call_on_a_stream():
    count = SourceModule("__global__ void count(int *out) { out[threadIdx.x] = threadIdx.x; }").get_function("count")
    count.prepare("P")
    stream, out = driver.Stream(), gpuarray.empty(SIZE, np.int32)
    count.prepared_async_call((1, 1), (SIZE, 1, 1), stream, out.gpudata)
    host = out.get_async(stream, driver.pagelocked_empty(SIZE, np.int32))
    driver.Event().record(stream).synchronize()
    np.testing.assert_array_equal(host, np.arange(SIZE))


def test_compile_error():
    with pytest.raises(driver.CompileError, match="missing_name"):
        SourceModule("__global__ void broken() { missing_name(); }")


def test_linked_module():
    module = DynamicSourceModule("__global__ void set(int *out) { *out = 7; }")
    out = np.zeros(1, np.int32)
    module.get_function("set")(driver.Out(out), block=(1, 1, 1))
    assert out[0] == 7


def test_array_arithmetic():
    values = gpuarray.to_gpu(VALUES)
    np.testing.assert_allclose(cumath.exp(2 * values).get(), np.exp(2 * VALUES), rtol=1e-6)
    np.testing.assert_allclose(gpuarray.dot(values, values).get(), VALUES @ VALUES, rtol=1e-5)


def test_complex_elementwise():
    values = (VALUES + 1j).astype(np.complex64)
    on_device = gpuarray.to_gpu(values)
    ElementwiseKernel("pycuda::complex<float> *z", "z[i] = log10(z[i])")(on_device)
    np.testing.assert_allclose(on_device.get(), np.log10(values), rtol=1e-5)


def test_scan():
    ones = gpuarray.to_gpu(np.ones(SIZE * 100, np.int32))
    InclusiveScanKernel(np.int32, "a + b")(ones)
    np.testing.assert_array_equal(ones.get(), np.arange(SIZE * 100) + 1)


@pytest.mark.parametrize("generator", [curandom.MRG32k3aRandomNumberGenerator, curandom.Sobol32RandomNumberGenerator])
def test_random_numbers(generator):
    values = generator().gen_uniform(SIZE * 100, np.float32).get()
    assert abs(values.mean() - 0.5) < 0.03 and abs(values.var() - 1 / 12) < 0.01
