/* Recognises a long table, with a column of variables' names and one of their values. Every job
 * spreads it before the columns get their roles. */
#pragma once

#include "io/roles/roles.h"

/* Whether a long table of such @rows may call its column of names, or of values, @name. */
bool plt_names_long_variables (const char *name, PltRowMeaning rows);
bool plt_names_long_values (const char *name);

/* Replaces a long @table, which must be whole, by one with a column for each variable; with a
 * notice. That one cannot be extended. After a failure @table is NULL. */
bool plt_table_spread_if_long (PltTable **table, PltRowMeaning rows, const PltReading *reading,
                               GError **error);
