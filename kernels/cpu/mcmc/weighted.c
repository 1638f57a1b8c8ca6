#include "cpu/mcmc/weighted.h"

#include "cpu/mcmc/series.h"

/* The normal quantile of the weight below a draw, with half that of its ties. */
static void
score_by_weight (const Analysis *self, const PltRanking *ranking, double total, double *scores)
{
  const double *weights = self->layout.weights.values;
  double below = 0;

  for (size_t first = 0, end = 0; first < ranking->n; first = end)
    {
      double tied = 0;

      for (; end < ranking->n && ranking->keys[end] == ranking->keys[first]; end++)
        tied += weights[ranking->positions[end]];

      const double p = (below + tied / 2) / total;
      const double score =
          copysign (plt_normal_quantile (fmax (fmin (p, 1 - p), DBL_EPSILON)), p - 0.5);
      for (size_t i = first; i < end; i++)
        scores[ranking->positions[i]] = score;
      below += tied;
    }
}

/* In order of PltMixingSeries: the draws and their ranking are there already for the first two. */
static void
make_series (const Analysis *self, Worker *worker, size_t variable, PltMixingSeries series,
             const PltEvidence *evidence)
{
  PltRanking *ranking = &worker->ranking;

  if (series == PLT_SERIES_FOLDED)
    {
      for (size_t i = 0; i < ranking->n; i++)
        worker->series[ranking->positions[i]] =
            plt_folded (ranking->keys[i], evidence->quantiles.median);
      plt_ranking_sort (ranking, worker->series, ranking->n);
    }
  if (plt_series_is_ranked (series))
    score_by_weight (self, ranking, evidence->moments.count, worker->series);
  else if (series != PLT_SERIES_DRAWS)
    plt_analysis_mark_below (self, worker, variable,
                             plt_series_threshold (series, &evidence->quantiles));
}

/* Each half has its weighted mean and variance, and counts by its length. */
static PltMixing
compare_halves (const PltSelection *halves, PltMoments *moments, PltMixingSeries series)
{
  for (size_t i = 0; i < halves->n_spans; i++)
    {
      const double length = (double) halves->spans[i].length;

      moments[i].squares *= length / moments[i].count;
      moments[i].count = length;
    }
  return plt_mixing_new (moments, halves->n_spans, series);
}

static PltMixing
measure_series (const Analysis *self, Worker *worker, PltMixingSeries series)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];
  const PltRows rows = plt_analysis_measure_selection (self, worker, PLT_SELECT_HALVES);
  const PltMoments whole = plt_moments_pool (rows.moments, rows.n_spans);
  const double n_draws = (double) halves->n_draws, kish_size = whole.count;
  PltMixing mixing = compare_halves (halves, worker->moments, series);

  if (!plt_mixing_wants_lags (&mixing))
    return mixing;
  for (size_t i = 0; i < halves->n_draws; i++)
    worker->series[i] = self->layout.weights.values[i] * (n_draws / kish_size)
                        * plt_deviation (worker->series[i], whole);
  for (size_t i = 0; i < halves->n_spans; i++)
    worker->moments[i] = plt_analysis_measure_plain (worker->series + halves->spans[i].start,
                                                     halves->spans[i].length);

  const double efficiency = (whole.squares / kish_size)
                            / (plt_moments_pool (rows.moments, rows.n_spans).squares / n_draws);
  PltMixing of_products = plt_mixing_new (rows.moments, rows.n_spans, PLT_SERIES_DRAWS);
  plt_analysis_find_ess (self, worker, &rows, &of_products);
  mixing.ess = of_products.ess * efficiency;
  mixing.tau_within = fmax (of_products.tau_within / efficiency, n_draws / kish_size);
  return mixing;
}

void
plt_analysis_mix_weighted (const Analysis *self, Worker *worker, size_t variable,
                           PltEvidence *evidence)
{
  evidence->common_moments = evidence->moments;
  evidence->common_quantiles = evidence->quantiles;
  for (PltMixingSeries series = 0; series < PLT_N_SERIES; series++)
    {
      make_series (self, worker, variable, series, evidence);
      evidence->mixing[series] = measure_series (self, worker, series);
    }
}
