/* Gathers the chains that the formats find. */
#include "base/format.h"
#include "device/memory.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/chains/reader.h"
#include "team.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_PIECE_BYTES ((size_t) 16 << 20)
#define PROPOSAL_SUFFIX "_Prop"
#define PIECES_IN_A_FILE 64
#define PIECES_IN_MEMORY 32 /* Text can have four times its size in numbers. */

size_t
plt_piece_bytes (const PltReading *reading, size_t n_bytes)
{
  const double most = fmax (plt_memory_on_host (reading->params) / PIECES_IN_MEMORY, 1);

  return MIN (MAX (n_bytes / PIECES_IN_A_FILE, MIN_PIECE_BYTES), (size_t) most);
}

/* The figure given leaves room for the draws too. */
bool
plt_chains_require_room (const PltChains *chains, const PltReading *reading, size_t n_columns,
                         size_t n_rows, GError **error)
{
  const double column = (double) n_rows * sizeof (double), work = PLT_WORKING_COPIES * column;
  const double all = column * (double) n_columns / plt_team_size (reading->processes);

  if (n_columns > PLT_MAX_COLUMNS)
    return plt_refuse_input (error,
                             _ ("there are %s variables, and at most %d are read. Save a part of "
                                "them."),
                             plt_format_count (n_columns).text, PLT_MAX_COLUMNS);
  if (work > plt_memory_on_host (reading->params))
    return plt_memory_require (reading->params, NULL, work + fmin (all, work), error);
  return plt_column_store_require_room (chains->store, all, error);
}

/* MaCh3 can save what it proposed for x as x_Prop. */
static bool
is_proposal (const PltChainsSource *source, const char *name)
{
  g_autofree char *stem = g_str_has_suffix (name, PROPOSAL_SUFFIX)
                              ? g_strndup (name, strlen (name) - strlen (PROPOSAL_SUFFIX))
                              : NULL;

  return stem != NULL && g_hash_table_contains (source->places, stem);
}

static void
adopt_variables (PltChains *chains, const GArray *variables)
{
  PltChainsSource *source = chains->source;

  for (size_t i = 0; i < variables->len; i++)
    {
      PltVariable copy = g_array_index (variables, PltVariable, i);

      copy.name = g_strdup (copy.name);
      copy.label = g_strdup (copy.label);
      copy.tex = g_strdup (copy.tex);
      if (is_proposal (source, copy.name))
        copy.role = PLT_ROLE_PROPOSAL;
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
match_variables (const PltChains *chains, const PltChainColumns *columns, const char *origin,
                 PltStoredColumn **draws, GError **error)
{
  g_autofree bool *is_matched = g_new0 (bool, chains->n_variables);

  for (size_t i = 0; i < columns->variables->len; i++)
    {
      const char *name = g_array_index (columns->variables, PltVariable, i).name;
      void *place = NULL;

      if (!g_hash_table_lookup_extended (chains->source->places, name, NULL, &place))
        return refuse_variable (name, origin, chains->chains[0].origin, error);
      if (is_matched[GPOINTER_TO_SIZE (place)])
        {
          g_autofree char *excerpt = plt_excerpt (name);

          return plt_refuse_input (error, _ ("%s: two columns are called “%s”. Rename one."),
                                   origin, excerpt);
        }
      if (plt_chain_columns_own (columns, GPOINTER_TO_SIZE (place)))
        draws[GPOINTER_TO_SIZE (place)] = columns->draws->pdata[i];
      is_matched[GPOINTER_TO_SIZE (place)] = true;
    }
  for (size_t i = 0; i < chains->n_variables; i++)
    if (!is_matched[i])
      return refuse_variable (chains->variables[i].name, chains->chains[0].origin, origin, error);
  return true;
}

/* Takes what @chain holds. */
static void
append_chain (PltChains *chains, const PltChainColumns *columns, PltChain chain)
{
  chain.weights = columns->weights ?: columns->log_weights;
  if (chain.weights != columns->weights)
    g_hash_table_add (chains->source->log_weights, chain.weights);
  chain.max_tree_depth = columns->max_tree_depth;
  memcpy (chain.sampler, columns->sampler, sizeof chain.sampler);
  g_array_append_val (chains->source->chains, chain);
  chains->n_chains = chains->source->chains->len;
  chains->chains = (void *) chains->source->chains->data;
}

bool
plt_chain_file_add (PltChainFile *file, const char *origin, size_t first, size_t n_rows,
                    GError **error)
{
  PltChains *chains = file->chains;
  const PltChainColumns *columns = &file->columns;

  if (columns->variables->len == 0)
    return plt_refuse_input (
        error,
        _ ("%s: no column holds the draws of a variable. Check that this is the sampler’s output."),
        origin);
  if (n_rows == 0)
    {
      plt_reading_notice (file->reading, _ ("%s has no draws yet, so it was left out."), origin);
      return true;
    }
  if (chains->n_chains == 0)
    adopt_variables (chains, columns->variables);

  g_autofree PltStoredColumn **draws = g_new0 (PltStoredColumn *, chains->n_variables);
  if (!match_variables (chains, columns, origin, draws, error))
    return false;
  append_chain (chains, columns,
                (PltChain){ .origin = g_strdup (origin),
                            .first = first,
                            .n_draws = n_rows,
                            .draws = g_steal_pointer (&draws) });
  return true;
}

bool
plt_chain_file_blame (const PltChainFile *file, GError **error)
{
  g_prefix_error (error, "%s: ", file->name);
  return false;
}
