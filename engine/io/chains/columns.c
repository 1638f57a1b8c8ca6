#include "io/chains/columns.h"

#include "io/chains/format.h"
#include "team.h"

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
plt_chain_columns_init (PltChainColumns *columns, PltChains *chains, const PltTeam *ranks)
{
  *columns = (PltChainColumns){
    .chains = chains, .ranks = ranks, .variables = plt_variables_new (), .draws = g_ptr_array_new ()
  };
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

/* The first file that has draws sets the order of the variables. */
static bool
is_ours (const PltChainColumns *columns, const char *name)
{
  void *place = GSIZE_TO_POINTER (columns->variables->len);

  if (columns->chains->n_chains > 0)
    place = g_hash_table_lookup (columns->chains->source->places, name);
  return plt_variable_owner (GPOINTER_TO_SIZE (place), plt_team_size (columns->ranks))
         == plt_team_member (columns->ranks);
}

PltStrip *
plt_chain_columns_add_variable (PltChainColumns *columns, const char *name)
{
  const PltVariable variable = { g_strdup (name), g_strdup (name), role_of (name) };
  PltStrip *strip = is_ours (columns, name) ? plt_spool_add (columns->chains->spool) : NULL;

  g_array_append_val (columns->variables, variable);
  g_ptr_array_add (columns->draws, strip);
  return strip;
}

bool
plt_may_name_counter (const char *name)
{
  return is_among (name, counter_names);
}

/* The name is not enough: a model may have a "step" of its own. */
static bool
is_counter (const char *name, const double *values, size_t n_values)
{
  if (!plt_may_name_counter (name))
    return false;
  for (size_t i = 0; i < n_values; i++)
    if (values[i] > floor (values[i]))
      return false;
  return true;
}

/* Stan's names that end in two underscores describe its sampler. */
static bool
is_of_sampler (const char *name)
{
  return (g_str_has_suffix (name, "__") && role_of (name) == PLT_ROLE_PARAMETER)
         || g_ascii_strcasecmp (name, "stepTime") == 0;
}

PltStrip *
plt_chain_columns_add (PltChainColumns *columns, const char *name, const double *values,
                       size_t n_values)
{
  if (!columns->has_free_names && g_ascii_strcasecmp (name, "weight") == 0)
    return columns->weights = plt_spool_add (columns->chains->spool);
  for (size_t i = 0; i < G_N_ELEMENTS (sampler_names); i++)
    if (g_ascii_strcasecmp (name, sampler_names[i].name) == 0)
      return columns->sampler[sampler_names[i].column] = plt_spool_add (columns->chains->spool);
  if (is_of_sampler (name)
      || (!columns->has_free_names
          && (plt_names_chain (name) || is_counter (name, values, n_values))))
    return NULL;
  return plt_chain_columns_add_variable (columns, name);
}

size_t
plt_count_sound_weights (const double *values, size_t n_values)
{
  size_t n_sound = 0;

  while (n_sound < n_values && isfinite (values[n_sound]) && values[n_sound] >= 0)
    n_sound++;
  return n_sound;
}

static bool
reorder_strip (PltStrip *strip, const size_t *order, size_t n_rows, GError **error)
{
  g_autofree double *before = strip != NULL ? plt_strip_copy (strip, 0, n_rows, error) : NULL;

  if (before == NULL)
    return strip == NULL;

  g_autofree double *after = g_new (double, n_rows);
  for (size_t row = 0; row < n_rows; row++)
    after[row] = before[order[row]];
  return plt_strip_overwrite (strip, 0, n_rows, after, error);
}

bool
plt_chain_columns_reorder (PltChainColumns *columns, const size_t *order, size_t n_rows,
                           GError **error)
{
  bool ok = reorder_strip (columns->weights, order, n_rows, error);

  for (size_t i = 0; ok && i < PLT_N_SAMPLER_COLUMNS; i++)
    ok = reorder_strip (columns->sampler[i], order, n_rows, error);
  for (size_t i = 0; ok && i < columns->draws->len; i++)
    ok = reorder_strip (columns->draws->pdata[i], order, n_rows, error);
  return ok;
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
