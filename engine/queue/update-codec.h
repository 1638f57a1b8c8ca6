/* A run's updates as bytes, to pass between the MPI processes of one build. They are encoded field
 * by field as a GVariant. Any thread. */
#pragma once

#include "run/run.h"

/* Each returns (transfer full). A refusal is not carried. */
GBytes *plt_update_encode (const PltUpdate *update);
PltUpdate *plt_update_decode (GBytes *encoded);

/* Returns: (transfer full): an encoded update that makes the whole of @run. */
GBytes *plt_run_encode (const PltRun *run);
