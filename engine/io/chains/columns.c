#include "io/chains/columns.h"

#include "io/chains/reader.h"
#include "io/chains/sampler-names.h"
#include "team.h"

#include <math.h>

static void
clear_variable (void *data)
{
  PltVariable *variable = data;

  g_free (variable->name);
  g_free (variable->label);
  g_free (variable->tex);
}

GArray *
plt_variables_new (void)
{
  GArray *variables = g_array_new (false, false, sizeof (PltVariable));

  g_array_set_clear_func (variables, clear_variable);
  return variables;
}

static void
clear_counter (void *counter)
{
  g_free (((PltCounter *) counter)->name);
}

void
plt_chain_columns_init (PltChainColumns *columns, PltChains *chains, const PltTeam *processes)
{
  *columns = (PltChainColumns){ .chains = chains,
                                .processes = processes,
                                .variables = plt_variables_new (),
                                .draws = g_ptr_array_new (),
                                .counters = g_array_new (false, false, sizeof (PltCounter)) };
  g_array_set_clear_func (columns->counters, clear_counter);
}

void
plt_chain_columns_clear (PltChainColumns *columns)
{
  g_array_unref (columns->variables);
  g_ptr_array_unref (columns->draws);
  g_array_unref (columns->counters);
}

bool
plt_chain_columns_own (const PltChainColumns *columns, size_t place)
{
  return plt_variable_owner (place, plt_team_size (columns->processes))
         == plt_team_shard (columns->processes);
}

/* The first file that has draws sets the order of the variables. */
static bool
is_ours (const PltChainColumns *columns, const char *name)
{
  void *place = GSIZE_TO_POINTER (columns->variables->len);

  if (columns->chains->n_chains > 0)
    place = g_hash_table_lookup (columns->chains->source->places, name);
  return columns->variables->len < columns->n_common
         || plt_chain_columns_own (columns, GPOINTER_TO_SIZE (place));
}

PltStoredColumn *
plt_chain_columns_append (PltChainColumns *columns, const char *name, PltStoredColumn *stored)
{
  const PltVariable variable = { g_strdup (name), g_strdup (name),
                                 .role =
                                     plt_variable_role_named (name, columns->log_density_names) };

  g_array_append_val (columns->variables, variable);
  g_ptr_array_add (columns->draws, stored);
  return stored;
}

PltStoredColumn *
plt_chain_columns_add_variable (PltChainColumns *columns, const char *name)
{
  return plt_chain_columns_append (
      columns, name,
      is_ours (columns, name) ? plt_column_store_add (columns->chains->store) : NULL);
}

PltStoredColumn *
plt_chain_columns_reserve (PltChainColumns *columns, const char *name)
{
  columns->reserved_name = name;
  return columns->reserved = plt_column_store_add (columns->chains->store);
}

PltStoredColumn *
plt_chain_columns_add_counter (PltChainColumns *columns, const char *name)
{
  const PltCounter counter = { g_strdup (name), plt_column_store_add (columns->chains->store) };

  g_array_append_val (columns->counters, counter);
  return counter.stored;
}

void
plt_chain_columns_keep_counter (PltChainColumns *columns, const PltCounter *counter)
{
  plt_chain_columns_append (columns, counter->name,
                            is_ours (columns, counter->name) ? counter->stored : NULL);
}

bool
plt_starts_like_counter (const double *values, size_t n_values)
{
  if (n_values < PLT_COUNTER_SAMPLE || plt_has_fractions (values, PLT_COUNTER_SAMPLE))
    return false;
  for (size_t i = 1; i < PLT_COUNTER_SAMPLE; i++)
    if (!(values[i] > values[i - 1] && values[i] - values[i - 1] == values[1] - values[0]))
      return false;
  return true;
}

bool
plt_has_fractions (const double *values, size_t n_values)
{
  for (size_t i = 0; i < n_values; i++)
    if (values[i] > floor (values[i]))
      return true;
  return false;
}

size_t
plt_count_sound_weights (const double *values, size_t n_values, bool are_logs)
{
  size_t n_sound = 0;

  while (n_sound < n_values && values[n_sound] < INFINITY && (are_logs || values[n_sound] >= 0))
    n_sound++;
  return n_sound;
}

static bool
reorder_column (PltStoredColumn *stored, size_t n_rows, const size_t *order, size_t n_kept,
                GError **error)
{
  g_autofree double *before =
      stored != NULL ? plt_stored_column_copy (stored, 0, n_rows, error) : NULL;

  if (before == NULL)
    return stored == NULL;

  g_autofree double *after = g_new (double, n_kept);
  for (size_t row = 0; row < n_kept; row++)
    after[row] = before[order[row]];
  return plt_stored_column_overwrite (stored, 0, n_kept, after, error);
}

bool
plt_chain_columns_reorder (PltChainColumns *columns, size_t n_rows, const size_t *order,
                           size_t n_kept, GError **error)
{
  bool ok = reorder_column (columns->weights ?: columns->log_weights, n_rows, order, n_kept, error)
            && reorder_column (columns->step_sizes, n_rows, order, n_kept, error);

  for (size_t i = 0; ok && i < PLT_N_SAMPLER_COLUMNS; i++)
    ok = reorder_column (columns->sampler[i], n_rows, order, n_kept, error);
  for (size_t i = 0; ok && i < columns->counters->len; i++)
    ok = reorder_column (g_array_index (columns->counters, PltCounter, i).stored, n_rows, order,
                         n_kept, error);
  for (size_t i = 0; ok && i < columns->draws->len; i++)
    ok = reorder_column (columns->draws->pdata[i], n_rows, order, n_kept, error);
  return ok;
}

void
plt_chain_columns_describe (PltChainColumns *columns, const GArray *descriptions)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; descriptions->len > 0 && i < columns->variables->len; i++)
    {
      PltVariable *variable = &g_array_index (columns->variables, PltVariable, i);

      g_hash_table_insert (by_name, variable->name, variable);
    }
  for (size_t i = 0; i < descriptions->len; i++)
    {
      const PltVariable *stated = &g_array_index (descriptions, PltVariable, i);
      PltVariable *variable = g_hash_table_lookup (by_name, stated->name);

      if (variable == NULL)
        continue;
      if (stated->label != NULL && stated->label[0] != '\0')
        {
          g_free (variable->label);
          variable->label = g_strdup (stated->label);
          g_free (variable->tex);
          variable->tex = g_strdup (stated->tex);
        }
      if (plt_bounds_are_stated (stated->bounds))
        variable->bounds = stated->bounds;
      variable->is_periodic |= stated->is_periodic;
      variable->is_derived |= stated->is_derived;
    }
}
