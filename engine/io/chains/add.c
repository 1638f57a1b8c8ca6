/* Gathers the chains that the formats find. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>

void
plt_variable_clear (PltVariable *variable)
{
  g_free (variable->name);
  g_free (variable->label);
}

double *
plt_chains_take_columns (PltChains *chains, size_t n_columns, size_t n_draws, GError **error)
{
  double *block = plt_input_realloc (NULL, n_draws, n_columns * sizeof (double), error);

  if (block != NULL)
    g_ptr_array_add (chains->source->blocks, block);
  return block;
}

static void
adopt_variables (PltChains *chains, const PltFoundChain *found)
{
  PltChainsSource *source = chains->source;

  for (size_t i = 0; i < found->n_variables; i++)
    {
      const PltVariable *variable = &found->variables[i];
      const PltVariable copy = { g_strdup (variable->name), g_strdup (variable->label),
                                 variable->role };

      g_array_append_val (source->variables, copy);
      g_hash_table_insert (source->places, copy.name, GSIZE_TO_POINTER (i));
    }
  chains->n_variables = source->variables->len;
  chains->variables = (void *) source->variables->data;
}

static bool
refuse_variable (const char *name, const char *having, const char *lacking, GError **error)
{
  g_autofree char *excerpt = plt_excerpt (name);

  return plt_refuse_input (
      error, _ ("%s has the variable “%s”, but %s does not. Give chains of one model only."),
      having, excerpt, lacking);
}

static bool
match_variables (const PltChains *chains, const PltFoundChain *found, const double **draws,
                 GError **error)
{
  for (size_t i = 0; i < found->n_variables; i++)
    {
      const char *name = found->variables[i].name;
      void *place = NULL;

      if (!g_hash_table_lookup_extended (chains->source->places, name, NULL, &place))
        return refuse_variable (name, found->origin, chains->chains[0].origin, error);
      if (draws[GPOINTER_TO_SIZE (place)] != NULL)
        {
          g_autofree char *excerpt = plt_excerpt (name);

          return plt_refuse_input (error, _ ("%s: two columns are called “%s”. Rename one."),
                                   found->origin, excerpt);
        }
      draws[GPOINTER_TO_SIZE (place)] = found->draws[i];
    }
  for (size_t i = 0; i < chains->n_variables; i++)
    if (draws[i] == NULL)
      return refuse_variable (chains->variables[i].name, chains->chains[0].origin, found->origin,
                              error);
  return true;
}

bool
plt_chains_add (PltChains *chains, const PltFoundChain *found, const PltReading *reading,
                GError **error)
{
  if (found->n_variables == 0)
    return plt_refuse_input (
        error,
        _ ("%s: no column holds the draws of a variable. Check that this is the sampler's output."),
        found->origin);
  if (found->n_draws == 0)
    {
      plt_reading_notice (reading, _ ("%s has no draws yet, so it was left out."), found->origin);
      return true;
    }
  if (chains->n_chains == 0)
    adopt_variables (chains, found);

  g_autofree const double **draws = g_new0 (const double *, chains->n_variables);
  if (!match_variables (chains, found, draws, error))
    return false;

  PltChain chain = { .origin = g_strdup (found->origin),
                     .n_draws = found->n_draws,
                     .draws = g_steal_pointer (&draws),
                     .weights = found->weights,
                     .max_tree_depth = found->max_tree_depth };
  memcpy (chain.sampler, found->sampler, sizeof chain.sampler);
  g_array_append_val (chains->source->chains, chain);
  chains->n_chains = chains->source->chains->len;
  chains->chains = (void *) chains->source->chains->data;
  return true;
}
