/* Non-negative least squares on the normal equations, by Lawson and Hanson's active set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Scratch memory for one thread. */
typedef struct PltNnls PltNnls;

PltNnls *plt_nnls_new (size_t most_unknowns);
void plt_nnls_free (PltNnls *nnls);

/* Minimises x' G x / 2 - b' x over x >= 0. @gram is G, @n x @n and symmetric. @x comes in as a
 * start with no negative entry; the nearer its zeros are to the answer's, the quicker. */
void plt_nnls_solve (PltNnls *nnls, const double *gram, const double *b, size_t n, double *x);

/* Puts in @inverse, @n x @n, the inverse of the rows and columns at @indices of @gram, which has
 * @stride columns. */
void plt_nnls_invert (PltNnls *nnls, const double *gram, size_t stride, const size_t *indices,
                      size_t n, double *inverse);
