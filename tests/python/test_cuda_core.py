"""cuda.core's features, in the ways that its documentation uses them, with NumPy where that has CuPy."""

import multiprocessing

import numpy as np
import pytest
from cuda import core
from cuda.bindings import runtime
from cuda.core import LaunchConfig, Linker, LinkerOptions, ObjectCode, Program, ProgramOptions, launch, system, texture
from cuda.core.graph import GraphDefinition
from cuda.core.utils import StridedMemoryView

SIZE = 64
CONFIG = LaunchConfig(grid=2, block=SIZE // 2)
ADD = """
template <class T> __global__ void add(T *values, T step) { values[blockIdx.x * blockDim.x + threadIdx.x] += step; }
template __global__ void add(int *, int);
"""
ADD_INT = "_Z3addIiEvPT_S0_"
PROGRAM_SWITCHES = """
relocatable_device_code extensible_whole_program debug lineinfo ftz prec_sqrt prec_div fma
use_fast_math extra_device_vectorization no_source_include builtin_move_forward builtin_initializer_list
disable_warnings restrict device_as_default_execution_space device_int128 no_display_error_number
brief_diagnostics minimal no_cache pch pch_verbose gen_opt_lto device_float128
"""
LINKER_SWITCHES = "time verbose link_time_optimization ptx lineinfo ftz prec_div prec_sqrt fma no_cache"


@pytest.fixture
def device():
    device = core.Device()
    device.set_current()
    return device


@pytest.fixture
def stream(device):
    return device.create_stream()


@pytest.fixture
def add(device):
    return Program(ADD, "c++").compile("cubin").get_kernel(ADD_INT)


def pinned(dtype=np.int32):
    """A buffer of zeros, and an array over it."""
    buffer = core.LegacyPinnedMemoryResource().allocate(SIZE * np.dtype(dtype).itemsize)
    values = np.from_dlpack(buffer).view(dtype)
    values[:] = 0
    return buffer, values


def check_add(stream, kernel):
    buffer, values = pinned()
    launch(stream, CONFIG, kernel, buffer, np.int32(7))
    stream.sync()
    assert (values == 7).all()


def test_device(device):
    assert system.get_num_devices() == len(core.Device.get_all_devices())
    assert system.get_user_mode_driver_version()[0] == 13
    assert device.to_system_device().name == device.name
    properties = {name: getattr(device.properties, name) for name in dir(device.properties) if name[0] != "_"}
    assert properties["warp_size"] == 32


def test_runtime_bindings(device, stream, add):
    def call(function, *arguments):
        status, *results = function(*arguments)
        assert status == runtime.cudaError_t.cudaSuccess
        return results[0] if results else None

    values = np.arange(SIZE, dtype=np.int32)
    pointer = call(runtime.cudaMalloc, values.nbytes)
    call(runtime.cudaMemcpy, pointer, values, values.nbytes, runtime.cudaMemcpyKind.cudaMemcpyHostToDevice)
    launch(stream, CONFIG, add, np.uint64(pointer), np.int32(7))
    call(runtime.cudaDeviceSynchronize)
    call(runtime.cudaMemcpy, values, pointer, values.nbytes, runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost)
    call(runtime.cudaFree, pointer)
    assert (values == np.arange(SIZE) + 7).all()
    assert call(runtime.cudaDeviceGetByPCIBusId, device.pci_bus_id.encode()) == device.device_id


@pytest.mark.parametrize("target", ["ptx", "cubin"])
def test_name_expressions(stream, target):
    code = Program(ADD, "c++", ProgramOptions(std="c++17")).compile(target, name_expressions=("add<int>",))
    check_add(stream, code.get_kernel("add<int>"))


@pytest.mark.parametrize(
    "option",
    [{name: True} for name in PROGRAM_SWITCHES.split()]
    + [
        {"debug": True, "device_code_optimize": True},
        {"ptxas_options": ["-v", "-O2"], "max_register_count": 32, "split_compile": 2},
        {"define_macro": [("A", "1"), "B"], "undefine_macro": "C", "pre_include": "cuda_fp16.h"},
        {"diag_error": 1, "diag_suppress": [2, 3], "diag_warn": 4, "optimization_info": "inline"},
        {"frandom_seed": "7", "ofast_compile": "max"},
    ],
    ids=str,
)
def test_program_options(stream, option):
    check_add(stream, Program(ADD, "c++", ProgramOptions(**option)).compile("ptx").get_kernel(ADD_INT))


def test_ptx_program(stream):
    ptx = Program(ADD, "c++").compile("ptx").code.decode()
    check_add(stream, Program(ptx, "ptx").compile("cubin").get_kernel(ADD_INT))


def test_nvvm_program(stream):
    ir = """
    target triple = "nvptx64-unknown-cuda"
    target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
    define void @set(i32* %out) {
      store i32 7, i32* %out
      ret void
    }
    !nvvm.annotations = !{!0}
    !nvvmir.version = !{!1}
    !0 = !{void (i32*)* @set, !"kernel", i32 1}
    !1 = !{i32 2, i32 0}
    """
    buffer, values = pinned()
    launch(stream, CONFIG, Program(ir, "nvvm").compile("ptx").get_kernel("set"), buffer)
    stream.sync()
    assert values[0] == 7


def test_stored_code(stream, tmp_path):
    (tmp_path / "add.cubin").write_bytes(Program(ADD, "c++").compile("cubin").code)
    check_add(stream, ObjectCode.from_cubin(str(tmp_path / "add.cubin")).get_kernel(ADD_INT))


def test_linker_options(device, stream):
    part = Program(ADD, "c++", ProgramOptions(link_time_optimization=True)).compile("ltoir")
    options = LinkerOptions(
        **dict.fromkeys(LINKER_SWITCHES.split(), True),
        max_register_count=32,
        optimization_level=3,
        kernels_used=ADD_INT,
        ptxas_options="-v",
        split_compile=2,
    )
    check_add(stream, Linker(part, options=options).link("ptx").get_kernel(ADD_INT))


def test_kernel_facts(add):
    assert [(argument.offset, argument.size) for argument in add.arguments_info] == [(0, 8), (8, 4)]
    assert add.attributes.max_threads_per_block == 1024
    assert add.occupancy.max_active_blocks_per_multiprocessor(256, 0) > 0
    assert add.occupancy.max_potential_block_size(0, 128).max_block_size == 128
    assert add.occupancy.max_potential_block_size(0, 0).min_grid_size > 0


def test_events(device, stream, add):
    buffer, values = pinned()
    other = device.create_stream()
    start = stream.record(options={"timing_enabled": True})
    launch(stream, CONFIG, add, buffer, np.int32(1))
    other.wait(stream)
    end = other.record(options={"timing_enabled": True})
    end.sync()
    assert end - start >= 0 and (values == 1).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda device: device.memory_resource,
        lambda device: core.DeviceMemoryResource(device, core.DeviceMemoryResourceOptions(max_size=1 << 25)),
        lambda device: core.PinnedMemoryResource(),
        lambda device: core.PinnedMemoryResource(core.PinnedMemoryResourceOptions(numa_id=0)),
        lambda device: core.ManagedMemoryResource(core.ManagedMemoryResourceOptions(preferred_location=0)),
        lambda device: core.VirtualMemoryResource(device),
    ],
    ids=["default", "device", "pinned", "numa", "managed", "virtual"],
)
def test_memory_resources(device, stream, add, make):
    host, values = pinned()
    buffer = make(device).allocate(values.nbytes, stream=stream)
    own = core.Buffer.from_handle(int(buffer.handle), values.nbytes, owner=buffer)
    own.fill(np.int32(5), stream=stream)
    launch(stream, CONFIG, add, own, np.int32(2))
    own.copy_to(host, stream=stream)
    stream.sync()
    assert (values == 7).all()
    buffer.close(stream)


