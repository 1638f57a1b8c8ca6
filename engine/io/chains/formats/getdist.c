/* The chains of GetDist, Cobaya and MontePython: a weight, minus the log posterior, and then the
 * parameters. Their names are in a commented header, or else in a .paramnames file. MultiNest and
 * PolyChord write nested samples in this layout too, often with no names. */
#include "io/bytes/reading.h"
#include "io/bytes/text.h"
#include "io/chains/names.h"
#include "io/chains/paramnames.h"

#include <glib/gi18n.h>

#define N_LEADING_COLUMNS 2
#define N_TELLING_ROWS 100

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
    return plt_refuse_input (
        error,
        _ ("%s has %zu columns, but the weight, the posterior and the names in "
           "%s make %u. Use the list that was written with this chain."),
        file->name, table->n_columns, list_name, N_LEADING_COLUMNS + names->len);
  for (size_t i = 0; i < table->n_columns; i++)
    {
      const char *name = i < N_LEADING_COLUMNS
                             ? leading_names[i]
                             : g_array_index (names, PltVariable, i - N_LEADING_COLUMNS).name;

      plt_rename_column (&table->columns[i], name, strlen (name));
    }
  return true;
}

/* Samples that are "uncorrelated" were thinned after their burn-in. */
static bool
read_properties (PltChainFile *file, GError **error)
{
  g_autofree char *path = plt_find_properties (file->path);
  g_auto (GStrv) lines = path != NULL ? plt_read_lines (path, file->reading, error) : NULL;

  for (char **line = lines; lines != NULL && *line != NULL; line++)
    {
      file->is_nested |=
          g_regex_match_simple ("^\\s*sampler\\s*=\\s*nested\\b", *line, G_REGEX_CASELESS, 0);
      file->lacks_burn_in |=
          g_regex_match_simple ("^\\s*(burn_removed\\s*=\\s*\\.?T|sampler\\s*=\\s*uncorrelated)",
                                *line, G_REGEX_CASELESS, 0);
    }
  return path == NULL || lines != NULL;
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
  g_autofree char *path = has_header ? NULL : plt_find_paramnames (file->path);
  g_autoptr (GArray) names = path != NULL ? plt_read_paramnames (path, file->reading, error)
                                          : number_parameters (file->table);

  file->is_nested = plt_names_equal_weights (file->path);
  if (names == NULL || (!has_header && !name_columns (file, path, names, error))
      || !read_properties (file, error) || !plt_chain_file_read_table (file, NULL, NULL, error))
    return false;
  if (!has_header && path == NULL && !file->is_nested)
    return plt_refuse_input (error,
                             _ ("%s starts as nested samples do, but does not go on so. Name its "
                                "columns in a header, or in a .paramnames file beside it."),
                             file->name);
  for (size_t i = 0; i < names->len; i++)
    {
      const PltVariable *variable = &g_array_index (names, PltVariable, i);

      plt_chain_columns_label (&file->columns, variable->name, variable->label);
    }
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
