/* The rows of a form that list values for some parameters, to be tried in every combination. Emits
 * "changed". */
#pragma once

#include "base/params.h"

#include <adwaita.h>

#define PLT_TYPE_SWEEP_ROWS (plt_sweep_rows_get_type ())
G_DECLARE_FINAL_TYPE (PltSweepRows, plt_sweep_rows, PLT, SWEEP_ROWS, AdwExpanderRow)

PltSweepRows *plt_sweep_rows_new (const PltParams *params);

/* Returns: (transfer full): the axes as plt_sweep_expand() takes them; there may be none. */
GStrv plt_sweep_rows_dup_axes (PltSweepRows *self);
