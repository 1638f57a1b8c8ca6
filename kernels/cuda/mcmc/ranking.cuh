/* A block's draws[n_variables x n], with each variable's sorted. One sort gives the quantiles, the
 * highest-density interval, the ranks and the folded ranks. Every pointer is to the card's memory,
 * and the functions only launch their work. */
#pragma once

#include "cuda/device.cuh"
#include "cuda/mcmc/rows.cuh"
#include "shared/mcmc/order.h"

constexpr size_t PLT_CUDA_MAX_RANKED_VARIABLES = 4096;

/* Starts zeroed. */
struct PltCudaRanking
{
  PltCudaDevice *device;
  size_t n_draws; /* Of a variable, before any narrowing. */
  double *score_table;
  char *sort_workspace;
  size_t sort_workspace_bytes;

  size_t n_variables, n; /* The keys are n_variables x n, each row in rising order. */
  uint64_t *keys, *tags; /* A tag says where its key came from. */
  uint64_t *spare_keys, *spare_tags;
  uint64_t *kept_keys, *kept_tags; /* In a scanned analysis, the order of all the draws. */
  PltMass *masses;                 /* In the spare keys, once the draws are weighed. */

  __device__ PltSorted sorted (size_t variable) const
  {
    return { keys + variable * n, masses != nullptr ? masses + variable * n : nullptr, n };
  }
};

bool plt_cuda_ranking_init (PltCudaRanking *ranking, PltCudaArena *arena,
                            const PltChainLayout *layout, size_t max_variables, GError **error);

/* The selections that the draws can be narrowed to are @spans, of @n_chains. */
bool plt_cuda_ranking_sort (PltCudaRanking *ranking, const double *draws, size_t n_variables,
                            PltCudaSpans spans, size_t n_chains, GError **error);

/* In a scanned analysis, straight after the sort. */
bool plt_cuda_ranking_keep (const PltCudaRanking *ranking, GError **error);

/* Goes back to the order that was kept, with other selections. */
void plt_cuda_ranking_restore (PltCudaRanking *ranking, PltCudaSpans spans, size_t n_chains);

/* Drops the draws outside @selection, which follows the last one and has @n_kept of each variable.
 */
bool plt_cuda_ranking_narrow (PltCudaRanking *ranking, PltSelectionId selection, size_t n_kept,
                              GError **error);

/* Fills the table for the scores of @n ranks, at most as many as the layout's halves have. */
void plt_cuda_ranking_fill_scores (const PltCudaRanking *ranking, size_t n);

void plt_cuda_ranking_weigh (PltCudaRanking *ranking, PltWeights weights);

/* Each gives one result for each variable. */
void plt_cuda_ranking_quantiles (const PltCudaRanking *ranking, PltQuantiles *quantiles);
void plt_cuda_ranking_hdi (const PltCudaRanking *ranking, PltInterval *intervals);
void plt_cuda_ranking_edges (const PltCudaRanking *ranking, PltRankEdges *edges);

/* Each writes the plt_rank_score() of every draw at its place in @scores, laid out as the draws. */
void plt_cuda_ranking_score (const PltCudaRanking *ranking, double *scores);
void plt_cuda_ranking_score_folded (const PltCudaRanking *ranking, const PltQuantiles *quantiles,
                                    double *scores);

/* Returns: room for as many values as the draws, which is free until the next sort or narrowing. */
static inline double *
plt_cuda_ranking_spare (const PltCudaRanking *ranking)
{
  return reinterpret_cast<double *> (ranking->spare_keys);
}
