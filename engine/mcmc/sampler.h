/* What each chain says of itself: its length, and the sampler's own columns after the burn-in. */
#pragma once

#include "mcmc/study.h"

/* Fills study->chains, and reports it. */
bool plt_study_sampler (PltStudy *study, GError **error);

#define PLT_MAX_MARKED_DIVERGENCES ((size_t) 2000)

/* Returns: (transfer full): a PltDrawRange of one draw for each of the first @limit kept draws that
 * are divergent; or NULL. */
GArray *plt_study_find_divergences (const PltStudy *study, size_t limit, GError **error);
