#include "io/chains/columns.h"

#include "io/input.h"

#include <glib/gi18n.h>
#include <math.h>

/* All in lower case. */
static const char *const chain_names[] = { "chain", ".chain", "chain__", NULL };
static const char *const counter_names[] = {
  "draw", ".draw", "iteration", ".iteration", "step", "state", "sample", "gen", NULL,
};
static const char *const log_density_names[] = {
  "lp__", "log_prob", "logl",    "posterior",    "joint",         "likelihood", "prior", "lnl",
  "lnpr", "lnlike",   "lnprior", "minuslogpost", "minuslogprior", "chi2",       NULL,
};

static const struct
{
  const char *name;
  PltSamplerColumn column;
} sampler_names[] = {
  { "accept_stat__", PLT_SAMPLER_ACCEPTANCE }, { "accprob", PLT_SAMPLER_ACCEPTANCE },
  { "divergent__", PLT_SAMPLER_DIVERGENT },    { "treedepth__", PLT_SAMPLER_TREE_DEPTH },
  { "energy__", PLT_SAMPLER_ENERGY },
};

static bool
is_among (const char *name, const char *const *names)
{
  while (*names != NULL && g_ascii_strcasecmp (name, *names) != 0)
    names++;
  return *names != NULL;
}

bool
plt_names_chain (const char *name)
{
  return is_among (name, chain_names);
}

static void
clear_variable (void *data)
{
  PltVariable *variable = data;

  g_free (variable->name);
  g_free (variable->label);
}

GArray *
plt_variables_new (void)
{
  GArray *variables = g_array_new (false, false, sizeof (PltVariable));

  g_array_set_clear_func (variables, clear_variable);
  return variables;
}

void
plt_chain_columns_init (PltChainColumns *columns)
{
  *columns = (PltChainColumns){ .variables = plt_variables_new (), .draws = g_ptr_array_new () };
}

void
plt_chain_columns_clear (PltChainColumns *columns)
{
  g_array_unref (columns->variables);
  g_ptr_array_unref (columns->draws);
}

static PltRole
role_of (const char *name)
{
  /* MaCh3's parts of LogL change on rejected steps too. Cobaya's parts are of the draws. */
  if (g_str_has_prefix (name, "LogL_"))
    return PLT_ROLE_PROPOSAL;
  if (is_among (name, log_density_names) || g_str_has_prefix (name, "chi2__")
      || g_str_has_prefix (name, "minuslogprior__"))
    return PLT_ROLE_LOG_DENSITY;
  return PLT_ROLE_PARAMETER;
}

void
plt_chain_columns_add_variable (PltChainColumns *columns, const char *name, const double *values)
{
  const PltVariable variable = { g_strdup (name), g_strdup (name), role_of (name) };

  g_array_append_val (columns->variables, variable);
  g_ptr_array_add (columns->draws, (void *) values);
}

/* Stan's names that end in two underscores describe its sampler. */
static bool
take_sampler_column (PltChainColumns *columns, const char *name, const double *values)
{
  for (size_t i = 0; i < G_N_ELEMENTS (sampler_names); i++)
    if (g_ascii_strcasecmp (name, sampler_names[i].name) == 0)
      {
        columns->sampler[sampler_names[i].column] = values;
        return true;
      }
  return (g_str_has_suffix (name, "__") && role_of (name) == PLT_ROLE_PARAMETER)
         || g_ascii_strcasecmp (name, "stepTime") == 0;
}

/* The name is not enough: a model may have a "step" of its own. */
static bool
is_counter (const char *name, const double *values, size_t n_values)
{
  if (!is_among (name, counter_names))
    return false;
  for (size_t i = 0; i < n_values; i++)
    if (values[i] > floor (values[i]))
      return false;
  return true;
}

static size_t
take_weights (PltChainColumns *columns, const double *values, size_t n_values)
{
  size_t n_sound = 0;

  columns->weights = values;
  while (n_sound < n_values && isfinite (values[n_sound]) && values[n_sound] >= 0)
    n_sound++;
  return n_sound;
}

size_t
plt_chain_columns_add (PltChainColumns *columns, const char *name, const double *values,
                       size_t n_values)
{
  if (!columns->has_free_names && g_ascii_strcasecmp (name, "weight") == 0)
    return take_weights (columns, values, n_values);
  if (!take_sampler_column (columns, name, values)
      && (columns->has_free_names
          || !(plt_names_chain (name) || is_counter (name, values, n_values))))
    plt_chain_columns_add_variable (columns, name, values);
  return n_values;
}

static bool
add_table_column (PltChainColumns *columns, const PltTable *table, size_t index, GError **error)
{
  const PltColumn *column = &table->columns[index];
  g_autofree char *number =
      column->name[0] == '\0' ? g_strdup_printf ("column%zu", index + 1) : NULL;

  if (!plt_table_require_numbers (table, index, true, error))
    return false;

  const size_t row =
      plt_chain_columns_add (columns, number ?: column->name, column->numbers, table->n_rows);
  return row == table->n_rows
         || plt_table_refuse_cell (table, row, index, error,
                                   _ ("a weight is a number of at least 0. If this column is a "
                                      "variable, give it another name."));
}

bool
plt_chain_columns_add_table (PltChainColumns *columns, const PltTable *table,
                             const PltReading *reading, GError **error)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  size_t n_missing = 0;

  for (size_t i = table->n_label_columns; i < table->n_columns; i++)
    {
      if (!plt_table_column_is_text (table, i))
        {
          if (!add_table_column (columns, table, i, error))
            return false;
          n_missing += table->columns[i].n_missing;
        }
      else if (!plt_names_chain (table->columns[i].name))
        g_ptr_array_add (texts, table->columns[i].name[0] != '\0'
                                    ? g_strdup (table->columns[i].name)
                                    : g_strdup_printf ("%zu", i + 1));
    }

  g_autofree char *list = plt_list_names (texts);
  if (texts->len > 0)
    plt_reading_notice (reading,
                        ngettext ("%s: left out the column of text: %s.",
                                  "%s: left out the columns of text: %s.", texts->len),
                        table->name, list);
  if (n_missing > 0)
    plt_reading_notice (reading,
                        ngettext ("%s: %zu missing value counts as NaN.",
                                  "%s: %zu missing values count as NaN.", n_missing),
                        table->name, n_missing);
  return true;
}

void
plt_chain_columns_label (PltChainColumns *columns, const char *name, const char *label)
{
  for (size_t i = 0; i < columns->variables->len && label[0] != '\0'; i++)
    {
      PltVariable *variable = &g_array_index (columns->variables, PltVariable, i);

      if (g_str_equal (variable->name, name))
        {
          g_free (variable->label);
          variable->label = g_strdup (label);
        }
    }
}
