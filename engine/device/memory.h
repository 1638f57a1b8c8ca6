/* How much memory a run may use. Sizes are doubles, which an estimate cannot overflow. Any thread.
 */
#pragma once

#include "backend.h"
#include "base/params.h"

/* Returns: the bytes that --memory-limit allows each shard, or INFINITY. */
double plt_memory_limit (const PltParams *params);

/* Returns: the bytes of the host that this process may use: the least of the limit and its share of
 * the machine or of the batch job. An open device's allowance is its memory_bytes. */
double plt_memory_on_host (const PltParams *params);

/* Refuses a run that needs more than there is on @device, or on the host if that is NULL, and gives
 * the figure. */
bool plt_memory_require (const PltParams *params, const PltDevice *device, double n_bytes,
                         GError **error);

/* Refuses an input that is about to be read and cannot fit. The limit binds it only if no GPU may
 * take the run, since a GPU's limit is on the card. */
bool plt_memory_require_for_input (const PltParams *params, double n_bytes, GError **error);

/* Checks a size as typed, such as "2GB". */
bool plt_accepts_memory_size (const char *text, GError **error);
