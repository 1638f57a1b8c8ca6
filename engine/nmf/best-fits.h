/* Records which fits of a run are finished, the best of each rank, and each rank's consensus and
 * held-out error. All of it is stored as it changes, so that a resumed run repeats no finished
 * fit. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"
#include "nmf/results.h"

typedef struct PltNmfBestFits PltNmfBestFits;

PltNmfBestFits *plt_nmf_best_fits_new (PltJob *job, const PltNmfOptions *options,
                                       const PltNmfData *data);
void plt_nmf_best_fits_free (PltNmfBestFits *best_fits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfBestFits, plt_nmf_best_fits_free)

/* Returns: the matrix PLT_NMF_RANKS. */
const PltMatrix *plt_nmf_best_fits_ranks (const PltNmfBestFits *best_fits);

/* Restarts and held-out fits are each numbered from 1; see also PLT_NMF_DEFAULT_START. */
bool plt_nmf_best_fits_has (const PltNmfBestFits *best_fits, size_t rank, int64_t number,
                            bool holds_out);

/* Ranks are opened in rising order. Adding and closing act on the open one. */
void plt_nmf_best_fits_open_rank (PltNmfBestFits *best_fits, size_t rank);

/* Normalises the @fits and enters the finished ones. One that was stopped stands as the rank's
 * result only while none is finished. */
void plt_nmf_best_fits_add_restarts (PltNmfBestFits *best_fits, PltNmfFit *fits, size_t n_fits);
void plt_nmf_best_fits_add_held_out (PltNmfBestFits *best_fits, const PltNmfFit *fit);

/* Stores what a resumed run needs to find the open rank's stability. */
void plt_nmf_best_fits_pause (PltNmfBestFits *best_fits);

/* Works out the consensus, the stability and the held-out error, once all the rank's fits are
 * finished. */
void plt_nmf_best_fits_close_rank (PltNmfBestFits *best_fits);
