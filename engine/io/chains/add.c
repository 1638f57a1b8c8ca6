/* Gathers the chains that the formats find. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>

double *
plt_chains_take_columns (PltChains *chains, size_t n_columns, size_t n_draws, GError **error)
{
  double *block =
      plt_input_realloc (NULL, MAX (n_draws, 1), MAX (n_columns, 1) * sizeof (double), error);

  if (block != NULL)
    g_ptr_array_add (chains->source->blocks, block);
  return block;
}

static void
adopt_variables (PltChains *chains, const GArray *variables)
{
  PltChainsSource *source = chains->source;

  for (size_t i = 0; i < variables->len; i++)
    {
      const PltVariable *variable = &g_array_index (variables, PltVariable, i);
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
match_variables (const PltChains *chains, const PltChainColumns *columns, const char *origin,
                 const double **draws, GError **error)
{
  for (size_t i = 0; i < columns->variables->len; i++)
    {
      const char *name = g_array_index (columns->variables, PltVariable, i).name;
      void *place = NULL;

      if (!g_hash_table_lookup_extended (chains->source->places, name, NULL, &place))
        return refuse_variable (name, origin, chains->chains[0].origin, error);
      if (draws[GPOINTER_TO_SIZE (place)] != NULL)
        {
          g_autofree char *excerpt = plt_excerpt (name);

          return plt_refuse_input (error, _ ("%s: two columns are called “%s”. Rename one."),
                                   origin, excerpt);
        }
      draws[GPOINTER_TO_SIZE (place)] = columns->draws->pdata[i];
    }
  for (size_t i = 0; i < chains->n_variables; i++)
    if (draws[i] == NULL)
      return refuse_variable (chains->variables[i].name, chains->chains[0].origin, origin, error);
  return true;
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

/* Takes @draws. */
static void
append_chain (PltChains *chains, const PltChainColumns *columns, const char *origin,
              const double **draws, Picker *picker)
{
  PltChain chain = { .origin = g_strdup (origin),
                     .n_draws = picker->n_rows,
                     .draws = draws,
                     .weights = pick_rows (picker, columns->weights),
                     .max_tree_depth = columns->max_tree_depth };

  for (size_t i = 0; i < chains->n_variables; i++)
    draws[i] = pick_rows (picker, draws[i]);
  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    chain.sampler[i] = pick_rows (picker, columns->sampler[i]);
  g_array_append_val (chains->source->chains, chain);
  chains->n_chains = chains->source->chains->len;
  chains->chains = (void *) chains->source->chains->data;
}

bool
plt_chain_file_add (PltChainFile *file, const char *origin, const size_t *order, size_t first,
                    size_t n_rows, GError **error)
{
  PltChains *chains = file->chains;
  const PltChainColumns *columns = &file->columns;
  Picker picker = { order, first, n_rows, NULL };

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
  if (order != NULL)
    picker.room = plt_chains_take_columns (chains, chains->n_variables + PLT_N_SAMPLER_COLUMNS + 1,
                                           n_rows, error);

  g_autofree const double **draws = g_new0 (const double *, chains->n_variables);
  if ((order != NULL && picker.room == NULL)
      || !match_variables (chains, columns, origin, draws, error))
    return false;
  append_chain (chains, columns, origin, g_steal_pointer (&draws), &picker);
  return true;
}

size_t
plt_chain_file_count_rows (const PltChainFile *file)
{
  const PltTable *table = file->table;

  if (!table->ends_in_mid_line)
    return table->n_rows;
  plt_reading_notice (file->reading,
                      _ ("%s: left out line %jd, which has no end and may be cut short."),
                      file->name, (intmax_t) plt_table_line (table, table->n_rows - 1));
  return table->n_rows - 1;
}

bool
plt_chain_file_add_table (PltChainFile *file, size_t first, GError **error)
{
  const size_t n_rows = plt_chain_file_count_rows (file);

  return plt_chain_file_add (file, file->name, NULL, first, n_rows - MIN (first, n_rows), error);
}

bool
plt_chain_file_blame (const PltChainFile *file, GError **error)
{
  g_prefix_error (error, "%s: ", file->name);
  return false;
}
