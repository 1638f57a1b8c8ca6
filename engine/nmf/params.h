/* NMF's table of parameters, and the combinations of them that are refused. */
#pragma once

#include "base/params.h"

extern const PltParam plt_nmf_params[];

/* As plt_params_check(). */
bool plt_nmf_check_params (const PltParams *params, const char **blamed_key, GError **error);
