/* The columns of a source's preview. It scrolls by whole rows and columns, as a spreadsheet does,
 * and has widgets only for those in sight, so the table's width costs nothing. It is one stop for
 * the Tab key; the arrows, Home, End and the page keys move within it. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_DATA_TABLE (plt_data_table_get_type ())
G_DECLARE_FINAL_TYPE (PltDataTable, plt_data_table, PLT, DATA_TABLE, GtkWidget)

/* @source must outlive the table, which hides itself while there are no columns. */
PltDataTable *plt_data_table_new (PltDataSource *source);

/* Brings @column into sight, and gives its role the focus if @takes_focus. */
void plt_data_table_go_to (PltDataTable *self, size_t column, bool takes_focus);
