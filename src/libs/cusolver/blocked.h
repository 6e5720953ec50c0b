/* Products, triangular solves and factorisations that share their work among the workers. Letters are LAPACK's. */
#pragma once
#include "libs/cusolver/view.h"

/* c = alpha op(a) op(b) + beta c. */
void blocked_multiply(double alpha, char op_a, View a, char op_b, View b, double beta, View c);

/* b = op(a)^-1 b on side 'L', and b op(a)^-1 on side 'R'. */
void blocked_solve(char side, char uplo, char op, char diagonal, View a, View b);

/* Swaps each row from `first` to `last`, counted from 1, with its pivot; backwards for a negative increment. */
void blocked_swap_rows(View a, int first, int last, const int *pivots, int increment);

/* These return LAPACK's info. Without `pivots`, no rows are swapped. */
int blocked_cholesky(char uplo, View a);
int blocked_lu(View a, int *pivots);

/* b = op(a)^-1 b, from the factors of blocked_lu. */
void blocked_lu_solve(char op, View factors, const int *pivots, View b);
