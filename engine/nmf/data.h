/* All that an NMF run reads: X as the user wants it understood, and any factors to start from. */
#pragma once

#include "nmf/annotations.h"
#include "nmf/census.h"
#include "nmf/given.h"
#include "nmf/source.h"
#include "run/kind.h"

typedef struct
{
  PltNmfSource *source; /* All that there is until the data is prepared; then NULL. */

  char *name;             /* Of the file, for messages. */
  PltArray *array;        /* With labels and a heading, made up where the file has none. */
  PltNmfCensus census;    /* Of the whole of X, as the file has it. */
  bool is_sparse_in_file; /* A dense file's X is made sparse too where that is quicker. */
  bool has_counts;        /* The loss was left open, and X holds whole numbers. */
  char *description;
  PltMatrix *corner;

  /* In the solver's precision. For the Bayesian ones it lists the positive entries, and for the
   * others it is multiplied by the scale. An MPI process may have only some of the rows. */
  PltNmfMatrix x;
  double scale;

  /* For the Bayesian solvers, whose X cannot mark them: a mean is NaN where a row or a column is
   * missing throughout. Both arrays are NULL if none is. */
  PltNmfMeans means;

  bool transposes;         /* X is the transpose of what the file has, */
  bool is_read_transposed; /* and its reader has seen to that. */
  size_t image_width;      /* 0 unless the rows are pixels. */
  PltNmfGiven given;
  PltNmfAnnotations annotations;
} PltNmfData;

/* The steps of plt_kind_load(), in order. Preparing refuses single entries, which it can still name
 * by their place in the file; checking refuses the matrix as a whole. */
PltNmfData *plt_nmf_data_read (const PltReading *reading, GError **error);
bool plt_nmf_data_prepare (PltNmfData *data, const PltReading *reading, GError **error);
bool plt_nmf_data_check (const PltNmfData *data, const PltReading *reading, GError **error);

void plt_nmf_data_free (PltNmfData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfData, plt_nmf_data_free)

static inline size_t
plt_nmf_shorter_side (const PltNmfData *data)
{
  return MIN (plt_array_n_all_rows (data->array), data->x.n_columns);
}

/* Whether the rows of X are split among @n_shards. Otherwise, each gets whole fits. */
bool plt_nmf_splits (const PltNmfData *data, const PltNmfOptions *options, int32_t n_shards);
