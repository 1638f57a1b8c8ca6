/* A variable's order[n_draws] has a word for each of its draws, from the least to the greatest. The
 * rank of a draw among those of some stretches is the number of words before it that lie in them,
 * so one sort serves any number of stretches. */
#include "cpu/mcmc/stretches.h"

#include "cpu/mcmc/indicators.h"
#include "cpu/mcmc/series.h"

/* A word has a draw's position, its chain, and whether it is greater than the draw before. */
#define CHAIN_BIT 40
#define RISE_BIT 63
#define POSITION_MASK (((uint64_t) 1 << CHAIN_BIT) - 1)

#define WORDS_AT_ONCE ((size_t) 1024) /* What is picked from them stays in the cache. */

typedef struct
{
  const Analysis *within; /* The analysis, but with the stretches' layout. */
  size_t n_words;         /* Of a variable. */
  PltEffectiveSizes *sizes;
} Trial;

static size_t
chain_of (uint64_t word)
{
  return word << (64 - RISE_BIT) >> (64 - RISE_BIT + CHAIN_BIT);
}

static void
order_variable (const Analysis *self, Worker *worker, size_t variable, void *data)
{
  const PltRanking *ranking = &worker->ranking;

  plt_analysis_sort (self, worker, variable);

  const size_t n = ranking->n;
  uint64_t *restrict order = self->order + variable * n;
  for (size_t i = 0; i < n; i++)
    {
      const size_t position = ranking->positions[i];
      const uint64_t rises = i == 0 || ranking->keys[i] != ranking->keys[i - 1];

      order[i] = rises << RISE_BIT
                 | plt_span_find (self->chains, self->n_chains, position) << CHAIN_BIT | position;
    }
}

/* Returns: the key of the draw of selection @id that has @rank others below it. */
static uint64_t
find_key (const Trial *trial, size_t variable, PltSelectionId id, size_t rank)
{
  const Analysis *self = trial->within;
  const PltSelection *selection = &self->layout.selections[id];
  const bool is_from_top = rank > selection->n_draws / 2;
  const ptrdiff_t step = is_from_top ? -1 : 1;
  const uint64_t *word =
      self->order + variable * trial->n_words + (is_from_top ? trial->n_words - 1 : 0);

  for (size_t n_left = is_from_top ? selection->n_draws - rank : rank + 1;; word += step)
    {
      const size_t chain = chain_of (*word), position = *word & POSITION_MASK;

      n_left -= plt_span_has (selection->spans[chain], position);
      if (n_left == 0)
        return plt_order_key (
            self->draws[variable * self->n_chains + chain][position - self->chains[chain].start]);
    }
}

static double
find_common_quantile (const Trial *trial, size_t variable, double probability)
{
  const PltQuantilePlace place =
      plt_quantile_place (trial->within->layout.selections[PLT_SELECT_COMMON].n_draws, probability);
  const uint64_t keys[] = { find_key (trial, variable, PLT_SELECT_COMMON, place.index),
                            find_key (trial, variable, PLT_SELECT_COMMON, place.index + 1) };

  return plt_interpolate_keys (keys, place.fraction);
}

/* Scores the draws of the halves among the @n_words @words, which hold whole runs of equal draws
 * and have @n_below of the halves' draws before them. Returns: how many it scored.
 *
 * Whether a draw is in a half, or tied, is a toss-up, so neither is left to a branch. */
