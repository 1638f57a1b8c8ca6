/* A row of whole weight w stands for w draws: a sampler stayed there for w steps. Fractions come
 * from importance sampling, and stay as weights. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_DRAWS 0x1p53

static double
weight_of (const PltChain *chain, size_t row)
{
  return chain->weights != NULL ? chain->weights[row] : 1;
}

static bool
has_fractions (const PltChains *chains)
{
  for (const PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    for (size_t row = 0; chain->weights != NULL && row < chain->n_draws; row++)
      if (chain->weights[row] != floor (chain->weights[row]))
        return true;
  return false;
}

static double
count_copies (const PltChain *chain, size_t row, bool keeps_weights)
{
  return keeps_weights ? weight_of (chain, row) > 0 : weight_of (chain, row);
}

/* Moves *@column to @to. Returns: the end of what it wrote. */
static double *
repeat_rows (const PltChain *chain, const double **column, bool keeps_weights, double *to)
{
  const double *from = *column;

  if (from == NULL)
    return to;
  *column = to;
  for (size_t row = 0; row < chain->n_draws; row++)
    for (size_t n_left = (size_t) count_copies (chain, row, keeps_weights); n_left > 0; n_left--)
      *to++ = from[row];
  return to;
}

static const double *
copy_positive_weights (const PltChain *chain, double *to)
{
  for (size_t row = 0, n_kept = 0; row < chain->n_draws; row++)
    if (weight_of (chain, row) > 0)
      to[n_kept++] = weight_of (chain, row);
  return to;
}

static bool
settle_chain (PltChains *chains, PltChain *chain, bool keeps_weights, GError **error)
{
  size_t n_columns = chains->n_variables + keeps_weights;
  double n_copies = 0;

  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    n_columns += chain->sampler[i] != NULL;
  for (size_t row = 0; row < chain->n_draws; row++)
    n_copies += count_copies (chain, row, keeps_weights);
  if (n_copies == 0)
    return plt_refuse_input (error, _ ("%s: every weight is 0. Leave this chain out."),
                             chain->origin);
  if (keeps_weights && chain->weights != NULL && n_copies == (double) chain->n_draws)
    return true;

  const size_t n_draws = (size_t) MIN (n_copies, MAX_DRAWS);
  double *to = plt_chains_take_columns (chains, n_columns, n_draws, error);
  if (to == NULL)
    return false;

  for (size_t i = 0; i < chains->n_variables; i++)
    to = repeat_rows (chain, &chain->draws[i], keeps_weights, to);
  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    to = repeat_rows (chain, &chain->sampler[i], keeps_weights, to);
  chain->weights = keeps_weights ? copy_positive_weights (chain, to) : NULL;
  chain->n_draws = n_draws;
  return true;
}

bool
plt_chains_settle_weights (PltChains *chains, const PltReading *reading, GError **error)
{
  const bool keeps_weights = has_fractions (chains);
  bool has_weights = false;

  for (PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    if (chain->weights != NULL || keeps_weights)
      {
        has_weights = true;
        if (!settle_chain (chains, chain, keeps_weights, error))
          return false;
      }
  if (has_weights && !keeps_weights)
    plt_reading_notice (reading, _ ("Each row counts as many times as its weight."));
  return true;
}
