#include "io/chains/long-tables.h"

#include "io/bytes/name-words.h"
#include "io/roles/column-list.h"
#include "io/roles/long-table.h"
#include "io/roles/names.h"
#include "io/roles/values.h"

#include <glib/gi18n.h>

#define NAMES_OF_REPEATS                                                                           \
  "run|run id|rep|repeat|seed"               /* Of one model, so they split its chains.            \
                                              */
#define NAMES_OF_DRAWS "draw|iteration|iter" /* Which count, though not from row to row. */
#define MAX_TRIED_KEYS 16

typedef struct
{
  const PltColumnViews *views;
  bool *is_open, *is_group, *is_order; /* The last two as the user gave them. */
  GArray *keys;
} Search;

static const PltColumn *
column_at (const Search *search, size_t column)
{
  return &search->views->columns[column];
}

static bool
has_words (const Search *search, size_t column)
{
  const PltColumn *cells = column_at (search, column);

  return 2 * cells->n_words > search->views->n_rows - cells->n_missing;
}

static bool
is_whole (const Search *search, size_t column)
{
  return plt_values_are_whole (column_at (search, column)->numbers, search->views->n_rows);
}

static PltNameHints
hints_of (const Search *search, size_t column)
{
  return plt_name_hints (column_at (search, column)->name, PLT_ROWS_ARE_DRAWS);
}

/* Returns: whether a column of names stands beside one of values. Either must be called so. */
static bool
find_names_and_values (const Search *search, ptrdiff_t *names, ptrdiff_t *values)
{
  ptrdiff_t last_words = -1, last_fractions = -1;
  size_t n_fractions = 0;

  for (size_t i = 0; i < search->views->n_columns; i++)
    if (search->is_open[i] && has_words (search, i))
      {
        if (*names < 0
            && plt_names_long_variables (column_at (search, i)->name, PLT_ROWS_ARE_DRAWS))
          *names = (ptrdiff_t) i;
        if (hints_of (search, i) == 0)
          last_words = (ptrdiff_t) i;
      }
  for (size_t i = 0; MAX (*names, last_words) >= 0 && i < search->views->n_columns; i++)
    if (search->is_open[i] && !has_words (search, i))
      {
        if (plt_names_long_values (column_at (search, i)->name))
          *values = (ptrdiff_t) i;
        else if (!is_whole (search, i) && hints_of (search, i) == 0)
          {
            last_fractions = (ptrdiff_t) i;
            n_fractions++;
          }
      }
  if (*values < 0 && *names >= 0 && n_fractions == 1)
    *values = last_fractions;
  else if (*names < 0 && n_fractions == 0)
    *names = last_words;
  if (MIN (*names, *values) < 0)
    return false;

  const size_t n_names = plt_count_distinct (search->views, (size_t) *names);
  const bool is_called_so =
      plt_names_long_variables (column_at (search, (size_t) *names)->name, PLT_ROWS_ARE_DRAWS);
  return 2 * n_names <= MAX (search->views->n_rows, 2) && (is_called_so || n_names > 1);
}

static void
split (PltPartition **rows, const Search *search, size_t column)
{
  g_autoptr (PltPartition) before = *rows;

  *rows = plt_partition_new (search->views, column, before);
}

/* An index is often called i, k or n. */
static bool
may_count_draws (const Search *search, size_t column)
{
  return search->is_order[column]
         || (search->is_open[column] && !has_words (search, column) && is_whole (search, column)
             && strlen (column_at (search, column)->name) > 1
             && hints_of (search, column) & PLT_NAMED_COUNTER);
}

static bool
may_name_chains (const Search *search, size_t column)
{
  return search->is_group[column]
         || (search->is_open[column] && (has_words (search, column) || is_whole (search, column))
             && hints_of (search, column) & PLT_NAMED_GROUP);
}

static bool
may_be_key (const Search *search, size_t column)
{
  return search->is_open[column] && (has_words (search, column) || is_whole (search, column))
         && column_at (search, column)->name[0] != '\0' && !may_count_draws (search, column)
         && !(hints_of (search, column) & (PLT_NAMED_GROUP | PLT_NAMED_WEIGHT))
         && !plt_name_is (column_at (search, column)->name, NAMES_OF_REPEATS);
}

/* Whether the counter stands still or falls back within a chain, as it must in a long table. This
 * spares a wide one any further search. */
static bool
counter_stalls (const Search *search, size_t chains, size_t counter)
{
  g_autoptr (PltPartition) rows = plt_partition_new (search->views, chains, NULL);
  g_autofree double *next = g_new (double, rows->n_parts);
  const double *counts = column_at (search, counter)->numbers;

  for (size_t part = 0; part < rows->n_parts; part++)
    next[part] = -G_MAXDOUBLE;
  for (size_t row = 0; row < rows->n_rows; row++)
    {
      if (counts[row] <= next[rows->parts[row]])
        return true;
      next[rows->parts[row]] = counts[row];
    }
  return false;
}

/* Returns: (transfer full): the rows, split by every chain column and by the first counter that is
 * not just the number of the row; or NULL if they cannot be known to share their draws. */
