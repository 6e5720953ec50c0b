/* NVML on two CPU devices. */
#include "unit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <errno.h>
#include <nvml.h>
#include <string.h>
#include <unistd.h>

#define CHECK(call) assert_int_equal(call, 0)

static void it_must_be_started(void **state)
{
    (void)state;
    unsigned count;
    assert_int_equal(nvmlDeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
    CHECK(nvmlInit() || nvmlInit() || nvmlShutdown() || nvmlDeviceGetCount(&count) || nvmlShutdown());
    assert_int_equal(count, 2);
    assert_int_equal(nvmlShutdown(), NVML_ERROR_UNINITIALIZED);
    assert_string_equal(nvmlErrorString(NVML_ERROR_UNINITIALIZED), "Uninitialized");
}

static void a_device_is_found_in_every_way(void **state)
{
    (void)state;
    nvmlDevice_t device, again;
    char text[NVML_DEVICE_UUID_BUFFER_SIZE];
    nvmlPciInfo_t pci;
    CHECK(nvmlInit() || nvmlDeviceGetHandleByIndex(1, &device));
    assert_int_equal(nvmlDeviceGetHandleByIndex(2, &again), NVML_ERROR_INVALID_ARGUMENT);

    CHECK(nvmlDeviceGetUUID(device, text, sizeof text) || nvmlDeviceGetHandleByUUID(text, &again));
    assert_true(again == device && strlen(text) == 40);
    CHECK(cuDeviceGetPCIBusId(text, sizeof text, 1) || nvmlDeviceGetHandleByPciBusId(text, &again));
    assert_ptr_equal(again, device);
    CHECK(nvmlDeviceGetPciInfo(device, &pci) || nvmlDeviceGetHandleByPciBusId(pci.busId, &again));
    assert_ptr_equal(again, device);
    CHECK(nvmlDeviceGetUUID(device, text, sizeof text) || nvmlDeviceGetHandleByUUID(text + strlen("GPU-"), &again));
    assert_int_equal(nvmlDeviceGetHandleByUUID("GPU-0", &again), NVML_ERROR_NOT_FOUND);
    CHECK(nvmlSystemGetProcessName((unsigned)getpid(), text, sizeof text));
    assert_int_equal(strncmp(text, program_invocation_name, sizeof text - 1), 0);
    CHECK(nvmlShutdown());
}

static void it_agrees_with_the_driver_and_has_no_sensors(void **state)
{
    (void)state;
    nvmlDevice_t device;
    nvmlMemory_v2_t memory = {.version = nvmlMemory_v2};
    size_t total;
    unsigned degrees;
    char name[4];
    CHECK(nvmlInit() || nvmlDeviceGetHandleByIndex(0, &device) || nvmlDeviceGetMemoryInfo_v2(device, &memory));
    CHECK(cuDeviceTotalMem(&total, 0));
    assert_true(memory.total == total && memory.free > 0 && memory.free + memory.used == total);
    assert_int_equal(nvmlDeviceGetName(device, name, sizeof name), NVML_ERROR_INSUFFICIENT_SIZE);
    assert_int_equal(nvmlDeviceGetIndex(NULL, &degrees), NVML_ERROR_INVALID_ARGUMENT);
    assert_int_equal(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &degrees), NVML_ERROR_NOT_SUPPORTED);
    CHECK(nvmlShutdown());
}

static void it_has_what_nvidias_own_smi_asks_for(void **state)
{
    (void)state;
    nvmlReturn_t (*get_table)(const void **, const void *) = dlsym(RTLD_DEFAULT, "nvmlInternalGetExportTable");
    const void *table;
    assert_non_null(get_table);
    assert_int_equal(get_table(&table, (char[16]){0}), NVML_ERROR_NOT_SUPPORTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_must_be_started),
        cmocka_unit_test(a_device_is_found_in_every_way),
        cmocka_unit_test(it_agrees_with_the_driver_and_has_no_sensors),
        cmocka_unit_test(it_has_what_nvidias_own_smi_asks_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
