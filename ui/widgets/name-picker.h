/* A popover with a list of names to search and pick from. Emits "picked" with the name's index, as
 * a guint, once it has closed. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define PLT_TYPE_NAME_PICKER (plt_name_picker_get_type ())
G_DECLARE_FINAL_TYPE (PltNamePicker, plt_name_picker, PLT, NAME_PICKER, GtkPopover)

/* Copies @names, and @is_ticked, which has a value for each or is NULL. An empty name is shown as
 * a column's number. */
GtkWidget *plt_name_picker_new (const char *const *names, const bool *is_ticked);

/* For picking several, from a list with ticks: a pick turns its tick over, and it does not close.
 */
void plt_name_picker_keep_open (PltNamePicker *self);
