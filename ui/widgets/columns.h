/* What a GtkColumnView lacks in GTK 4.8. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Takes @factory. The heading of a column of numbers stands to the right, as they do.
 * Returns: (transfer none): the column. */
GtkColumnViewColumn *plt_columns_append (GtkColumnView *view, const char *heading,
                                         GtkListItemFactory *factory, bool is_number);

/* Returns: (transfer none): the button that heads the last column. */
GtkWidget *plt_columns_get_last_heading (GtkColumnView *view);

/* Returns: (transfer none): the list of rows, which has the actions "list.*". */
GtkWidget *plt_columns_get_rows (GtkColumnView *view);

/* Lets a click or a key on the last column's heading sort by it. @compare is NULL if the model
 * sorts itself, by plt_columns_find_sorted(). */
void plt_columns_let_last_sort (GtkColumnView *view, GCompareDataFunc compare, void *data);

/* Returns: (transfer none): the column that the view's @sorter goes by, or NULL. */
GtkColumnViewColumn *plt_columns_find_sorted (GtkSorter *sorter, bool *is_descending);

/* Lets Ctrl+click add a row to the selection, or take it out. */
void plt_columns_mend_ctrl_click (GtkColumnView *view);

/* Makes a box whose only child is a check box that shows and changes whether @cell is selected. */
GtkWidget *plt_columns_check_new (GtkListItem *cell);

/* Gives a screen reader the @name of the row of @cell, since the row is what takes the focus. */
void plt_columns_name_row (GtkListItem *cell, const char *name);

/* Removes all but the first column. */
void plt_columns_trim (GtkColumnView *view);

/* Makes Tab leave @rows, a list of any length, at once. The arrows move within it. */
void plt_make_one_tab_stop (GtkWidget *rows);

/* Calls @act for @keys, such as "space|Return", before @widget or its children see them. */
void plt_capture_keys (GtkWidget *widget, const char *keys, GtkShortcutFunc act, void *data);
