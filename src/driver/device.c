#include "driver/device.h"

#include "cpu/memory.h"
#include "cpu/model.h"
#include "cpu/workers.h"
#include "driver/observer.h"

#include <stdio.h>
#include <unistd.h>

/* What is not listed is 0. A GPU model changes some as the driver starts. */
#define HAS(attribute, value) [CU_DEVICE_ATTRIBUTE_##attribute] = (value)
static int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
    /* The compute capability and what it allows. */
    HAS(COMPUTE_CAPABILITY_MAJOR, 8),
    HAS(COMPUTE_CAPABILITY_MINOR, 9),
    HAS(MAX_THREADS_PER_BLOCK, 1024),
    HAS(MAX_BLOCK_DIM_X, 1024),
    HAS(MAX_BLOCK_DIM_Y, 1024),
    HAS(MAX_BLOCK_DIM_Z, 64),
    HAS(MAX_GRID_DIM_X, 2147483647),
    HAS(MAX_GRID_DIM_Y, 65535),
    HAS(MAX_GRID_DIM_Z, 65535),
    HAS(MAX_SHARED_MEMORY_PER_BLOCK, 49152),
    HAS(TOTAL_CONSTANT_MEMORY, 65536),
    HAS(WARP_SIZE, 32),
    HAS(MAX_PITCH, 2147483647),
    HAS(MAX_REGISTERS_PER_BLOCK, 65536),
    HAS(MAX_THREADS_PER_MULTIPROCESSOR, 1536),
    HAS(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 102400),
    HAS(MAX_REGISTERS_PER_MULTIPROCESSOR, 65536),
    HAS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 101376),
    HAS(MAX_BLOCKS_PER_MULTIPROCESSOR, 24),
    HAS(RESERVED_SHARED_MEMORY_PER_BLOCK, 1024),
    /* Features. */
    HAS(GPU_OVERLAP, 1),
    HAS(CAN_MAP_HOST_MEMORY, 1),
    HAS(CONCURRENT_KERNELS, 1),
    HAS(ASYNC_ENGINE_COUNT, 2),
    HAS(UNIFIED_ADDRESSING, 1),
    HAS(CAN_TEX2D_GATHER, 1),
    HAS(STREAM_PRIORITIES_SUPPORTED, 1),
    HAS(GLOBAL_L1_CACHE_SUPPORTED, 1),
    HAS(LOCAL_L1_CACHE_SUPPORTED, 1),
    HAS(MANAGED_MEMORY, 1),
    HAS(HOST_NATIVE_ATOMIC_SUPPORTED, 1),
    HAS(CONCURRENT_MANAGED_ACCESS, 1),
    HAS(COMPUTE_PREEMPTION_SUPPORTED, 1),
    HAS(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1),
    HAS(COOPERATIVE_LAUNCH, 1),
    HAS(HOST_REGISTER_SUPPORTED, 1),
    HAS(DIRECT_MANAGED_MEM_ACCESS_FROM_HOST, 1),
    HAS(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1),
    HAS(HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 1),
    HAS(READ_ONLY_HOST_REGISTER_SUPPORTED, 1),
    HAS(MEMORY_POOLS_SUPPORTED, 1),
    HAS(MEMPOOL_SUPPORTED_HANDLE_TYPES, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
    HAS(IPC_EVENT_SUPPORTED, 1),
    HAS(CAN_USE_64_BIT_STREAM_MEM_OPS, 1),
    HAS(CAN_USE_STREAM_WAIT_VALUE_NOR, 1),
    HAS(MEM_SYNC_DOMAIN_COUNT, 1),
    HAS(NUMA_ID, -1),
    HAS(HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1),
    HAS(HOST_NUMA_MEMORY_POOLS_SUPPORTED, 1),
    HAS(HOST_MEMORY_POOLS_SUPPORTED, 1),
    HAS(HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1),
    /* Nominal figures, which programs divide by or size hints by. */
    HAS(CLOCK_RATE, 2500000),
    HAS(MEMORY_CLOCK_RATE, 1600000),
    HAS(GLOBAL_MEMORY_BUS_WIDTH, 128),
    HAS(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2),
    HAS(MAX_PERSISTING_L2_CACHE_SIZE, 1048576),
    HAS(MAX_ACCESS_POLICY_WINDOW_SIZE, 134217728),
    /* Textures and surfaces. */
    HAS(TEXTURE_ALIGNMENT, 512),
    HAS(MAXIMUM_TEXTURE1D_WIDTH, 131072),
    HAS(MAXIMUM_TEXTURE2D_WIDTH, 131072),
    HAS(MAXIMUM_TEXTURE2D_HEIGHT, 65536),
    HAS(MAXIMUM_TEXTURE3D_WIDTH, 16384),
    HAS(MAXIMUM_TEXTURE3D_HEIGHT, 16384),
    HAS(MAXIMUM_TEXTURE3D_DEPTH, 16384),
    HAS(MAXIMUM_TEXTURE2D_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT, 32768),
    HAS(MAXIMUM_TEXTURE2D_LAYERED_LAYERS, 2048),
    HAS(SURFACE_ALIGNMENT, 512),
    HAS(MAXIMUM_TEXTURE1D_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURE1D_LAYERED_LAYERS, 2048),
    HAS(MAXIMUM_TEXTURE2D_GATHER_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURE2D_GATHER_HEIGHT, 32768),
    HAS(MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE, 8192),
    HAS(MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE, 8192),
    HAS(MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE, 32768),
    HAS(TEXTURE_PITCH_ALIGNMENT, 32),
    HAS(MAXIMUM_TEXTURECUBEMAP_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS, 2046),
    HAS(MAXIMUM_SURFACE1D_WIDTH, 32768),
    HAS(MAXIMUM_SURFACE2D_WIDTH, 131072),
    HAS(MAXIMUM_SURFACE2D_HEIGHT, 65536),
    HAS(MAXIMUM_SURFACE3D_WIDTH, 16384),
    HAS(MAXIMUM_SURFACE3D_HEIGHT, 16384),
    HAS(MAXIMUM_SURFACE3D_DEPTH, 16384),
    HAS(MAXIMUM_SURFACE1D_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_SURFACE1D_LAYERED_LAYERS, 2048),
    HAS(MAXIMUM_SURFACE2D_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_SURFACE2D_LAYERED_HEIGHT, 32768),
    HAS(MAXIMUM_SURFACE2D_LAYERED_LAYERS, 2048),
    HAS(MAXIMUM_SURFACECUBEMAP_WIDTH, 32768),
    HAS(MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH, 32768),
    HAS(MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS, 2046),
    HAS(MAXIMUM_TEXTURE1D_LINEAR_WIDTH, 268435456),
    HAS(MAXIMUM_TEXTURE2D_LINEAR_WIDTH, 131072),
    HAS(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, 65000),
    HAS(MAXIMUM_TEXTURE2D_LINEAR_PITCH, 2097120),
    HAS(MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH, 32768),
    HAS(MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT, 32768),
    HAS(MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH, 32768),
};

