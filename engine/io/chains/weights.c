/* A row of whole weight w stands for w draws: a sampler stayed there for w steps. Fractions come
 * from importance sampling, and stay as weights, as do all those of nested samples. */
#include "io/bytes/reading.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_DRAWS 0x1p53

/* Returns: (transfer full): the chain's weights, which are 1 if it has none; or NULL. */
static double *
read_weights (const PltChain *chain, GError **error)
{
  if (chain->weights != NULL)
    return plt_stored_column_copy (chain->weights, chain->first, chain->n_draws, error);

  double *ones = plt_input_realloc (NULL, chain->n_draws, sizeof (double), error);
  for (size_t row = 0; ones != NULL && row < chain->n_draws; row++)
    ones[row] = 1;
  return ones;
}

static bool
has_log_weights (const PltChains *chains, const PltChain *chain)
{
  return g_hash_table_contains (chains->source->log_weights, chain->weights);
}

/* The greatest weight of all the chains becomes 1, so that none overflows. */
static bool
exponentiate (PltChains *chains, GError **error)
{
  const PltChain *end = chains->chains + chains->n_chains;
  double greatest = -G_MAXDOUBLE;

  for (const PltChain *chain = chains->chains; chain < end; chain++)
    if (has_log_weights (chains, chain))
      {
        g_autofree double *logs = read_weights (chain, error);

        if (logs == NULL)
          return false;
        for (size_t row = 0; row < chain->n_draws; row++)
          greatest = fmax (greatest, logs[row]);
      }
  for (const PltChain *chain = chains->chains; chain < end; chain++)
    if (has_log_weights (chains, chain))
      {
        g_autofree double *weights = read_weights (chain, error);

        if (weights == NULL)
          return false;
        for (size_t row = 0; row < chain->n_draws; row++)
          weights[row] = exp (weights[row] - greatest);
        if (!plt_stored_column_overwrite (chain->weights, chain->first, chain->n_draws, weights,
                                          error))
          return false;
      }
  return true;
}

static bool
look_for_fractions (const PltChains *chains, bool *has_fractions, GError **error)
{
  for (const PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    if (chain->weights != NULL)
      {
        g_autofree double *weights = read_weights (chain, error);

        if (weights == NULL)
          return false;
        *has_fractions |= plt_has_fractions (weights, chain->n_draws);
      }
  return true;
}

typedef struct
{
  PltColumnStore *store;
  const PltChain *chain;
  const double *weights;
  bool keeps_weights;
  size_t n_draws; /* Afterwards. */
} Repetition;

static double
count_copies (const Repetition *repetition, size_t row)
{
  return repetition->keeps_weights ? repetition->weights[row] > 0 : repetition->weights[row];
}

/* Makes *@stored a new one, with each of @rows as often as it counts. */
static bool
repeat_rows (const Repetition *repetition, const double *rows, PltStoredColumn **stored,
             GError **error)
{
  double *draws = plt_input_realloc (NULL, repetition->n_draws, sizeof (double), error);

  for (size_t row = 0, n = 0; draws != NULL && row < repetition->chain->n_draws; row++)
    for (size_t n_left = (size_t) count_copies (repetition, row); n_left > 0; n_left--)
      draws[n++] = rows[row];
  *stored = plt_column_store_add (repetition->store);
  return plt_column_store_take (repetition->store, stored, 1, repetition->chain->first,
                                repetition->n_draws, draws, error);
}

static bool
repeat_columns (const Repetition *repetition, PltStoredColumn **stored_columns, size_t n_stored,
                GError **error)
{
  const PltChain *chain = repetition->chain;

  for (size_t i = 0; i < n_stored; i++)
    if (stored_columns[i] != NULL)
      {
        g_autofree double *rows =
            plt_stored_column_copy (stored_columns[i], chain->first, chain->n_draws, error);

        if (rows == NULL || !repeat_rows (repetition, rows, &stored_columns[i], error))
          return false;
      }
  return true;
}

static bool
settle_chain (PltChains *chains, PltChain *chain, bool keeps_weights, const PltReading *reading,
              GError **error)
{
  g_autofree double *weights = read_weights (chain, error);
  Repetition repetition = { chains->store, chain, weights, keeps_weights, 0 };
  double n_copies = 0;
  bool changes = false;

  if (weights == NULL)
    return false;
  for (size_t row = 0; row < chain->n_draws; row++)
    {
      n_copies += count_copies (&repetition, row);
      changes |= count_copies (&repetition, row) != 1;
    }
  if (n_copies == 0)
    return plt_refuse_input (error, _ ("%s: every weight is 0. Leave this chain out."),
                             chain->origin);

  repetition.n_draws = (size_t) MIN (n_copies, MAX_DRAWS);
  chain->weights = NULL;
  if (changes
      && !(plt_chains_require_room (chains, reading, chains->n_variables, repetition.n_draws, error)
           && repeat_columns (&repetition, chain->draws, chains->n_variables, error)
           && repeat_columns (&repetition, chain->sampler, PLT_N_SAMPLER_COLUMNS, error)))
    {
      g_prefix_error (error, "%s: ", chain->origin);
      return false;
    }
  if (keeps_weights && !repeat_rows (&repetition, weights, &chain->weights, error))
    return false;
  chain->n_draws = repetition.n_draws;
  return true;
}

bool
plt_chains_settle_weights (PltChains *chains, const PltReading *reading, GError **error)
{
  bool has_weights = false, keeps_weights = chains->is_nested;

  if (!exponentiate (chains, error) || !look_for_fractions (chains, &keeps_weights, error))
    return false;
  for (PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    if (chain->weights != NULL || keeps_weights)
      {
        has_weights = true;
        if (!settle_chain (chains, chain, keeps_weights, reading, error))
          return false;
      }
  if (has_weights && !keeps_weights)
    plt_reading_notice (reading, _ ("Each row counts as many times as its weight."));
  return true;
}
