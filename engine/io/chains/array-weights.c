#include "io/chains/array-weights.h"

#include "io/chains/sampler-names.h"
#include "io/chains/trends.h"
#include "io/roles/names.h"
#include "io/roles/options.h"

#include <glib/gi18n.h>
#include <math.h>

static bool
is_vector_of (const PltNamedArray *array, size_t length)
{
  size_t n_values = 1, longest = 0;

  for (size_t axis = 0; axis < array->n_dimensions; axis++)
    {
      n_values *= array->shape[axis];
      longest = MAX (longest, array->shape[axis]);
    }
  return array->n_cells == 0 && n_values == length && longest == length;
}

/* Returns: the name of a struct's field without the struct's. */
static const char *
field_of (const PltNamedArray *array)
{
  const char *dot = strrchr (array->name, '.');

  return dot != NULL ? dot + 1 : array->name;
}

/* Returns: (transfer full): the @length values, or NULL. */
static double *
read_vector (const PltChosenArray *draws, const PltNamedArray *vector, size_t length,
             GError **error)
{
  PltChosenArray other = { draws->file, vector };
  g_autoptr (PltStream) stream = plt_chosen_array_open (&other, 0, error);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;
  g_autofree double *values =
      npy != NULL ? plt_input_realloc (NULL, length, sizeof (double), error) : NULL;

  return values != NULL && plt_npy_read (npy, stream, values, length, error)
             ? g_steal_pointer (&values)
             : NULL;
}

static bool
recognise_nested (PltChainFile *file, const PltChosenArray *draws, const PltNamedArray *densities,
                  size_t n_draws, GError **error)
{
  g_autofree double *values = read_vector (draws, densities, n_draws, error);
  PltTrend trend = { .previous = NAN };

  if (values == NULL)
    return false;
  plt_trend_extend (&trend, values, n_draws, 0);
  plt_trend_mark_nested (&trend, file, n_draws);
  return true;
}

bool
plt_chain_file_read_array_weights (PltChainFile *file, const PltChosenArray *draws, size_t n_draws,
                                   GError **error)
{
  const char *given = PLT_OPTIONS (PltColumnOptions, file->reading->params).weight;
  const PltNamedArray *weights = NULL, *densities = NULL;

  for (size_t i = draws->file.arrays->len; i-- > 0;)
    {
      const PltNamedArray *array = &g_array_index (draws->file.arrays, PltNamedArray, i);

      if (array == draws->named || !is_vector_of (array, n_draws))
        continue;
      if (given != NULL ? g_str_equal (given, array->name)
                        : plt_name_hints (field_of (array), PLT_ROWS_ARE_DRAWS)
                              & (PLT_NAMED_WEIGHT | PLT_NAMED_LOG_WEIGHT))
        weights = array;
      else if (plt_variable_role_named (field_of (array), NULL) == PLT_ROLE_LOG_DENSITY)
        densities = array;
    }
  if (weights == NULL)
    return given == NULL || g_str_equal (given, "none")
           || plt_refuse_input (error,
                                _ ("⟦--weight-column⟧ must name a vector of %zu values that lies "
                                   "beside the draws, in an .npz or .mat file."),
                                n_draws);

  g_autofree double *values = read_vector (draws, weights, n_draws, error);
  g_autofree char *name = plt_excerpt (weights->name);
  const bool are_logs = plt_names_log_weights (field_of (weights));

  if (values == NULL)
    return false;
  if (plt_count_sound_weights (values, n_draws, are_logs) < n_draws)
    return plt_refuse_input (error,
                             _ ("value %zu of “%s” cannot be a weight. If these are no weights, "
                                "use ⟦--weight-column none⟧."),
                             plt_count_sound_weights (values, n_draws, are_logs) + 1, name);
  if (given == NULL)
    plt_reading_notice (
        file->reading,
        _ ("%s: “%s” was taken for weights. If that is wrong, use ⟦--weight-column none⟧."),
        file->name, name);
  if (densities != NULL && plt_has_fractions (values, n_draws)
      && !recognise_nested (file, draws, densities, n_draws, error))
    return false;

  PltStoredColumn **stored = are_logs ? &file->columns.log_weights : &file->columns.weights;
  *stored = plt_column_store_add (file->chains->store);
  return plt_column_store_take (file->chains->store, stored, 1, 0, n_draws,
                                g_steal_pointer (&values), error);
}
