#include "cpu/mcmc/series.h"

#define HOPELESS_CORRELATION 0.01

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
  const PltRowSpan *chains = self->chains;

  for (size_t chain = 0; chain < self->n_chains; chain++)
    {
      const double *draws = self->draws[variable * self->n_chains + chain];
      double *marks = worker->series + chains[chain].start;

#pragma omp simd
      for (size_t i = 0; i < chains[chain].length; i++)
        marks[i] = draws[i] <= threshold ? 1 : 0;
    }
}

/* A try is skipped if the decay so far says that its lags would not be enough. */
void
plt_analysis_find_ess (const Analysis *self, Worker *worker, const PltRows *halves,
                       PltMixing *mixing)
{
  double decay = 0; /* For each lag. */

  for (size_t i = 0; i < PLT_N_ESS_TRIES && plt_mixing_wants_lags (mixing); i++)
    {
      const PltCorrelator *correlator = &self->ess_correlators[i];
      const size_t last = correlator->n_lags - 1;

      if ((double) correlator->n_lags < mixing->length
          && pow (decay, (double) last) > HOPELESS_CORRELATION)
        continue;

      const double *sums = plt_correlator_sum (correlator, halves, worker->scratch);
      plt_mixing_offer_lags (mixing, sums, correlator->n_lags);
      decay = pow (fmax (plt_mixing_correlation (mixing, mixing->between, sums, last), 0),
                   1 / (double) last);
    }
}
