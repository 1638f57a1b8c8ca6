/* The chains of GetDist, Cobaya and MontePython: a weight, minus the log posterior, and then the
 * parameters. Their names are in a commented header, or else in a .paramnames file. MultiNest and
 * PolyChord write nested samples in this layout too, often with no names. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/chains/companions.h"
#include "io/chains/names.h"
#include "io/chains/paramnames.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_LEADING_COLUMNS 2
#define N_TELLING_ROWS 100
#define TEMPERATURE_TOLERANCE 1e-3

static const char *const leading_names[N_LEADING_COLUMNS] = { "weight", "minuslogpost" };

/* Whether the first rows have shares of 1 for weights, and a likelihood that always rises. */
static bool
starts_like_nested (const PltTable *table)
{
  if (table->n_columns <= N_LEADING_COLUMNS || table->n_rows < N_TELLING_ROWS)
    return false;

  const double *weights = table->columns[0].numbers, *minus_logs = table->columns[1].numbers;
  for (size_t row = 1; row < N_TELLING_ROWS; row++)
    if (!(weights[row] >= 0 && weights[row] < 1 && minus_logs[row] < minus_logs[row - 1]))
      return false;
  return true;
}

static bool
is_getdist (const PltChainFile *file)
{
  g_autofree char *paramnames = plt_find_paramnames (file->path);

  if (!file->table->has_header)
    return paramnames != NULL || starts_like_nested (file->table);
  return plt_table_find_column (file->table, leading_names[0]) == 0
         && plt_table_find_column (file->table, leading_names[1]) == 1;
}

static bool
name_columns (PltChainFile *file, const char *path, const GArray *names, GError **error)
{
  PltTable *table = file->table;
  g_autofree char *list_name = path != NULL ? g_filename_display_basename (path) : NULL;

  if (N_LEADING_COLUMNS + names->len != table->n_columns)
    return plt_refuse_input (error,
                             _ ("%s has %s columns, but the weight, the posterior and the names in "
                                "%s make %u. Use the list that was written with this chain."),
                             file->name, plt_format_count (table->n_columns).text, list_name,
                             N_LEADING_COLUMNS + names->len);
  for (size_t i = 0; i < table->n_columns; i++)
    {
      const char *name = i < N_LEADING_COLUMNS
                             ? leading_names[i]
                             : g_array_index (names, PltVariable, i - N_LEADING_COLUMNS).name;

      plt_rename_column (&table->columns[i], name, strlen (name));
    }
  return true;
}

/* Cobaya divides minuslogpost by the temperature, but not its parts, so the rows tell it even
 * without the YAML. Returns: NaN if they do not. */
static double
measure_temperature (const PltTable *table)
{
  const ptrdiff_t prior = plt_table_find_column (table, "minuslogprior");
  const ptrdiff_t chi2 = plt_table_find_column (table, "chi2");
  const double *tempered = table->columns[1].numbers;
  double first = NAN;
  bool has_moved = false;

  for (size_t row = 0; prior >= 0 && chi2 >= 0 && row < MIN (table->n_rows, N_TELLING_ROWS); row++)
    {
      const double ratio =
          (table->columns[prior].numbers[row] + table->columns[chi2].numbers[row] / 2)
          / tempered[row];

      first = row == 0 ? ratio : first;
      has_moved |= fabs (tempered[row] / tempered[0] - 1) > 10 * TEMPERATURE_TOLERANCE;
      if (!(ratio > 0 && fabs (ratio / first - 1) < TEMPERATURE_TOLERANCE))
        return NAN;
    }
  return fabs (first - 1) < TEMPERATURE_TOLERANCE ? 1 : has_moved ? first : NAN;
}

static bool
copy_minus_log_posteriors (PltChainFile *file, void *stored, GError **error)
{
  const size_t n_rows = file->table->n_rows;

  return n_rows == 0
         || plt_column_store_take (
             file->chains->store, (PltStoredColumn *[]){ stored }, 1, file->n_rows, n_rows,
             g_memdup2 (file->table->columns[1].numbers, n_rows * sizeof (double)), error);
}

/* The rows are draws of p^(1/T), and their second column is -log (p) / T. Weighing each by
 * p^(1 - 1/T) makes them draws of p. */
static bool
read_and_cool (PltChainFile *file, double temperature, GError **error)
{
  PltStoredColumn *stored = plt_column_store_add (file->chains->store);
  PltChainColumns *columns = &file->columns;

  if (!plt_chain_file_read_table (file, copy_minus_log_posteriors, stored, error))
    return false;
  if (columns->weights == NULL)
    return true;

  g_autofree double *logs = plt_stored_column_copy (stored, 0, file->n_rows, error);
  g_autofree double *weights =
      logs != NULL ? plt_stored_column_copy (columns->weights, 0, file->n_rows, error) : NULL;
  if (weights == NULL)
    return false;
  for (size_t row = 0; row < file->n_rows; row++)
    logs[row] =
        isfinite (logs[row]) ? log (weights[row]) - (temperature - 1) * logs[row] : -INFINITY;
  columns->weights = NULL;
  columns->log_weights = stored;
  plt_reading_notice (file->reading,
                      _ ("%s was sampled at a temperature of %.3g, so its rows were weighted to "
                         "give the posterior itself."),
                      file->name, temperature);
  return plt_stored_column_overwrite (stored, 0, file->n_rows, logs, error);
}

static bool
read_rows (PltChainFile *file, double stated_temperature, GError **error)
{
  const double measured = measure_temperature (file->table);
  const bool agree =
      isnan (measured) || fabs (measured / stated_temperature - 1) < TEMPERATURE_TOLERANCE;
  const double temperature = agree ? stated_temperature : measured;

  return temperature == 1 ? plt_chain_file_read_table (file, NULL, NULL, error)
                          : read_and_cool (file, temperature, error);
}

/* Returns: (transfer full): p0, p1 and so on, for a table that has neither a header nor a list. */
static GArray *
number_parameters (const PltTable *table)
{
  GArray *names = plt_variables_new ();

  for (size_t i = 0; !table->has_header && N_LEADING_COLUMNS + i < table->n_columns; i++)
    {
      const PltVariable variable = { .name = g_strdup_printf ("p%zu", i), .label = g_strdup ("") };

      g_array_append_val (names, variable);
    }
  return names;
}

static bool
read_getdist (PltChainFile *file, GError **error)
{
  const bool has_header = file->table->has_header;
  g_autofree char *path = plt_find_paramnames (file->path);
  g_autoptr (GArray) names = path != NULL ? plt_read_paramnames (path, file->reading, error)
                                          : number_parameters (file->table);
  g_auto (PltCompanions) companions = { 0 };

  if (names == NULL || (!has_header && !name_columns (file, path, names, error))
      || !plt_companions_read (&companions, file, error))
    return false;
  file->is_nested = companions.is_nested || plt_names_equal_weights (file->path);
  file->lacks_burn_in = companions.lacks_burn_in;
  if (!read_rows (file, companions.temperature, error))
    return false;
  if (!has_header && path == NULL && !file->is_nested)
    return plt_refuse_input (error,
                             _ ("%s starts as nested samples do, but does not go on so. Name its "
                                "columns in a header, or in a .paramnames file beside it."),
                             file->name);
  plt_chain_columns_describe (&file->columns, companions.variables);
  plt_chain_columns_describe (&file->columns, names);
  return plt_chain_file_add_table (file, error);
}

const PltFormat plt_getdist_format = {
  .name = N_ ("GetDist"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.3,
  .names_weights = true,
  .matches_table = is_getdist,
  .read_chains = read_getdist,
};
