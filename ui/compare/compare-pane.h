/* One plot of a comparison, under the lists that choose what it shows. The first pane overlays the
 * runs that are checked. The second has the results against a parameter; or, where no parameter was
 * varied, another overlay. A pane with nothing to offer hides. */
#pragma once

#include "compare/compare-source.h"

#define PLT_TYPE_COMPARE_PANE (plt_compare_pane_get_type ())
G_DECLARE_FINAL_TYPE (PltComparePane, plt_compare_pane, PLT, COMPARE_PANE, GtkBox)

GtkWidget *plt_compare_pane_new (PltCompareSource *source, bool is_first);
