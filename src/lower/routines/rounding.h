/* The modes that rounding.c takes. */
#pragma once

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY } Rounding;

typedef enum { OPERATION_ADD, OPERATION_MULTIPLY, OPERATION_DIVIDE, OPERATION_SQRT, OPERATION_FMA } Operation;

double operate_directed(Operation operation, double a, double b, double c, Rounding rounding);
