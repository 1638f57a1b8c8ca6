/* The rows of a form that list values for some parameters, to be tried in every combination. Emits
 * "changed". */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_SWEEP_ROWS (plt_sweep_rows_get_type ())
G_DECLARE_FINAL_TYPE (PltSweepRows, plt_sweep_rows, PLT, SWEEP_ROWS, AdwExpanderRow)

/* @source must outlive the rows. */
PltSweepRows *plt_sweep_rows_new (PltDataSource *source);

/* Returns: (transfer full): the axes as plt_sweep_expand() takes them; there may be none. */
GStrv plt_sweep_rows_dup_axes (PltSweepRows *self);

/* Returns: the first wrong value, as "Rank: Give a whole number."; or NULL. */
const char *plt_sweep_rows_get_problem (PltSweepRows *self);

/* Whether some names have yet to be tried against the files. */
bool plt_sweep_rows_are_checking (PltSweepRows *self);
