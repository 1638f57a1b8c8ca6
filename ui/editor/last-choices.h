/* The format, width and style of the last export, and the editor's zoom, which are kept across
 * restarts. They are a convenience, so a failure to read or write them is not reported. */
#pragma once

#include "editor/figure-store.h"
#include "plot/export.h"

PltExportFormat plt_recall_format (void);
void plt_remember_format (PltExportFormat format);

/* Returns: (transfer full): the name of the last style, if @store still has it; or NULL. */
char *plt_recall_style (PltFigureStore *store);

/* Each returns (transfer full) @recipe: in the last style; at the last width. */
PltRecipe *plt_apply_last_style (PltFigureStore *store, const PltRecipe *recipe);
PltRecipe *plt_apply_last_width (const PltRecipe *recipe);

void plt_remember_width_and_style (const PltRecipe *recipe);

double plt_recall_zoom (void); /* 0 if none was chosen. */
void plt_remember_zoom (double zoom);
