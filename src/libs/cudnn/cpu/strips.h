/* Formulas over tensors of any type and layout, as vector code on all workers.
 *
 *     FORMULA(centred_square, (x, mean), (x - mean) * (x - mean))
 *     FOLD(into(squares), SUM, centred_square, x, mean);
 *
 * The tensors are cut into strips that fit the first cache, and each strip is widened to doubles, so a formula is
 * written and compiled once. An input is repeated along its axes of size 1. A result may replace an input of the same
 * layout. Nothing is done if a tensor has no data, so a job need not test its temporaries or its optional results. */
#pragma once
#include "libs/common/vectorize.h"
#include "libs/cudnn/cpu/scratch.h"

enum { STRIP_LENGTH = 256, MAX_INPUTS = 7 };

typedef double Strip[STRIP_LENGTH];
typedef void Formula(double *restrict results, Strip *restrict strips, size_t length);

#define FORMULA(name, inputs, expression)                                                                          \
    VECTORIZED(name, (double *restrict results, Strip *restrict strips, size_t length), (results, strips, length)) \
    {                                                                                                              \
        for (size_t i = 0; i < length; i++) {                                                                      \
            FORMULA_INPUTS inputs;                                                                                 \
            results[i] = (expression);                                                                             \
        }                                                                                                          \
    }
#define FORMULA_INPUTS(...) FORMULA_NAMES(__VA_ARGS__, none1, none2, none3, none4, none5, none6, none7)
#define FORMULA_NAMES(a, b, c, d, e, f, g, ...)                                                            \
    __attribute__((unused)) double a = strips[0][i], b = strips[1][i], c = strips[2][i], d = strips[3][i], \
                                   e = strips[4][i], f = strips[5][i], g = strips[6][i]

/* The formula that gives its first input. */
#define ITSELF NULL

/* Each of the plain extremes passes over NaNs, and is followed by the one that yields them. */
typedef enum { SUM, PRODUCT, LEAST, LEAST_OR_NAN, GREATEST, GREATEST_OR_NAN } Reduction;

INLINED double least(double a, double b) { return b < a || a != a ? b : a; }
INLINED double least_or_nan(double a, double b) { return b < a || b != b ? b : a; }
INLINED double greatest(double a, double b) { return b > a || a != a ? b : a; }
INLINED double greatest_or_nan(double a, double b) { return b > a || b != b ? b : a; }

void strips_map(Output output, Formula *formula, const Tensor *inputs, size_t count);

/* Reduces the formula's values along the axes that have size 1 in the output. The first input has the whole shape. */
void strips_fold(Output output, Reduction reduction, Formula *formula, const Tensor *inputs, size_t count);

#define TENSOR_LIST(...) (const Tensor[]){__VA_ARGS__}, sizeof((const Tensor[]){__VA_ARGS__}) / sizeof(Tensor)
#define MAP(output, formula, ...) strips_map(output, formula, TENSOR_LIST(__VA_ARGS__))
#define FOLD(output, reduction, formula, ...) strips_fold(output, reduction, formula, TENSOR_LIST(__VA_ARGS__))

static inline void tensor_copy(Output output, Tensor input) { strips_map(output, ITSELF, &input, 1); }
