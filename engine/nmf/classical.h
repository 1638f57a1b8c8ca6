/* Fits by HALS or multiplicative updates: opens the device, makes the starts and iterates. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"

/* Returns: how many fits like @fit to advance together, or 0 if the device will not open. */
size_t plt_nmf_plan_classical (const PltNmfFit *fit, GError **error);

/* The @fits differ only in their starts. */
bool plt_nmf_fit_classical (PltNmfFit *fits, size_t n_fits, const PltNmfGiven *given,
                            GError **error);
