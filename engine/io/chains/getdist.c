/* The chains of GetDist, Cobaya and MontePython: a weight, minus the log posterior, and then the
 * parameters. Their names are in a commented header, or else in a .paramnames file. */
#include "io/chains/names.h"
#include "io/chains/paramnames.h"
#include "io/input.h"
#include "io/text.h"

#include <glib/gi18n.h>

#define N_LEADING_COLUMNS 2

static const char *const leading_names[N_LEADING_COLUMNS] = { "weight", "minuslogpost" };

static bool
is_getdist (const PltChainFile *file)
{
  g_autofree char *paramnames = plt_find_paramnames (file->path);

  if (!file->table->has_header)
    return paramnames != NULL;
  return plt_table_find_column (file->table, leading_names[0]) == 0
         && plt_table_find_column (file->table, leading_names[1]) == 1;
}

static bool
name_columns (PltChainFile *file, const char *path, const GArray *names, GError **error)
{
  PltTable *table = file->table;
  g_autofree char *list_name = g_filename_display_basename (path);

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

static bool
read_getdist (PltChainFile *file, GError **error)
{
  g_autofree char *path = file->table->has_header ? NULL : plt_find_paramnames (file->path);
  g_autoptr (GArray) names =
      path != NULL ? plt_read_paramnames (path, file->reading, error) : plt_variables_new ();

  if (names == NULL || (path != NULL && !name_columns (file, path, names, error))
      || !read_properties (file, error) || !plt_chain_file_read_table (file, NULL, NULL, error))
    return false;
  for (size_t i = 0; i < names->len; i++)
    {
      const PltVariable *variable = &g_array_index (names, PltVariable, i);

      plt_chain_columns_label (&file->columns, variable->name, variable->label);
    }
  return plt_chain_file_add_table (file, error);
}

const PltChainFormat plt_getdist_format = {
  .name = N_ ("GetDist"),
  .usual_burn_in = 0.3,
  .names_weights = true,
  .matches = is_getdist,
  .read = read_getdist,
};
