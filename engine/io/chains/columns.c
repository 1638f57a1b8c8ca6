#include "io/chains/columns.h"

#include "io/chains/reader.h"
#include "team.h"

#include <math.h>

/* All in lower case. */
static const char *const chain_names[] = { "chain", ".chain", "chain__", "replicate_id", NULL };
static const char *const counter_names[] = {
  "draw", ".draw", "draw__", "iteration", ".iteration", "iter", "iter__",
  "step", "state", "sample", "gen",       "generation", NULL,
};
static const char *const log_weight_names[] = { "log_weight", ".log_weight", NULL };
static const char *const log_density_names[] = {
  "lp__",          "log_prob", "logl",    "posterior",      "joint",   "likelihood",
  "prior",         "lnl",      "lnpr",    "lnlike",         "lnprior", "minuslogpost",
  "minuslogprior", "chi2",     "loglike", "log_likelihood", NULL,
};

/* Only names that no model would give to a variable: not "energy" or "depth". */
static const struct
{
  const char *name;
  PltSamplerColumn column;
} sampler_names[] = {
  { "accept_stat__", PLT_SAMPLER_ACCEPTANCE },
  { "accprob", PLT_SAMPLER_ACCEPTANCE },
  { "mean_tree_accept", PLT_SAMPLER_ACCEPTANCE },
  { "divergent__", PLT_SAMPLER_DIVERGENT },
  { "diverging", PLT_SAMPLER_DIVERGENT },
  { "divergent", PLT_SAMPLER_DIVERGENT },
  { "numerical_error", PLT_SAMPLER_DIVERGENT },
  { "treedepth__", PLT_SAMPLER_TREE_DEPTH },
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
plt_names_walker (const char *name)
{
  return g_ascii_strcasecmp (name, "walker") == 0;
}

bool
plt_names_chain (const char *name)
{
  return is_among (name, chain_names) || plt_names_walker (name);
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

static PltRole
role_of (const PltChainColumns *columns, const char *name)
{
  /* MaCh3's parts of LogL change on rejected steps too. Cobaya's parts are of the draws. */
  if (g_str_has_prefix (name, "LogL_") || g_str_equal (name, "LogLProp"))
    return PLT_ROLE_PROPOSAL;
  if (is_among (name, log_density_names) || g_str_has_prefix (name, "chi2__")
      || g_str_has_prefix (name, "minuslogprior__")
      || (columns->log_density_names != NULL && is_among (name, columns->log_density_names)))
    return PLT_ROLE_LOG_DENSITY;
  return PLT_ROLE_PARAMETER;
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

static PltStoredColumn *
append_variable (PltChainColumns *columns, const char *name, PltStoredColumn *stored)
{
  const PltVariable variable = { g_strdup (name), g_strdup (name),
                                 .role = role_of (columns, name) };

  g_array_append_val (columns->variables, variable);
  g_ptr_array_add (columns->draws, stored);
  return stored;
}

PltStoredColumn *
plt_chain_columns_add_variable (PltChainColumns *columns, const char *name)
{
  return append_variable (columns, name,
                          is_ours (columns, name) ? plt_column_store_add (columns->chains->store)
                                                  : NULL);
}

PltStoredColumn *
plt_chain_columns_reserve (PltChainColumns *columns, const char *name)
{
  columns->reserved_name = name;
  return columns->reserved = plt_column_store_add (columns->chains->store);
}

bool
plt_may_name_counter (const char *name)
{
  return is_among (name, counter_names);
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
  append_variable (columns, counter->name,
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

/* Stan's names that end in two underscores describe its sampler, as do MaCh3's time for a step, its
 * mark of a delayed rejection, and the step sizes that it adapts. */
static bool
is_of_sampler (const PltChainColumns *columns, const char *name)
{
  return (g_str_has_suffix (name, "__") && role_of (columns, name) == PLT_ROLE_PARAMETER)
         || (!columns->has_free_names
             && (g_ascii_strcasecmp (name, "stepTime") == 0 || g_str_equal (name, "DelayedStep")
                 || g_str_has_prefix (name, "GlobalStepScale_")));
}

/* Returns: where the stored column of a column that is no variable is kept, or NULL. */
static PltStoredColumn **
find_slot (PltChainColumns *columns, const char *name)
{
  if (columns->has_free_names && !g_str_has_suffix (name, "__"))
    return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (sampler_names); i++)
    if (g_ascii_strcasecmp (name, sampler_names[i].name) == 0)
      return &columns->sampler[sampler_names[i].column];
  if (g_ascii_strcasecmp (name, "stepsize__") == 0)
    return &columns->step_sizes;
  if (g_ascii_strcasecmp (name, "weight") == 0)
    return &columns->weights;
  return is_among (name, log_weight_names) ? &columns->log_weights : NULL;
}

PltStoredColumn *
plt_chain_columns_add (PltChainColumns *columns, const char *name, const double *values,
                       size_t n_values)
{
  PltStoredColumn **slot = find_slot (columns, name);

  if (columns->reserved_name != NULL && g_ascii_strcasecmp (name, columns->reserved_name) == 0)
    {
      columns->reserved_name = NULL;
      return columns->reserved;
    }
  if (slot != NULL && *slot == NULL)
    return *slot = plt_column_store_add (columns->chains->store);

  /* The name is not enough: a model may have a "step" of its own. */
  if (!columns->has_free_names && plt_may_name_counter (name)
      && !plt_has_fractions (values, n_values))
    return plt_chain_columns_add_counter (columns, name);
  if (is_of_sampler (columns, name) || (!columns->has_free_names && plt_names_chain (name)))
    return NULL;
  return plt_chain_columns_add_variable (columns, name);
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
  bool ok = reorder_column (columns->weights ?: columns->log_weights, n_rows, order, n_kept, error);

  for (size_t i = 0; ok && i < PLT_N_SAMPLER_COLUMNS; i++)
    ok = reorder_column (columns->sampler[i], n_rows, order, n_kept, error);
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
        }
      if (plt_bounds_are_stated (stated->bounds))
        variable->bounds = stated->bounds;
      variable->is_periodic |= stated->is_periodic;
      variable->is_derived |= stated->is_derived;
    }
}