def test_strided_view(device, stream):
    buffer = device.allocate(SIZE * 4, stream=stream)
    view = StridedMemoryView.from_buffer(buffer, shape=(8, 8), dtype=np.dtype(np.float32))
    again = StridedMemoryView.from_dlpack(buffer, stream_ptr=-1)
    assert view.ptr == again.ptr == int(buffer.handle) and again.is_device_accessible


def test_captured_graph(device, stream, add):
    host, values = pinned()
    memory = core.GraphMemoryResource(device)
    builder = device.create_graph_builder().begin_building("relaxed")
    scratch = memory.allocate(values.nbytes, stream=builder)
    scratch.copy_from(host, stream=builder)
    launch(builder, CONFIG, add, scratch, np.int32(3))
    host.copy_from(scratch, stream=builder)
    scratch.close()
    graph = builder.end_building().complete()
    graph.upload(stream)
    for _ in range(2):
        graph.launch(stream)
    stream.sync()
    assert (values == 6).all() and memory.attributes.reserved_mem_high > 0


def test_graph_update(device, stream, add):
    buffer, values = pinned()

    def capture(step):
        builder = device.create_graph_builder().begin_building()
        launch(builder, CONFIG, add, buffer, np.int32(step))
        return builder.end_building()

    graph = capture(1).complete()
    graph.launch(stream)
    graph.update(capture(10))
    graph.launch(stream)
    stream.sync()
    assert (values == 11).all()


