/* What the formats that are tables of text have in common. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>

static const char *const sampler_names[PLT_N_SAMPLER_COLUMNS] = {
  [PLT_SAMPLER_ACCEPTANCE] = "accept_stat__",
  [PLT_SAMPLER_DIVERGENT] = "divergent__",
  [PLT_SAMPLER_TREE_DEPTH] = "treedepth__",
  [PLT_SAMPLER_ENERGY] = "energy__",
};

/* Stan's names that end in two underscores describe its sampler. */
static bool
take_sampler_column (PltChainColumns *columns, const PltColumn *column)
{
  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    if (g_str_equal (column->name, sampler_names[i]))
      columns->sampler[i] = column->numbers;
  return g_str_has_suffix (column->name, "__") && !g_str_equal (column->name, "lp__");
}

static void
take_variable (PltChainColumns *columns, size_t index)
{
  const PltColumn *column = &columns->table->columns[index];
  char *name =
      column->name[0] != '\0' ? g_strdup (column->name) : g_strdup_printf ("column%zu", index + 1);
  const PltVariable variable = { name, g_strdup (name),
                                 g_str_equal (name, "lp__") ? PLT_ROLE_LOG_DENSITY
                                                            : PLT_ROLE_PARAMETER };

  g_array_append_val (columns->variables, variable);
  g_ptr_array_add (columns->draws, column->numbers);
}

bool
plt_chain_columns_init (PltChainColumns *columns, const PltTable *table,
                        bool (*is_index) (const char *name), const PltReading *reading,
                        GError **error)
{
  size_t n_missing = 0;

  *columns = (PltChainColumns){ .table = table,
                                .variables = g_array_new (false, false, sizeof (PltVariable)),
                                .draws = g_ptr_array_new () };
  g_array_set_clear_func (columns->variables, (GDestroyNotify) plt_variable_clear);
  for (size_t i = table->n_label_columns; i < table->n_columns; i++)
    {
      const PltColumn *column = &table->columns[i];

      if ((is_index != NULL && is_index (column->name)) || take_sampler_column (columns, column))
        continue;
      if (plt_table_column_is_text (table, i))
        {
          g_autofree char *name = plt_excerpt (column->name);

          plt_reading_notice (reading, _ ("%s: left out column %zu (%s), which holds text."),
                              table->name, i + 1, name);
          continue;
        }
      if (!plt_table_require_numbers (table, i, true, error))
        return false;
      n_missing += column->n_missing;
      take_variable (columns, i);
    }
  if (n_missing > 0)
    plt_reading_notice (reading,
                        ngettext ("%s: %zu missing value counts as NaN.",
                                  "%s: %zu missing values count as NaN.", n_missing),
                        table->name, n_missing);
  return true;
}

void
plt_chain_columns_clear (PltChainColumns *columns)
{
  g_clear_pointer (&columns->variables, g_array_unref);
  g_clear_pointer (&columns->draws, g_ptr_array_unref);
}

typedef struct
{
  const size_t *order;
  size_t first, n_rows;
  double *room; /* For the copies that an order needs. */
} Picker;

static const double *
pick_rows (Picker *picker, const double *column)
{
  double *copy = picker->room;

  if (column == NULL || picker->order == NULL)
    return column != NULL ? column + picker->first : NULL;
  for (size_t i = 0; i < picker->n_rows; i++)
    copy[i] = column[picker->order[picker->first + i]];
  picker->room += picker->n_rows;
  return copy;
}

bool
plt_chains_add_rows (PltChains *chains, const PltChainColumns *columns, const char *origin,
                     const size_t *order, size_t first, size_t n_rows, const PltReading *reading,
                     GError **error)
{
  g_autofree const double **draws = g_new (const double *, columns->draws->len);
  PltFoundChain found = { .origin = origin,
                          .n_draws = n_rows,
                          .n_variables = columns->variables->len,
                          .variables = (const void *) columns->variables->data,
                          .draws = draws,
                          .max_tree_depth = columns->max_tree_depth };
  Picker picker = { order, first, n_rows, NULL };

  if (order != NULL)
    {
      picker.room = plt_chains_take_columns (chains, columns->table->n_columns, n_rows, error);
      if (picker.room == NULL)
        return false;
    }
  for (size_t i = 0; i < found.n_variables; i++)
    draws[i] = pick_rows (&picker, g_ptr_array_index (columns->draws, i));
  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    found.sampler[i] = pick_rows (&picker, columns->sampler[i]);
  found.weights = pick_rows (&picker, columns->weights);
  return plt_chains_add (chains, &found, reading, error);
}

size_t
plt_count_whole_rows (const PltTable *table, const PltReading *reading)
{
  if (!table->ends_in_mid_line)
    return table->n_rows;
  plt_reading_notice (reading, _ ("%s: left out line %jd, which has no end and may be cut short."),
                      table->name, (intmax_t) plt_table_line (table, table->n_rows - 1));
  return table->n_rows - 1;
}
