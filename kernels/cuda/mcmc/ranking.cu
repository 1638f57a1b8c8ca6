/* Sorts draws[n_variables x n] into keys and tags of that shape, each row in rising order.
 *
 * All of a block's draws are sorted together by value, and then, stably, by variable. Unlike a
 * segmented sort, that fills the card whether the variables are few and long or many and short. */
#include "cuda/mcmc/ranking.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <utility>

namespace
{

/* A tag holds a draw's position, its variable, and a bit for each selection that it is outside. */
constexpr int32_t VARIABLE_BIT = 40, OUTSIDE_BIT = 56;
constexpr uint64_t POSITION_MASK = (uint64_t (1) << VARIABLE_BIT) - 1;

static_assert (PLT_CUDA_MAX_RANKED_VARIABLES <= 1 << (OUTSIDE_BIT - VARIABLE_BIT));

/* A thread for each draw, and a row of blocks for each variable. */
dim3
draw_grid (const PltCudaRanking *self)
{
  return dim3 (plt_divide_up (self->n, ITEM_THREADS), self->n_variables);
}

__global__ void
fill_score_table (double *table, size_t n)
{
  if (item_index () < n)
    table[item_index ()] = plt_score_table_entry (item_index (), n);
}

/* A row of blocks for each variable. */
__device__ __forceinline__ uint64_t
make_tag (size_t position, const PltCudaSpans &spans, size_t n_chains)
{
  const size_t chain = plt_span_find (spans.of[PLT_SELECT_ALL], n_chains, position);
  const PltRowSpan *halves = spans.of[PLT_SELECT_HALVES] + 2 * chain;

  /* Each selection lies within the one before. */
  const int32_t n_within = plt_span_has (spans.of[PLT_SELECT_ALL][chain], position)
                           + plt_span_has (spans.of[PLT_SELECT_COMMON][chain], position)
                           + plt_span_has (halves[0], position)
                           + plt_span_has (halves[1], position);
  return ~uint64_t (0) << (OUTSIDE_BIT + n_within) | uint64_t (blockIdx.y) << VARIABLE_BIT
         | position;
}

__global__ void
tag_draws (PltCudaRanking ranking, const double *draws, PltCudaSpans spans, size_t n_chains)
{
  const size_t position = item_index (), at = blockIdx.y * ranking.n + position;

  if (position >= ranking.n)
    return;
  ranking.keys[at] = plt_order_key (draws[at]);
  ranking.tags[at] = make_tag (position, spans, n_chains);
}

__global__ void
tag_kept_order (PltCudaRanking ranking, PltCudaSpans spans, size_t n_chains)
{
  const size_t at = blockIdx.y * ranking.n + item_index ();

  if (item_index () >= ranking.n)
    return;
  ranking.keys[at] = ranking.kept_keys[at];
  ranking.tags[at] = make_tag (ranking.kept_tags[at] & POSITION_MASK, spans, n_chains);
}

enum class SortBy
{
  KEYS,
  TAGS
};

/* Stable. With no workspace, it only finds out how much it needs. */
bool
sort_bits (PltCudaRanking *self, SortBy by, int32_t first_bit, int32_t n_bits, GError **error)
{
  cub::DoubleBuffer<uint64_t> keys (self->keys, self->spare_keys);
  cub::DoubleBuffer<uint64_t> tags (self->tags, self->spare_tags);
  const cudaError_t status = cub::DeviceRadixSort::SortPairs (
      self->sort_workspace, self->sort_workspace_bytes, by == SortBy::KEYS ? keys : tags,
      by == SortBy::KEYS ? tags : keys, self->n_variables * self->n, first_bit, first_bit + n_bits,
      self->device->stream);

  if (keys.Current () != self->keys)
    std::swap (self->keys, self->spare_keys);
  if (tags.Current () != self->tags)
    std::swap (self->tags, self->spare_tags);
  return plt_cuda_ok (status, error);
}

/* A block for each variable. */
__global__ void
accumulate_masses (PltCudaRanking ranking, PltWeights weights)
{
  using Scan = cub::BlockScan<PltMass, ITEM_THREADS>;
  __shared__ Scan::TempStorage shared;
  PltMass before = 0;

  for (size_t first = 0; first < ranking.n; first += ITEM_THREADS)
    {
      const size_t at = blockIdx.x * ranking.n + first + threadIdx.x;
      const bool is_draw = first + threadIdx.x < ranking.n;
      PltMass mass = is_draw ? plt_mass (weights, ranking.tags[at] & POSITION_MASK) : 0, total;

      Scan (shared).InclusiveSum (mass, mass, total);
      if (is_draw)
        ranking.masses[at] = before + mass;
      before += total;
      __syncthreads ();
    }
}

__global__ void
find_quantiles (PltCudaRanking ranking, PltQuantiles *quantiles)
{
  const size_t variable = item_index ();

  if (variable < ranking.n_variables)
    quantiles[variable] = plt_quantiles (ranking.sorted (variable));
}

/* A block for each variable, and a thread for each edge. */
__global__ void
find_rank_edges (PltCudaRanking ranking, PltRankEdges *edges)
{
  edges[blockIdx.x].least[threadIdx.x] =
      plt_rank_edge (ranking.sorted (blockIdx.x), threadIdx.x + 1);
}

struct Candidate
{
  double width;
  size_t index;
};

struct FirstNarrowest
{
  __device__ Candidate operator() (Candidate a, Candidate b) const
  {
    return b.width < a.width || (b.width == a.width && b.index < a.index) ? b : a;
  }
};

/* A block for each variable. */
__global__ void
find_hdi (PltCudaRanking ranking, PltInterval *intervals)
{
  using Reduce = cub::BlockReduce<Candidate, ITEM_THREADS>;
  __shared__ Reduce::TempStorage shared;
  const PltSorted sorted = ranking.sorted (blockIdx.x);
  const size_t n_candidates = plt_hdi_n_candidates (sorted);
  Candidate best = { INFINITY, 0 };

#pragma unroll 8
  for (size_t i = threadIdx.x; i < n_candidates; i += ITEM_THREADS)
    best = FirstNarrowest () (best, { plt_hdi_width (sorted, i), i });
  best = Reduce (shared).Reduce (best, FirstNarrowest ());
  if (threadIdx.x == 0)
    intervals[blockIdx.x] = plt_hdi_candidate (sorted, best.index);
}

/* Returns: how many of 0 to @n - 1 pass @test, which holds up to some point and then fails. */
template <typename Test>
__device__ __forceinline__ size_t
count_leading (size_t n, Test test)
{
  size_t low = 0;

  while (low < n)
    {
      const size_t middle = low + (n - low) / 2;

      if (test (middle))
        low = middle + 1;
      else
        n = middle;
    }
  return low;
}

/* Returns: how many of 0 to @n - 1 pass @test before the first fails; quick when none does. */
template <typename Test>
__device__ __forceinline__ size_t
count_ties (size_t n, Test test)
{
  return n > 0 && test (0) ? count_leading (n, test) : 0;
}

__device__ __forceinline__ void
write_score (const PltCudaRanking &ranking, size_t n_below, size_t n_tied, double *scores)
{
  const size_t position = ranking.tags[blockIdx.y * ranking.n + item_index ()] & POSITION_MASK;

  scores[blockIdx.y * ranking.n_draws + position] =
      plt_rank_score (ranking.score_table, ranking.n, n_below, n_tied);
}

__global__ void
score_ranks (PltCudaRanking ranking, double *scores)
{
  const uint64_t *sorted = ranking.keys + blockIdx.y * ranking.n;
  const size_t i = item_index ();

  if (i >= ranking.n)
    return;

  const uint64_t key = sorted[i];
  const size_t before = count_ties (i, [=] (size_t j) { return sorted[i - 1 - j] == key; });
  const size_t after =
      count_ties (ranking.n - 1 - i, [=] (size_t j) { return sorted[i + 1 + j] == key; });

  write_score (ranking, i - before, before + 1 + after, scores);
}

/* The draws nearer the median than this one, and those as near, are runs of the sorted draws, so
 * searches from this draw towards the other end find them without a second sort. Whatever NaNs do
 * to the searches, the counts stay within the row. */
__global__ void
score_folded_ranks (PltCudaRanking ranking, const PltQuantiles *quantiles, double *scores)
{
  const size_t i = item_index ();

  if (i >= ranking.n)
    return;

  const uint64_t *own = ranking.keys + blockIdx.y * ranking.n + i;
  const double median = quantiles[blockIdx.y].median, distance = plt_folded (*own, median);
  const int64_t inwards = plt_order_value (*own) < median ? 1 : -1;
  const size_t n_inner = inwards > 0 ? ranking.n - 1 - i : i;

  /* Of the j-th draw inwards from this one, positive on this side of the median. */
  const auto offset = [=] (int64_t j) {
    return inwards * (median - plt_order_value (own[inwards * (j + 1)]));
  };
  const size_t outer_ties =
      count_ties (ranking.n - 1 - n_inner, [=] (int64_t j) { return offset (-2 - j) == distance; });
  const size_t inner_ties = count_ties (n_inner, [=] (size_t j) { return offset (j) == distance; });
  const size_t n_nearer = count_leading (
      n_inner - inner_ties, [=] (size_t j) { return offset (inner_ties + j) > -distance; });
  const size_t n_passed = inner_ties + n_nearer;
  const size_t opposite_ties = count_ties (
      n_inner - n_passed, [=] (size_t j) { return offset (n_passed + j) == -distance; });

  write_score (ranking, n_nearer, outer_ties + 1 + inner_ties + opposite_ties, scores);
}

}

