/* The user's own factors and priors. Published ones seldom list their rows in the order of the
 * data, so they are matched by label. */
#include "backend-nmf.h"
#include "io/input.h"
#include "nmf/data.h"
#include "nmf/params.h"
#include "nmf/source.h"

#include <glib/gi18n.h>

static bool
is_unusable (double value)
{
  return !(value >= 0 && isfinite (value));
}

/* Returns: (transfer full): for each of the @wanted labels, its index in @labels. */
static size_t *
match_labels (GStrv labels, GStrv wanted, size_t n, const char *name, const PltReading *reading,
              GError **error)
{
  const bool compares =
      labels != NULL && wanted != NULL
      && !g_strv_equal ((const char *const *) labels, (const char *const *) wanted);
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree size_t *order = g_new (size_t, n);
  const char *absent = NULL;
  size_t n_found = 0;

  for (size_t i = 0; compares && i < n; i++)
    g_hash_table_insert (places, labels[i], &labels[i]);
  for (size_t i = 0; i < n; i++)
    {
      char **place = compares ? g_hash_table_lookup (places, wanted[i]) : NULL;

      order[i] = place != NULL ? (size_t) (place - labels) : i;
      n_found += place != NULL;
      if (compares && absent == NULL && place == NULL)
        absent = wanted[i];
      if (place != NULL)
        g_hash_table_remove (places, wanted[i]);
    }

  if (absent != NULL && n_found > 0)
    {
      plt_refuse_input (error,
                        _ ("%s has no match for the data’s “%s”. Give both the same labels."), name,
                        absent);
      return NULL;
    }
  if (absent != NULL)
    plt_reading_notice (
        reading, _ ("%s shares no label with the data, so it was matched by position."), name);
  return g_steal_pointer (&order);
}

/* Returns: (transfer full): @array's rows in @order, dense. */
static double *
gather_rows (const PltArray *array, const size_t *order)
{
  const PltNmfMatrix from = plt_nmf_view (array);
  double *to = g_new0 (double, from.n_rows *from.n_columns);

  for (size_t i = 0; i < from.n_rows; i++)
    for (size_t index = plt_nmf_row_start (&from, order[i]);
         index < plt_nmf_row_start (&from, order[i] + 1); index++)
      to[i * from.n_columns + plt_nmf_column_at (&from, order[i], index)] =
          plt_nmf_value (&from, index);
  return to;
}

/* Returns: (transfer full): the file that the parameter @key names, if no entry has @flaw. */
static PltNmfSource *
read_file (const char *key, const char *row_heading, PltNmfFlaw flaw, const PltReading *reading,
           GError **error)
{
  g_autoptr (PltParams) defaults = plt_params_new (plt_params_kind (reading->params));
  PltReading plain = *reading; /* The reading parameters tell of X's file alone. */

  plain.params = defaults;
  plain.ranks = NULL;
  g_autoptr (PltNmfSource) source = plt_nmf_source_load (
      plt_params_text (reading->params, key), row_heading, &plain, (PltArrayWish){ 0 }, error);

  return source != NULL && plt_nmf_source_refuse (source, flaw, error) ? g_steal_pointer (&source)
                                                                       : NULL;
}

/* Returns: (transfer full): W, or the transpose of H. */
static PltNmfSource *
read_factor (PltNmfSide side, const PltArray *x, const PltReading *reading, GError **error)
{
  static const PltNmfFlaw unusable = {
    is_unusable, N_ ("A factor’s entries must be numbers of 0 or more, and the file has %zu that "
                     "are not.")
  };
  g_autoptr (PltNmfSource) source =
      side == PLT_NMF_W ? read_file ("init-w", x->row_heading, unusable, reading, error)
                        : read_file ("init-h", NULL, unusable, reading, error);

  if (source == NULL || (side == PLT_NMF_H && !plt_nmf_transpose (source->array, error)))
    return NULL;
  return g_steal_pointer (&source);
}

