/* One sort of a variable serves any number of stretches, as subsets of its draws. From one call to
 * the next, only the draws that join or leave the common ones are touched. */
#include "cpu/mcmc/stretches.h"

#include "cpu/mcmc/indicators.h"
#include "cpu/mcmc/series.h"

typedef struct
{
  const Analysis *within; /* The analysis, but with the stretches' layout. */
  PltEffectiveSizes *sizes;
} Trial;

static void
sort_variable (const Analysis *self, Worker *worker, size_t variable, void *data)
{
  plt_analysis_sort (self, worker, variable);
  plt_subset_start (&self->subsets[variable], &worker->ranking);
}

static double
draw_at (const Analysis *self, size_t variable, size_t position)
{
  const size_t chain = plt_span_find (self->chains, self->n_chains, position);

  return self->draws[variable * self->n_chains + chain][position - self->chains[chain].start];
}

/* Looks from the greatest draw down, or from the least up. Returns: the stretches' extreme if that
 * is not finite, and else any finite number. */
static double
find_extreme (const Analysis *self, size_t variable, bool is_greatest)
{
  const PltSubset *subset = &self->subsets[variable];
  const PltRowSpan *spans = self->layout.selections[PLT_SELECT_ALL].spans;

  for (size_t i = 0;; i++)
    {
      const size_t position = subset->positions[is_greatest ? subset->n - 1 - i : i];
      const double draw = draw_at (self, variable, position);

      if (isfinite (draw)
          || plt_span_has (spans[plt_span_find (spans, self->n_chains, position)], position))
        return draw;
    }
}

static void
select_common_draws (const Analysis *self, PltSubset *subset)
{
  for (size_t chain = 0; chain < self->n_chains; chain++)
    {
      const PltRowSpan old = self->subset_spans[chain];
      const PltRowSpan span = self->layout.selections[PLT_SELECT_COMMON].spans[chain];

      plt_subset_toggle (subset, old.start, span.start);
      plt_subset_toggle (subset, old.start + old.length, span.start + span.length);
    }
}

/* The odd middle draws are common, but in neither half. */
static void
toggle_middles (const Analysis *self, PltSubset *subset)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];

  for (const PltRowSpan *half = halves->spans; half < halves->spans + halves->n_spans; half += 2)
    plt_subset_toggle (subset, half[0].start + half[0].length, half[1].start);
}

static double
find_common_quantile (const Analysis *self, size_t variable, double probability)
{
  const PltQuantilePlace place =
      plt_quantile_place (self->layout.selections[PLT_SELECT_COMMON].n_draws, probability);
  uint64_t keys[2];

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    keys[i] = plt_order_key (
        draw_at (self, variable, plt_subset_find (&self->subsets[variable], place.index + i)));
  return plt_interpolate_keys (keys, place.fraction);
}

static void
mix_tails (const Analysis *self, Worker *worker, size_t variable, PltEvidence *evidence)
{
  plt_subset_count (&self->subsets[variable]);
  evidence->mixing[PLT_SERIES_BELOW_Q5] =
      plt_analysis_mix_indicators (self, worker, variable, PLT_SERIES_BELOW_Q5,
                                   find_common_quantile (self, variable, PLT_LOW_TAIL));
  evidence->mixing[PLT_SERIES_BELOW_Q95] =
      plt_analysis_mix_indicators (self, worker, variable, PLT_SERIES_BELOW_Q95,
                                   find_common_quantile (self, variable, PLT_HIGH_TAIL));
}

static PltMixing
mix_ranks (const Analysis *self, Worker *worker, PltSubset *subset)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];

  toggle_middles (self, subset);
  plt_subset_count (subset);
  for (const PltRowSpan *half = halves->spans; half < halves->spans + halves->n_spans; half++)
    for (size_t first = 0; first < half->length; first += PLT_CACHED_DRAWS)
      {
        const PltRowSpan part = { half->start + first,
                                  MIN (PLT_CACHED_DRAWS, half->length - first) };

        plt_subset_score (subset, part, &self->scorer, worker->series + part.start);
      }
  toggle_middles (self, subset);
  return plt_analysis_measure_mixing (self, worker, PLT_SERIES_RANKS);
}

static void
measure_variable (const Analysis *whole, Worker *worker, size_t variable, void *data)
{
  const Trial *trial = data;
  const Analysis *self = trial->within;
  PltEvidence evidence = { .quantiles = { .lowest = find_extreme (self, variable, false),
                                          .highest = find_extreme (self, variable, true) } };

  for (PltMixingSeries series = 0; series < PLT_N_SERIES; series++)
    evidence.mixing[series] = plt_mixing_unmeasured ();
  select_common_draws (self, &self->subsets[variable]);
  if (plt_can_measure_mixing (&self->layout))
    {
      evidence.mixing[PLT_SERIES_RANKS] = mix_ranks (self, worker, &self->subsets[variable]);
      if (plt_series_is_wanted (PLT_SERIES_BELOW_Q5, &self->layout))
        mix_tails (self, worker, variable, &evidence);
    }
  trial->sizes[variable] = plt_evidence_effective_sizes (&evidence, &self->layout);
}

bool
plt_analysis_measure_stretches (PltMcmc *mcmc, const PltRowSpan *stretches, PltMcmcNeeds only,
                                PltEffectiveSizes *sizes, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  plt_analysis_prepare_mixing (self);
  if (!self->has_subsets)
    {
      plt_analysis_for_each (mcmc, self->n_variables, sort_variable, NULL);
      for (size_t chain = 0; chain < self->n_chains; chain++)
        self->subset_spans[chain] = (PltRowSpan){ self->chains[chain].start, 0 };
      self->has_subsets = true;
    }

  PltChainLayout layout = { 0 };
  plt_chain_layout_init_within (&layout, &self->layout, stretches, only);
  plt_scorer_set_draws (&self->scorer, layout.selections[PLT_SELECT_HALVES].n_draws);

  Analysis within = *self;
  within.layout = layout;
  plt_analysis_for_each (mcmc, self->n_variables, measure_variable, &(Trial){ &within, sizes });
  memcpy (self->subset_spans, within.layout.selections[PLT_SELECT_COMMON].spans,
          self->n_chains * sizeof *self->subset_spans);
  plt_chain_layout_clear (&within.layout);
  return true;
}
