/* Sends the fits that each shard made to shard 0, which records them. */
#pragma once

#include "nmf/fit.h"

/* Returns: (transfer full): an empty array that owns its PltNmfFits. */
GArray *plt_nmf_batch_new (void);

/* Collective. For each other shard's @batch, shard 0 adds a copy to @batches, whose fits have the
 * job, the options and the X of @model. */
bool plt_nmf_gather_batches (PltTeam *team, const GArray *batch, const PltNmfFit *model,
                             GPtrArray *batches, GError **error);
