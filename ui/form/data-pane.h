/* The data's side of a form: the files, what they hold or why they are refused, and their table. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_DATA_PANE (plt_data_pane_get_type ())
G_DECLARE_FINAL_TYPE (PltDataPane, plt_data_pane, PLT, DATA_PANE, GtkBox)

/* Call it once. @source must outlive the pane. */
void plt_data_pane_set_source (PltDataPane *self, PltDataSource *source);

/* Opens the list of the columns. Returns: false if there are none. */
bool plt_data_pane_find_column (PltDataPane *self);
