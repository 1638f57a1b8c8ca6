#include "cpu/mcmc/histograms.h"

#include "cpu/vector.h"

/* Each lane of a comparison is -1 if it holds, and else 0. */
typedef int64_t Counts __attribute__ ((vector_size (VECTOR_BYTES)));

typedef struct
{
  const PltInterval *ranges;
  PltMass *histograms;
} Tally;

/* A loop of its own, so that vector code can take it. */
static void
find_bins (const double *values, size_t n, PltInterval range, int32_t *restrict bins)
{
  for (size_t i = 0; i < n; i++)
    bins[i] = plt_bin (values[i], range, PLT_N_BINS);
}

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
  for (size_t first = 0; first < span.length; first += PLT_CACHED_DRAWS)
    {
      const size_t n = MIN (PLT_CACHED_DRAWS, span.length - first);
      int32_t bins[PLT_CACHED_DRAWS];

      find_bins (values + first, n, range, bins);
      for (size_t i = 0; i < n; i++)
        histogram[bins[i]] += plt_mass (weights, span.start + first + i);
    }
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
  Counts counts[PLT_N_RANK_BINS] = { 0 };
  size_t i = 0;

  for (; i + LANES <= length; i += LANES)
#pragma GCC unroll 32
    for (size_t bin = 1; bin < PLT_N_RANK_BINS; bin++)
      counts[bin] -= *(const vector *) (values + i) >= edges[bin - 1];
  for (size_t bin = 1; bin < PLT_N_RANK_BINS; bin++)
    {
      for (size_t lane = 0; lane < LANES; lane++)
        reaching[bin] += counts[bin][lane];
      for (size_t rest = i; rest < length; rest++)
        reaching[bin] += values[rest] >= edges[bin - 1];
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
  const PltWeights weights = self->layout.weights;
  PltMass *histogram = tally->histograms + index * (PLT_N_CELLS + 1);

  memset (histogram, 0, (PLT_N_CELLS + 1) * sizeof *histogram);
  for (size_t chain = 0; chain < self->n_chains; chain++)
    {
      const PltRowSpan span = self->chains[chain];
      const double *x = self->draws[pair.x * self->n_chains + chain];
      const double *y = self->draws[pair.y * self->n_chains + chain];

      for (size_t first = 0; first < span.length; first += PLT_CACHED_DRAWS)
        {
          const size_t n = MIN (PLT_CACHED_DRAWS, span.length - first);
          int32_t columns[PLT_CACHED_DRAWS], rows[PLT_CACHED_DRAWS];

          find_bins (x + first, n, x_range, columns);
          find_bins (y + first, n, y_range, rows);
          for (size_t i = 0; i < n; i++)
            histogram[plt_cell (columns[i], rows[i])] += plt_mass (weights, span.start + first + i);
        }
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
