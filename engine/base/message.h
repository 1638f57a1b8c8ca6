/* An error, a notice or a verdict names a parameter by its key between special brackets, alone or
 * with a value:
 *
 *   "If they are data, use ⟦--header no⟧."
 *
 * It is passed on and stored in that form, and each front end words it when it is shown. */
#pragma once

#include "base/params.h"

/* Returns: (transfer full): "If they are data, use --header no."; NULL for NULL. */
char *plt_message_with_flags (const char *message);

/* Returns: (transfer full): "If they are data, use “Header: No”."; NULL for NULL. The labels are
 * those of @params, which may be NULL. ⟦--history⟧ and ⟦--out⟧ give the names of the window's
 * controls, and any other key is given as plain words. */
char *plt_message_with_labels (const char *message, const PltParams *params);

/* Returns: the first parameter of @params that @message names, or NULL. */
const PltParam *plt_message_find_param (const char *message, const PltParams *params);

/* Returns: (transfer full): as plt_message_with_labels(), for showing at the field of @param, so
 * without an opening "⟦--key⟧: ". */
char *plt_message_at_field (const char *message, const PltParams *params, const PltParam *param);

/* A remedy is a parameter with a value that it can take and does not have, or several such with
 * only a space between them.
 * Returns: (transfer full): a copy of @params with each remedy of @message applied, in order. */
GPtrArray *plt_message_list_remedies (const char *message, const PltParams *params);
