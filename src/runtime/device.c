/* Finding devices, and what each can do. None of this needs a context. */
#include "runtime/api.h"

#include <string.h>

/* The fields of cudaDeviceProp that are attributes. Each is an int or a size_t. */
#define PROPERTY(field, attribute) \
    {offsetof(struct cudaDeviceProp, field), sizeof(((struct cudaDeviceProp *)0)->field), cudaDevAttr##attribute}
static const struct Property {
    uint16_t offset, size, attribute;
} property_table[] = {
    PROPERTY(sharedMemPerBlock, MaxSharedMemoryPerBlock),
    PROPERTY(regsPerBlock, MaxRegistersPerBlock),
    PROPERTY(warpSize, WarpSize),
    PROPERTY(memPitch, MaxPitch),
    PROPERTY(maxThreadsPerBlock, MaxThreadsPerBlock),
    PROPERTY(maxThreadsDim[0], MaxBlockDimX),
    PROPERTY(maxThreadsDim[1], MaxBlockDimY),
    PROPERTY(maxThreadsDim[2], MaxBlockDimZ),
    PROPERTY(maxGridSize[0], MaxGridDimX),
    PROPERTY(maxGridSize[1], MaxGridDimY),
    PROPERTY(maxGridSize[2], MaxGridDimZ),
    PROPERTY(totalConstMem, TotalConstantMemory),
    PROPERTY(major, ComputeCapabilityMajor),
    PROPERTY(minor, ComputeCapabilityMinor),
    PROPERTY(textureAlignment, TextureAlignment),
    PROPERTY(texturePitchAlignment, TexturePitchAlignment),
    PROPERTY(multiProcessorCount, MultiProcessorCount),
    PROPERTY(integrated, Integrated),
    PROPERTY(canMapHostMemory, CanMapHostMemory),
    PROPERTY(maxTexture1D, MaxTexture1DWidth),
    PROPERTY(maxTexture1DMipmap, MaxTexture1DMipmappedWidth),
    PROPERTY(maxTexture2D[0], MaxTexture2DWidth),
    PROPERTY(maxTexture2D[1], MaxTexture2DHeight),
    PROPERTY(maxTexture2DMipmap[0], MaxTexture2DMipmappedWidth),
    PROPERTY(maxTexture2DMipmap[1], MaxTexture2DMipmappedHeight),
    PROPERTY(maxTexture2DLinear[0], MaxTexture2DLinearWidth),
    PROPERTY(maxTexture2DLinear[1], MaxTexture2DLinearHeight),
    PROPERTY(maxTexture2DLinear[2], MaxTexture2DLinearPitch),
    PROPERTY(maxTexture2DGather[0], MaxTexture2DGatherWidth),
    PROPERTY(maxTexture2DGather[1], MaxTexture2DGatherHeight),
    PROPERTY(maxTexture3D[0], MaxTexture3DWidth),
    PROPERTY(maxTexture3D[1], MaxTexture3DHeight),
    PROPERTY(maxTexture3D[2], MaxTexture3DDepth),
    PROPERTY(maxTexture3DAlt[0], MaxTexture3DWidthAlt),
    PROPERTY(maxTexture3DAlt[1], MaxTexture3DHeightAlt),
    PROPERTY(maxTexture3DAlt[2], MaxTexture3DDepthAlt),
    PROPERTY(maxTextureCubemap, MaxTextureCubemapWidth),
    PROPERTY(maxTexture1DLayered[0], MaxTexture1DLayeredWidth),
    PROPERTY(maxTexture1DLayered[1], MaxTexture1DLayeredLayers),
    PROPERTY(maxTexture2DLayered[0], MaxTexture2DLayeredWidth),
    PROPERTY(maxTexture2DLayered[1], MaxTexture2DLayeredHeight),
    PROPERTY(maxTexture2DLayered[2], MaxTexture2DLayeredLayers),
    PROPERTY(maxTextureCubemapLayered[0], MaxTextureCubemapLayeredWidth),
    PROPERTY(maxTextureCubemapLayered[1], MaxTextureCubemapLayeredLayers),
    PROPERTY(maxSurface1D, MaxSurface1DWidth),
    PROPERTY(maxSurface2D[0], MaxSurface2DWidth),
    PROPERTY(maxSurface2D[1], MaxSurface2DHeight),
    PROPERTY(maxSurface3D[0], MaxSurface3DWidth),
    PROPERTY(maxSurface3D[1], MaxSurface3DHeight),
    PROPERTY(maxSurface3D[2], MaxSurface3DDepth),
    PROPERTY(maxSurface1DLayered[0], MaxSurface1DLayeredWidth),
    PROPERTY(maxSurface1DLayered[1], MaxSurface1DLayeredLayers),
    PROPERTY(maxSurface2DLayered[0], MaxSurface2DLayeredWidth),
    PROPERTY(maxSurface2DLayered[1], MaxSurface2DLayeredHeight),
    PROPERTY(maxSurface2DLayered[2], MaxSurface2DLayeredLayers),
    PROPERTY(maxSurfaceCubemap, MaxSurfaceCubemapWidth),
    PROPERTY(maxSurfaceCubemapLayered[0], MaxSurfaceCubemapLayeredWidth),
    PROPERTY(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers),
    PROPERTY(surfaceAlignment, SurfaceAlignment),
    PROPERTY(concurrentKernels, ConcurrentKernels),
    PROPERTY(ECCEnabled, EccEnabled),
    PROPERTY(pciBusID, PciBusId),
    PROPERTY(pciDeviceID, PciDeviceId),
    PROPERTY(pciDomainID, PciDomainId),
    PROPERTY(tccDriver, TccDriver),
    PROPERTY(asyncEngineCount, AsyncEngineCount),
    PROPERTY(unifiedAddressing, UnifiedAddressing),
    PROPERTY(memoryBusWidth, GlobalMemoryBusWidth),
    PROPERTY(l2CacheSize, L2CacheSize),
    PROPERTY(persistingL2CacheMaxSize, MaxPersistingL2CacheSize),
    PROPERTY(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor),
    PROPERTY(streamPrioritiesSupported, StreamPrioritiesSupported),
    PROPERTY(globalL1CacheSupported, GlobalL1CacheSupported),
    PROPERTY(localL1CacheSupported, LocalL1CacheSupported),
    PROPERTY(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor),
    PROPERTY(regsPerMultiprocessor, MaxRegistersPerMultiprocessor),
    PROPERTY(managedMemory, ManagedMemory),
    PROPERTY(isMultiGpuBoard, IsMultiGpuBoard),
    PROPERTY(multiGpuBoardGroupID, MultiGpuBoardGroupID),
    PROPERTY(hostNativeAtomicSupported, HostNativeAtomicSupported),
    PROPERTY(pageableMemoryAccess, PageableMemoryAccess),
    PROPERTY(concurrentManagedAccess, ConcurrentManagedAccess),
    PROPERTY(computePreemptionSupported, ComputePreemptionSupported),
    PROPERTY(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem),
    PROPERTY(cooperativeLaunch, CooperativeLaunch),
    PROPERTY(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin),
    PROPERTY(pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables),
    PROPERTY(directManagedMemAccessFromHost, DirectManagedMemAccessFromHost),
    PROPERTY(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor),
    PROPERTY(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize),
    PROPERTY(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock),
    PROPERTY(hostRegisterSupported, HostRegisterSupported),
    PROPERTY(sparseCudaArraySupported, SparseCudaArraySupported),
    PROPERTY(hostRegisterReadOnlySupported, HostRegisterReadOnlySupported),
    PROPERTY(timelineSemaphoreInteropSupported, TimelineSemaphoreInteropSupported),
    PROPERTY(memoryPoolsSupported, MemoryPoolsSupported),
    PROPERTY(gpuDirectRDMASupported, GPUDirectRDMASupported),
    PROPERTY(gpuDirectRDMAFlushWritesOptions, GPUDirectRDMAFlushWritesOptions),
    PROPERTY(gpuDirectRDMAWritesOrdering, GPUDirectRDMAWritesOrdering),
    PROPERTY(memoryPoolSupportedHandleTypes, MemoryPoolSupportedHandleTypes),
    PROPERTY(deferredMappingCudaArraySupported, DeferredMappingCudaArraySupported),
    PROPERTY(ipcEventSupported, IpcEventSupport),
    PROPERTY(clusterLaunch, ClusterLaunch),
    PROPERTY(unifiedFunctionPointers, Reserved129), /* The runtime has no name for it. */
    PROPERTY(deviceNumaConfig, NumaConfig),
    PROPERTY(deviceNumaId, NumaId),
    PROPERTY(mpsEnabled, MpsEnabled),
    PROPERTY(hostNumaId, HostNumaId),
    PROPERTY(gpuPciDeviceID, GpuPciDeviceId),
    PROPERTY(gpuPciSubsystemID, GpuPciSubsystemId),
    PROPERTY(hostNumaMultinodeIpcSupported, HostNumaMultinodeIpcSupported),
    PROPERTY(clockRate, ClockRate),
    PROPERTY(memoryClockRate, MemoryClockRate),
    PROPERTY(computeMode, ComputeMode),
    PROPERTY(deviceOverlap, GpuOverlap),
    PROPERTY(kernelExecTimeoutEnabled, KernelExecTimeout),
    PROPERTY(maxTexture1DLinear, MaxTexture1DLinearWidth),
    PROPERTY(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio),
    PROPERTY(cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch),
};

static void property_set(struct cudaDeviceProp *properties, const struct Property *property, int value)
{
    void *field = (char *)properties + property->offset;
    if (property->size == sizeof(int))
        *(int *)field = value;
    else
        *(size_t *)field = (unsigned)value;
}

static int64_t property_get(const struct cudaDeviceProp *properties, const struct Property *property)
{
    const void *field = (const char *)properties + property->offset;
    return property->size == sizeof(int) ? *(const int *)field : (int64_t)*(const size_t *)field;
}

static Result get_properties(struct cudaDeviceProp *properties, int ordinal)
{
    CUdevice device;
    TRY(require(properties) ?: (Result)cuDeviceGet(&device, ordinal));
    memset(properties, 0, sizeof *properties);
    TRY(cuDeviceGetName(properties->name, sizeof properties->name, device));
    TRY(cuDeviceGetUuid(&properties->uuid, device));
    TRY(cuDeviceTotalMem(&properties->totalGlobalMem, device));
    for (size_t i = 0; i < COUNT_OF(property_table); i++) {
        int value; /* An older driver does not know the newer attributes, which then stay zero. */
        if (cuDeviceGetAttribute(&value, (CUdevice_attribute)property_table[i].attribute, device) == CUDA_SUCCESS)
            property_set(properties, &property_table[i], value);
    }
    return cudaSuccess;
}

/* How many of the wishes a device meets. */
static int score(const struct cudaDeviceProp *device, const struct cudaDeviceProp *wanted)
{
    int met = (strncmp(device->name, wanted->name, sizeof device->name) == 0) +
              (device->totalGlobalMem >= wanted->totalGlobalMem);
    for (size_t i = 0; i < COUNT_OF(property_table); i++) {
        int64_t wish = property_get(wanted, &property_table[i]);
        met += wish > 0 && property_get(device, &property_table[i]) >= wish;
    }
    return met;
}

static Result choose_device(int *chosen, const struct cudaDeviceProp *wanted)
{
    int count, best = -1;
    TRY(require(chosen && wanted) ?: (Result)cuDeviceGetCount(&count));
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp properties;
        TRY(get_properties(&properties, device));
        int met = score(&properties, wanted);
        if (met > best) {
            best = met;
            *chosen = device;
        }
    }
    return cudaSuccess;
}

