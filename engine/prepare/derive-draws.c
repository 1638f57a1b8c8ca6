#include "prepare/derive-draws.h"

#include "io/chains/reader.h"
#include "io/roles/names.h"
#include "prepare/expression.h"
#include "prepare/report-rules.h"
#include "team.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of all the columns of a piece. It is fixed, so that processes cut their pieces alike. */
#define PIECE_VALUES ((size_t) 1 << 17)

/* Whatever the sampler called them. */
static const char *const sampler_names[PLT_N_SAMPLER_COLUMNS] = {
  [PLT_SAMPLER_ACCEPTANCE] = "accept_stat__",
  [PLT_SAMPLER_DIVERGENT] = "divergent__",
  [PLT_SAMPLER_TREE_DEPTH] = "treedepth__",
  [PLT_SAMPLER_ENERGY] = "energy__",
};

typedef struct
{
  PltChains *chains;
  const PltReading *reading;
  const PltRowRules *rules;

  /* The rules' columns are the variables of the files, and then these of the sampler. */
  size_t n_read;
  PltSamplerColumn sampler_columns[PLT_N_SAMPLER_COLUMNS];

  size_t piece_rows;
  double *piece; /* Column by column, in the order of the rules' row. */
  double *row;
} Derivation;

static bool
has_everywhere (const PltChains *chains, PltSamplerColumn column)
{
  for (size_t i = 0; i < chains->n_chains; i++)
    if (chains->chains[i].sampler[column] == NULL)
      return false;
  return true;
}

/* A file's chain column and counter are no variables, so an expression cannot use them. */
static void
advise_on_bookkeeping (PltRowRuleOptions options, const char *const *known, GError **error)
{
  g_autoptr (GHashTable) used = plt_row_rules_list_names (options);
  GHashTableIter names;
  void *name = NULL;

  g_hash_table_iter_init (&names, used);
  while (error != NULL && *error != NULL && g_hash_table_iter_next (&names, &name, NULL))
    if (strlen (name) > 1 && !g_strv_contains (known, name)
        && plt_name_hints (name, PLT_ROWS_ARE_DRAWS) & (PLT_NAMED_GROUP | PLT_NAMED_COUNTER))
      {
        g_autofree char *message = (*error)->message;

        (*error)->message = g_strdup_printf (
            _ ("%s Chains and counters are no variables: use ⟦--skip-chains⟧ or ⟦--burn-in⟧."),
            message);
        return;
      }
}

static PltRowRules *
make_rules (Derivation *self, PltRowRuleOptions options, GError **error)
{
  const size_t n_most = self->n_read + PLT_N_SAMPLER_COLUMNS + 1;
  g_autofree const char **names = g_new0 (const char *, n_most);
  g_autofree const char **labels = g_new0 (const char *, n_most);
  size_t n = 0;

  for (; n < self->n_read; n++)
    {
      names[n] = self->chains->variables[n].name;
      labels[n] = self->chains->variables[n].label;
    }
  for (PltSamplerColumn column = 0; column < PLT_N_SAMPLER_COLUMNS; column++)
    if (has_everywhere (self->chains, column))
      {
        names[n] = labels[n] = sampler_names[column];
        self->sampler_columns[n++ - self->n_read] = column;
      }

  PltRowRules *rules = plt_row_rules_new (options, (PltRowColumns){ names, labels }, error);
  if (rules == NULL)
    advise_on_bookkeeping (options, names, error);
  else if (options.conditions_key == NULL)
    plt_row_rules_report (rules, names, self->reading->columns);
  return rules;
}

static int32_t
owner_of (const Derivation *self, size_t variable)
{
  return plt_variable_owner (variable, plt_team_size (self->reading->processes));
}