static size_t
score_words (const Analysis *self, Worker *worker, const uint64_t *words, size_t n_words,
             size_t n_below)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];
  const PltRowSpan *spans = halves->spans;
  const size_t n_ranked = halves->n_draws;
  size_t *restrict positions = worker->ranking.positions;
  size_t *restrict runs = worker->ranking.spare_positions;
  uint64_t *restrict run_ends = worker->ranking.keys;
  double *restrict scores = worker->series;
  size_t n = 0;

  for (size_t i = 0, run = SIZE_MAX; i < n_words; i++)
    {
      const size_t position = words[i] & POSITION_MASK;
      const PltRowSpan *own = spans + 2 * chain_of (words[i]);

      run += words[i] >> RISE_BIT;
      positions[n] = position;
      runs[n] = run;
      n += plt_span_has (own[0], position) + plt_span_has (own[1], position);
      run_ends[run] = n;
    }
  for (size_t i = 0; i < n; i++)
    {
      const size_t first = runs[i] > 0 ? run_ends[runs[i] - 1] : 0;

      __builtin_prefetch (scores + positions[MIN (i + PLT_PREFETCH_DISTANCE, n - 1)], 1);
      scores[positions[i]] =
          plt_rank_score (self->score_table, n_ranked, n_below + first, run_ends[runs[i]] - first);
    }
  return n;
}

static void
score_halves (const Trial *trial, Worker *worker, size_t variable)
{
  const uint64_t *order = trial->within->order + variable * trial->n_words;

  for (size_t first = 0, end = 0, n_below = 0; first < trial->n_words; first = end)
    {
      end = MIN (first + WORDS_AT_ONCE, trial->n_words);
      while (end < trial->n_words && order[end] >> RISE_BIT == 0)
        end++;
      n_below += score_words (trial->within, worker, order + first, end - first, n_below);
    }
}

static void
gather_evidence (const Trial *trial, Worker *worker, size_t variable, PltEvidence *evidence)
{
  const Analysis *self = trial->within;
  const size_t n_draws = self->layout.selections[PLT_SELECT_ALL].n_draws;

  evidence->quantiles.lowest = plt_order_value (find_key (trial, variable, PLT_SELECT_ALL, 0));
  evidence->quantiles.highest =
      plt_order_value (find_key (trial, variable, PLT_SELECT_ALL, n_draws - 1));
  for (PltMixingSeries series = 0; series < PLT_N_SERIES; series++)
    evidence->mixing[series] = plt_mixing_unmeasured ();

  score_halves (trial, worker, variable);
  evidence->mixing[PLT_SERIES_RANKS] = plt_analysis_measure_mixing (self, worker, PLT_SERIES_RANKS);
  for (PltMixingSeries series = PLT_SERIES_BELOW_Q5; series <= PLT_SERIES_BELOW_Q95; series++)
    if (plt_series_is_wanted (series, &self->layout))
      evidence->mixing[series] = plt_analysis_mix_indicators (
          self, worker, variable, series,
          find_common_quantile (trial, variable,
                                series == PLT_SERIES_BELOW_Q5 ? PLT_LOW_TAIL : PLT_HIGH_TAIL));
}

static void
measure_variable (const Analysis *whole, Worker *worker, size_t variable, void *data)
{
  const Trial *trial = data;
  PltEvidence evidence = { 0 };

  if (plt_can_measure_mixing (&trial->within->layout))
    gather_evidence (trial, worker, variable, &evidence);
  trial->sizes[variable] = plt_evidence_effective_sizes (&evidence, &trial->within->layout);
}

bool
plt_analysis_measure_stretches (PltMcmc *mcmc, const PltRowSpan *stretches, PltMcmcNeeds only,
                                PltEffectiveSizes *sizes, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  if (!self->has_order)
    plt_analysis_for_each (mcmc, self->n_variables, order_variable, NULL);
  self->has_order = true;
  plt_analysis_ensure_correlators (self);

  Analysis within = *self;
  within.layout = (PltChainLayout){ 0 };
  plt_chain_layout_init_within (&within.layout, &self->layout, stretches, only);
  plt_analysis_fill_scores (self, within.layout.selections[PLT_SELECT_HALVES].n_draws);
  plt_analysis_for_each (
      mcmc, self->n_variables, measure_variable,
      &(Trial){ &within, self->layout.selections[PLT_SELECT_ALL].n_draws, sizes });
  plt_chain_layout_clear (&within.layout);
  return true;
}
