/* Callbacks run as kernels of their own: one fills a buffer before the transform, and one empties another after it. */
#pragma once
#include "libs/cufft/transform.h"

#include <cufftXt.h>

enum { CALLBACK_MAX_SHARED = 16 << 10 };

typedef struct {
    CUfunction kernel; /* One of heddle/cufft_callbacks.h, in the routine's module; NULL if there is no callback. */
    void *routine, *info;
    cufftXtCallbackType type;
    size_t shared_size;
    CUmodule module; /* If we linked it. */
} Callback;

/* Finds the routine, whose type is set, in relocatable code: PTX or a fat binary that holds it. Says why it fails. */
bool callback_link(Callback *callback, const char *symbol, const void *code, size_t size);

/* Waits for the device if there is a module to unload. */
void callback_clear(Callback *callback);

bool callback_suits(const Callback *callback, cudaDataType element);

/* transform_launch, with those of the callbacks that are set. */
CUresult callback_launch(Call *call, const Transform *transform, const Callback *load, const Callback *store, Array in,
                         Array out, bool inverse);
