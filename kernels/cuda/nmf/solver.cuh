/* Classical NMF on a GPU, for a batch of starts. */
#pragma once

#include "cuda/nmf/pass.cuh"

namespace variant_nmf
{

constexpr int32_t UPDATE_THREADS = 256;

/* Points of each start that the card keeps between two readings. */
constexpr int64_t MAX_POINTS = 1024;

/* Partial sums of one number, a block's each. */
struct Parts
{
  double *values; /* n_starts x n */
  size_t n;
};

struct Side
{
  Pass pass; /* It has a kernel only if cuBLAS or masked HALS does not do its work. */
  NmfRule rule;
  uint32_t n_blocks; /* Of the kernels that leave a sum for each block. */
  size_t first_part; /* Where those sums go. */
};

struct Solver
{
  PltCudaDevice *device;
  PltCudaArena arena;
  cublasHandle_t blas; /* For beta 2 with nothing missing. */
  PltNmfSettings settings;
  NmfRoute route;
  uint32_t n_starts;
  Side sides[PLT_NMF_N_SIDES];
  real *summary;   /* Of the other side B, rank x width: B'B for beta 2, or its column sums. */
  real *residuals; /* For masked HALS: a line of X for each block. */
  Pass scoring;
  Parts violations, penalties;
  Parts from_zeros; /* Where zeros are skipped, the divergence from a matrix of them. */
  Report *reports;
  PltPoint *points; /* MAX_POINTS x n_starts */
  cudaGraphExec_t period;

  /* The host's own. */
  int64_t iteration; /* Of the starts that have not halted. */
  bool has_final_scores;
  Report last_reports[PLT_NMF_MAX_STARTS];
};

inline bool
sweeps_masked (const Solver &solver)
{
  return solver.route.is_masked && solver.settings.method == PLT_NMF_HALS;
}

/* Queues the iterations up to and including @last, and the points that they add to the curves. */
bool queue_up_to (Solver *solver, int64_t last, GError **error);

/* A score that is not @for_curve is taken even after a halt, and has no say in halting. */
void queue_score (const Solver &solver, bool for_curve);

} // namespace variant_nmf
