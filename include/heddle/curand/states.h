/* The states of cuRAND's generators. Programs store and copy them, so the layouts are fixed. */
#ifndef HEDDLE_CURAND_STATES_H
#define HEDDLE_CURAND_STATES_H

/* Normal values are made in pairs; the second waits here for the next call. */
#define __HEDDLE_SPARE_NORMALS                 \
    int boxmuller_flag, boxmuller_flag_double; \
    float boxmuller_extra;                     \
    double boxmuller_extra_double

typedef struct curandStateXORWOW {
    unsigned int d, v[5];
    __HEDDLE_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
    unsigned int s1[3], s2[3];
    __HEDDLE_SPARE_NORMALS;
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned int STATE; /* How many words of the output are used up. */
    __HEDDLE_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

/* Point number i is x; c is the scrambling constant. */
#define __HEDDLE_SOBOL_STATE(name, Word, bits) \
    typedef struct name {                      \
        Word i, x, c, direction_vectors[bits]; \
    } name##_t
__HEDDLE_SOBOL_STATE(curandStateSobol32, unsigned int, 32);
__HEDDLE_SOBOL_STATE(curandStateScrambledSobol32, unsigned int, 32);
__HEDDLE_SOBOL_STATE(curandStateSobol64, unsigned long long, 64);
__HEDDLE_SOBOL_STATE(curandStateScrambledSobol64, unsigned long long, 64);

#endif
