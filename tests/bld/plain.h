/* Bayesian NMF as plain loops in double, sharing no formula with the solvers. */
#pragma once

#include "shared/bld/ops.h"

/* Synthetic counts with an empty row and an empty column if there is room, uneven priors, and no
 * start. About @density of the cells are not 0. */
PltBldProblem *plt_bld_synthetic_new (size_t n_rows, size_t n_columns, size_t rank, double density);
void plt_bld_synthetic_free (PltBldProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltBldProblem, plt_bld_synthetic_free)

/* @s is non-zeros x rank. */
void plt_plain_bld_margins (const PltBldProblem *problem, const double *s, double *a, double *b);
double plt_plain_bld_objective (const PltBldProblem *problem, const double *s);

/* Steps the fibres of the first @n_rows rows. */
void plt_plain_bld_step (const PltBldProblem *problem, double *s, size_t n_rows);
