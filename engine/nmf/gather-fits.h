/* Brings the fits that were dealt out to the shard that keeps the books. */
#pragma once

#include "nmf/fit.h"

/* Returns: (transfer full): an empty array that owns its PltNmfFits. */
GArray *plt_nmf_batch_new (void);

/* A collective. The first shard gets the fits of each other's @batch, in a new batch that is added
 * to
 * @batches. They are given the job and the X of @model. */
bool plt_nmf_gather_batches (PltTeam *team, const GArray *batch, const PltNmfFit *model,
                             GPtrArray *batches, GError **error);
