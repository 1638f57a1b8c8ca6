/* A run's updates as bytes, to pass between the ranks of one build. */
#pragma once

#include "run/run.h"

/* Each returns (transfer full). A refusal is not carried. */
GBytes *plt_update_encode (const PltUpdate *update);
PltUpdate *plt_update_decode (GBytes *parcel);

/* Returns: (transfer full): the parcel of an update that makes the whole of @run. */
GBytes *plt_run_encode (const PltRun *run);
