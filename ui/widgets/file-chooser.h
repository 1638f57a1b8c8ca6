/* Asks for files or a folder. GtkFileChooserNative is deprecated in later GTK, so it stays here. */
#pragma once

#include <gtk/gtk.h>

/* Not called if the user cancels or the widget has gone. There is at least one path. */
typedef void (*PltChosenFunc) (GtkWidget *widget, const char *const *paths);

void plt_choose_data_files (GtkWidget *widget, PltChosenFunc on_chosen);
void plt_choose_data_folder (GtkWidget *widget, PltChosenFunc on_chosen);
void plt_choose_file (GtkWidget *widget, const char *title, PltChosenFunc on_chosen);
void plt_choose_folder (GtkWidget *widget, const char *title, PltChosenFunc on_chosen);

/* Offers the file name @name, and asks before an existing file is chosen. */
void plt_choose_save_path (GtkWidget *widget, const char *title, const char *name,
                           PltChosenFunc on_chosen);

/* Returns: (transfer full): the path of @file, or its address if it has none, so that the reader's
 * refusal can name it. */
char *plt_file_location (GFile *file);