bool
plt_cuda_ranking_init (PltCudaRanking *self, PltCudaArena *arena, const PltChainLayout *layout,
                       size_t max_variables, GError **error)
{
  const size_t n_scores = layout->selections[PLT_SELECT_HALVES].n_draws;

  self->device = arena->device;
  self->n_variables = max_variables;
  self->n = self->n_draws = layout->selections[PLT_SELECT_ALL].n_draws;
  for (uint64_t **array : { &self->keys, &self->tags, &self->spare_keys, &self->spare_tags })
    *array = plt_cuda_take<uint64_t> (arena, max_variables, self->n);
  if (layout->needs & PLT_MCMC_SCANNED)
    for (uint64_t **array : { &self->kept_keys, &self->kept_tags })
      *array = plt_cuda_take<uint64_t> (arena, max_variables, self->n);
  self->score_table = plt_cuda_take<double> (arena, n_scores);
  if (!plt_cuda_arena_check (arena, error) || !sort_bits (self, SortBy::KEYS, 0, 64, error))
    return false;

  self->sort_workspace = plt_cuda_take<char> (arena, self->sort_workspace_bytes);
  if (!plt_cuda_arena_check (arena, error))
    return false;
  plt_cuda_ranking_fill_scores (self, n_scores);
  return true;
}

