/* The books of a run: which fits are finished, the best of each rank, and what they add up to. All
 * of it is stored as it changes, so that a resumed run carries on from the same books. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"
#include "nmf/results.h"

typedef struct PltNmfLedger PltNmfLedger;

PltNmfLedger *plt_nmf_ledger_new (PltJob *job, const PltNmfData *data);
void plt_nmf_ledger_free (PltNmfLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfLedger, plt_nmf_ledger_free)

/* Returns: the matrix PLT_NMF_RANKS. */
const PltMatrix *plt_nmf_ledger_ranks (const PltNmfLedger *ledger);

/* Restarts and trials are each numbered from 1; see also PLT_NMF_DEFAULT_START. */
bool plt_nmf_ledger_has (const PltNmfLedger *ledger, size_t rank, int64_t number, bool is_trial);

/* Ranks are opened in order, and what follows is about the one that is open. */
void plt_nmf_ledger_open_rank (PltNmfLedger *ledger, size_t rank);

/* Normalises the @fits and enters the finished ones. One that was stopped stands as the rank's
 * result only while none is finished. */
void plt_nmf_ledger_add_restarts (PltNmfLedger *ledger, PltNmfFit *fits, size_t n_fits);
void plt_nmf_ledger_add_trial (PltNmfLedger *ledger, const PltNmfFit *fit);

/* Works out the consensus and the mean held-out error, once all the rank's fits are finished. */
void plt_nmf_ledger_close_rank (PltNmfLedger *ledger);