static bool
check_shape (const PltNmfSource *source, PltNmfSide side, size_t length, size_t rank,
             GError **error)
{
  const PltArray *factor = source->array;

  if (factor->n_rows != length)
    return plt_refuse_input (
        error,
        side == PLT_NMF_W ? _ ("%s has %zu rows, but the data has %zu. W needs a row for each.")
                          : _ ("%s has %zu columns, but the data has %zu. H needs a column "
                               "for each."),
        source->name, factor->n_rows, length);
  if (rank != 0 && factor->n_columns != rank)
    return plt_refuse_input (error,
                             _ ("%s has %zu components, but the rank is %zu. Make them agree."),
                             source->name, factor->n_columns, rank);
  return factor->n_columns <= PLT_NMF_MAX_RANK
         || plt_refuse_input (error, _ ("%s has %zu components. Keep at most %d."), source->name,
                              factor->n_columns, PLT_NMF_MAX_RANK);
}

static bool
load_side (PltNmfGiven *given, PltNmfSide side, const PltArray *x, const PltReading *reading,
           GError **error)
{
  const size_t length = side == PLT_NMF_W ? plt_array_n_all_rows (x) : x->n_columns;
  g_autoptr (PltNmfSource) source = read_factor (side, x, reading, error);

  if (source == NULL || !check_shape (source, side, length, given->rank, error))
    return false;

  g_autofree size_t *order =
      match_labels (source->array->row_labels, side == PLT_NMF_W ? x->row_labels : x->column_labels,
                    length, source->name, reading, error);
  if (order == NULL)
    return false;

  g_autofree double *rows = gather_rows (source->array, order);
  given->rank = source->array->n_columns;
  if (side == PLT_NMF_W)
    {
      given->w = g_steal_pointer (&rows);
      given->names = g_steal_pointer (&source->array->column_labels);
      return true;
    }
  given->h = g_new (double, given->rank *length);
  plt_nmf_transpose_dense (given->h, rows, length, given->rank);
  return true;
}

static bool
is_no_weight (double value)
{
  return !(value > 0 && value <= G_MAXFLOAT);
}

/* Reads @n weights into @weights, if the parameter @key names a file. @rows is X if they go with
 * its rows, and otherwise NULL. */
static bool
load_prior (double **weights, const char *key, size_t n, const PltArray *rows,
            const PltReading *reading, GError **error)
{
  static const PltNmfFlaw no_weight = {
    is_no_weight,
    N_ ("A prior’s weights must be numbers above 0, and the file has %zu that are not.")
  };

  if (!plt_params_is_given (reading->params, key))
    return true;

  g_autoptr (PltNmfSource) source =
      read_file (key, rows != NULL ? rows->row_heading : NULL, no_weight, reading, error);
  if (source == NULL)
    return false;

  const PltArray *array = source->array;
  const PltNmfMatrix listed = plt_nmf_view (array);
  if (array->n_rows != n || array->n_columns != 1 || plt_nmf_n_values (&listed) != n)
    return plt_refuse_input (
        error,
        rows != NULL
            ? _ ("%s is %zu × %zu. Give one column, with a weight for each of the %zu rows.")
            : _ ("%s is %zu × %zu. Give one column, with a weight for each of the %zu "
                 "components, or change the rank."),
        source->name, array->n_rows, array->n_columns, n);

  g_autofree size_t *order = match_labels (
      array->row_labels, rows != NULL ? rows->row_labels : NULL, n, source->name, reading, error);
  if (order != NULL)
    *weights = gather_rows (array, order);
  return order != NULL;
}

bool
plt_nmf_given_load (PltNmfGiven *given, const PltArray *x, const PltReading *reading,
                    GError **error)
{
  const PltParams *params = reading->params;

  if (plt_nmf_is_bayesian (params))
    return load_prior (&given->alpha, "prior-alpha-file", plt_array_n_all_rows (x), x, reading,
                       error)
           && load_prior (&given->beta, "prior-beta-file", plt_nmf_ranks (params).first, NULL,
                          reading, error);
  if (!plt_nmf_has_given_factors (params))
    return true;

  given->rank = plt_params_is_given (params, "rank") ? plt_nmf_ranks (params).first : 0;
  return (!plt_params_is_given (params, "init-w")
          || load_side (given, PLT_NMF_W, x, reading, error))
         && (!plt_params_is_given (params, "init-h")
             || load_side (given, PLT_NMF_H, x, reading, error));
}
