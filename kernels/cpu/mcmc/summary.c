#include "cpu/mcmc/summary.h"

#include "cpu/mcmc/score-table.h"
#include "cpu/mcmc/series.h"
#include "cpu/mcmc/weighted.h"

#define SCORES_PER_TASK 4096

static const size_t ess_lags[PLT_N_ESS_TRIES] = { 32, PLT_MAX_DIRECT_LAGS, 1024, 16384, SIZE_MAX };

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

/* The draws themselves are there already, as they come first. */
static void
make_series (const Analysis *self, Worker *worker, size_t variable, PltMixingSeries series,
             const PltQuantiles *common)
{
  if (series == PLT_SERIES_RANKS)
    plt_ranking_score (&worker->ranking, self->score_table, worker->series);
  else if (series == PLT_SERIES_FOLDED)
    plt_ranking_score_folded (&worker->ranking, common->median, self->score_table, worker->series);
  else if (series != PLT_SERIES_DRAWS)
    plt_analysis_mark_below (self, worker, variable, plt_series_threshold (series, common));
}

static PltMixing
measure_mixing (const Analysis *self, Worker *worker, PltMixingSeries series)
{
  const PltRows halves = plt_analysis_measure_selection (self, worker, PLT_SELECT_HALVES);
  PltMixing mixing = plt_mixing_new (halves.moments, halves.n_spans, series);

  plt_analysis_find_ess (self, worker, &halves, &mixing);
  return mixing;
}

static void
gather_mixing (const Analysis *self, Worker *worker, size_t variable, PltEvidence *evidence)
{
  evidence->common_moments = pool_selection (self, worker, PLT_SELECT_COMMON);
  narrow_ranking (self, worker, PLT_SELECT_COMMON);
  evidence->common_quantiles = plt_quantiles (plt_ranking_sorted (&worker->ranking));
  narrow_ranking (self, worker, PLT_SELECT_HALVES);
  for (PltMixingSeries series = 0; series < PLT_N_SERIES; series++)
    {
      evidence->mixing[series] = plt_mixing_unmeasured ();
      if (!plt_series_is_wanted (series, &self->layout))
        continue;
      make_series (self, worker, variable, series, &evidence->common_quantiles);
      evidence->mixing[series] = measure_mixing (self, worker, series);
    }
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
  if (plt_can_measure_mixing (&self->layout))
    (is_weighted ? plt_analysis_mix_weighted : gather_mixing) (self, worker, variable, &evidence);
  plt_evidence_summarise (&evidence, &self->layout, summaries + variable * PLT_N_SUMMARY_COLUMNS);
}

static void
fill_score_table (void *data, size_t task, int32_t thread)
{
  const Analysis *self = data;
  const size_t n = self->layout.selections[PLT_SELECT_HALVES].n_draws;

  plt_score_table_fill (self->score_table, task * SCORES_PER_TASK,
                        MIN (n, (task + 1) * SCORES_PER_TASK), n);
}

/* It waits for the first summary, since counting ranks needs none of it. */
static void
prepare_for_mixing (Analysis *self)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];

  plt_chain_layout_classify (&self->layout, self->innermost);
  plt_cpu_run (self->device, halves->n_draws / SCORES_PER_TASK + 1, PLT_CPU_EXACT, fill_score_table,
               self);
  for (size_t i = 0; i < PLT_N_ESS_TRIES; i++)
    plt_correlator_init (&self->ess_correlators[i], MIN (ess_lags[i], halves->longest),
                         self->workers->scratch);
}

bool
plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  if (plt_can_measure_mixing (&self->layout) && self->ess_correlators[0].n_lags == 0)
    prepare_for_mixing (self);
  plt_analysis_for_each (mcmc, self->n_variables, summarise_variable, summaries);
  return true;
}
