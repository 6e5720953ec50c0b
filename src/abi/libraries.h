/* Who runs the libraries' calls on a GPU. The libraries act on this, and `heddle info` shows it. */
#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARIES_VARIABLE "HEDDLE_LIBRARIES"
#define LIBRARIES_WISHES "auto, own, vendor or kernels"

typedef enum {
    LIBRARIES_AUTO,    /* Heddle's kernels where there are any, and else NVIDIA's library. */
    LIBRARIES_OWN,     /* Never NVIDIA's library. */
    LIBRARIES_VENDOR,  /* Always NVIDIA's library. */
    LIBRARIES_KERNELS, /* As OWN; and the CPU device runs those kernels too, which tests them without a GPU. */
    LIBRARIES_UNKNOWN,
} LibrariesWish;

static inline LibrariesWish libraries_wish(void)
{
    static const char *const names[LIBRARIES_UNKNOWN] = {"auto", "own", "vendor", "kernels"};
    const char *setting = getenv(LIBRARIES_VARIABLE);
    unsigned wish = LIBRARIES_AUTO;
    while (setting && *setting && wish < LIBRARIES_UNKNOWN && strcmp(setting, names[wish]) != 0)
        wish++;
    return (LibrariesWish)wish;
}

/* A library that can pass calls on to NVIDIA's. */
typedef struct {
    const char *name, *soname;
    bool whole;       /* Heddle has kernels for all that it offers on the CPU device. */
    const char *part; /* Or for these calls; or NULL. */
} ForwardingLibrary;

static const ForwardingLibrary forwarding_libraries[] = {
    {"cuBLAS", "libcublas.so.13", true, NULL},        {"cuBLASLt", "libcublasLt.so.13", true, NULL},
    {"cuDNN", "libcudnn.so.9", false, NULL},          {"cuFFT", "libcufft.so.12", true, NULL},
    {"cuSOLVER", "libcusolver.so.12", false, NULL},   {"cuSPARSE", "libcusparse.so.12", false, "SpMV and SpMM"},
    {"cuSPARSELt", "libcusparseLt.so.0", true, NULL},
};

static inline const ForwardingLibrary *forwarding_library(const char *soname)
{
    for (size_t i = 0; i < sizeof forwarding_libraries / sizeof *forwarding_libraries; i++)
        if (strcmp(forwarding_libraries[i].soname, soname) == 0)
            return &forwarding_libraries[i];
    return NULL;
}
