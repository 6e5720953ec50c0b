/* What generators keep in device memory, as both the host's C and the kernels see it. */
#pragma once
#include <stdint.h>

enum {
    STATE_SIZE = 48, /* Of XORWOW and MRG32k3a. */
    XORWOW_LANES = 4096,
    PHILOX_LANES = 65536,
};

/* ---- MTGP32 (Saito and Matsumoto, "Variants of Mersenne Twister suitable for graphic processors", 2013) ---- */

enum {
    MTGP32_SEQUENCES = 192,
    MTGP32_WORDS = 351,
    MTGP32_ROUND = 256, /* So many words of a sequence do not depend on each other. */
    MTGP32_RING = 1024,
};

typedef struct {
    uint32_t middle, left_shift, right_shift;
    uint32_t recursion[4], tempering[4]; /* Rows of two matrices of bits. */
} Mtgp32Parameters;

typedef struct {
    uint32_t ring[MTGP32_RING];
    uint32_t recursion[16], tempering[16]; /* Each sum of the rows. */
    uint32_t middle, left_shift, right_shift;
    uint64_t position; /* In the whole output. It is kept here so that each launch of a graph goes on from the last. */
} Mtgp32;

/* ---- MT19937 (Matsumoto and Nishimura, "Mersenne Twister", 1998) ---- */

enum {
    MT19937_LANES = 8192,
    MT19937_WORDS = 624,
    MT19937_MIDDLE = 397,
    MT19937_GROUP = 32,
};

/* The states of neighbouring lanes, interleaved. Each has been twisted, and is the source of the next 624 outputs. */
typedef struct {
    uint32_t words[MT19937_WORDS][MT19937_GROUP];
    uint64_t positions[MT19937_GROUP]; /* As in Mtgp32. */
} Mt19937;

/* The word that follows a state, from that state's first, second and middle words. */
#define MT19937_NEXT(first, second, middle) \
    ((middle) ^ (((first) & 0x80000000) | ((second) & 0x7fffffff)) >> 1 ^ (-((second) & 1) & 0x9908b0df))

/* ---- Poisson's distribution ---- */

#define POISSON_LOG_PROBABILITY(k, lambda) ((k) * log(lambda) - (lambda) - lgamma((k) + 1.0))

/* The values whose probability a double can tell from zero. */
typedef struct {
    double lambda;
    uint32_t first, length;
} PoissonRange;

/* A square histogram (Marsaglia, Tsang and Wang, "Fast generation of discrete random variables", 2004). After this
 * come the doubles V[length] and the words K[length]. For a uniform u and j = floor(u length), the value is
 * first + (u < V[j] ? j : K[j]). */
typedef struct {
    PoissonRange range;
} Histogram;
