/* Finding the libraries of NVIDIA's driver, which have the same names as ours. */
#pragma once
#include <stdbool.h>

/* Whether NVIDIA's kernel driver is there, and HEDDLE_DEVICE does not rule it out. */
bool vendor_gpu_wanted(void);

/* A handle for dlsym, or NULL. It looks where the loader would, but passes over Heddle's libraries and link stubs. */
void *vendor_open(const char *soname);
