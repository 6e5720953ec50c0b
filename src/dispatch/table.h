/* The exported entry points, and what they lead to. Each starts out bound to the CPU device. */
#pragma once
#include "driver/driver.h"

/* Binds every entry point to NVIDIA's driver, which dlopen has opened. */
void table_bind(void *vendor);

/* Gives what should stand for a bound entry point, or NULL to leave it. */
typedef void *Wrapper(const char *symbol, void *theirs);
void table_wrap(Wrapper *wrap);

/* Replaces what NVIDIA's cuGetProcAddress found, if it is an entry point that has been wrapped. */
void table_find_wrapped(const char *name, int version, bool per_thread_stream, void **function);

/* cuGetProcAddress, among our own entry points. */
CUdriverProcAddressQueryResult table_find(const char *name, int version, bool per_thread_stream, void **function);

/* The entry points that choose a driver, and so are never rebound. */
#define SETTLES(name, revision, version, twin) extern __typeof__(name##revision) dispatch_##name##revision;
#define SERVED(...)
#define ALIAS(...)
#define LACKED(...)
#include "driver/entries.def"
