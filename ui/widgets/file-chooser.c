#include "widgets/file-chooser.h"

#include <glib/gi18n.h>

typedef struct
{
  GWeakRef widget;
  PltChosenFunc on_chosen;
} Request;

char *
plt_file_location (GFile *file)
{
  char *path = g_file_get_path (file);

  return path != NULL ? path : g_file_get_uri (file);
}

static GStrv
chosen_paths (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  const guint n_files = g_list_model_get_n_items (files);
  GStrv paths = g_new0 (char *, n_files + 1);

  for (guint i = 0; i < n_files; i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      paths[i] = plt_file_location (file);
    }
  return paths;
}

static void
on_response (GtkFileChooserNative *chooser, int response, Request *request)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&request->widget);

  if (response == GTK_RESPONSE_ACCEPT && widget != NULL)
    {
      g_auto (GStrv) paths = chosen_paths (GTK_FILE_CHOOSER (chooser));

      if (paths[0] != NULL)
        request->on_chosen (widget, (const char *const *) paths);
    }
  g_weak_ref_clear (&request->widget);
  g_free (request);
  g_object_unref (chooser);
}

static GtkFileChooserNative *
new_chooser (GtkWidget *widget, const char *title, GtkFileChooserAction action, const char *accept)
{
  return gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)), action,
                                      accept, NULL);
}

/* Takes @chooser. */
static void
ask (GtkFileChooserNative *chooser, GtkWidget *widget, PltChosenFunc on_chosen)
{
  Request *request = g_new0 (Request, 1);

  g_weak_ref_init (&request->widget, widget);
  request->on_chosen = on_chosen;
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), request);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
plt_choose_data_files (GtkWidget *widget, PltChosenFunc on_chosen)
{
  GtkFileChooserNative *chooser =
      new_chooser (widget, _ ("Open Data"), GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Open"));

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  ask (chooser, widget, on_chosen);
}

void
plt_choose_data_folder (GtkWidget *widget, PltChosenFunc on_chosen)
{
  plt_choose_folder (widget, _ ("Open Folder"), on_chosen);
}

void
plt_choose_file (GtkWidget *widget, const char *title, PltChosenFunc on_chosen)
{
  ask (new_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Open")), widget, on_chosen);
}

void
plt_choose_folder (GtkWidget *widget, const char *title, PltChosenFunc on_chosen)
{
  ask (new_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Select")), widget,
       on_chosen);
}

void
plt_choose_save_path (GtkWidget *widget, const char *title, const char *name,
                      PltChosenFunc on_chosen)
{
  GtkFileChooserNative *chooser =
      new_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Save"));

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  ask (chooser, widget, on_chosen);
}
