/* Runs of one kind side by side: their key numbers, and the parameters in which they differ. */
#pragma once

#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_COMPARISON (plt_comparison_get_type ())
G_DECLARE_FINAL_TYPE (PltComparison, plt_comparison, PLT, COMPARISON, GtkBox)

/* Holds and follows @entries. */
GtkWidget *plt_comparison_new (GPtrArray *entries);