static atomic_bool started;
static int count;

static void stop_in_child(void) { started = false; }

/* An MPI program usually takes the device that has the number of its rank on the host. */
static long default_count(void)
{
    const char *ranks = getenv("OMPI_COMM_WORLD_LOCAL_SIZE") ?: getenv("MPI_LOCALNRANKS");
    return ranks ? MIN(MAX(atol(ranks), 1), MAX_DEVICES) : 1;
}

static void take_limits(const GpuModel *model)
{
#define SET(attribute, value) attributes[CU_DEVICE_ATTRIBUTE_##attribute] = (int)(value)
    SET(COMPUTE_CAPABILITY_MAJOR, model->target / 10);
    SET(COMPUTE_CAPABILITY_MINOR, model->target % 10);
    SET(MULTIPROCESSOR_COUNT, model->multiprocessors);
    SET(MAX_THREADS_PER_MULTIPROCESSOR, model->threads);
    SET(MAX_BLOCKS_PER_MULTIPROCESSOR, model->blocks);
    SET(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, model->shared_kib << 10);
    SET(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, (model->shared_kib << 10) - MODEL_RESERVED_SHARED);
    SET(L2_CACHE_SIZE, model->l2_mib << 20);
    SET(CLOCK_RATE, model->megahertz * 1000);
    SET(MEMORY_CLOCK_RATE, model->memory_megahertz * 1000);
    SET(GLOBAL_MEMORY_BUS_WIDTH, model->bus_bits);
    SET(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, model->fp32_cores / model->fp64_cores);
    SET(INTEGRATED, model->is_integrated);
    SET(CONCURRENT_MANAGED_ACCESS, !model->is_integrated);
#undef SET
}

