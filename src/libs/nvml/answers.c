/* What NVML says of the CPU device: what the driver API knows. There are no sensors. */
#include "libs/nvml/answers.h"

#include "base/file.h"

#include <cuda.h>
#include <nvml.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Programs compare this with the first driver that had their CUDA, so it is the first for CUDA 13.0. */
#define DRIVER_VERSION "580.65.06"

#define TRY(call)                    \
    do {                             \
        nvmlReturn_t tried = (call); \
        if (tried)                   \
            return tried;            \
    } while (0)

static atomic_int users;

static nvmlReturn_t from_driver(CUresult result)
{
    return result == CUDA_SUCCESS                                                      ? NVML_SUCCESS
           : result == CUDA_ERROR_INVALID_DEVICE || result == CUDA_ERROR_INVALID_VALUE ? NVML_ERROR_INVALID_ARGUMENT
                                                                                       : NVML_ERROR_UNKNOWN;
}

/* Whether NVML has been started, and the arguments are `valid`. */
static nvmlReturn_t require(bool valid)
{
    return !users ? NVML_ERROR_UNINITIALIZED : valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

/* A handle is the ordinal plus one. */
static CUdevice ordinal(nvmlDevice_t device) { return (CUdevice)MIN((uintptr_t)device - 1, INT32_MAX); }

static nvmlReturn_t attribute(nvmlDevice_t device, CUdevice_attribute which, void *value)
{
    return require(value) ?: from_driver(cuDeviceGetAttribute(value, which, ordinal(device)));
}

static nvmlReturn_t give_text(const char *text, char *buffer, unsigned size)
{
    TRY(require(buffer));
    if (strlen(text) >= size)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    memcpy(buffer, text, strlen(text) + 1);
    return NVML_SUCCESS;
}

static nvmlReturn_t start(void)
{
    if (cuInit(0) != CUDA_SUCCESS)
        return NVML_ERROR_DRIVER_NOT_LOADED;
    users++;
    return NVML_SUCCESS;
}

static nvmlReturn_t stop(void)
{
    int before = users;
    while (before && !atomic_compare_exchange_weak(&users, &before, before - 1))
        continue;
    return before ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

static const char *error_text(nvmlReturn_t error)
{
    switch (error) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case NVML_ERROR_ARGUMENT_VERSION_MISMATCH: return "Argument Version Mismatch";
    default: return "Unknown Error";
    }
}

static nvmlReturn_t driver_version(char *version, unsigned size) { return give_text(DRIVER_VERSION, version, size); }
static nvmlReturn_t nvml_version(char *version, unsigned size)
{
    return give_text(NVML_API_VERSION_STR "." DRIVER_VERSION, version, size);
}
static nvmlReturn_t cuda_version(int *version) { return from_driver(cuDriverGetVersion(version)); }
static nvmlReturn_t count_devices(unsigned *count)
{
    return require(count) ?: from_driver(cuDeviceGetCount((int *)count));
}

static nvmlReturn_t by_index(unsigned index, nvmlDevice_t *device)
{
    unsigned count;
    TRY(count_devices(&count) ?: require(device && index < count));
    *device = (nvmlDevice_t)(uintptr_t)(index + 1);
    return NVML_SUCCESS;
}

static nvmlReturn_t get_index(nvmlDevice_t device, unsigned *index)
{
    return require(index) ?: from_driver(cuDeviceGet((CUdevice *)index, ordinal(device)));
}

static nvmlReturn_t get_name(nvmlDevice_t device, char *buffer, unsigned size)
{
    char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    TRY(require(true) ?: from_driver(cuDeviceGetName(name, sizeof name, ordinal(device))));
    return give_text(name, buffer, size);
}

static nvmlReturn_t get_uuid(nvmlDevice_t device, char *buffer, unsigned size)
{
    CUuuid uuid;
    TRY(require(true) ?: from_driver(cuDeviceGetUuid(&uuid, ordinal(device))));
    char text[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU", *end = text + strlen(text);
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        end += snprintf(end, sizeof "-00", "%s%02x", starts_group ? "-" : "", (unsigned char)uuid.bytes[i]);
    }
    return give_text(text, buffer, size);
}

static nvmlReturn_t by_uuid(const char *wanted, nvmlDevice_t *found)
{
    TRY(require(wanted && found));
    nvmlDevice_t device;
    for (unsigned i = 0; by_index(i, &device) == NVML_SUCCESS; i++) {
        char uuid[NVML_DEVICE_UUID_BUFFER_SIZE];
        TRY(get_uuid(device, uuid, sizeof uuid));
        if (strcasecmp(uuid, wanted) == 0 || strcasecmp(uuid + strlen("GPU-"), wanted) == 0)
            return by_index(i, found);
    }
    return NVML_ERROR_NOT_FOUND;
}

static nvmlReturn_t by_bus(const char *id, nvmlDevice_t *found)
{
    CUdevice device;
    TRY(require(id && found));
    return cuDeviceGetByPCIBusId(&device, id) == CUDA_SUCCESS ? by_index((unsigned)device, found)
                                                              : NVML_ERROR_NOT_FOUND;
}

static nvmlReturn_t get_pci(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    TRY(require(pci));
    *pci = (nvmlPciInfo_t){0};
    TRY(attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, &pci->domain));
    TRY(attribute(device, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, &pci->bus));
    TRY(attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, &pci->device));
    snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, pci->domain, pci->bus, pci->device);
    return from_driver(cuDeviceGetPCIBusId(pci->busIdLegacy, sizeof pci->busIdLegacy, ordinal(device)));
}