def test_graph_loop(stream, add):
    source = """extern "C" __global__ void below(cudaGraphConditionalHandle loop, int *values) {
        cudaGraphSetConditional(loop, *values < 5);
    }"""
    below = Program(source, "c++").compile("cubin").get_kernel("below")
    buffer, values = pinned()
    seen = []
    definition = GraphDefinition()
    condition = definition.create_condition(default_value=1)
    loop = definition.while_loop(condition)
    loop.body.launch(CONFIG, add, buffer, np.int32(1)).launch(LaunchConfig(1, block=1), below, condition, buffer)
    loop.callback(lambda: seen.append(int(values[0])))
    graph = definition.instantiate()
    graph.launch(stream)
    stream.sync()
    assert seen == [5]


def test_cooperative_launch(stream):
    source = """#include <cooperative_groups.h>
    extern "C" __global__ void mirror(int *values) {
        auto grid = cooperative_groups::this_grid();
        values[grid.thread_rank()] = grid.thread_rank();
        grid.sync();
        int other = values[grid.size() - 1 - grid.thread_rank()];
        grid.sync();
        values[grid.thread_rank()] = other;
    }"""
    buffer, values = pinned()
    config = LaunchConfig(grid=2, block=SIZE // 2, is_cooperative=True)
    launch(stream, config, Program(source, "c++").compile("cubin").get_kernel("mirror"), buffer)
    stream.sync()
    assert (values == np.arange(SIZE)[::-1]).all()


def test_texture(device, stream):
    source = """extern "C" __global__ void sample(cudaTextureObject_t texture, float *out) {
        *out = tex2D<float>(texture, 1.0f, 1.0f);
    }"""
    array = device.create_opaque_array(texture.OpaqueArrayOptions(shape=(2, 2), format=np.float32, num_channels=1))
    array.copy_from(np.array([[1, 2], [3, 4]], np.float32), stream=stream)
    image = device.create_texture_object(
        resource=texture.ResourceDescriptor.from_opaque_array(array),
        options=texture.TextureObjectOptions(filter_mode="linear"),
    )
    buffer, values = pinned(np.float32)
    kernel = Program(source, "c++").compile("cubin").get_kernel("sample")
    launch(stream, CONFIG, kernel, np.uint64(image.handle), buffer)
    stream.sync()
    assert values[0] == 2.5


def fill_with_nines(buffer):
    device = core.Device()
    device.set_current()
    buffer.fill(np.int32(9), stream=device.default_stream)
    device.sync()


def test_pool_in_another_process(device, stream):
    host, values = pinned()
    pool = core.DeviceMemoryResource(device, core.DeviceMemoryResourceOptions(max_size=1 << 21, ipc_enabled=True))
    buffer = pool.allocate(values.nbytes, stream=stream)
    stream.sync()
    multiprocessing.set_start_method("spawn")
    child = multiprocessing.Process(target=fill_with_nines, args=(buffer,))
    child.start()
    child.join()
    buffer.copy_to(host, stream=stream)
    stream.sync()
    assert child.exitcode == 0 and (values == 9).all()
