/* The state of classical NMF on a GPU, for a batch of starts that share X. X is cut into bands
 * of consecutive rows if the card cannot hold all of it. */
#pragma once

#include "cuda/nmf/resident.cuh"

namespace variant_nmf
{

constexpr int32_t UPDATE_THREADS = 256;

/* Points of each start that the card keeps between two readings. */
constexpr int64_t MAX_POINTS = 1024;

/* Of a side B: B'B for beta 2, or one line of its column sums. */
struct Summary
{
  int32_t n_lines;
  uint32_t n_chunks;
  double *parts; /* n_starts x n_chunks x n_lines x width */
  real *totals;  /* n_starts x n_lines x width */
};

/* How a side's components are stepped: all by one rule, or each by its own. */
struct Rules
{
  NmfRule common;
  NmfRule *each; /* NULL, or n_starts x width. */

  __device__ __forceinline__ NmfRule at (const Factor &factor, uint32_t start, uint32_t k) const
  {
    return each != nullptr ? each[start * factor.width + k] : common;
  }
};

/* The components' sums over all rows of all shards. */
struct Measures
{
  NmfMeasure *totals; /* PLT_NMF_N_SIDES x n_starts x width; NULL if nothing needs them. */
  uint32_t n_starts;
  int32_t width;

  __host__ __device__ __forceinline__ NmfMeasure &at (PltNmfSide side, uint32_t start,
                                                      int32_t k) const
  {
    return totals[(size_t{ n_starts } * side + start) * width + k];
  }
};

struct Side
{
  Factor factor;
  Rules rules;
  Summary summary;   /* It has no lines if the pass sums the denominators, or does without. */
  uint32_t n_blocks; /* Of the HALS step. */

  real *earlier; /* If nmf_keeps_factors(), the factor at the end of the last period. */
  real *stepped; /* If it extrapolates, the factor as the last iteration but one left it. */
  uint32_t n_measured_chunks;
  NmfMeasure *measured_chunks; /* n_starts x n_measured_chunks x width */
};

/* Some rows of X, which are on the card together. */
struct Band
{
  PltNmfMatrix by_side[PLT_NMF_N_SIDES]; /* On the host. If it is sparse, H's is the transpose. */
  Pass passes[PLT_NMF_N_SIDES], scoring;
  size_t first_score; /* Among the parts of the divergence. */
};

struct Solver
{
  PltCudaDevice *device;
  PltTeam *team;
  PltCudaArena arena;
  PltNmfSettings settings;
  NmfRoute route;
  int32_t width;
  bool (*plan_tiles) (const PltCudaDevice *device, Pass *pass, GError **error);
  bool suits_codes, encodes_x; /* It does if the card has room too. */
  uint32_t n_starts;
  Side sides[PLT_NMF_N_SIDES];

  const Resident *resident; /* If not NULL, it is the single band. */

  /* A single band stays on the card. Several take turns in two buffers, so X crosses once in an
   * iteration, and a band crosses while the one before it is worked on. */
  Band *bands;
  size_t n_bands;
  cudaStream_t bus;
  cudaEvent_t vacated, arrived;
  GPtrArray *host_arrays;
  const void *pinned;

  /* With several bands or shards, H's numerators, any denominators and then W's summary. */
  real *totals;
  size_t n_totals;
  double *score_totals; /* n_starts, for the divergence across shards. */

  real *residuals;                        /* For masked HALS: a line of X for each block. */
  uint32_t *largest_ordinal, *loses_bits; /* For encoding X. */

  Measures measures;

  /* They begin with the divergence from zeros, where those are skipped. */
  Parts divergences;
  uint32_t n_zero_blocks;

  Report *reports;
  PltPoint *points; /* MAX_POINTS x n_starts */
  cudaGraphExec_t period;

  /* A summary is too small to fill the card, so it runs beside a pass. */
  cudaStream_t aside;
  cudaEvent_t fork, join;

  /* The host's own. */
  int64_t iteration; /* Of the starts that have not halted. */
  bool has_final_scores;
  Report last_reports[PLT_NMF_MAX_STARTS];
};

inline bool
is_masked_hals (const Solver &solver)
{
  return solver.route.is_masked && solver.settings.method == PLT_NMF_HALS;
}

/* Plans the passes and takes all memory, with X in as few bands as will fit. */
bool lay_out (Solver *solver, const PltNmfProblem *problem, GError **error);
void clear_layout (Solver *solver);

/* Queues a band's copy to the card. */
bool queue_band (const Band &band, cudaStream_t stream, GError **error);

/* Sets the width, the kernels for tiles, and whether codes suit X. */
void choose_arithmetic (Solver *solver, const PltNmfProblem *problem);

/* Fills in the codes of a single band, which is on the card. If they would lose what its products
 * keep, its passes read X after all. */
bool encode_x (Solver *solver, GError **error);

/* Queues the iterations up to and including @last, and the points that they add to the curves. */
bool queue_up_to (Solver *solver, int64_t last, GError **error);

/* Scores every start, even after a halt. This has no say in halting. */
bool queue_final_score (const Solver &solver, GError **error);

} // namespace variant_nmf
