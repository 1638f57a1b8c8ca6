/* A button whose popover gives tags to some runs and takes them away. Emits "tagged". */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_TAG_BUTTON (plt_tag_button_get_type ())
G_DECLARE_FINAL_TYPE (PltTagButton, plt_tag_button, PLT, TAG_BUTTON, AdwBin)

/* Returns: (transfer full): the PltRunEntry to tag, as the popover opens. */
typedef GPtrArray *(*PltChosenRunsFunc) (gpointer owner);

/* @owner must outlive the button. */
GtkWidget *plt_tag_button_new (PltRunStore *store, const char *label, PltChosenRunsFunc dup_runs,
                               gpointer owner);

/* Returns: (transfer full): every tag that a run has, sorted. */
GStrv plt_list_tags (PltRunStore *store);
