/* The runs that a figure shows, each with a menu that puts another run in its place. */
#pragma once

#include "editor/proofer.h"

/* For the runs of one @panel, or of them all if that is -1. The rows do not follow the recipe. */
GtkWidget *plt_run_rows_new (PltProofer *proofer, ptrdiff_t panel);

/* Returns: (transfer none): the run that a recipe names by @reference, or NULL. */
PltRunEntry *plt_find_referenced_run (PltRunStore *runs, const char *reference);