static PltPartition *
split_into_draws (const Search *search, bool needs_chains)
{
  const PltColumnViews *views = search->views;
  g_autoptr (GArray) groups = g_array_new (false, false, sizeof (size_t));
  bool may_have_key = false;

  for (size_t i = 0; i < views->n_columns; i++)
    {
      may_have_key = may_have_key || may_be_key (search, i);
      if (may_name_chains (search, i))
        g_array_append_val (groups, i);
    }
  for (size_t i = 0; may_have_key && i < views->n_columns && (groups->len > 0 || !needs_chains);
       i++)
    if (may_count_draws (search, i)
        && (groups->len > 0 ? counter_stalls (search, g_array_index (groups, size_t, 0), i)
                            : !plt_values_are_monotone (views->columns[i].numbers, views->n_rows)))
      {
        PltPartition *draws = plt_partition_new (views, i, NULL);

        for (size_t j = 0; j < groups->len; j++)
          split (&draws, search, g_array_index (groups, size_t, j));
        return draws;
      }
  return NULL;
}

/* Adds keys, words first, until no two rows of a draw are alike. A key must give each of its values
 * to nearly every draw, which a discrete variable does not. Returns: whether that was reached. */
static bool
add_indices (const Search *search, PltPartition **rows, PltPartition **elements, size_t n_draws)
{
  const size_t n_columns = search->views->n_columns;

  for (size_t i = 0, n_tried = 0; i < 2 * n_columns && n_tried < MAX_TRIED_KEYS; i++)
    {
      const size_t column = i < n_columns ? i : i - n_columns;

      if ((*rows)->n_parts == (*rows)->n_rows)
        break;
      if (has_words (search, column) != (i < n_columns) || !may_be_key (search, column))
        continue;
      n_tried++;

      g_autoptr (PltPartition) finer = plt_partition_new (search->views, column, *elements);
      g_autoptr (PltPartition) both = plt_partition_new (search->views, column, *rows);
      if (2 * finer->n_parts > finer->n_rows || both->n_parts == (*rows)->n_parts
          || both->n_parts < (finer->n_parts - 1) * (n_draws - 1))
        continue;
      split (rows, search, column);
      split (elements, search, column);
      g_array_append_val (search->keys, column);
      search->is_open[column] = false;
    }
  return (*rows)->n_parts == (*rows)->n_rows;
}

/* In a first piece, an index may not have changed yet, or be missing as it is for a scalar. */
static void
add_possible_indices (const Search *search, const PltPartition *elements)
{
  const PltColumnViews *views = search->views;

  for (size_t column = 0; column < views->n_columns && search->keys->len < MAX_TRIED_KEYS; column++)
    if (may_be_key (search, column)
        || (search->is_open[column] && views->columns[column].n_missing == views->n_rows))
      {
        g_autoptr (PltPartition) finer = plt_partition_new (views, column, elements);

        if (finer->n_parts == elements->n_parts)
          g_array_append_val (search->keys, column);
      }
}

static void
find_keys (const Search *search, ptrdiff_t names)
{
  g_autoptr (PltPartition) rows = split_into_draws (search, names < 0);
  g_autoptr (PltPartition) elements = NULL;
  const size_t n_draws = rows != NULL ? rows->n_parts : 0;

  if (names >= 0)
    {
      g_array_append_vals (search->keys, &(size_t){ (size_t) names }, 1);
      split (&elements, search, (size_t) names);
    }
  if (names >= 0 && rows != NULL)
    split (&rows, search, (size_t) names);
  if (rows != NULL && !add_indices (search, &rows, &elements, n_draws) && names < 0)
    g_array_set_size (search->keys, 0);
  if (names >= 0 && search->views->has_more_rows)
    add_possible_indices (search, elements);
}

PltLongLayout
plt_long_layout_find (const PltColumnViews *views, const PltParams *params, PltColumnVerdict *known)
{
  const PltColumnOptions options = PLT_OPTIONS (PltColumnOptions, params);
  const size_t n_columns = views->n_columns;
  g_autofree const char **titles = g_new (const char *, n_columns);
  g_autofree bool *marks = g_new0 (bool, 4 * n_columns);
  const Search search = { views, marks, marks + n_columns, marks + 2 * n_columns,
                          g_array_new (false, false, sizeof (size_t)) };
  bool *is_given = marks + 3 * n_columns;
  const PltColumnNames columns = { titles, n_columns };
  ptrdiff_t names = -1, values = -1;

  for (size_t i = 0; i < n_columns; i++)
    titles[i] = views->columns[i].name;
  g_free (plt_column_list_mark (options.groups, columns, search.is_group));
  g_free (plt_column_list_mark (options.order, columns, search.is_order));
  g_free (plt_column_list_mark (options.kept, columns, is_given));
  g_free (plt_column_list_mark (options.left_out, columns, is_given));
  g_free (plt_column_list_mark (options.weight, columns, is_given));
  for (size_t i = 0; i < n_columns; i++)
    search.is_open[i] = options.roles == PLT_ROLES_AUTO && known[i].reason == NULL
                        && views->n_rows > 0 && !is_given[i] && !search.is_group[i]
                        && !search.is_order[i];

  if (!find_names_and_values (&search, &names, &values))
    names = values = -1;
  if (values >= 0)
    {
      search.is_open[names] = search.is_open[values] = false;
      known[values] = (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("the variables’ values"), false };
    }
  find_keys (&search, names);
  for (size_t i = 0; search.keys->len > 0 && options.order == NULL && i < n_columns; i++)
    if (may_count_draws (&search, i) && plt_name_is (titles[i], NAMES_OF_DRAWS))
      known[i] = (PltColumnVerdict){ PLT_COLUMN_ORDER, _ ("a counter"), false };
  for (size_t i = 0; i < search.keys->len; i++)
    known[g_array_index (search.keys, size_t, i)] = (PltColumnVerdict){
      PLT_COLUMN_LABEL,
      i == 0 && names >= 0 ? _ ("the variables’ names") : _ ("an index of arrays"), false
    };
  return (PltLongLayout){ search.keys, values };
}
