/* A batch travels as the size of a GVariant and then its bytes. It has what tells each fit apart
 * and what the solver gave. The receiver takes the rest from its own model. */
#include "nmf/gather-fits.h"

#include "nmf/held-out.h"
#include "nmf/results.h"

#define N_ARRAYS (3 + 2 * PLT_NMF_N_BOUNDS)

/* The last two are the arrays, each empty if the fit lacks it, and the points of the curve. */
#define FIT "(ttxbtxubddaadad)"
#define FIT_FORMAT "(ttxbtxubdd@aad@ad)"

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

  if (index == N_ARRAYS - 1)
    return (Array){ &fit->fold_errors, plt_nmf_count_pools (&fit->x) * sizeof (double) };
  if (index < 2)
    return (Array){ index == 0 ? &fit->w : &fit->h, n_bytes };
  return (Array){ (index % 2 == 0 ? fit->w_bounds : fit->h_bounds) + index / 2 - 1, n_bytes };
}

static GVariant *
pack_doubles (const double *values, size_t n_values)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, values, values != NULL ? n_values : 0,
                                    sizeof (double));
}

static GVariant *
pack_fit (PltNmfFit *fit)
{
  GVariant *arrays[N_ARRAYS];
  GVariant *curve = fit->curve != NULL ? pack_doubles (fit->curve->values,
                                                       fit->curve->n_rows * PLT_NMF_N_CURVE_COLUMNS)
                                       : pack_doubles (NULL, 0);

  for (size_t i = 0; i < N_ARRAYS; i++)
    {
      const Array array = find_array (fit, i);

      arrays[i] = pack_doubles (*array.values, array.n_bytes / sizeof (double));
    }
  return g_variant_new (FIT_FORMAT, (uint64_t) fit->rank, fit->seed, fit->restart, fit->holds_out,
                        (uint64_t) fit->n_done, fit->n_iterations, (uint32_t) fit->halt,
                        fit->is_finished, fit->objective, fit->held_out_error,
                        g_variant_new_array (NULL, arrays, N_ARRAYS), curve);
}

static PltMatrix *
unpack_curve (GVariant *packed)
{
  PltMatrix *curve = plt_nmf_curve_new ();
  size_t n_values;
  const double *values = g_variant_get_fixed_array (packed, &n_values, sizeof (double));

  for (size_t i = 0; i < n_values; i += PLT_NMF_N_CURVE_COLUMNS)
    memcpy (plt_matrix_add_row (curve, NULL), values + i,
            PLT_NMF_N_CURVE_COLUMNS * sizeof (double));
  return curve;
}

static PltNmfFit
unpack_fit (GVariant *batch, size_t index, const PltNmfFit *model)
{
  g_autoptr (GVariant) arrays = NULL, curve = NULL;
  PltNmfFit fit = *model;
  uint64_t rank, n_done;
  uint32_t halt;
  gboolean holds_out, is_finished;

  g_variant_get_child (batch, index, FIT_FORMAT, &rank, &fit.seed, &fit.restart, &holds_out,
                       &n_done, &fit.n_iterations, &halt, &is_finished, &fit.objective,
                       &fit.held_out_error, &arrays, &curve);
  fit.rank = rank;
  fit.holds_out = holds_out;
  fit.n_done = n_done;
  fit.halt = halt;
  fit.is_finished = is_finished;
  fit.curve = unpack_curve (curve);
  for (size_t i = 0; i < N_ARRAYS; i++)
    {
      g_autoptr (GVariant) array = g_variant_get_child_value (arrays, i);

      *find_array (&fit, i).values =
          g_memdup2 (g_variant_get_data (array), g_variant_get_size (array));
    }
  return fit;
}

static void
append_batch (GString *message, const GArray *batch)
{
  GVariantBuilder fits = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" FIT));

  for (size_t i = 0; i < batch->len; i++)
    g_variant_builder_add_value (&fits, pack_fit (&g_array_index (batch, PltNmfFit, i)));

  g_autoptr (GVariant) packed = g_variant_ref_sink (g_variant_builder_end (&fits));
  const uint64_t n_bytes = g_variant_get_size (packed);

  g_string_append_len (message, (const char *) &n_bytes, sizeof n_bytes);
  g_string_append_len (message, g_variant_get_data (packed), (gssize) n_bytes);
}

/* Returns: (transfer full): the batch at @offset, which it moves on to the next. */
static GArray *
take_batch (GBytes *messages, size_t *offset, const PltNmfFit *model)
{
  GArray *batch = plt_nmf_batch_new ();
  uint64_t n_bytes;

  memcpy (&n_bytes, (const char *) g_bytes_get_data (messages, NULL) + *offset, sizeof n_bytes);

  g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (messages, *offset + sizeof n_bytes, n_bytes);
  g_autoptr (GVariant) packed =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE ("a" FIT), bytes, true));

  for (size_t i = 0; i < g_variant_n_children (packed); i++)
    g_array_append_vals (batch, (PltNmfFit[]){ unpack_fit (packed, i, model) }, 1);
  *offset += sizeof n_bytes + n_bytes;
  return batch;
}

bool
plt_nmf_gather_batches (PltTeam *team, const GArray *batch, const PltNmfFit *model,
                        GPtrArray *batches, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);

  if (plt_team_shard (team) > 0 && batch->len > 0)
    append_batch (message, batch);

  g_autoptr (GBytes) all = plt_team_gather (team, 0, message->str, message->len, error);
  if (all == NULL)
    return false;
  for (size_t offset = 0; offset < g_bytes_get_size (all);)
    g_ptr_array_add (batches, take_batch (all, &offset, model));
  return true;
}
