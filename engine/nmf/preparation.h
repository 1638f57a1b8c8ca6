/* Filters the rows of X and transforms its entries, in place and on the threads of @cpu. Missing
 * entries stay missing and enter no statistic, and a sparse X stays sparse. */
#pragma once

#include "backend.h"
#include "io/matrix/array.h"
#include "nmf/preparation-params.h"

/* Sets the negative entries to 0. A floor will raise them, and the steps before it take none. */
void plt_nmf_clip_negative (const PltDevice *cpu, PltArray *array);

/* Takes the steps that the parameters of @reading ask for, with a notice of what each leaves.
 * @array is the whole of X, from the file called @name. @unlisted is as in PltNmfMatrix. */
bool plt_nmf_prepare (const PltDevice *cpu, PltArray *array, double unlisted, const char *name,
                      const PltReading *reading, GError **error);