void
plt_cuda_ranking_fill_scores (const PltCudaRanking *self, size_t n)
{
  fill_score_table<<<n / ITEM_THREADS + 1, ITEM_THREADS, 0, self->device->stream>>> (
      self->score_table, n);
}

bool
plt_cuda_ranking_sort (PltCudaRanking *self, const double *draws, size_t n_variables,
                       PltCudaSpans spans, size_t n_chains, GError **error)
{
  self->n_variables = n_variables;
  self->n = self->n_draws;
  self->masses = nullptr;
  tag_draws<<<draw_grid (self), ITEM_THREADS, 0, self->device->stream>>> (*self, draws, spans,
                                                                          n_chains);
  return sort_bits (self, SortBy::KEYS, 0, 64, error)
         && (n_variables == 1
             || sort_bits (self, SortBy::TAGS, VARIABLE_BIT, g_bit_storage (n_variables - 1),
                           error));
}

bool
plt_cuda_ranking_keep (const PltCudaRanking *self, GError **error)
{
  const size_t n = self->n_variables * self->n;

  return plt_cuda_copy (self->device, self->kept_keys, self->keys, n, error)
         && plt_cuda_copy (self->device, self->kept_tags, self->tags, n, error);
}

void
plt_cuda_ranking_restore (PltCudaRanking *self, PltCudaSpans spans, size_t n_chains)
{
  self->n = self->n_draws;
  tag_kept_order<<<draw_grid (self), ITEM_THREADS, 0, self->device->stream>>> (*self, spans,
                                                                               n_chains);
}

/* A stable sort on one bit moves the draws that are outside past the end of the last row. */
bool
plt_cuda_ranking_narrow (PltCudaRanking *self, PltSelectionId selection, size_t n_kept,
                         GError **error)
{
  const bool ok =
      n_kept == self->n || sort_bits (self, SortBy::TAGS, OUTSIDE_BIT + selection, 1, error);

  self->n = n_kept;
  return ok;
}

void
plt_cuda_ranking_weigh (PltCudaRanking *self, PltWeights weights)
{
  self->masses = self->spare_keys;
  accumulate_masses<<<self->n_variables, ITEM_THREADS, 0, self->device->stream>>> (*self, weights);
}

void
plt_cuda_ranking_quantiles (const PltCudaRanking *self, PltQuantiles *quantiles)
{
  find_quantiles<<<plt_divide_up (self->n_variables, ITEM_THREADS), ITEM_THREADS, 0,
                   self->device->stream>>> (*self, quantiles);
}

void
plt_cuda_ranking_hdi (const PltCudaRanking *self, PltInterval *intervals)
{
  find_hdi<<<self->n_variables, ITEM_THREADS, 0, self->device->stream>>> (*self, intervals);
}

void
plt_cuda_ranking_edges (const PltCudaRanking *self, PltRankEdges *edges)
{
  find_rank_edges<<<self->n_variables, PLT_N_RANK_BINS - 1, 0, self->device->stream>>> (*self,
                                                                                        edges);
}

void
plt_cuda_ranking_score (const PltCudaRanking *self, double *scores)
{
  score_ranks<<<draw_grid (self), ITEM_THREADS, 0, self->device->stream>>> (*self, scores);
}

void
plt_cuda_ranking_score_folded (const PltCudaRanking *self, const PltQuantiles *quantiles,
                               double *scores)
{
  score_folded_ranks<<<draw_grid (self), ITEM_THREADS, 0, self->device->stream>>> (*self, quantiles,
                                                                                   scores);
}
