/* What a fit leaves unexplained. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"

/* Reports the root mean square of X - W H in each row and column, leaving out missing entries.
 * Also reports each column's relative error, and puts it in @column_errors.
 * Collective if the fit is split; a failure is reported by the next collective.
 * Returns: the norm of X - W H over that of X. */
double plt_nmf_report_residuals (const PltNmfFit *fit, const PltNmfData *data,
                                 double *column_errors);
