/* The user's own factors and priors. Published ones seldom list their rows in the order of the
 * data, so they are matched by label. */
#pragma once

#include "io/matrix/array.h"
#include "nmf/options.h"

/* Known components, on the rows that their file shares with X. */
typedef struct
{
  size_t n_components, n_rows;
  double *w;    /* n_rows x n_components; NULL if there is no reference. */
  size_t *rows; /* Of X. */
  GStrv names;
} PltNmfReference;

/* The user's own start. Either factor may be NULL; the rank is 0 if both are. */
typedef struct
{
  size_t rank;
  double *w;   /* n_rows x rank */
  double *h;   /* rank x n_columns */
  GStrv names; /* Of W's columns, or NULL. */

  /* The Bayesian solvers' Dirichlet weights. Each is NULL if they are all the same. */
  double *alpha; /* n_rows */
  double *beta;  /* rank */

  PltNmfReference reference;
} PltNmfGiven;

/* Reads the files of factors or priors that @options name, matching their labels to those of @x.
 * That loses any rows that a fixed W lacks. */
bool plt_nmf_given_load (PltNmfGiven *given, PltArray *x, const PltNmfOptions *options,
                         const PltReading *reading, GError **error);
void plt_nmf_given_clear (PltNmfGiven *given);
