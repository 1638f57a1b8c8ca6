/* One column of the data table: a heading of its name, its role and a plot, above the cells that
 * are in sight. These are the lines of one label, since a label for each would be slow to scroll.
 */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_COLUMN_VIEW (plt_column_view_get_type ())
G_DECLARE_FINAL_TYPE (PltColumnView, plt_column_view, PLT, COLUMN_VIEW, GtkBox)

/* What all the columns of a table have in common. */
typedef struct
{
  size_t first_row, n_rows;
  int32_t row_height;
  int32_t n_name_lines;
} PltColumnLayout;

/* @source must outlive the view. */
PltColumnView *plt_column_view_new (PltDataSource *source);

/* @column is one of the source's preview. */
void plt_column_view_show (PltColumnView *self, size_t column, PltColumnLayout layout);

int32_t plt_column_view_measure_heading (PltColumnView *self);

/* Returns: (transfer none): the part that takes the focus, which is hidden if there are no roles.
 */
GtkWidget *plt_column_view_get_button (PltColumnView *self);

/* Has @label show @lines, which are the rows of @layout, and strikes out those that @report drops.
 */
void plt_label_set_rows (GtkLabel *label, const char *lines, const PltColumnReport *report,
                         PltColumnLayout layout);
