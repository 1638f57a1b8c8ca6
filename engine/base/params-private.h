#pragma once

#include "backend.h"
#include "base/params.h"

/* Those that every kind has, beside the table reader's. */
extern const PltParam plt_common_params[];

/* That of a kind which can follow its files. */
extern const PltParam plt_follow_params[];

PltProducts plt_params_products (const PltParams *params);

/* As plt_params_check(), for those parameters. */
bool plt_check_common_params (const PltParams *params, const char **blamed_key, GError **error);

/* Checks @text against the parameter's type and range. */
bool plt_param_accepts (const PltParam *param, const char *text, GError **error);

/* Returns: the index of the choice called @text, or -1. */
int32_t plt_param_find_choice (const PltParam *param, const char *text);

/* Returns: the value given or chosen, or NULL where the default stands. */
const char *plt_params_own_text (const PltParams *params, const char *key);
