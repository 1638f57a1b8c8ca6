/* A kind's whole set of parameters: its own, the table reader's and those that every kind has. */
#pragma once

#include "backend.h"
#include "base/common-options.h"

/* Holds the defaults. */
PltParams *plt_params_new (const PltKind *kind);

/* Checks the values against each other. On failure @blamed_key, which may be NULL, gets the key of
 * the one to change. */
bool plt_params_check (const PltParams *params, const char **blamed_key, GError **error);

PltProducts plt_params_products (const PltParams *params);
