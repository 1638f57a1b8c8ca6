/* Turns a fit into what is shown: components scaled, sorted and labelled. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"

/* Scales each column of W to sum to 1, and H to make up for it. A dead component, which adds
 * nothing to W H, becomes zero in both, unless W is held fixed.
 * Returns: how many are dead. */
size_t plt_nmf_normalise (PltNmfFit *fit);

/* Reports the factors of a normalised fit as its rank's result, the heaviest component first. A
 * fixed W keeps its order and its names. Unless @w is NULL, it gets a copy of the W reported. */
void plt_nmf_report_factors (const PltNmfFit *fit, const PltNmfData *data, PltMatrix **w);
