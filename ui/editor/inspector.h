/* The controls for the part of a figure that is selected, under a button for each panel and a menu
 * of its parts. Emits "selected" when the selection or its proof has changed. */
#pragma once

#include "editor/proofer.h"

#define PLT_TYPE_INSPECTOR (plt_inspector_get_type ())
G_DECLARE_FINAL_TYPE (PltInspector, plt_inspector, PLT, INSPECTOR, GtkBox)

PltInspector *plt_inspector_new (PltProofer *proofer);

/* Selects the part that holds @path; the empty path is the whole figure. If @path is a field's, as
 * a panel's title is, that takes the focus. */
void plt_inspector_select (PltInspector *self, const char *path);
const char *plt_inspector_get_selected (PltInspector *self);
