#include "cpu/mcmc/summary.h"

#include "cpu/mcmc/indicators.h"
#include "cpu/mcmc/series.h"
#include "cpu/mcmc/weighted.h"

static PltMoments
pool_selection (const Analysis *self, Worker *worker, PltSelectionId id)
{
  const PltRows rows = plt_analysis_measure_selection (self, worker, id);

  return plt_moments_pool (rows.moments, rows.n_spans);
}

static void
narrow_ranking (const Analysis *self, Worker *worker, PltSelectionId id)
{
  if (worker->ranking.n > self->layout.selections[id].n_draws)
    plt_ranking_narrow (&worker->ranking, self->innermost, id);
}

/* The draws themselves are in the worker's series already, as they come first. */
static PltMixing
measure_series (const Analysis *self, Worker *worker, size_t variable, PltMixingSeries series,
                const PltQuantiles *common)
{
  if (series == PLT_SERIES_RANKS)
    plt_ranking_score (&worker->ranking, &self->scorer, worker->series);
  else if (series == PLT_SERIES_FOLDED)
    plt_ranking_score_folded (&worker->ranking, common->median, &self->scorer, worker->series);
  else if (series != PLT_SERIES_DRAWS)
    return plt_analysis_mix_indicators (self, worker, variable, series,
                                        plt_series_threshold (series, common));
  return plt_analysis_measure_mixing (self, worker, series);
}

static void
gather_mixing (const Analysis *self, Worker *worker, size_t variable, PltEvidence *evidence)
{
  evidence->common_moments = plt_chain_layout_is_all_common (&self->layout)
                                 ? evidence->moments
                                 : pool_selection (self, worker, PLT_SELECT_COMMON);
  narrow_ranking (self, worker, PLT_SELECT_COMMON);
  evidence->common_quantiles = plt_quantiles (plt_ranking_sorted (&worker->ranking));
  narrow_ranking (self, worker, PLT_SELECT_HALVES);
  for (PltMixingSeries series = 0; series < PLT_N_SERIES; series++)
    evidence->mixing[series] =
        plt_series_is_wanted (series, &self->layout)
            ? measure_series (self, worker, variable, series, &evidence->common_quantiles)
            : plt_mixing_unmeasured ();
}

static void
summarise_variable (const Analysis *self, Worker *worker, size_t variable, void *data)
{
  double *summaries = data;
  const bool is_weighted = self->layout.weights.values != NULL;
  PltEvidence evidence = { 0 };

  plt_analysis_sort (self, worker, variable);
  if (is_weighted)
    plt_ranking_weigh (&worker->ranking, self->layout.weights);
  evidence.moments = pool_selection (self, worker, PLT_SELECT_ALL);
  evidence.quantiles = plt_quantiles (plt_ranking_sorted (&worker->ranking));
  evidence.hdi = plt_ranking_hdi (&worker->ranking);
  for (size_t bin = 1; bin < PLT_N_RANK_BINS; bin++)
    self->rank_edges[variable].least[bin - 1] =
        plt_rank_edge (plt_ranking_sorted (&worker->ranking), bin);
  if (plt_can_measure_mixing (&self->layout))
    (is_weighted ? plt_analysis_mix_weighted : gather_mixing) (self, worker, variable, &evidence);
  plt_evidence_summarise (&evidence, &self->layout, summaries + variable * PLT_N_SUMMARY_COLUMNS);
}

bool
plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  if (plt_can_measure_mixing (&self->layout))
    {
      plt_analysis_prepare_mixing (self);
      plt_scorer_set_draws (&self->scorer, self->layout.selections[PLT_SELECT_HALVES].n_draws);
    }
  plt_analysis_for_each (mcmc, self->n_variables, summarise_variable, summaries);
  return true;
}

bool
plt_analysis_read_rank_edges (PltMcmc *mcmc, PltRankEdges *edges, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  memcpy (edges, self->rank_edges, self->n_variables * sizeof *edges);
  return true;
}
