/* NMF's parameters, and what they come to. */
#pragma once

#include "job/job.h"

extern const PltParam plt_nmf_params[];

bool plt_nmf_check_params (const PltParams *params, const char **blamed_key, GError **error);

/* Inclusive. */
typedef struct
{
  size_t first, last;
} PltNmfRange;

/* Reads "4" or "2:6": whole numbers from 1, the first no greater than the last. */
bool plt_nmf_parse_range (const char *text, PltNmfRange *range);

PltNmfRange plt_nmf_ranks (const PltParams *params);
bool plt_nmf_is_survey (const PltParams *params);
bool plt_nmf_is_bayesian (const PltParams *params);
bool plt_nmf_has_given_factors (const PltParams *params);

/* Whether the solver wants X as floats. */
bool plt_nmf_takes_singles (const PltParams *params);

/* Whether the run is one fit, of a kind that can work on a share of X's rows. */
bool plt_nmf_can_split (const PltParams *params, bool has_missing);

/* The beta of the classical solvers' loss. */
double plt_nmf_beta (const PltParams *params);

/* Whether there is an L1 penalty under the KL loss, which is linear in the sum of W H already. */
bool plt_nmf_l1_only_rescales (const PltParams *params);

/* Whether the fits at @rank include PLT_NMF_DEFAULT_START, once the method is chosen. */
bool plt_nmf_adds_default_start (const PltParams *params, size_t rank, size_t shorter_side);

/* Settles "solver", "init", "restarts" and "rank-by", for a matrix whose shorter side is this. */
void plt_nmf_choose_method (PltJob *job, size_t shorter_side);
