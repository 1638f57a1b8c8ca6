/* Runs on made-up data for recipes to name: in tests, in the fuzzer and in the benchmark. */
#pragma once

#include "recipe/plot-cache.h"

/* Writes their inputs into @folder, and stores these in @history, which is new:
 *
 *   1     a network, of the sequences `circle` and `=1+1`, with the channels `x` and `y`
 *   2, 3  four chains each, of `omegam`, `sigma8`, `$x$`, `<b>` and `=1+1`
 *   4     factorisations of ranks 2 and 3
 *
 * The network has @length iterations, and a chain @length draws.
 * Returns: (transfer full): a PltRun for each, or NULL. */
GPtrArray *plt_make_sample_runs (PltHistory *history, const char *folder, size_t length,
                                 GError **error);

/* Returns: (transfer full): a cache that has those runs and no history, or NULL. */
PltPlotCache *plt_cache_sample_runs (size_t length, GError **error);
