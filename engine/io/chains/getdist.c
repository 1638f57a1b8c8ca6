/* The chains of GetDist, Cobaya and MontePython: a weight, minus the log posterior, and then the
 * parameters. Their names are in a commented header, or else in a .paramnames file. */
#include "io/chains/format.h"
#include "io/chains/names.h"
#include "io/chains/tex.h"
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

static void
rename_column (PltColumn *column, const char *name, size_t length)
{
  g_free (column->name);
  column->name = g_strndup (name, length);
}

/* A line is a name, with a star if it is derived, and then perhaps a label and a comment. */
static bool
name_columns (PltChainFile *file, const char *path, GPtrArray *labels, GError **error)
{
  PltTable *table = file->table;
  g_auto (GStrv) lines = plt_read_lines (path, file->reading, error);

  if (lines == NULL)
    return false;
  for (char **line = lines; *line != NULL; line++)
    {
      const char *name = g_strstrip (g_strdelimit (*line, "#", '\0'));
      const size_t column = N_LEADING_COLUMNS + labels->len;

      if (name[0] == '\0')
        continue;
      g_ptr_array_add (labels, plt_tex_to_text (name + strcspn (name, " \t")));
      if (column < table->n_columns)
        rename_column (&table->columns[column], name, strcspn (name, "* \t"));
    }

  g_autofree char *list_name = g_filename_display_basename (path);
  if (N_LEADING_COLUMNS + labels->len != table->n_columns)
    return plt_refuse_input (
        error,
        _ ("%s has %zu columns, but the weight, the posterior and the names in "
           "%s make %u. Use the list that was written with this chain."),
        file->name, table->n_columns, list_name, N_LEADING_COLUMNS + labels->len);
  for (size_t i = 0; i < N_LEADING_COLUMNS; i++)
    rename_column (&table->columns[i], leading_names[i], strlen (leading_names[i]));
  return true;
}

static bool
read_getdist (PltChainFile *file, GError **error)
{
  const PltTable *table = file->table;
  g_autofree char *paramnames = table->has_header ? NULL : plt_find_paramnames (file->path);
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);

  if ((paramnames != NULL && !name_columns (file, paramnames, labels, error))
      || !plt_chain_file_read_table (file, NULL, NULL, error))
    return false;
  for (size_t i = 0; i < labels->len; i++)
    plt_chain_columns_label (&file->columns, table->columns[N_LEADING_COLUMNS + i].name,
                             labels->pdata[i]);
  return plt_chain_file_add_table (file, 0, error);
}

const PltChainFormat plt_getdist_format = {
  .name = N_ ("GetDist"),
  .usual_burn_in = 0.3,
  .matches = is_getdist,
  .read = read_getdist,
};
