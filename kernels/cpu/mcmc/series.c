#include "cpu/mcmc/series.h"

#include "cpu/mcmc/score-table.h"

#define SCORES_PER_TASK 16384

static const size_t ess_lags[PLT_N_ESS_TRIES] = {
  PLT_DIRECT_LAGS_AT_ONCE,
  2 * PLT_DIRECT_LAGS_AT_ONCE,
  3 * PLT_DIRECT_LAGS_AT_ONCE,
  PLT_MAX_DIRECT_LAGS,
  1024,
  16384,
  SIZE_MAX,
};

typedef struct
{
  double *table;
  size_t n;
} Scores;

static void
fill_scores (void *data, size_t task, int32_t thread)
{
  const Scores *scores = data;

  plt_score_table_fill (scores->table, task * SCORES_PER_TASK,
                        MIN (scores->n, (task + 1) * SCORES_PER_TASK), scores->n);
}

void
plt_analysis_fill_scores (const Analysis *self, size_t n)
{
  plt_cpu_run (self->device, n / SCORES_PER_TASK + 1, PLT_CPU_EXACT, fill_scores,
               &(Scores){ self->score_table, n });
}

void
plt_analysis_ensure_correlators (Analysis *self)
{
  const size_t longest = self->layout.selections[PLT_SELECT_HALVES].longest;

  for (size_t i = 0; i < PLT_N_ESS_TRIES; i++)
    if (self->ess_correlators[i].n_lags == 0)
      plt_correlator_init (&self->ess_correlators[i], MIN (ess_lags[i], longest),
                           self->workers->scratch);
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

/* A try is skipped if the decay so far says that its lags would not be enough. */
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
      decay = plt_offer_lags (mixing, sums, n_lags);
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
