/* All that an NMF run reads: X as the user wants it understood, and any factors to start from. */
#pragma once

#include "core/kind.h"
#include "nmf/arrays.h"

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
} PltNmfGiven;

typedef struct
{
  PltArray *array; /* With labels and a heading, made up where the file has none. */
  PltNmfMatrix x;
  PltNmfCensus census;
  size_t image_width; /* 0 unless the rows are pixels. */
  PltNmfGiven given;
} PltNmfData;

/* Returns: (transfer full): data that the parameters can be run on, or NULL. */
PltNmfData *plt_nmf_data_load (const PltReading *reading, GError **error);
void plt_nmf_data_free (PltNmfData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfData, plt_nmf_data_free)

char *plt_nmf_data_describe (const PltNmfData *data);

/* Reads the files of factors or priors that apply, matching their labels to those that @x has. */
bool plt_nmf_given_load (PltNmfGiven *given, const PltArray *x, const PltReading *reading,
                         GError **error);
