/* Statistics of MCMC draws, a block of variables at a time. Always float64. docs/mcmc-statistics.md
 * defines them. A variable's results do not depend on the block that it comes in. */
#pragma once

#include "backend.h"
#include "shared/mcmc/bins.h"
#include "shared/mcmc/moments.h"
#include "shared/mcmc/spectrum.h"

G_BEGIN_DECLS

/* The columns of a summary. engine/mcmc/results.c has the names that they are stored under. */
typedef enum
{
  PLT_SUMMARY_MEAN,
  PLT_SUMMARY_SD,
  PLT_SUMMARY_Q5,
  PLT_SUMMARY_MEDIAN,
  PLT_SUMMARY_Q95,
  PLT_SUMMARY_HDI_LOW,
  PLT_SUMMARY_HDI_HIGH,
  PLT_SUMMARY_MCSE,
  PLT_SUMMARY_ESS_BULK,
  PLT_SUMMARY_ESS_TAIL,
  PLT_SUMMARY_RHAT,
  PLT_SUMMARY_LOWEST,
  PLT_SUMMARY_HIGHEST,

  /* What R-hat is judged with. The runs of release 0.1.0 lack these. */
  PLT_SUMMARY_DEFINED_RHAT, /* R-hat, or the bulk's alone if ties leave no folded one. */
  PLT_SUMMARY_TAU_WITHIN,   /* The ranks' autocorrelation time, were the chains to agree. */
  PLT_SUMMARY_ESS_OF_RANKS, /* The bulk ESS, or the folded ranks' if that is known and less. */
  PLT_SUMMARY_DRIFT,   /* In sds, between the ranks of all first halves and of all second halves. */
  PLT_SUMMARY_OUTLIER, /* Of many chains, the index of the one farthest from the rest, */
  PLT_SUMMARY_OUTLIER_SDS, /* and how far, in standard deviations of a chain's mean. */
  PLT_N_SUMMARY_COLUMNS
} PltSummaryColumn;

/* An R-hat up to this is never a warning. */
#define PLT_SOUND_RHAT 1.01

/* The shortest chain that gives each diagnostic. */
#define PLT_MIN_DRAWS_FOR_RHAT 4
#define PLT_MIN_DRAWS_FOR_ESS 6

/* What an analysis must be ready for, beyond the operations that any can do. */
typedef enum
{
  PLT_MCMC_PLAIN = 0,
  PLT_MCMC_SORTED = 1 << 0, /* Takes five times the memory. */
  PLT_MCMC_JOINT = 1 << 1,  /* One block holds all the variables. */

  /* Summaries that take less time, as they leave some diagnostics undefined. */
  PLT_MCMC_ONLY_ESS = 1 << 2,  /* No MCSE or R-hat. */
  PLT_MCMC_ONLY_BULK = 1 << 3, /* Nor tail ESS. */
  PLT_MCMC_ONLY_RHAT = 1 << 4, /* No MCSE or tail ESS. */

  /* The diagnostics halve each chain at its own middle, and do not cut all to the shortest. With
   * weights, only the CPU can do this. */
  PLT_MCMC_EVERY_DRAW = 1 << 5,

  PLT_MCMC_SCANNED = 1 << 6,     /* With PLT_MCMC_SORTED: for stretches, instead of summaries. */
  PLT_MCMC_RESIDENT = 1 << 7,    /* The draws to load are in a PltResidentDraws, not on the host. */
  PLT_MCMC_LIBRARY_FFT = 1 << 8, /* Autocorrelations through cuFFT, for the benchmark to compare. */
} PltMcmcNeeds;

/* The most draws that a variable of a scanned analysis may have. */
#define PLT_MAX_SCANNED_DRAWS ((size_t) UINT32_MAX)

/* A chain here is any stretch of draws: a sampler's chain, a part of one, or a batch. */
typedef struct
{
  size_t n_variables, n_chains;
  const size_t *lengths; /* Of each chain; at least 1. */
  size_t n_lags;         /* Autocorrelations are for lags 0 to n_lags - 1. May be 0. */
  PltMcmcNeeds needs;

  /* NULL, or one for each draw of the chains laid end to end, lasting as long as the analysis. They
   * are positive, and scaled so that their sum is the effective number of draws. Weighted draws
   * have an MCSE, ESS and R-hat only with PLT_MCMC_EVERY_DRAW, and must not be autocorrelated or
   * have their ranks counted. */
  const double *weights;
} PltMcmcShape;

