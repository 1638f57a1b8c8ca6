#include "cuda/mcmc/summary.cuh"

#include "shared/mcmc/mixing.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace
{

using Evidence = std::vector<PltEvidence>;

PltCudaRows
rows_of_variable (PltCudaRows rows, size_t variable)
{
  rows.values += variable * rows.variable_stride;
  rows.moments += variable * rows.n_spans;
  rows.n_variables = 1;
  return rows;
}

/* Fetches @n_each items for each variable, and hands them to @take with its evidence. */
template <typename Item, typename Take>
bool
collect (const PltCudaAnalysis *self, const Item *items, size_t n_each, Evidence &evidence,
         GError **error, Take take)
{
  std::vector<Item> fetched (self->n_variables * n_each);

  if (!plt_cuda_copy (self->device, fetched.data (), items, fetched.size (), error))
    return false;
  for (size_t variable = 0; variable < self->n_variables; variable++)
    take (evidence[variable], &fetched[variable * n_each]);
  return true;
}

template <typename Item>
bool
collect_field (const PltCudaAnalysis *self, const Item *items, Item PltEvidence::*field,
               Evidence &evidence, GError **error)
{
  return collect (self, items, 1, evidence, error,
                  [=] (PltEvidence &one, const Item *item) { one.*field = *item; });
}

bool
pool_selection (const PltCudaAnalysis *self, PltSelectionId id, PltMoments PltEvidence::*field,
                Evidence &evidence, GError **error)
{
  const PltCudaRows rows = plt_cuda_analysis_measure_selection (self, self->draws, id);

  return collect (self, rows.moments, rows.n_spans, evidence, error,
                  [=] (PltEvidence &one, const PltMoments *parts) {
                    one.*field = plt_moments_pool (parts, rows.n_spans);
                  });
}

size_t
count_chains (const PltCudaAnalysis *self)
{
  return self->layout.selections[PLT_SELECT_ALL].n_spans;
}

bool
sort_draws (PltCudaAnalysis *self, GError **error)
{
  return plt_cuda_ranking_sort (&self->ranking, self->draws, self->n_variables, self->spans,
                                count_chains (self), error);
}

bool
narrow (PltCudaAnalysis *self, PltSelectionId id, GError **error)
{
  return plt_cuda_ranking_narrow (&self->ranking, id, self->layout.selections[id].n_draws, error);
}

/* Of the draws that the ranking has now. They stay on the card too. */
bool
find_quantiles (const PltCudaAnalysis *self, PltQuantiles PltEvidence::*field, Evidence &evidence,
                GError **error)
{
  plt_cuda_ranking_quantiles (&self->ranking, self->quantiles);
  return collect_field (self, self->quantiles, field, evidence, error);
}

bool
order_draws (PltCudaAnalysis *self, Evidence &evidence, GError **error)
{
  PltCudaRanking *ranking = &self->ranking;

  if (!sort_draws (self, error))
    return false;
  if (self->weights.values != nullptr)
    plt_cuda_ranking_weigh (ranking, self->weights);
  plt_cuda_ranking_edges (ranking, self->rank_edges);
  plt_cuda_ranking_hdi (ranking, self->intervals);
  return find_quantiles (self, &PltEvidence::quantiles, evidence, error)
         && collect_field (self, self->intervals, &PltEvidence::hdi, evidence, error);
}

/* Leaves the halves ranked, and the quantiles of the common draws on the card. */
bool
narrow_to_halves (PltCudaAnalysis *self, Evidence &evidence, GError **error)
{
  return narrow (self, PLT_SELECT_COMMON, error)
         && find_quantiles (self, &PltEvidence::common_quantiles, evidence, error)
         && narrow (self, PLT_SELECT_HALVES, error);
}

/* A row of blocks for each variable. */
__global__ void
mark_draws_below (const double *draws, size_t n, PltMixingSeries series,
                  const PltQuantiles *quantiles, double *marks)
{
  const size_t at = blockIdx.y * n + item_index ();

  if (item_index () < n)
    marks[at] = draws[at] <= plt_series_threshold (series, &quantiles[blockIdx.y]) ? 1 : 0;
}

const double *
make_series (const PltCudaAnalysis *self, PltMixingSeries series)
{
  const size_t n = self->n_draws;
  double *values = plt_cuda_ranking_spare (&self->ranking);

  if (series == PLT_SERIES_DRAWS)
    return self->draws;
  if (series == PLT_SERIES_RANKS)
    plt_cuda_ranking_score (&self->ranking, values);
  else if (series == PLT_SERIES_FOLDED)
    plt_cuda_ranking_score_folded (&self->ranking, self->quantiles, values);
  else
    mark_draws_below<<<dim3 (plt_divide_up (n, ITEM_THREADS), self->n_variables), ITEM_THREADS, 0,
                       self->device->stream>>> (self->draws, n, series, self->quantiles, values);
  return values;
}

bool
offer_first_lags (PltCudaAnalysis *self, const PltCudaRows &halves, PltMixingSeries series,
                  Evidence &evidence, GError **error)
{
  const size_t n_lags = self->first_lags.n_lags;

  return plt_cuda_correlator_sum (&self->first_lags, halves, self->lag_sums, error)
         && collect (self, self->lag_sums, n_lags, evidence, error,
                     [=] (PltEvidence &one, const double *sums) {
                       if (plt_mixing_wants_lags (&one.mixing[series]))
                         plt_mixing_offer_lags (&one.mixing[series], sums, n_lags);
                     });
}

/* Most sums end long before the halves do, so the lags are fetched in ever longer parts. */
bool
offer_all_lags (PltCudaAnalysis *self, const PltCudaRows &halves, PltMixing *mixing, GError **error)
{
  constexpr size_t GROWTH = 8;
  const size_t n_lags = self->layout.selections[PLT_SELECT_HALVES].longest;
  std::vector<double> sums;

  if (!plt_cuda_correlator_sum (&self->all_lags, halves, self->lag_sums, error))
    return false;
  while (sums.size () < n_lags && plt_mixing_wants_lags (mixing))
    {
      const size_t first = sums.size ();

      sums.resize (MIN (GROWTH * MAX (first, PLT_CUDA_CHEAP_LAGS), n_lags));
      if (!plt_cuda_copy (self->device, &sums[first], self->lag_sums + first, sums.size () - first,
                          error))
        return false;
      plt_mixing_offer_lags (mixing, sums.data (), sums.size ());
    }
  return true;
}

bool
measure_mixing (PltCudaAnalysis *self, PltMixingSeries series, Evidence &evidence, GError **error)
{
  const PltCudaRows halves =
      plt_cuda_analysis_measure_selection (self, make_series (self, series), PLT_SELECT_HALVES);
  bool ok = collect (self, halves.moments, halves.n_spans, evidence, error,
                     [=] (PltEvidence &one, const PltMoments *moments) {
                       one.mixing[series] = plt_mixing_new (moments, halves.n_spans, series);
                     });

  if (!ok || std::none_of (evidence.begin (), evidence.end (), [=] (const PltEvidence &one) {
        return plt_mixing_wants_lags (&one.mixing[series]);
      }))
    return ok;

  ok = offer_first_lags (self, halves, series, evidence, error);
  for (size_t variable = 0; ok && variable < self->n_variables; variable++)
    {
      PltMixing *mixing = &evidence[variable].mixing[series];

      if (plt_mixing_wants_lags (mixing))
        ok = offer_all_lags (self, rows_of_variable (halves, variable), mixing, error);
    }
  return ok;
}

bool
measure_common_draws (const PltCudaAnalysis *self, Evidence &evidence, GError **error)
{
  if (!plt_chain_layout_is_all_common (&self->layout))
    return pool_selection (self, PLT_SELECT_COMMON, &PltEvidence::common_moments, evidence, error);
  for (PltEvidence &one : evidence)
    one.common_moments = one.moments;
  return true;
}

bool
gather_mixing (PltCudaAnalysis *self, Evidence &evidence, GError **error)
{
  bool ok = narrow_to_halves (self, evidence, error)
            && (!plt_series_is_wanted (PLT_SERIES_DRAWS, &self->layout)
                || measure_common_draws (self, evidence, error));

  for (int32_t series = 0; ok && series < PLT_N_SERIES; series++)
    {
      for (PltEvidence &one : evidence)
        one.mixing[series] = plt_mixing_unmeasured ();
      if (plt_series_is_wanted (PltMixingSeries (series), &self->layout))
        ok = measure_mixing (self, PltMixingSeries (series), evidence, error);
    }
  return ok;
}

/* The analysis has the stretches' layout and spans meanwhile. */
bool
gather_stretches (PltCudaAnalysis *self, Evidence &evidence, GError **error)
{
  if (!plt_can_measure_mixing (&self->layout))
    return true;
  if (!plt_cuda_upload_spans (self->device, self->spans, &self->layout, error))
    return false;
  plt_cuda_ranking_restore (&self->ranking, self->spans, count_chains (self));
  plt_cuda_ranking_fill_scores (&self->ranking, self->layout.selections[PLT_SELECT_HALVES].n_draws);
  return narrow (self, PLT_SELECT_ALL, error)
         && find_quantiles (self, &PltEvidence::quantiles, evidence, error)
         && gather_mixing (self, evidence, error);
}

}