static bool choose_model(void)
{
    Error error;
    const char *name = getenv(MODEL_VARIABLE);
    if (name && *name && !model_named(name, &error)) {
        diag_say(MODEL_VARIABLE ": %s", error.message);
        return false;
    }
    if (model_in_force())
        take_limits(model_in_force());
    return true;
}

static void start(void)
{
    if (!choose_model())
        return;
    const char *setting = getenv("HEDDLE_CPU_DEVICES");
    char *end = NULL;
    long wanted = setting && *setting ? strtol(setting, &end, 10) : default_count();
    if ((end && *end) || wanted < 1 || wanted > MAX_DEVICES) {
        diag_say("HEDDLE_CPU_DEVICES is \"%s\", but must be a number from 1 to %d", setting, MAX_DEVICES);
        return;
    }
    count = (int)wanted;
    observer_choose();
    pthread_atfork(NULL, NULL, stop_in_child);
    started = true;
}

CUresult driver_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return count ? driver_check() : CUDA_ERROR_NO_DEVICE;
}

CUresult driver_check(void)
{
    if (started)
        return CUDA_SUCCESS;
    return refuse(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded, or did so before this process was forked");
}

int device_count(void) { return count; }

CUresult device_check(CUdevice device)
{
    TRY(driver_check());
    return device >= 0 && device < count ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_DEVICE, "no device %d", device);
}

CUresult device_check_location(CUmemLocation location)
{
    switch (location.type) {
    case CU_MEM_LOCATION_TYPE_DEVICE: return device_check(location.id);
    case CU_MEM_LOCATION_TYPE_HOST_NUMA: TRY(require(location.id == 0, "no such NUMA node")); return driver_check();
    case CU_MEM_LOCATION_TYPE_HOST:
    case CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT: return driver_check();
    default: return refuse(CUDA_ERROR_INVALID_VALUE, "unknown type of location");
    }
}

/* The last level, which is what L2 is to a GPU. */
static int cache_size(void)
{
    long size = MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
    return (int)MIN(MAX(size, 4 << 20), 64 << 20);
}

int device_attribute(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return attributes[attribute] ?: (int)workers_count();
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return attributes[attribute] ?: cache_size();
    default: return attributes[attribute];
    }
}

unsigned device_target(void)
{
    return (unsigned)(10 * DEVICE(COMPUTE_CAPABILITY_MAJOR) + DEVICE(COMPUTE_CAPABILITY_MINOR));
}

static int pci_bus(CUdevice device) { return device + 1; }

CUresult cpu_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    TRY(device_check(device));
    TRY(require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, "unknown attribute"));
    return ANSWER(value, attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? pci_bus(device) : device_attribute(attribute));
}

CUresult cpu_cuDeviceGetCount(int *devices)
{
    TRY(driver_check());
    return ANSWER(devices, count);
}

CUresult cpu_cuDeviceGet(CUdevice *device, int ordinal)
{
    TRY(device_check(ordinal));
    return ANSWER(device, ordinal);
}

