/* Draws that fit a GPU are uploaded once, and stay there for all the passes of a run. Each shard
 * keeps the whole chains of its own variables. */
#pragma once

#include "mcmc/study.h"

/* Sets study->residence, unless the device is the CPU or is short of room. Collective. */
bool plt_study_upload (PltStudy *study, GError **error);

void plt_residence_free (PltResidence *residence);

/* Returns: where the device has the first draw of @window, for one of the shard's own variables. */
const double *plt_residence_find (const PltResidence *residence, size_t variable,
                                  PltDrawRange window);
