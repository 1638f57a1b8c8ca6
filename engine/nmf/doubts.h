/* Reasons not to trust a fit that converged. Each function adds its sentences to a verdict's @text,
 * and returns whether it had any. */
#pragma once

#include "nmf/data.h"
#include "nmf/results.h"

/* Whether the objectives in @ranks speak against the rank in @row. */
bool plt_nmf_doubt_rank (GString *text, const PltNmfOptions *options, const PltNmfData *data,
                         const PltMatrix *ranks, size_t row);

/* Whether a few columns of the file outweigh the rest, as ids and positions do. */
bool plt_nmf_doubt_balance (GString *text, const PltNmfOptions *options, const PltNmfData *data);
