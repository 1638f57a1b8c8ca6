/* A sweep: one run for each combination of the values listed for some parameters. */
#pragma once

#include "base/params.h"

#define PLT_MAX_SWEEP_RUNS 1000

/* Each of @axes is "key=value,value,...", and the last varies fastest. Every combination is
 * checked, and named after @paths and its values.
 * Returns: (transfer full): a PltParams for each. */
GPtrArray *plt_sweep_expand (const PltParams *base, const char *const *axes,
                             const char *const *paths, GError **error);
