/* Finding the libraries of NVIDIA's driver, which have the same names as ours. */
#pragma once
#include <limits.h>
#include <stdbool.h>

/* Whether NVIDIA's kernel driver is there, and HEDDLE_DEVICE does not rule it out. */
bool vendor_gpu_wanted(void);

/* A handle for dlsym, or NULL. It looks where the loader would, but passes over Heddle's libraries and link stubs. */
void *vendor_open(const char *soname);

/* Finds a library without loading it: where vendor_open looks, and then in NVIDIA's toolkit. */
bool vendor_find_library(const char *soname, char path[static PATH_MAX]);

/* Finds a file among the libraries of NVIDIA's toolkit: in $CUDA_HOME, $CUDA_PATH, then the usual places. */
bool vendor_find_in_toolkit(const char *name, char path[static PATH_MAX]);
