// What the driver does where CUDA's documentation says little.
// flags: -lcuda
#include "kernels.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <initializer_list>

static void show(const char *call, CUresult result)
{
    const char *name = "?";
    cuGetErrorName(result, &name);
    printf("%s: %s\n", call, name);
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static CUcontext context;
static CUmodule module;
static CUfunction append;
static CUstream stream, other;
static CUdeviceptr memory;
static unsigned digit = 1;
static void *params[] = {&memory, &digit};

static CUresult launch(CUstream on) { return cuLaunchKernel(append, 1, 1, 1, 1, 1, 1, 0, on, params, nullptr); }

static void pointer(const char *name, CUpointer_attribute attribute, CUdeviceptr address)
{
    unsigned char bytes[16];
    memset(bytes, 0xee, sizeof bytes);
    show(name, cuPointerGetAttribute(bytes, attribute, address));
    int written = 16;
    while (written && bytes[written - 1] == 0xee)
        written--;
    printf("  %d bytes, value %d\n", written, written ? bytes[0] : 0);
}
#define POINTER(attribute, address) pointer(#attribute " of " #address, CU_POINTER_ATTRIBUTE_##attribute, address)

static void pointers()
{
    CUdeviceptr managed, pooled, base;
    size_t size;
    unsigned flags;
    void *pinned;
    cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL);
    cuMemAllocAsync(&pooled, 4096, stream);
    cuStreamSynchronize(stream);
    POINTER(MEMORY_TYPE, managed);
    POINTER(IS_MANAGED, managed);
    POINTER(SYNC_MEMOPS, memory);
    POINTER(MAPPED, memory);
    POINTER(IS_LEGACY_CUDA_IPC_CAPABLE, memory);
    POINTER(IS_LEGACY_CUDA_IPC_CAPABLE, pooled);
    POINTER(ACCESS_FLAGS, memory);
    POINTER(ALLOWED_HANDLE_TYPES, memory);
    POINTER(HOST_POINTER, memory);
    POINTER(IS_MANAGED, (CUdeviceptr)&size);
    CUcontext owner = context;
    SHOW(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, pooled));
    VALUE(owner == nullptr);
    SHOW(cuMemGetAddressRange(&base, &size, (CUdeviceptr)&size));
    SHOW(cuMemAlloc(&base, 0));
    SHOW(cuMemAllocHost(&pinned, 0));
    SHOW(cuMemAllocPitch(&base, &size, 100, 2, 3));
    SHOW(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_WRITECOMBINED));
    SHOW(cuMemHostGetFlags(&flags, pinned));
    VALUE(flags);
    SHOW(cuMemHostRegister(pinned, 64, 0));
    SHOW(cuMemFreeAsync(managed, stream));
    SHOW(cuMemFreeAsync((CUdeviceptr)pinned, stream));
    SHOW(cuMemPrefetchAsync(memory, 4, CUmemLocation{CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, stream));
    SHOW(cuMemsetD32(memory + 1, 0, 1));
    SHOW(cuMemcpyDtoD(memory, (CUdeviceptr)pinned, 4));
    SHOW(cuMemFreeAsync(pooled, stream));
    SHOW(cuMemFreeAsync(pooled, stream));
}

