#include "cpu/mcmc/histograms.h"

#include "cpu/mcmc/series.h"

typedef struct
{
  const PltInterval *ranges;
  PltMass *histograms;
} Tally;

static void
count_span (const Analysis *self, const double *values, PltRowSpan span, PltInterval range,
            size_t n_bins, PltMass *restrict histogram)
{
  memset (histogram, 0, (n_bins + 1) * sizeof *histogram);
  for (size_t i = 0; i < span.length; i++)
    histogram[plt_bin (values[i], range, n_bins)] +=
        plt_mass (self->layout.weights, span.start + i);
}

static void
count_row (const Analysis *self, Worker *worker, size_t row, void *data)
{
  const Tally *tally = data;

  count_span (self, self->draws[row], self->chains[row % self->n_chains],
              tally->ranges[row / self->n_chains], PLT_N_BINS,
              tally->histograms + row * (PLT_N_BINS + 1));
}

bool
plt_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                           GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, count_row,
                         &(Tally){ ranges, histograms });
  return true;
}

static void
count_variable_ranks (const Analysis *self, Worker *worker, size_t variable, void *data)
{
  PltMass *histograms = data;

  plt_analysis_sort (self, worker, variable);
  plt_ranking_score (&worker->ranking, NULL, worker->series);
  for (size_t chain = 0; chain < self->n_chains; chain++)
    count_span (self, worker->series + self->chains[chain].start, self->chains[chain],
                (PltInterval){ 0, 1 }, PLT_N_RANK_BINS,
                histograms + (variable * self->n_chains + chain) * (PLT_N_RANK_BINS + 1));
}

bool
plt_analysis_count_ranks (PltMcmc *mcmc, PltMass *histograms, GError **error)
{
  plt_analysis_for_each (mcmc, ((Analysis *) mcmc)->n_variables, count_variable_ranks, histograms);
  return true;
}

static void
count_pair (const Analysis *self, Worker *worker, size_t index, void *data)
{
  const Tally *tally = data;
  const PltPair pair = plt_nth_pair (index);
  const PltInterval x_range = tally->ranges[pair.x], y_range = tally->ranges[pair.y];
  PltMass *histogram = tally->histograms + index * (PLT_N_CELLS + 1);

  memset (histogram, 0, (PLT_N_CELLS + 1) * sizeof *histogram);
  for (size_t chain = 0; chain < self->n_chains; chain++)
    {
      const PltRowSpan span = self->chains[chain];
      const double *x = self->draws[pair.x * self->n_chains + chain];
      const double *y = self->draws[pair.y * self->n_chains + chain];

      for (size_t i = 0; i < span.length; i++)
        histogram[plt_cell (x[i], x_range, y[i], y_range)] +=
            plt_mass (self->layout.weights, span.start + i);
    }
}

bool
plt_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                          GError **error)
{
  plt_analysis_for_each (mcmc, plt_n_pairs (((Analysis *) mcmc)->n_variables), count_pair,
                         &(Tally){ ranges, histograms });
  return true;
}