static Result count_devices(int *count)
{
    TRY(require(count));
    *count = 0;
    return cuInit(0) ?: cuDeviceGetCount(count);
}

API(cudaGetDeviceCount, (int *count), count_devices(count))
DRIVER_API(cudaGetDeviceProperties, (struct cudaDeviceProp * properties, int device),
           get_properties(properties, device))
DRIVER_API(cudaChooseDevice, (int *device, const struct cudaDeviceProp *wanted), choose_device(device, wanted))
DRIVER_API(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int device),
           cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device))
DRIVER_API(cudaDeviceGetPCIBusId, (char *id, int size, int device), cuDeviceGetPCIBusId(id, size, device))
DRIVER_API(cudaDeviceGetByPCIBusId, (int *device, const char *id), cuDeviceGetByPCIBusId(device, id))
DRIVER_API(cudaDeviceGetHostAtomicCapabilities,
           (unsigned *capabilities, const enum cudaAtomicOperation *operations, unsigned count, int device),
           cuDeviceGetHostAtomicCapabilities(capabilities, AS(const CUatomicOperation, operations), count, device))
DRIVER_API(cudaDeviceCanAccessPeer, (int *can, int device, int peer), cuDeviceCanAccessPeer(can, device, peer))
DRIVER_API(cudaDeviceGetP2PAttribute, (int *value, enum cudaDeviceP2PAttr attribute, int from, int to),
           cuDeviceGetP2PAttribute(value, (CUdevice_P2PAttribute)attribute, from, to))
DRIVER_API(cudaDeviceGetP2PAtomicCapabilities,
           (unsigned *capabilities, const enum cudaAtomicOperation *operations, unsigned count, int from, int to),
           cuDeviceGetP2PAtomicCapabilities(capabilities, AS(const CUatomicOperation, operations), count, from, to))
DRIVER_API(cudaDeviceRegisterAsyncNotification,
           (int device, cudaAsyncCallback callback, void *data, cudaAsyncCallbackHandle_t *handle),
           cuDeviceRegisterAsyncNotification(device, (CUasyncCallback)(void *)callback, data,
                                             (CUasyncCallbackHandle *)handle))
DRIVER_API(cudaDeviceUnregisterAsyncNotification, (int device, cudaAsyncCallbackHandle_t handle),
           cuDeviceUnregisterAsyncNotification(device, (CUasyncCallbackHandle)handle))