static void copies()
{
    static char host[4096];
    CUDA_MEMCPY3D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = host;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = memory;
    copy.WidthInBytes = 16;
    copy.Height = copy.Depth = 1;
    show("one row without pitches", cuMemcpy3D(&copy));
    copy.srcPitch = copy.dstPitch = 8;
    show("one row wider than its pitch", cuMemcpy3D(&copy));
    copy.Height = 2;
    copy.srcPitch = copy.dstPitch = 0;
    show("two rows without pitches", cuMemcpy3D(&copy));
    copy.srcPitch = copy.dstPitch = 16;
    copy.dstXInBytes = 8;
    show("two rows that start too far right", cuMemcpy3D(&copy));
    copy.dstXInBytes = 0;
    copy.Depth = 2;
    show("two slices without heights", cuMemcpy3D(&copy));

    CUarray array;
    CUDA_ARRAY_DESCRIPTOR shape = {8, 4, CU_AD_FORMAT_FLOAT, 1};
    SHOW(cuArrayCreate(&array, &shape));
    SHOW(cuMemcpyHtoA(array, 0, host, 32));
    SHOW(cuMemcpyHtoA(array, 0, host, 64));
    SHOW(cuMemcpyHtoA(array, 0, host, 6));
    SHOW(cuArrayDestroy(nullptr));
    SHOW(cuTexObjectDestroy(0));

    CUtexObject texture;
    CUDA_RESOURCE_DESC resource = {};
    CUDA_TEXTURE_DESC sampling = {};
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {memory + 16, CU_AD_FORMAT_FLOAT, 1, 64};
    show("a texture 16 bytes into an allocation", cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    resource.res.linear = {memory, CU_AD_FORMAT_FLOAT, 1, 1 << 24};
    show("a texture larger than its allocation", cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    resource.res.linear = {memory, CU_AD_FORMAT_FLOAT, 1, 0};
    show("an empty texture", cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
}

template <class Call> static void captured(const char *name, Call call)
{
    CUgraph graph = nullptr;
    size_t nodes = 0;
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    show(name, call());
    show("  end", cuStreamEndCapture(stream, &graph));
    if (graph) {
        cuGraphGetNodes(graph, nullptr, &nodes);
        printf("  %zu nodes\n", nodes);
        cuGraphDestroy(graph);
    }
}
#define CAPTURED(...) captured("captured " #__VA_ARGS__, [&] { return __VA_ARGS__; })

static void graphs()
{
    CUevent done, fresh, inner;
    CUgraph graph, clone;
    CUgraphExec executable;
    CUdeviceptr address;
    CUstream made;
    CUmodule loaded;
    CUstreamCaptureStatus status;
    static unsigned pageable;
    for (CUevent *event : {&done, &fresh, &inner})
        cuEventCreate(event, 0);
    cuEventRecord(done, other);
    cuCtxSynchronize();
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    launch(stream);
    cuEventRecord(inner, stream);
    cuStreamEndCapture(stream, &graph);
    cuGraphInstantiate(&executable, graph, 0);
    SHOW(cuEventQuery(inner));
    SHOW(cuStreamWaitEvent(other, inner, 0));
    SHOW(cuEventRecordWithFlags(done, other, CU_EVENT_RECORD_EXTERNAL));
    SHOW(cuStreamWaitEvent(other, done, CU_EVENT_WAIT_EXTERNAL));
    cuCtxSynchronize();

    CAPTURED(cuStreamWaitEvent(stream, done, 0));
    CAPTURED(cuStreamWaitEvent(stream, fresh, 0));
    CAPTURED(cuStreamWaitEvent(stream, done, CU_EVENT_WAIT_EXTERNAL));
    CAPTURED(cuEventQuery(done));
    CAPTURED(cuEventSynchronize(done));
    CAPTURED(cuStreamSynchronize(other));
    CAPTURED(cuStreamQuery(other));
    CAPTURED(cuStreamIsCapturing(nullptr, &status));
    CAPTURED(cuGraphLaunch(executable, stream));
    CAPTURED(cuMemcpyHtoDAsync(memory, &pageable, 4, stream));
    CAPTURED(cuMemcpyDtoHAsync(&pageable, memory, 4, stream));
    CAPTURED(cuMemcpyDtoHAsync(&pageable, memory, 0, stream));
    CAPTURED(cuMemAllocAsync(&address, 64, stream));
    CAPTURED(cuMemFreeAsync(memory, stream));
    CAPTURED(cuStreamCreate(&made, 0));
    CAPTURED(cuModuleLoadData(&loaded, KERNELS));
    CAPTURED(cuLaunchKernel(append, 0, 1, 1, 1, 1, 1, 0, stream, params, nullptr));

    CUgraphNode node, copy;
    size_t count = 1;
    CUDA_KERNEL_NODE_PARAMS kernel;
    cuGraphGetNodes(graph, &node, &count);
    SHOW(cuGraphKernelNodeGetParams(node, &kernel));
    VALUE(kernel.func == append);
    VALUE(kernel.extra == nullptr);
    VALUE(*(unsigned *)kernel.kernelParams[1]);
    SHOW(cuGraphAddDependencies(graph, &node, &node, nullptr, 1));
    SHOW(cuGraphClone(&clone, graph));
    SHOW(cuGraphNodeFindInClone(&copy, node, clone));
    SHOW(cuGraphExecKernelNodeSetParams(executable, copy, &kernel));
    SHOW(cuGraphAddEmptyNode(&node, graph, &copy, 1));

    CUDA_MEM_ALLOC_NODE_PARAMS allocation = {};
    allocation.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    allocation.poolProps.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    allocation.bytesize = 64;
    SHOW(cuGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
    SHOW(cuGraphInstantiate(&executable, graph, 0));
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuMemFree(allocation.dptr));
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuCtxSynchronize());
}

static void modules()
{
    CUlibrary library;
    CUmodule of_library;
    CUkernel kernel;
    CUdeviceptr address;
    size_t size = 8;
    int value;
    cuLibraryLoadData(&library, KERNELS, nullptr, nullptr, 0, nullptr, nullptr, 0);
    cuLibraryGetKernel(&kernel, library, "append");
    SHOW(cuLibraryGetModule(&of_library, library));
    SHOW(cuModuleUnload(of_library));
    SHOW(cuLibraryGetManaged(&address, &size, library, "counter"));
    SHOW(cuModuleGetGlobal(nullptr, nullptr, module, "counter"));
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, (CUfunction)kernel, 2048, 0));
    VALUE(value);
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &memory, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    show("too few bytes of parameters", cuLaunchKernel(append, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
    SHOW(cuLaunchCooperativeKernel(append, 1 << 20, 1, 1, 32, 1, 1, 0, stream, params));
    SHOW(cuStreamDestroy(CU_STREAM_PER_THREAD));
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleLoadData(&module, KERNELS);
    cuModuleGetFunction(&append, module, "append");
    cuStreamCreate(&stream, 0);
    cuStreamCreate(&other, CU_STREAM_NON_BLOCKING);
    cuMemAlloc(&memory, 4096);
    pointers();
    copies();
    graphs();
    modules();
}
