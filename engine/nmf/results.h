/* What an NMF run stores, and the files that are made of it. */
#pragma once

#include "job/job.h"

/* Each rank has its own of these matrices. All but the first and the last four tell of the best
 * restart, with its components scaled and sorted. */
#define PLT_NMF_CURVES "curves"                     /* Every restart's points, as they came. */
#define PLT_NMF_FACTOR_W "W"                        /* A row for each row of X. */
#define PLT_NMF_FACTOR_H "H"                        /* A row for each component. */
#define PLT_NMF_ROW_RESIDUALS "row-residuals"       /* Root mean squares, in one column. */
#define PLT_NMF_COLUMN_RESIDUALS "column-residuals" /* Root mean squares, in one column. */
#define PLT_NMF_COLUMN_ERRORS "column-errors" /* Relative, in one column. Not in older runs. */
#define PLT_NMF_TOTALS "totals"               /* The sums of H's rows. Not in older runs. */
#define PLT_NMF_CLUSTERS "clusters"       /* For each finished restart, each column's component. */
#define PLT_NMF_CONSENSUS "consensus"     /* In the order of its clustering. */
#define PLT_NMF_STABILITY "stability"     /* Each component's silhouette, in one column. */
#define PLT_NMF_CONSENSUS_W "W_consensus" /* Each component's median over the restarts. */

#define PLT_NMF_COSINES "cosines" /* Of a sparse refit: each sample's with its fit. */

/* With a reference: a row for each component, and a column for each of the reference's. */
#define PLT_NMF_MATCH_COSINES "match-cosines"
#define PLT_NMF_MATCH_SHARES "match-shares" /* In its decomposition. */

/* Credible bounds, by PltNmfBound. */
extern const char *const plt_nmf_w_bound_names[2], *const plt_nmf_h_bound_names[2];

/* Restarts are numbered from 1. The start that the run would have had without them competes under
 * this number, and has no part in consensus. */
#define PLT_NMF_DEFAULT_START 0

enum
{
  PLT_NMF_CURVE_RESTART,
  PLT_NMF_CURVE_ITERATION,
  PLT_NMF_CURVE_OBJECTIVE,
  PLT_NMF_N_CURVE_COLUMNS
};

/* Returns: (transfer full): an empty matrix with the columns of PLT_NMF_CURVES. */
PltMatrix *plt_nmf_curve_new (void);

/* The run's one matrix of this name has a row for each rank begun, labelled as “rank 4”. */
#define PLT_NMF_RANKS "ranks"

/* The columns of PLT_NMF_RANKS. NaN is what has not been computed. */
typedef enum
{
  PLT_NMF_RANK,
  PLT_NMF_OBJECTIVE,
  PLT_NMF_COPHENETIC,
  PLT_NMF_DISPERSION,
  PLT_NMF_HELD_OUT,
  PLT_NMF_HELD_OUT_ERROR,
  PLT_NMF_ELBO,
  PLT_NMF_RELATIVE_ERROR,
  PLT_NMF_BEST_RESTART,
  PLT_NMF_ITERATIONS,
  PLT_NMF_DEAD_COMPONENTS,
  PLT_NMF_HALT, /* A PltHalt; NaN if the best was stopped. */

  /* Not in older runs, so read these with plt_nmf_rank_value(). */
  PLT_NMF_MEAN_STABILITY,
  PLT_NMF_CV_ERROR,     /* As a share of rank 1's. */
  PLT_NMF_CV_ERROR_SE,  /* Of its difference from the best rank's. */
  PLT_NMF_BEATS_RANK_1, /* 1 if its error is lower by more than chance, else 0. */
  PLT_NMF_N_RANK_COLUMNS
} PltNmfRankColumn;

double plt_nmf_rank_value (const PltMatrix *ranks, size_t row, PltNmfRankColumn column);

/* Whether the column is for users, and not the run's own bookkeeping. */
bool plt_nmf_is_exported (PltNmfRankColumn column);

/* Returns: (transfer full): the matrix PLT_NMF_RANKS, with no rows. */
PltMatrix *plt_nmf_ranks_new (void);

/* Returns: the run's matrix of @name at @rank, or NULL. */
const PltMatrix *plt_nmf_result (const PltRun *run, const char *name, size_t rank);

void plt_nmf_add_result (PltJob *job, const char *name, size_t rank, PltMatrix *rows,
                         PltRowsFlags flags);

/* Returns: (transfer full): the rank's curves, one restart after another; or NULL. */
PltMatrix *plt_nmf_sorted_curves (const PltRun *run, size_t rank);

bool plt_nmf_write_results (const PltRun *run, const char *folder, GError **error);
