/* Compares ranks by how well their fits predict the entries that each fold hides.
 * docs/nmf-methods.md has the rules. */
#pragma once

#include "nmf/data.h"
#include "nmf/results.h"

/* A rank with this error is not recommended. Below it, a rank may have weak components, which cost
 * about as much to estimate as they gain. */
#define PLT_NMF_WORSE_THAN_RANK_1 1.05

/* A large X needs only some of the folds. */
int64_t plt_nmf_count_folds (const PltNmfData *data);

/* Returns: the options of a fold's fit at @rank, in a run that has @options. */
PltNmfOptions plt_nmf_fold_options (const PltNmfOptions *options, size_t rank, size_t shorter_side);

/* Fills in the cross-validation's columns in the first @n_rows of @ranks. @folds has a row for each
 * fit: its rank, and then its plt_nmf_fold_errors(). It has every fold of those ranks and rank 1.
 */
void plt_nmf_score_folds (const PltMatrix *folds, PltMatrix *ranks, size_t n_rows);

/* Whether the rank in @row predicts as well as that in @best, which has the least error. */
bool plt_nmf_predicts_as_well (const PltMatrix *ranks, size_t row, size_t best);
