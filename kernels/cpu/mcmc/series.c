#include "cpu/mcmc/series.h"

static const size_t ess_lags[PLT_N_ESS_TRIES] = {
  PLT_DIRECT_LAGS_AT_ONCE,
  2 * PLT_DIRECT_LAGS_AT_ONCE,
  4 * PLT_DIRECT_LAGS_AT_ONCE,
  6 * PLT_DIRECT_LAGS_AT_ONCE,
  PLT_MAX_DIRECT_LAGS,
  1024,
  16384,
  SIZE_MAX,
};

void
plt_analysis_prepare_mixing (Analysis *self)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];

  if (self->is_ready_for_mixing)
    return;
  self->is_ready_for_mixing = true;
  if (!(self->layout.needs & PLT_MCMC_SCANNED))
    plt_chain_layout_classify (&self->layout, self->innermost);
  plt_score_table_fill (self->scorer.anchors, halves->n_draws);
  for (size_t i = 0; i < PLT_N_ESS_TRIES; i++)
    plt_correlator_init (&self->ess_correlators[i], MIN (ess_lags[i], halves->longest));
}

PltRows
plt_analysis_measure_selection (const Analysis *self, Worker *worker, PltSelectionId id)
{
  const PltSelection *selection = &self->layout.selections[id];
  const PltRowSpan *spans = selection->spans;

  for (size_t i = 0; i < selection->n_spans; i++)
    worker->moments[i] =
        plt_analysis_measure_span (self, worker->series + spans[i].start, spans[i]);
  return (PltRows){ worker->series, spans, worker->moments, selection->n_spans };
}

void
plt_analysis_sort (const Analysis *self, Worker *worker, size_t variable)
{
  const PltRowSpan *chains = self->chains;

  for (size_t chain = 0; chain < self->n_chains; chain++)
    memcpy (worker->series + chains[chain].start, self->draws[variable * self->n_chains + chain],
            chains[chain].length * sizeof (double));
  plt_ranking_sort (&worker->ranking, worker->series,
                    self->layout.selections[PLT_SELECT_ALL].n_draws);
}

void
plt_analysis_mark_below (const Analysis *self, Worker *worker, size_t variable, double threshold)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];

  for (size_t half = 0; half < halves->n_spans; half++)
    {
      const double *draws = plt_analysis_half (self, variable, half);
      double *marks = worker->series + halves->spans[half].start;

#pragma omp simd
      for (size_t i = 0; i < halves->spans[half].length; i++)
        marks[i] = draws[i] <= threshold ? 1 : 0;
    }
}

/* A try is skipped if the decay so far says that its lags would not be enough. The first has too
 * few lags to say. */
void
plt_analysis_find_ess (const Analysis *self, Worker *worker, const PltRows *halves,
                       PltMixing *mixing)
{
  double decay = 0;
  size_t n_known = 0;

  for (size_t i = 0; i < PLT_N_ESS_TRIES && plt_mixing_wants_lags (mixing); i++)
    {
      const PltCorrelator *correlator = &self->ess_correlators[i];
      const size_t n_lags = correlator->n_lags;

      if ((double) n_lags < mixing->length && !plt_lags_may_suffice (decay, n_lags))
        continue;

      const double *sums = plt_correlator_sum (correlator, halves, n_known, worker->scratch);
      const double latest_decay = plt_offer_lags (mixing, sums, n_lags);

      decay = i > 0 ? latest_decay : 0;
      n_known = n_lags - n_lags % PLT_DIRECT_LAGS_AT_ONCE;
    }
}

PltMixing
plt_analysis_measure_mixing (const Analysis *self, Worker *worker, PltMixingSeries series)
{
  const PltRows halves = plt_analysis_measure_selection (self, worker, PLT_SELECT_HALVES);
  PltMixing mixing = plt_mixing_new (halves.moments, halves.n_spans, series);

  plt_analysis_find_ess (self, worker, &halves, &mixing);
  return mixing;
}
