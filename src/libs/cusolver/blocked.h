/* Products, triangular solves and factorisations that share their work among the workers. Letters are LAPACK's. */
#pragma once
#include "libs/cusolver/matrix.h"

/* c = alpha op(a) op(b) + beta c. */
void blocked_multiply(double alpha, char op_a, Matrix a, char op_b, Matrix b, double beta, Matrix c);

/* b = op(a)^-1 b on side 'L', and b op(a)^-1 on side 'R'. */
void blocked_solve(char side, char uplo, char op, char diagonal, Matrix a, Matrix b);

/* Swaps each row from `first` to `last`, counted from 1, with its pivot; backwards for a negative increment. */
void blocked_swap_rows(Matrix a, int first, int last, const int *pivots, int increment);

/* These return LAPACK's info. Without `pivots`, no rows are swapped. */
int blocked_cholesky(char uplo, Matrix a);
int blocked_lu(Matrix a, int *pivots);

/* b = op(a)^-1 b, from the factors of blocked_lu. */
void blocked_lu_solve(char op, Matrix factors, const int *pivots, Matrix b);