CUresult cpu_cuDeviceGetName(char *name, int size, CUdevice device)
{
    TRY(device_check(device));
    TRY(require(name && size > 0, "no room for the name"));
    const GpuModel *model = model_in_force();
    snprintf(name, (size_t)size, "Heddle CPU%s%s", model ? " as " : "", model ? model->title : "");
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    TRY(device_check(device));
    TRY(ANSWER(uuid, (CUuuid){"HeddleCPU"}));
    uuid->bytes[15] = (char)device;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetPCIBusId(char *id, int size, CUdevice device)
{
    TRY(device_check(device));
    TRY(require(id && size > 0, "no room for the id"));
    snprintf(id, (size_t)size, "0000:%02X:00.0", pci_bus(device));
    return CUDA_SUCCESS;
}

/* The id is [domain:]bus:device[.function]. */
CUresult cpu_cuDeviceGetByPCIBusId(CUdevice *device, const char *id)
{
    TRY(driver_check());
    TRY(require(id && strchr(id, ':'), "no PCI bus id"));
    const char *bus = strchr(id, ':') == strrchr(id, ':') ? id : strchr(id, ':') + 1;
    return cpu_cuDeviceGet(device, (int)MIN(strtoul(bus, NULL, 16) - pci_bus(0), MAX_DEVICES));
}

CUresult cpu_cuDeviceTotalMem_v2(size_t *size, CUdevice device)
{
    TRY(device_check(device));
    return ANSWER(size, memory_total());
}

CUresult cpu_cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    TRY(cpu_cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    return cpu_cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

CUresult cpu_cuDeviceGetProperties(CUdevprop *properties, CUdevice device)
{
    TRY(device_check(device));
    return ANSWER(properties,
                  (CUdevprop){
                      .maxThreadsPerBlock = DEVICE(MAX_THREADS_PER_BLOCK),
                      .maxThreadsDim = {DEVICE(MAX_BLOCK_DIM_X), DEVICE(MAX_BLOCK_DIM_Y), DEVICE(MAX_BLOCK_DIM_Z)},
                      .maxGridSize = {DEVICE(MAX_GRID_DIM_X), DEVICE(MAX_GRID_DIM_Y), DEVICE(MAX_GRID_DIM_Z)},
                      .sharedMemPerBlock = DEVICE(MAX_SHARED_MEMORY_PER_BLOCK),
                      .totalConstantMemory = DEVICE(TOTAL_CONSTANT_MEMORY),
                      .SIMDWidth = DEVICE(WARP_SIZE),
                      .memPitch = DEVICE(MAX_PITCH),
                      .regsPerBlock = DEVICE(MAX_REGISTERS_PER_BLOCK),
                      .clockRate = DEVICE(CLOCK_RATE),
                      .textureAlign = DEVICE(TEXTURE_ALIGNMENT),
                  });
}

CUresult cpu_cuDeviceGetExecAffinitySupport(int *supported, CUexecAffinityType type, CUdevice device)
{
    TRY(device_check(device));
    TRY(require(type < CU_EXEC_AFFINITY_TYPE_MAX, "unknown type of affinity"));
    return ANSWER(supported, 0);
}

CUresult cpu_cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
    TRY(device_check(device));
    TRY(device_check(peer));
    return ANSWER(can, device != peer);
}

static CUresult check_peers(CUdevice device, CUdevice peer)
{
    int can = 0;
    TRY(cpu_cuDeviceCanAccessPeer(&can, device, peer));
    return can ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_DEVICE, "a device is not its own peer");
}

CUresult cpu_cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer)
{
    TRY(check_peers(device, peer));
    switch (attribute) {
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED: return ANSWER(value, 1);
    case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
    case CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED: return ANSWER(value, 0);
    }
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown attribute");
}

CUresult cpu_cuDeviceGetHostAtomicCapabilities(unsigned *capabilities, const CUatomicOperation *operations,
                                               unsigned operation_count, CUdevice device)
{
    TRY(device_check(device));
    TRY(require(capabilities && operations && operation_count, "no operations"));
    for (unsigned i = 0; i < operation_count; i++) {
        TRY(require(operations[i] < CU_ATOMIC_OPERATION_MAX, "unknown atomic operation"));
        capabilities[i] = CU_ATOMIC_CAPABILITY_SIGNED | CU_ATOMIC_CAPABILITY_UNSIGNED | CU_ATOMIC_CAPABILITY_REDUCTION |
                          CU_ATOMIC_CAPABILITY_SCALAR_32 | CU_ATOMIC_CAPABILITY_SCALAR_64;
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetP2PAtomicCapabilities(unsigned *capabilities, const CUatomicOperation *operations,
                                              unsigned operation_count, CUdevice device, CUdevice peer)
{
    TRY(check_peers(device, peer));
    return cpu_cuDeviceGetHostAtomicCapabilities(capabilities, operations, operation_count, device);
}