bool
plt_cuda_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  Evidence evidence (self->n_variables);

  g_return_val_if_fail (
      self->weights.values == nullptr || !(self->layout.needs & PLT_MCMC_EVERY_DRAW), false);

  if (!pool_selection (self, PLT_SELECT_ALL, &PltEvidence::moments, evidence, error)
      || !order_draws (self, evidence, error)
      || (plt_can_measure_mixing (&self->layout) && !gather_mixing (self, evidence, error)))
    return false;
  for (size_t variable = 0; variable < self->n_variables; variable++)
    plt_evidence_summarise (&evidence[variable], &self->layout,
                            summaries + variable * PLT_N_SUMMARY_COLUMNS);
  return true;
}

bool
plt_cuda_analysis_read_rank_edges (PltMcmc *mcmc, PltRankEdges *edges, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);

  return plt_cuda_copy (self->device, edges, self->rank_edges, self->n_variables, error);
}

bool
plt_cuda_analysis_measure_stretches (PltMcmc *mcmc, const PltRowSpan *stretches, PltMcmcNeeds only,
                                     PltEffectiveSizes *sizes, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  Evidence evidence (self->n_variables);
  PltChainLayout layout = {};

  if (!self->has_order
      && !(sort_draws (self, error) && plt_cuda_ranking_keep (&self->ranking, error)))
    return false;
  self->has_order = true;

  plt_chain_layout_init_within (&layout, &self->layout, stretches, only);
  std::swap (self->layout, layout);
  std::swap (self->spans, self->stretch_spans);
  const bool ok = gather_stretches (self, evidence, error);
  std::swap (self->layout, layout);
  std::swap (self->spans, self->stretch_spans);

  for (size_t variable = 0; ok && variable < self->n_variables; variable++)
    sizes[variable] = plt_evidence_effective_sizes (&evidence[variable], &layout);
  plt_chain_layout_clear (&layout);
  return ok;
}