static nvmlReturn_t get_capability(nvmlDevice_t device, int *major, int *minor)
{
    return attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, major)
               ?: attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, minor);
}

static nvmlReturn_t get_compute_mode(nvmlDevice_t device, nvmlComputeMode_t *mode)
{
    return attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, mode);
}
static nvmlReturn_t get_bus_width(nvmlDevice_t device, unsigned *bits)
{
    return attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, bits);
}

static nvmlReturn_t get_clock(nvmlDevice_t device, nvmlClockType_t type, unsigned *megahertz)
{
    TRY(require(type < NVML_CLOCK_COUNT));
    TRY(attribute(device,
                  type == NVML_CLOCK_MEM ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE : CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                  megahertz));
    *megahertz /= 1000;
    return NVML_SUCCESS;
}

static nvmlReturn_t get_clock_by_id(nvmlDevice_t device, nvmlClockType_t type, nvmlClockId_t id, unsigned *megahertz)
{
    return require(id < NVML_CLOCK_ID_COUNT) ?: get_clock(device, type, megahertz);
}

/* The driver tells only a context how much is free. */
static nvmlReturn_t get_memory(nvmlDevice_t device, nvmlMemory_t *memory)
{
    CUcontext context;
    size_t available = 0, total = 0;
    TRY(require(memory) ?: from_driver(cuDevicePrimaryCtxRetain(&context, ordinal(device))));
    CUresult result = cuCtxPushCurrent(context);
    if (result == CUDA_SUCCESS) {
        result = cuMemGetInfo(&available, &total);
        cuCtxPopCurrent(&context);
    }
    cuDevicePrimaryCtxRelease(ordinal(device));
    *memory = (nvmlMemory_t){total, available, total - available};
    return from_driver(result);
}

static nvmlReturn_t get_memory_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    nvmlMemory_t found;
    TRY(require(memory));
    TRY(memory->version == nvmlMemory_v2 ? get_memory(device, &found) : NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
    *memory = (nvmlMemory_v2_t){nvmlMemory_v2, found.total, 0, found.free, found.used};
    return NVML_SUCCESS;
}

/* NVML cuts this text short, and no other. */
static nvmlReturn_t process_name(unsigned process, char *buffer, unsigned size)
{
    TRY(require(buffer && size));
    char path[32];
    snprintf(path, sizeof path, "/proc/%u/cmdline", process);
    Text words = {0};
    bool is_found = file_read(path, &words, NULL);
    snprintf(buffer, size, "%s", text_string(&words));
    text_free(&words);
    return is_found ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

#define ANSWER(name, function) {"nvml" #name, (void *)(function)}
#define ANSWER_BOTH(name, function) ANSWER(name, function), ANSWER(name##_v2, function)
const NvmlAnswer nvml_answers[] = {
    ANSWER_BOTH(Init, start),
    ANSWER(InitWithFlags, start),
    ANSWER(Shutdown, stop),
    ANSWER(ErrorString, error_text),
    ANSWER(SystemGetDriverVersion, driver_version),
    ANSWER(SystemGetNVMLVersion, nvml_version),
    ANSWER(SystemGetProcessName, process_name),
    ANSWER_BOTH(SystemGetCudaDriverVersion, cuda_version),
    ANSWER_BOTH(DeviceGetCount, count_devices),
    ANSWER_BOTH(DeviceGetHandleByIndex, by_index),
    ANSWER(DeviceGetHandleByUUID, by_uuid),
    ANSWER_BOTH(DeviceGetHandleByPciBusId, by_bus),
    ANSWER(DeviceGetIndex, get_index),
    ANSWER(DeviceGetName, get_name),
    ANSWER(DeviceGetUUID, get_uuid),
    ANSWER(DeviceGetPciInfo_v3, get_pci),
    ANSWER(DeviceGetCudaComputeCapability, get_capability),
    ANSWER(DeviceGetComputeMode, get_compute_mode),
    ANSWER(DeviceGetMemoryInfo, get_memory),
    ANSWER(DeviceGetMemoryInfo_v2, get_memory_v2),
    ANSWER(DeviceGetMemoryBusWidth, get_bus_width),
    ANSWER(DeviceGetClock, get_clock_by_id),
    ANSWER(DeviceGetClockInfo, get_clock),
    ANSWER(DeviceGetMaxClockInfo, get_clock),
    {NULL, NULL},
};
