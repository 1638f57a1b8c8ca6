#include "cpu/mcmc/histograms.h"

#define CACHED_DRAWS ((size_t) 2048)

typedef struct
{
  const PltInterval *ranges;
  PltMass *histograms;
} Tally;

static void
count_row (const Analysis *self, Worker *worker, size_t row, void *data)
{
  const Tally *tally = data;
  const PltRowSpan span = self->chains[row % self->n_chains];
  const PltInterval range = tally->ranges[row / self->n_chains];
  const PltWeights weights = self->layout.weights;
  const double *values = self->draws[row];
  PltMass *restrict histogram = tally->histograms + row * (PLT_N_BINS + 1);

  memset (histogram, 0, (PLT_N_BINS + 1) * sizeof *histogram);
  for (size_t i = 0; i < span.length; i++)
    histogram[plt_bin (values[i], range, PLT_N_BINS)] += plt_mass (weights, span.start + i);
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

typedef struct
{
  const PltRankEdges *edges;
  PltMass *histograms;
} RankTally;

/* Comparing every draw with every edge takes vector code less time than a search would. */
static void
count_row_ranks (const Analysis *self, Worker *worker, size_t row, void *data)
{
  const RankTally *tally = data;
  const double *edges = tally->edges[row / self->n_chains].least, *values = self->draws[row];
  const size_t length = self->chains[row % self->n_chains].length;
  PltMass reaching[PLT_N_RANK_BINS + 2] = { length }; /* Each bin or a higher one. */

  for (size_t first = 0; first < length; first += CACHED_DRAWS)
    for (size_t bin = 1; bin < PLT_N_RANK_BINS; bin++)
      {
        const size_t end = MIN (first + CACHED_DRAWS, length);
        PltMass n = 0;

#pragma omp simd reduction(+ : n)
        for (size_t i = first; i < end; i++)
          n += values[i] >= edges[bin - 1] ? 1 : 0;
        reaching[bin] += n;
      }
  for (size_t bin = 0; bin <= PLT_N_RANK_BINS; bin++)
    tally->histograms[row * (PLT_N_RANK_BINS + 1) + bin] = reaching[bin] - reaching[bin + 1];
}

bool
plt_analysis_count_ranks (PltMcmc *mcmc, const PltRankEdges *edges, PltMass *histograms,
                          GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, count_row_ranks,
                         &(RankTally){ edges, histograms });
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