/* An analysis. Each back end puts this first in a struct of its own. */
typedef struct
{
  size_t block_size; /* The most variables that it takes at once: a fraction of a second's work. */
} PltMcmc;

typedef struct
{
  size_t start, length;
} PltRowSpan;

typedef struct
{
  double bulk, tail;
} PltEffectiveSizes;

/* Draws that stay on a device with a memory of its own, so that each is uploaded once however many
 * analyses load it. The back end puts this first in a struct of its own. */
typedef struct
{
  const double *values; /* In the device's memory. */
  double *stage;        /* On the host: where to put the next values to send. Any thread. */
} PltResidentDraws;

struct PltMcmcOps
{
  /* These three are NULL on a device that works in the host's memory. A stage has room for
   * @stage_size values. */
  PltResidentDraws *(*reserve_draws) (PltDevice *device, size_t n_values, size_t stage_size,
                                      GError **error);
  void (*free_draws) (PltResidentDraws *resident);

  /* Starts to upload @n_values of the stage to the places from @first on, and sets another stage to
   * fill meanwhile. */
  bool (*send_draws) (PltResidentDraws *resident, size_t first, size_t n_values, GError **error);

  PltMcmc *(*create) (PltDevice *device, const PltMcmcShape *shape, GError **error);
  void (*free) (PltMcmc *mcmc);

  /* Sets the block that the other operations work on. @draws, n_variables x n_chains, points to
   * the first draw of each; it and the draws must last until the next load. */
  bool (*load) (PltMcmc *mcmc, const double *const *draws, size_t n_variables, GError **error);

  /* Fills @moments, n_variables x n_chains. */
  bool (*measure) (PltMcmc *mcmc, PltMoments *moments, GError **error);

  /* Leaves its result on the device. */
  bool (*autocorrelate) (PltMcmc *mcmc, GError **error);

  /* Fills @by_lag, n_variables x n_chains x plt_n_lags_read(), with lags 0, @step, 2 @step and so
   * on. NaN stands for a lag beyond the chain's end, and for all of a chain that is constant or not
   * finite. */
  bool (*read_autocorrelations) (PltMcmc *mcmc, size_t step, double *by_lag, GError **error);

  /* For chains of one length. Fills @powers, n_variables x n_chains x PLT_N_FREQUENCIES, with the
   * sums of the squared moduli of each chain's transform over its plt_frequency_bins(). */
  bool (*sum_powers) (PltMcmc *mcmc, double *powers, GError **error);

  /* Fills @histograms, n_variables x n_chains x (PLT_N_BINS + 1), over each variable's range. */
  bool (*count_values) (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                        GError **error);

  /* Sorted. Fills @summaries, n_variables x PLT_N_SUMMARY_COLUMNS. */
  bool (*summarise) (PltMcmc *mcmc, double *summaries, GError **error);

  /* After summarise(), whose sort finds them. Fills @edges, one for each variable. */
  bool (*read_rank_edges) (PltMcmc *mcmc, PltRankEdges *edges, GError **error);

  /* Fills @histograms, n_variables x n_chains x (PLT_N_RANK_BINS + 1), with each chain's ranks
   * among all the draws, which have those @edges. */
  bool (*count_ranks) (PltMcmc *mcmc, const PltRankEdges *edges, PltMass *histograms,
                       GError **error);

  /* Scanned, and without weights. Fills @sizes, one for each variable, with what a summary of one
   * of @stretches from each chain would have. Each starts so many draws into its chain. @only is
   * PLT_MCMC_ONLY_ESS or PLT_MCMC_ONLY_BULK. All the calls on a block share one sort. */
  bool (*measure_stretches) (PltMcmc *mcmc, const PltRowSpan *stretches, PltMcmcNeeds only,
                             PltEffectiveSizes *sizes, GError **error);

  /* Joint. Fills @histograms, plt_n_pairs() x (PLT_N_CELLS + 1). */
  bool (*count_pairs) (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                       GError **error);

  /* Joint. Fills the lower triangle of @sums, n_variables x n_variables, with the weighted sums of
   * products of deviations from @means. */
  bool (*sum_products) (PltMcmc *mcmc, const double *means, double *sums, GError **error);
};

static inline size_t
plt_n_lags_read (size_t n_lags, size_t step)
{
  return (n_lags + step - 1) / step;
}

G_END_DECLS
