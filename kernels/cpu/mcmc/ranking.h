/* One variable's n draws, sorted. One sort gives the quantiles, the highest-density interval, the
 * ranks and the folded ranks (those of the distances from the median). */
#pragma once

#include "cpu/device.h"
#include "cpu/mcmc/scorer.h"
#include "shared/mcmc/chain-layout.h"

typedef struct
{
  size_t n;
  uint64_t *keys;    /* In rising order. */
  size_t *positions; /* Where each came from. */
  uint64_t *spare_keys;
  size_t *spare_positions;
  PltMass *masses; /* In the spare keys, once the draws are weighed. */
} PltRanking;

#define plt_ranking_init PLT_VARIANT (plt_ranking_init)
#define plt_ranking_sort PLT_VARIANT (plt_ranking_sort)
#define plt_ranking_narrow PLT_VARIANT (plt_ranking_narrow)
#define plt_ranking_weigh PLT_VARIANT (plt_ranking_weigh)
#define plt_ranking_hdi PLT_VARIANT (plt_ranking_hdi)
#define plt_ranking_score PLT_VARIANT (plt_ranking_score)
#define plt_ranking_score_folded PLT_VARIANT (plt_ranking_score_folded)

void plt_ranking_init (PltRanking *ranking, PltCpuArena *arena, size_t max_draws);
void plt_ranking_sort (PltRanking *ranking, const double *draws, size_t n);

/* Drops the draws outside @selection. @innermost is from plt_chain_layout_classify(). */
void plt_ranking_narrow (PltRanking *ranking, const uint8_t *innermost, PltSelectionId selection);

void plt_ranking_weigh (PltRanking *ranking, PltWeights weights);

static inline PltSorted
plt_ranking_sorted (const PltRanking *ranking)
{
  return (PltSorted){ ranking->keys, ranking->masses, ranking->n };
}

PltInterval plt_ranking_hdi (const PltRanking *ranking);

/* Each writes the normal score of every draw at its position in @scores. */
void plt_ranking_score (const PltRanking *ranking, const PltScorer *scorer, double *scores);
void plt_ranking_score_folded (PltRanking *ranking, double median, const PltScorer *scorer,
                               double *scores);
