#include "io/chains/side-by-side.h"

#include "io/bytes/reading.h"
#include "io/chains/sampler-names.h"
#include "io/roles/options.h"

#include <glib/gi18n.h>

/* What stands before the chain's number, the number, and what follows. */
#define NUMBERED_NAME                                                                              \
  "^(?|(?:(.+)[._ ])?(?:chain|walker)[._ :]*(\\d{1,6})(?:[._ :]+(.+))?|()(\\d{1,6})\\.([a-z].*))$"

typedef struct
{
  uint64_t chain;
  char *variable;
  size_t place; /* Among the file's variables. */
} Column;

static void
clear_column (void *column)
{
  g_free (((Column *) column)->variable);
}

/* Returns: whether @name has a chain's number. Only then is @column filled. */
static bool
parse_name (const char *name, Column *column)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern,
                       g_regex_new (NUMBERED_NAME, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL));
  if (!g_regex_match (pattern, name, 0, &match))
    return false;

  g_autofree char *before = g_match_info_fetch (match, 1), *number = g_match_info_fetch (match, 2);
  g_autofree char *after = g_match_info_fetch (match, 3) ?: g_strdup ("");

  column->chain = g_ascii_strtoull (number, NULL, 10);
  column->variable =
      *before == '\0' && *after == '\0'
          ? g_strdup ("value")
          : g_strjoin (*before != '\0' && *after != '\0' ? "." : "", before, after, NULL);
  return true;
}

bool
plt_names_variable_of_chain (const PltChainFile *file, const char *name)
{
  const PltColumnOptions options = PLT_OPTIONS (PltColumnOptions, file->reading->params);
  Column column = { 0 };
  const bool is_numbered = file->format->is_general && file->table != NULL && options.groups == NULL
                           && options.roles == PLT_ROLES_AUTO && parse_name (name, &column);

  clear_column (&column);
  return is_numbered;
}

static int
compare_chains (const void *a, const void *b)
{
  const uint64_t first = ((const Column *) a)->chain, second = ((const Column *) b)->chain;

  return (first > second) - (first < second);
}

/* Returns: how many of the sorted @columns a chain has; 0 unless several have the same ones. */
static size_t
count_variables (const GArray *columns)
{
  const Column *sorted = (const void *) columns->data;
  g_autoptr (GHashTable) variables = g_hash_table_new (g_str_hash, g_str_equal);
  size_t n_each = 0;

  for (; n_each < columns->len && sorted[n_each].chain == sorted[0].chain; n_each++)
    g_hash_table_add (variables, sorted[n_each].variable);
  if (n_each == columns->len || columns->len % n_each != 0)
    return 0;
  for (size_t i = n_each; i < columns->len; i++)
    if ((sorted[i].chain == sorted[i - 1].chain) != (i % n_each != 0)
        || !g_hash_table_contains (variables, sorted[i].variable))
      return 0;
  return n_each;
}

static bool
add_chain (const PltChainFile *file, const Column *columns, size_t n_columns, const char *origin,
           size_t first, size_t n_rows, GError **error)
{
  PltChainFile part = *file;
  g_autoptr (GArray) variables = part.columns.variables = plt_variables_new ();
  g_autoptr (GPtrArray) draws = part.columns.draws = g_ptr_array_new ();
  g_autofree char *name = g_strdup_printf (_ ("%s, chain %zu"), origin, (size_t) columns->chain);

  for (const Column *column = columns; column < columns + n_columns; column++)
    {
      PltStoredColumn *stored = file->columns.draws->pdata[column->place];
      const uint32_t statistic = plt_sampler_column_named (column->variable, PLT_NAMES_OF_ANY);

      if (statistic < PLT_N_SAMPLER_COLUMNS)
        part.columns.sampler[statistic] = stored;
      else if (statistic == PLT_NOT_OF_SAMPLER)
        plt_chain_columns_append (&part.columns, column->variable, stored);
    }
  return plt_chain_file_add (&part, name, first, n_rows, error);
}

bool
plt_chain_file_add_side_by_side (PltChainFile *file, const char *origin, size_t first,
                                 size_t n_rows, GError **error)
{
  const GArray *variables = file->columns.variables;
  g_autoptr (GArray) columns = g_array_new (false, false, sizeof (Column));

  g_array_set_clear_func (columns, clear_column);
  for (size_t i = 0; i < variables->len && i == columns->len; i++)
    {
      const char *name = g_array_index (variables, PltVariable, i).name;
      Column column = { .place = i };

      if (plt_names_variable_of_chain (file, name) && parse_name (name, &column))
        g_array_append_val (columns, column);
    }
  g_array_sort (columns, compare_chains);

  const bool may_split = columns->len == variables->len && file->groups == NULL
                         && file->n_walkers <= 1
                         && (file->columns.weights ?: file->columns.log_weights) == NULL;
  const size_t n_each = may_split ? count_variables (columns) : 0;
  if (n_each == 0)
    return plt_chain_file_add (file, origin, first, n_rows, error);

  file->is_ensemble |= plt_names_walkers (g_array_index (variables, PltVariable, 0).name);
  plt_reading_notice (file->reading,
                      _ ("%s: the columns are named by chain, so they were read as %zu chains side "
                         "by side. If each is a variable, use ⟦--chain-column none⟧."),
                      origin, columns->len / n_each);
  for (size_t i = 0; i < columns->len; i += n_each)
    if (!add_chain (file, &g_array_index (columns, Column, i), n_each, origin, first, n_rows,
                    error))
      return false;
  return true;
}
