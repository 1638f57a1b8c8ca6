/* A sortable table whose rows are PltRunEntry, each led by a check box. Emits "opened" with a row's
 * entry, and "sorted". */
#pragma once

#include "history/run-columns.h"
#include "history/run-entry.h"
#include "widgets/gradual-list.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_TABLE (plt_run_table_get_type ())
G_DECLARE_FINAL_TYPE (PltRunTable, plt_run_table, PLT, RUN_TABLE, AdwBin)

/* Takes @checks, which makes the first cell of each row: a box that begins with a GtkCheckButton,
 * which Space on the row toggles; it must not be "can-focus", or it would trap Tab. @check_all
 * heads that column. Several rows can be selected if
 * @is_multiple. */
PltRunTable *plt_run_table_new (GtkListItemFactory *checks, GtkWidget *check_all, bool is_multiple);

/* @entries may be NULL. */
void plt_run_table_set_entries (PltRunTable *self, GListModel *entries);

/* Takes @columns. The order of the rows is kept if its column is. */
void plt_run_table_set_columns (PltRunTable *self, GArray *columns);
const GArray *plt_run_table_get_columns (PltRunTable *self);

/* Returns: (transfer none): all the entries as they are sorted; and those that have rows by now. */
GListModel *plt_run_table_get_sorted (PltRunTable *self);
GtkSelectionModel *plt_run_table_get_selection (PltRunTable *self);

/* Returns: a name for the column that the rows are sorted by, which may be stored; or NULL. */
const char *plt_run_table_get_sort (PltRunTable *self, bool *is_descending);
void plt_run_table_set_sort (PltRunTable *self, const char *name, bool is_descending);

/* Makes a @change to the entries that may replace every row, as plt_feed_thin() does. */
void plt_run_table_change_rows (PltRunTable *self, PltFeedFunc change);

/* Sorts again, after values have changed. */
void plt_run_table_resort (PltRunTable *self);

bool plt_run_table_focus_rows (PltRunTable *self);

/* Returns: the height that would show the headings and @n_rows. */
int plt_run_table_measure (PltRunTable *self, guint n_rows);
