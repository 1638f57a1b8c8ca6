/* One row of a sweep: a parameter, and the values to try. A wrong value is explained in the row.
 * Names are tried against the files, in the background. Emits "changed" at every edit, and when
 * what is known of the values changes. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_SWEEP_AXIS (plt_sweep_axis_get_type ())
G_DECLARE_FINAL_TYPE (PltSweepAxis, plt_sweep_axis, PLT, SWEEP_AXIS, GtkListBoxRow)

/* Offers the parameters that @source has now. It must outlive the row. */
PltSweepAxis *plt_sweep_axis_new (PltDataSource *source);

/* Returns: (transfer full): "rank=2,4,8", or NULL if no parameter is chosen. */
char *plt_sweep_axis_dup_text (PltSweepAxis *self);

/* Returns: what is wrong, as "Rank: Give a whole number."; or NULL. */
const char *plt_sweep_axis_get_problem (PltSweepAxis *self);

/* Whether some names have yet to be tried. */
bool plt_sweep_axis_is_checking (PltSweepAxis *self);
