/* An interval or a limit as papers write it, in TeX, with the digits that its width warrants. */
#pragma once

#include "mcmc/intervals.h"

/* Returns: (transfer full): "0.315^{+0.007}_{-0.008}" about the @median, "3.14\pm 0.40", "<1.97",
 * or "[2.1, 2.9]" if the median lies outside; or NULL if there is no constraint. */
char *plt_constraint_to_tex (PltCredibleInterval interval, double median);
