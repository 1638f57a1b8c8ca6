#include "nmf/consensus.h"

#include "math/random.h"

#define NONE SIZE_MAX

/* Shares are whole numbers of restarts, so a variance below this is rounding. */
#define LEAST_VARIANCE 1e-20

/* A cluster goes by the index of its first column, and lists its columns through `next`. */
typedef struct
{
  size_t size; /* 0 once it has joined another. */
  size_t next, last;
} Cluster;

typedef struct
{
  size_t n;
  double *gaps; /* n x n: the mean of 1 - share between two clusters. */
  Cluster *clusters;
} Linkage;

/* A tie goes to @preferred, or else a chain of neighbours could go round in a circle. */
static size_t
find_nearest (const Linkage *linkage, size_t from, size_t preferred)
{
  const double *gaps = linkage->gaps + from * linkage->n;
  size_t nearest = preferred;

  for (size_t other = 0; other < linkage->n; other++)
    if (other != from && linkage->clusters[other].size > 0
        && (nearest == NONE || gaps[other] < gaps[nearest]))
      nearest = other;
  return nearest;
}

static void
merge (const Linkage *linkage, size_t kept, size_t joining)
{
  Cluster *first = &linkage->clusters[kept], *second = &linkage->clusters[joining];
  const double weight = (double) second->size / (double) (first->size + second->size);
  const size_t n = linkage->n;
  double *gaps = linkage->gaps;

  for (size_t other = 0; other < n; other++)
    {
      gaps[kept * n + other] += weight * (gaps[joining * n + other] - gaps[kept * n + other]);
      gaps[other * n + kept] = gaps[kept * n + other];
    }
  linkage->clusters[first->last].next = joining;
  first->last = second->last;
  first->size += second->size;
  second->size = 0;
}

/* Follows nearest neighbours until two are each other's, merges those, and goes on from the rest of
 * the chain. That gives the tree of greedy merging in n^2 steps.
 * Returns: the sum over pairs of columns of (height at which they join - @mean_gap)^2. */
static double
cluster_all (const Linkage *linkage, double mean_gap)
{
  g_autofree size_t *chain = g_new (size_t, linkage->n);
  size_t length = 0;
  double squares = 0;

  for (size_t n_left = linkage->n; n_left > 1;)
    {
      if (length == 0)
        chain[length++] = 0;

      const size_t top = chain[length - 1], before = length > 1 ? chain[length - 2] : NONE;
      const size_t nearest = find_nearest (linkage, top, before);

      if (nearest != before)
        {
          chain[length++] = nearest;
          continue;
        }
      squares += (double) (linkage->clusters[top].size * linkage->clusters[before].size)
                 * pow (linkage->gaps[top * linkage->n + before] - mean_gap, 2);
      merge (linkage, MIN (top, before), MAX (top, before));
      length -= 2;
      n_left--;
    }
  return squares;
}

/* A height is the mean of the gaps that it joins, so the heights' covariance with the gaps is their
 * own variance, and the correlation is the ratio of the two spreads. */
static void
link_columns (PltNmfConsensus *consensus)
{
  const size_t n = consensus->n_columns;
  const double n_pairs = (double) (n * (n - 1)) / 2;
  g_autofree double *gaps = g_new (double, n *n);
  g_autofree Cluster *clusters = g_new (Cluster, n);
  double sum = 0, squares = 0;

  for (size_t i = 0; i < n * n; i++)
    sum += gaps[i] = 1 - consensus->shares[i];

  const double mean_gap = n > 1 ? sum / (2 * n_pairs) : 0;
  for (size_t i = 0; i < n; i++)
    {
      clusters[i] = (Cluster){ 1, NONE, i };
      for (size_t j = 0; j < i; j++)
        squares += pow (gaps[i * n + j] - mean_gap, 2);
    }

  const double height_squares = cluster_all (&(Linkage){ n, gaps, clusters }, mean_gap);
  consensus->cophenetic =
      squares > LEAST_VARIANCE * n_pairs ? fmin (sqrt (height_squares / squares), 1) : NAN;
  for (size_t i = 0, column = 0; i < n; i++, column = clusters[column].next)
    consensus->order[i] = column;
}

PltNmfConsensus
plt_nmf_consensus (const double *labels, size_t n_restarts, size_t n_columns)
{
  const size_t n = n_columns;
  PltNmfConsensus consensus = { n, g_new0 (double, n *n), g_new (size_t, n), 0, 0 };

  for (size_t i = 0; i < n; i++)
    for (const double *restart = labels; restart < labels + n_restarts * n; restart += n)
      for (size_t j = 0; j < n; j++)
        consensus.shares[i * n + j] += restart[i] == restart[j];
  for (size_t i = 0; i < n * n; i++)
    {
      consensus.shares[i] /= (double) n_restarts;
      consensus.dispersion += pow (2 * consensus.shares[i] - 1, 2);
    }
  consensus.dispersion /= (double) (n * n);
  link_columns (&consensus);
  return consensus;
}

void
plt_nmf_consensus_clear (PltNmfConsensus *consensus)
{
  g_free (consensus->shares);
  g_free (consensus->order);
}

size_t *
plt_nmf_subsample (size_t n_columns, size_t n_wanted, uint64_t seed)
{
  const PltRandom random = { seed, PLT_RANDOM_NMF_SUBSAMPLE };
  size_t *columns = g_new (size_t, n_wanted);

  for (size_t j = 0, n_taken = 0; n_taken < n_wanted; j++)
    if (plt_random_uniform (random, j) * (double) (n_columns - j) <= (double) (n_wanted - n_taken))
      columns[n_taken++] = j;
  return columns;
}