static void
add_variable (const Derivation *self, const char *name)
{
  PltChains *chains = self->chains;
  const size_t place = chains->n_variables++;
  const bool is_own = owner_of (self, place) == plt_team_shard (self->reading->processes);
  const PltVariable variable = { .name = g_strdup (name), .label = g_strdup (name) };

  chains->variables = (void *) g_array_append_val (chains->source->variables, variable)->data;
  for (PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    {
      chain->draws = g_renew (PltStoredColumn *, chain->draws, chains->n_variables);
      chain->draws[place] = is_own ? plt_column_store_add (chains->store) : NULL;
    }
}

static double *
piece_column (const Derivation *self, size_t place)
{
  return self->piece + place * self->piece_rows;
}

static bool
fetch_inputs (const Derivation *self, const PltChain *chain, size_t first, size_t n, GError **error)
{
  for (size_t i = 0; i < self->rules->inputs->len; i++)
    {
      const size_t input = g_array_index (self->rules->inputs, size_t, i);
      const bool is_variable = input < self->n_read;
      const PltStoredColumn *column =
          is_variable ? chain->draws[input]
                      : chain->sampler[self->sampler_columns[input - self->n_read]];
      double *values = piece_column (self, self->rules->derivations->len + i);

      if ((column != NULL
           && !plt_stored_column_read (column, chain->first + first, n, values, error))
          || (is_variable
              && !plt_team_broadcast (self->reading->processes, owner_of (self, input), values,
                                      n * sizeof (double), error)))
        return false;
    }
  return true;
}

/* @cut has room for all the rows, or is NULL. */
static void
evaluate_piece (const Derivation *self, size_t first, size_t n, PltCutChain *cut)
{
  const size_t n_derived = self->rules->derivations->len, width = plt_row_rules_width (self->rules);

  for (size_t i = 0; i < n; i++)
    {
      for (size_t place = n_derived; place < width; place++)
        self->row[place] = piece_column (self, place)[i];

      const double is_kept = plt_row_rules_apply (self->rules, self->row);
      for (size_t place = 0; place < n_derived; place++)
        piece_column (self, place)[i] = self->row[place];
      if (cut != NULL && is_kept == 1)
        cut->rows[cut->chain.n_draws++] = first + i;
      else if (cut != NULL)
        cut->n_undecided += isnan (is_kept) != 0;
    }
}

static bool
derive_chain (const Derivation *self, const PltChain *chain, PltCutChain *cut, GError **error)
{
  for (size_t first = 0; first < chain->n_draws; first += self->piece_rows)
    {
      const size_t n = MIN (self->piece_rows, chain->n_draws - first);

      if (!fetch_inputs (self, chain, first, n, error))
        return false;
      evaluate_piece (self, first, n, cut);
      for (size_t i = 0; i < self->rules->derivations->len; i++)
        {
          PltStoredColumn *const *column = &chain->draws[self->n_read + i];

          if (*column != NULL
              && !plt_column_store_take (self->chains->store, column, 1, chain->first + first, n,
                                         g_memdup2 (piece_column (self, i), n * sizeof (double)),
                                         error))
            return false;
        }
    }
  return true;
}

/* Makes *@column, which is one of the @whole chain's or NULL, a new one of the cut's rows. */
static bool
cut_column (const Derivation *self, const PltChain *whole, const PltCutChain *cut,
            PltStoredColumn **column, GError **error)
{
  if (*column == NULL || cut->chain.n_draws == 0)
    return true;

  double *values = plt_stored_column_copy (*column, whole->first, whole->n_draws, error);
  if (values == NULL)
    return false;
  for (size_t i = 0; i < cut->chain.n_draws; i++)
    values[i] = values[cut->rows[i]];
  *column = plt_column_store_add (self->chains->store);
  return plt_column_store_take (self->chains->store, column, 1, 0, cut->chain.n_draws,
                                g_renew (double, values, cut->chain.n_draws), error)
         && !g_cancellable_set_error_if_cancelled (self->reading->cancellable, error);
}

static bool
cut_chain (const Derivation *self, const PltChain *whole, PltCutChain *cut, GError **error)
{
  const size_t n_variables = self->chains->n_variables;

  cut->chain = *whole;
  cut->chain.first = cut->chain.n_draws = 0;
  cut->chain.draws = g_memdup2 (whole->draws, n_variables * sizeof (PltStoredColumn *));
  cut->rows = plt_input_realloc (NULL, whole->n_draws, sizeof (size_t), error);

  bool ok = cut->rows != NULL && derive_chain (self, whole, cut, error)
            && cut_column (self, whole, cut, &cut->chain.weights, error);
  for (size_t i = 0; ok && i < n_variables; i++)
    ok = cut_column (self, whole, cut, &cut->chain.draws[i], error);
  for (size_t i = 0; ok && i < PLT_N_SAMPLER_COLUMNS; i++)
    ok = cut_column (self, whole, cut, &cut->chain.sampler[i], error);
  return ok;
}

static void
clear_cut_chain (void *data)
{
  const PltCutChain *cut = data;

  g_free (cut->chain.draws);
  g_free (cut->rows);
}

bool
plt_chains_apply_rules (PltChains *chains, const PltReading *reading, GArray **cut, GError **error)
{
  const PltRowRuleOptions options = PLT_OPTIONS (PltRowRuleOptions, reading->params);
  Derivation self = { .chains = chains, .reading = reading, .n_read = chains->n_variables };

  if (options.derivations == NULL && options.conditions == NULL)
    return true;

  g_autoptr (PltRowRules) rules = make_rules (&self, options, error);
  if (rules == NULL)
    return false;
  self.rules = rules;
  for (size_t i = 0; i < rules->derivations->len; i++)
    add_variable (&self, plt_row_rules_name (rules, i));

  const size_t width = MAX (plt_row_rules_width (rules), 1);
  self.piece_rows = MAX (PIECE_VALUES / width, 1);
  g_autofree double *piece = self.piece = g_new0 (double, width *self.piece_rows);
  g_autofree double *row = self.row = g_new (double, width);
  g_autoptr (GArray) cuts = g_array_new (false, true, sizeof (PltCutChain));
  g_array_set_clear_func (g_array_set_size (cuts, (guint) chains->n_chains), clear_cut_chain);

  for (size_t i = 0; i < chains->n_chains; i++)
    if (options.conditions != NULL
            ? !cut_chain (&self, &chains->chains[i], &g_array_index (cuts, PltCutChain, i), error)
            : !derive_chain (&self, &chains->chains[i], NULL, error))
      return false;
  if (options.conditions != NULL)
    *cut = g_steal_pointer (&cuts);
  return true;
}

double *
plt_chains_evaluate (PltChains *chains, const PltChain *const *parts, const PltReading *reading,
                     const char *key, const char *line, GError **error)
{
  Derivation self = { .chains = chains, .reading = reading, .n_read = chains->n_variables };
  g_autoptr (PltRowRules) rules =
      make_rules (&self, (PltRowRuleOptions){ .conditions = line, .conditions_key = key }, error);
  size_t n_values = 0;

  if (rules == NULL)
    return NULL;
  for (const PltChain *const *part = parts; *part != NULL; part++)
    n_values += (*part)->n_draws;

  const size_t width = plt_row_rules_width (rules);
  self.rules = rules;
  self.piece_rows = MAX (PIECE_VALUES / (width + 1), 1);
  g_autofree double *piece = self.piece = g_new0 (double, (width + 1) * self.piece_rows);
  g_autofree double *row = g_new (double, width + 1);
  g_autofree double *values = plt_input_realloc (NULL, n_values, sizeof (double), error);
  for (double *next = values; values != NULL && *parts != NULL; parts++)
    for (size_t first = 0; first < (*parts)->n_draws; first += self.piece_rows)
      {
        const size_t n = MIN (self.piece_rows, (*parts)->n_draws - first);

        if (!fetch_inputs (&self, *parts, first, n, error))
          return NULL;
        for (size_t i = 0; i < n; i++)
          {
            for (size_t place = 0; place < width; place++)
              row[place] = piece_column (&self, place)[i];
            *next++ = plt_expression_evaluate (rules->conditions->pdata[0], row);
          }
      }
  return g_steal_pointer (&values);
}

size_t
plt_cut_chain_count_before (const PltCutChain *cut, size_t place)
{
  size_t low = 0, high = cut->chain.n_draws;

  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;

      if (cut->rows[middle] < place)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
