/* The devices that the CPU shows. They are alike, and share the workers and the machine's memory. */
#pragma once
#include "driver/driver.h"

enum { MAX_DEVICES = 64 };

int device_count(void);

/* Checks the driver, and then the ordinal. */
CUresult device_check(CUdevice device);

/* Checks a place for memory: a device, the host, or the host's one NUMA node. */
CUresult device_check_location(CUmemLocation location);

/* What every device reports for the attribute. The rest of the driver takes its limits from here. */
int device_attribute(CUdevice_attribute attribute);
#define DEVICE(attribute) ((size_t)device_attribute(CU_DEVICE_ATTRIBUTE_##attribute))

/* The compute capability: 89 for 8.9. */
unsigned device_target(void);
