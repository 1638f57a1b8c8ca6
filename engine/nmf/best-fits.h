/* The books of a run: which fits are finished, the best of each rank, and what they add up to. All
 * of it is stored as it changes, so that a resumed run carries on from the same books. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"
#include "nmf/results.h"

typedef struct PltNmfBestFits PltNmfBestFits;

PltNmfBestFits *plt_nmf_best_fits_new (PltJob *job, const PltNmfData *data);
void plt_nmf_best_fits_free (PltNmfBestFits *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfBestFits, plt_nmf_best_fits_free)

/* Returns: the matrix PLT_NMF_RANKS. */
const PltMatrix *plt_nmf_best_fits_ranks (const PltNmfBestFits *ledger);

/* Restarts and trials are each numbered from 1; see also PLT_NMF_DEFAULT_START. */
bool plt_nmf_best_fits_has (const PltNmfBestFits *ledger, size_t rank, int64_t number,
                            bool is_trial);

/* Ranks are opened in order, and what follows is about the one that is open. */
void plt_nmf_best_fits_open_rank (PltNmfBestFits *ledger, size_t rank);

/* Normalises the @fits and enters the finished ones. One that was stopped stands as the rank's
 * result only while none is finished. */
void plt_nmf_best_fits_add_restarts (PltNmfBestFits *ledger, PltNmfFit *fits, size_t n_fits);
void plt_nmf_best_fits_add_held_out (PltNmfBestFits *ledger, const PltNmfFit *fit);

/* Works out the consensus and the mean held-out error, once all the rank's fits are finished. */
void plt_nmf_best_fits_close_rank (PltNmfBestFits *ledger);
