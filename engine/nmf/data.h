/* All that an NMF run reads: X as the user wants it understood, and any factors to start from. */
#pragma once

#include "nmf/census.h"
#include "run/kind.h"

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
  PltArray *array;     /* With labels and a heading, made up where the file has none. */
  PltNmfCensus census; /* Of the whole of X, as the file has it. */
  char *description;
  PltMatrix *corner;

  /* In the solver's precision. For the Bayesian ones it lists the positive entries, and for the
   * others it is multiplied by the scale. An MPI rank may have only some of the rows. */
  PltNmfMatrix x;
  double scale;

  /* For the Bayesian solvers, whose X cannot mark them: a mean is NaN where a row or a column is
   * missing throughout. Both arrays are NULL if none is. */
  PltNmfMeans means;

  size_t image_width; /* 0 unless the rows are pixels. */
  PltNmfGiven given;
} PltNmfData;

/* Returns: (transfer full): data that the parameters can be run on, or NULL. */
PltNmfData *plt_nmf_data_load (const PltReading *reading, GError **error);
void plt_nmf_data_free (PltNmfData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfData, plt_nmf_data_free)

static inline size_t
plt_nmf_shorter_side (const PltNmfData *data)
{
  return MIN (plt_array_n_all_rows (data->array), data->x.n_columns);
}

/* Whether the rows of X are split among @n_shards. Otherwise, whole fits are dealt out to them. */
bool plt_nmf_splits (const PltNmfData *data, const PltParams *params, int32_t n_shards);

/* Reads the files of factors or priors that apply, matching their labels to those that @x has. */
bool plt_nmf_given_load (PltNmfGiven *given, const PltArray *x, const PltReading *reading,
                         GError **error);
