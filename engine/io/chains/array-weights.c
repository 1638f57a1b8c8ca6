#include "io/chains/array-weights.h"

#include "base/format.h"
#include "io/chains/sampler-names.h"
#include "io/chains/trends.h"
#include "io/roles/names.h"
#include "io/roles/options.h"
#include "io/roles/weights.h"

#include <glib/gi18n.h>
#include <math.h>

static bool
recognise_nested (PltChainFile *file, const PltChosenArray *draws, const PltNamedArray *densities,
                  size_t n_draws, GError **error)
{
  g_autofree double *values = plt_array_read_start (draws, densities, n_draws, error);
  PltTrend trend = { .previous = NAN };

  if (values == NULL)
    return false;
  plt_trend_extend (&trend, values, n_draws, 0);
  plt_trend_mark_nested (&trend, file, n_draws);
  return true;
}

typedef struct
{
  const PltNamedArray *weights, *densities; /* Each may be NULL. */
} Companions;

static Companions
find_companions (const PltChosenArray *draws, PltGrid grid, const char *given)
{
  Companions found = { 0 };

  for (size_t i = draws->file.arrays->len; i-- > 0;)
    {
      const PltNamedArray *array = &g_array_index (draws->file.arrays, PltNamedArray, i);
      const char *field = plt_named_array_field (array);

      if (array == draws->named || array->n_cells > 0
          || (grid.n_chains == 1 && !plt_named_array_is_vector (array))
          || plt_named_array_count_values (array) != (double) (grid.n_chains * grid.n_draws))
        continue;
      if (given != NULL ? g_str_equal (given, array->name)
                        : plt_name_hints (field, PLT_ROWS_ARE_DRAWS)
                              & (PLT_NAMED_WEIGHT | PLT_NAMED_LOG_WEIGHT))
        found.weights = array;
      else if (plt_variable_role_named (field, NULL) == PLT_ROLE_LOG_DENSITY)
        found.densities = array;
    }
  return found;
}

/* Takes @values. */
static bool
store_weights (PltChainFile *file, const PltChosenArray *draws, Companions found, double *values,
               PltGrid grid, GError **error)
{
  g_autofree double *weights = values;
  g_autofree char *name = plt_excerpt (found.weights->name);
  const bool are_logs = plt_names_log_weights (plt_named_array_field (found.weights));
  const size_t n_draws = grid.n_draws;

  if (grid.n_chains > 1)
    return plt_refuse_input (error,
                             _ ("“%s” seems to be weights, which are read only for one chain. Save "
                                "a file for each chain. If these are no weights, use "
                                "⟦--weight-column none⟧."),
                             name);
  if (plt_count_sound_weights (weights, n_draws, are_logs) < n_draws)
    return plt_refuse_input (error,
                             _ ("value %zu of “%s” cannot be a weight. If these are no weights, "
                                "use ⟦--weight-column none⟧."),
                             plt_count_sound_weights (weights, n_draws, are_logs) + 1, name);
  if (PLT_OPTIONS (PltColumnOptions, file->reading->params).weight == NULL)
    plt_reading_notice (
        file->reading,
        _ ("%s: “%s” was taken for weights. If that is wrong, use ⟦--weight-column none⟧."),
        file->name, name);
  if (found.densities != NULL && plt_has_fractions (weights, n_draws)
      && !recognise_nested (file, draws, found.densities, n_draws, error))
    return false;

  PltStoredColumn **stored = are_logs ? &file->columns.log_weights : &file->columns.weights;
  *stored = plt_column_store_add (file->chains->store);
  return plt_column_store_take (file->chains->store, stored, 1, 0, n_draws,
                                g_steal_pointer (&weights), error);
}

bool
plt_chain_file_read_array_weights (PltChainFile *file, const PltChosenArray *draws, PltGrid grid,
                                   const PltNamedArray **taken, GError **error)
{
  const char *given = PLT_OPTIONS (PltColumnOptions, file->reading->params).weight;
  const Companions found = find_companions (draws, grid, given);
  const size_t n_values = grid.n_chains * grid.n_draws;

  if (found.weights == NULL)
    return given == NULL || g_str_equal (given, "none")
           || plt_refuse_input (error,
                                _ ("⟦--weight-column⟧ must name a vector of %s values that lies "
                                   "beside the draws, in an .npz or .mat file."),
                                plt_format_count (grid.n_draws).text);

  const char *field = plt_named_array_field (found.weights);
  g_autofree double *values = plt_array_read_start (draws, found.weights, n_values, error);
  g_autofree char *name = plt_excerpt (found.weights->name);

  if (values == NULL)
    return false;
  if (taken != NULL && given == NULL)
    {
      const bool are_sound =
          plt_count_sound_weights (values, n_values, plt_names_log_weights (field)) == n_values;
      const bool are_sure = are_sound && plt_are_surely_weights (field, values, n_values);

      /* Samplers that keep their chains apart in an array give no weights. */
      if (!are_sound || (!are_sure && grid.n_chains > 1))
        return true;
      if (!are_sure)
        return plt_refuse_input (error,
                                 _ ("“%s” is named like weights, but could be a variable. If it "
                                    "weighs the draws, use ⟦--weight-column %s⟧. If it is a "
                                    "variable, use ⟦--weight-column none⟧."),
                                 name, name);
    }
  if (taken != NULL)
    *taken = found.weights;
  return store_weights (file, draws, found, g_steal_pointer (&values), grid, error);
}
