/* What a product's kernel does between summing and storing. Host and device code share this header.
 *
 *     d = d_scale activation(alpha a b + beta c + bias), where each of a, b and c is first scaled */
#pragma once
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

/* The elements of d that are written. A triangle includes the diagonal. */
typedef enum { PART_ALL, PART_LOWER, PART_UPPER } Part;

typedef enum {
    ACTIVATION_NONE,
    ACTIVATION_RELU,
    ACTIVATION_GELU,
    ACTIVATION_CLIP, /* ReLU with a threshold and a ceiling. */
    ACTIVATION_DRELU,
    ACTIVATION_DGELU,
} Activation;

/* A batch of matrices. A step of 0 shares a value among rows, columns or members. */
typedef struct {
    void *data;
    cudaDataType type;
    int64_t row_step, column_step, stride; /* In elements. */
    void *const *pointers;                 /* As in Matrices. Without these or data, the term is absent. */
    bool conjugate;
} Term;

/* What is zero or NULL has no effect. */
typedef struct {
    Part part;
    Activation activation;
    const float *a_scale, *b_scale, *c_scale;
    Term a_scales, b_scales, bias; /* Each varies by row or by column. Scales are in the precision of the sums. */

    /* Any of the rest costs a second kernel. */
    Term alphas, betas; /* Further factors. */
    Term aux;           /* GELU's input; or for ReLU a bit for each input that is positive, and the steps count bits. */
    Term unscaled;      /* Gets a copy of d before d_scale. */
    const float *d_scale, *aux_scale;
    float *d_amax, *aux_amax; /* Are raised to the largest magnitudes before scaling. */
    float threshold, ceiling; /* For ACTIVATION_CLIP. */
    float gain;               /* A further factor of d. */
} Epilogue;
