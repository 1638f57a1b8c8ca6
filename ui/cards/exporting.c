#include "cards/exporting.h"

#include "base/message.h"
#include "figures/destination.h"
#include "io/bytes/save.h"
#include "plot-view/export-dialog.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* The window does not ask which figures to write, and nobody waits for them. */
#define MAX_ITEMS 50

typedef struct
{
  PltRunEntry *entry;
  const PltRun *run; /* Frozen. */
  char *path;
} Request;

static void
announce (GtkWidget *widget, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = g_strdup_printf (_ ("Exported to “%s”"), name);

  plt_show_toast (widget, text);
}

void
plt_export_plot (PltPlotView *view, const GPtrArray *entries, const char *stem)
{
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (entries);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (view)));
  GtkWidget *dialog = plt_export_dialog_new (
      window, plt_figure_ref (plt_plot_view_get_figure (view)), records, stem);

  plt_export_dialog_follow_view (PLT_EXPORT_DIALOG (dialog), view);
  plt_connect (dialog, "exported", announce, view);
  gtk_window_present (GTK_WINDOW (dialog));
}

static bool
write_to (const Request *request, const char *folder, const char *report, GError **error)
{
  const PltDestination destination = {
    .folder = folder, .format = PLT_EXPORT_PDF, .report = report, .figures.max_items = MAX_ITEMS
  };
  g_autofree char *notice = NULL;
  g_autoptr (JsonNode) written = plt_destination_write (&destination, request->run, &notice, error);

  return written != NULL;
}

/* Results get a new folder, so that nothing is in their way. It takes its name only when it is
 * whole.
 */
static void *
write_results (void *data, GError **error)
{
  const Request *request = data;
  g_autofree char *folder = plt_unused_path (request->path);
  g_autofree char *wanted_draft = g_strconcat (folder, ".partial", NULL);
  g_autofree char *draft = plt_unused_path (wanted_draft);

  return write_to (request, draft, NULL, error) && plt_move_file (draft, folder, error)
             ? g_steal_pointer (&folder)
             : NULL;
}

/* On the terminal, if the window has closed meanwhile. */
static void
report_failure (GtkWidget *widget, const PltRecord *record, const GError *error)
{
  const bool is_shown = gtk_widget_get_mapped (widget);
  g_autofree char *text = is_shown ? plt_message_with_labels (error->message, record->params)
                                   : plt_message_with_flags (error->message);

  if (is_shown)
    plt_show_error (widget, text);
  else
    g_printerr ("%s\n", text);
}

static void
on_written (void *widget, void *data, void *result, const GError *error)
{
  Request *request = data;
  g_autofree char *path = result;

  if (path != NULL)
    announce (widget, path);
  else
    report_failure (widget, request->run->record, error);
  plt_run_entry_thaw (request->entry);
  g_free (request->path);
}

/* Takes @path. */
static void
start_writing (GtkWidget *widget, PltRunEntry *entry, PltWorkFunc write, char *path)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ entry, plt_run_entry_freeze (entry), path };
  plt_in_background (widget, write, on_written, request, g_free);
}

void
plt_export_results (GtkWidget *widget, PltRunEntry *entry, const char *parent)
{
  g_autofree char *stem = plt_run_entry_dup_file_stem (entry);

  start_writing (widget, entry, write_results, g_build_filename (parent, stem, NULL));
}

static void *
write_report (void *data, GError **error)
{
  const Request *request = data;

  return write_to (request, NULL, request->path, error) ? g_strdup (request->path) : NULL;
}

void
plt_export_report (GtkWidget *widget, PltRunEntry *entry, const char *path)
{
  start_writing (widget, entry, write_report, g_strdup (path));
}
