/* What the files that implement PltParams share, and what encoding one needs. */
#pragma once

#include "base/params.h"

/* Checks @text against the parameter's type and range. */
bool plt_param_accepts (const PltParam *param, const char *text, GError **error);

/* Returns: the index of the choice called @text, or -1. */
int32_t plt_param_find_choice (const PltParam *param, const char *text);

/* Returns: the value given or chosen, or NULL where the default stands. */
const char *plt_params_own_text (const PltParams *params, const char *key);

/* Puts the value of @param, which is @text or NULL, into its @field of @options. */
void plt_field_store (const PltField *field, const PltParam *param, const char *text,
                      void *options);
