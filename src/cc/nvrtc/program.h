/* An NVRTC program. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

#include <nvrtc.h>

typedef struct {
    const char *name, *text;
} Source;

typedef struct {
    const char *expression;
    const char *lowered; /* NULL until it has been compiled. */
} NameExpression;

typedef enum { PRODUCT_LOG, PRODUCT_PTX, PRODUCT_CUBIN, PRODUCT_LTO_IR, PRODUCT_OPTIX_IR, PRODUCTS } Product;

typedef struct _nvrtcProgram {
    Arena arena; /* It returns NULL when memory runs out. */
    Source main;
    ARRAY(Source) headers;
    ARRAY(NameExpression) names;
    int (*flow_callback)(void *, void *);
    void *flow_payload;
    bool was_compiled;
    Text products[PRODUCTS];
} Program;

/* Fills in the products, which are empty, and the lowered names. */
nvrtcResult program_compile(Program *program, int option_count, const char *const *options);
