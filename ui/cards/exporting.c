#include "cards/exporting.h"

#include "base/message.h"
#include "editor/words.h"
#include "figures/destination.h"
#include "figures/presenter.h"
#include "io/bytes/save.h"
#include "recipe/proof.h"
#include "recipe/styles.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* The window does not ask which figures to write, and nobody waits for them. */
#define MAX_ITEMS 50

typedef struct
{
  PltRunEntry *entry;
  const PltRun *run; /* Frozen. */
  char *path;

  /* Of a report. */
  PltHistory *history;
  PltSelection selection;
  PltReportChoices *choices; /* Or NULL. */
} Request;

static bool
write_to (const Request *request, PltDestination destination, GError **error)
{
  g_autofree char *notice = NULL;

  destination.format = PLT_EXPORT_PDF;
  destination.figures.max_items = MAX_ITEMS;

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

  return write_to (request, (PltDestination){ .folder = draft }, error)
                 && plt_move_file (draft, folder, error)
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
    plt_announce_export (widget, path);
  else
    report_failure (widget, request->run->record, error);
  plt_run_entry_thaw (request->entry);
  g_clear_pointer (&request->choices, plt_report_choices_free);
  g_free (request->path);
}

/* Takes @path. */
static Request *
request_new (PltRunEntry *entry, char *path)
{
  Request *request = g_new0 (Request, 1);

  request->entry = entry;
  request->run = plt_run_entry_freeze (entry);
  request->path = path;
  return request;
}

void
plt_export_results (GtkWidget *widget, PltRunEntry *entry, const char *parent)
{
  g_autofree char *stem = plt_run_entry_dup_file_stem (entry);

  plt_in_background (widget, write_results, on_written,
                     request_new (entry, g_build_filename (parent, stem, NULL)), g_free);
}

static bool
compose_figures (const Request *request, GPtrArray *montages, GError **error)
{
  g_autoptr (PltPlotCache) cache = plt_plot_cache_new (request->history);

  for (guint i = 0; i < request->choices->recipes->len; i++)
    {
      const PltRecipe *recipe = request->choices->recipes->pdata[i];
      g_autoptr (GError) mistake = NULL;
      PltMontage *montage = plt_recipe_compose (recipe, cache, NULL, &mistake);

      if (montage == NULL)
        {
          g_autofree char *text = plt_word_mistake (mistake->message);

          g_set_error (error, mistake->domain, mistake->code, _ ("“%s” cannot be drawn. %s"),
                       plt_word_figure_name (recipe), text);
          return false;
        }
      g_ptr_array_add (montages, montage);
    }
  return true;
}

static void *
write_report (void *data, GError **error)
{
  const Request *request = data;
  g_autoptr (GPtrArray) montages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) plt_montage_free);
  PltDestination destination = { .report = request->path,
                                 .report_figures = montages,
                                 .report_selection = &request->selection };

  if (request->choices != NULL
      && !(plt_style_load (request->history, request->choices->style, &destination.style, error)
           && compose_figures (request, montages, error)))
    return NULL;
  return write_to (request, destination, error) ? g_strdup (request->path) : NULL;
}

void
plt_export_report (GtkWidget *widget, PltRunEntry *entry, const PltSelection *selection,
                   PltReportChoices *choices, const char *path)
{
  Request *request = request_new (entry, g_strdup (path));

  request->history =
      plt_run_store_get_history (plt_figure_store_get_runs (plt_figure_store_of (widget)));
  request->selection = selection != NULL ? *selection : plt_presenter_select (request->run);
  request->choices = choices;
  plt_in_background (widget, write_report, on_written, request, g_free);
}
