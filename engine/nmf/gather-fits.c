/* A batch travels as its length and its fits. A fit is its struct, whose pointers tell only which
 * arrays follow, and then those. All shards are the same build. */
#include "nmf/gather-fits.h"

#include "nmf/results.h"

#define N_ARRAYS (2 + 2 * PLT_NMF_N_BOUNDS)

typedef struct
{
  double **values;
  size_t n_bytes;
} Array;

GArray *
plt_nmf_batch_new (void)
{
  GArray *batch = g_array_new (false, false, sizeof (PltNmfFit));

  g_array_set_clear_func (batch, (GDestroyNotify) plt_nmf_fit_clear);
  return batch;
}

static Array
find_array (PltNmfFit *fit, size_t index)
{
  const size_t n_bytes =
      (index % 2 == 0 ? fit->split.n_rows : fit->x.n_columns) * fit->rank * sizeof (double);

  if (index < 2)
    return (Array){ index == 0 ? &fit->w : &fit->h, n_bytes };
  return (Array){ (index % 2 == 0 ? fit->w_bounds : fit->h_bounds) + index / 2 - 1, n_bytes };
}

static void
put (GString *message, const void *bytes, size_t n_bytes)
{
  g_string_append_len (message, bytes, (gssize) n_bytes);
}

static void
take (const char **cursor, void *bytes, size_t n_bytes)
{
  memcpy (bytes, *cursor, n_bytes);
  *cursor += n_bytes;
}

static void
pack_fit (GString *message, PltNmfFit fit)
{
  const size_t n_points = fit.curve != NULL ? fit.curve->n_rows : 0;

  put (message, &fit, sizeof fit);
  for (size_t i = 0; i < N_ARRAYS; i++)
    {
      const Array array = find_array (&fit, i);

      if (*array.values != NULL)
        put (message, *array.values, array.n_bytes);
    }
  put (message, &n_points, sizeof n_points);
  if (n_points > 0)
    put (message, fit.curve->values, n_points * PLT_NMF_N_CURVE_COLUMNS * sizeof (double));
}

static PltNmfFit
unpack_fit (const char **cursor, const PltNmfFit *model)
{
  PltNmfFit fit;
  size_t n_points;

  take (cursor, &fit, sizeof fit);
  fit.job = model->job;
  fit.options = model->options;
  fit.x = model->x;
  for (size_t i = 0; i < N_ARRAYS; i++)
    {
      const Array array = find_array (&fit, i);

      if (*array.values != NULL)
        take (cursor, *array.values = g_malloc (array.n_bytes), array.n_bytes);
    }
  take (cursor, &n_points, sizeof n_points);
  fit.curve = plt_matrix_new (PLT_NMF_N_CURVE_COLUMNS, NULL, NULL);
  for (size_t i = 0; i < n_points; i++)
    take (cursor, plt_matrix_add_row (fit.curve, NULL), PLT_NMF_N_CURVE_COLUMNS * sizeof (double));
  return fit;
}

bool
plt_nmf_gather_batches (PltTeam *team, const GArray *batch, const PltNmfFit *model,
                        GPtrArray *batches, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);

  if (plt_team_shard (team) > 0 && batch->len > 0)
    {
      put (message, &batch->len, sizeof batch->len);
      for (size_t i = 0; i < batch->len; i++)
        pack_fit (message, g_array_index (batch, PltNmfFit, i));
    }

  g_autoptr (GBytes) all = plt_team_gather (team, 0, message->str, message->len, error);
  if (all == NULL)
    return false;

  size_t n_bytes = 0;
  const char *first = g_bytes_get_data (all, &n_bytes);

  for (const char *cursor = first; (size_t) (cursor - first) < n_bytes;)
    {
      GArray *fits = plt_nmf_batch_new ();
      guint n_fits;

      take (&cursor, &n_fits, sizeof n_fits);
      while (fits->len < n_fits)
        g_array_append_vals (fits, (PltNmfFit[]){ unpack_fit (&cursor, model) }, 1);
      g_ptr_array_add (batches, fits);
    }
  return true;
}
