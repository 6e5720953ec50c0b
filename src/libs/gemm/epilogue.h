/* What a product's kernel does between summing and storing. Host and device code share this header.
 *
 *     d = d_scale activation(alpha alphas a_scale b_scale a b + beta betas c_scale c + bias) */
#pragma once
#include <library_types.h>
#include <stdint.h>

/* The elements of d that are read and written. A triangle includes the diagonal. */
typedef enum { PART_ALL, PART_LOWER, PART_UPPER } Part;

typedef enum { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_GELU, ACTIVATION_DRELU, ACTIVATION_DGELU } Activation;

/* A value for each element of d, which a step of 0 shares among rows, columns or members. Without data it is absent. */
typedef struct {
    void *data;
    cudaDataType type;
    int64_t row_step, column_step, stride; /* In elements. */
} Term;

typedef struct {
    Part part;
    Activation activation;
    Term alphas, betas, a_scale, b_scale, bias;
    const float *c_scale, *d_scale, *aux_scale; /* NULL means 1. */
    Term aux; /* GELU's input; or for ReLU a bit for each input that is positive, and the steps count bits. */
    Term unscaled;            /* Gets a copy of d before d_scale. */
    float *d_amax, *aux_amax; /* Are raised to the largest magnitudes before scaling. */
} Epilogue;
