#include "figures/destination.h"

#include "device/threads.h"
#include "error.h"
#include "figures/comparison.h"
#include "figures/presenter.h"
#include "figures/report.h"
#include "io/bytes/save.h"
#include "io/bytes/staging.h"
#include "run/result-folder.h"
#include "run/run-json.h"

#include <glib/gi18n.h>
#include <omp.h>
#include <unistd.h>

/* Each thread loads its own fonts, and a usual run has some forty files. */
#define MAX_THREADS 32

/* A folder that is not there yet will be made, so its nearest parent is asked. */
static bool
check_writable (const char *folder, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (folder);

  if (!g_file_test (folder, G_FILE_TEST_EXISTS) && !g_str_equal (parent, folder))
    return check_writable (parent, error);
  if (g_file_test (folder, G_FILE_TEST_IS_DIR) && access (folder, W_OK | X_OK) == 0)
    return true;

  g_autofree char *name = g_filename_display_name (folder);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s is not a folder that you can write in. Choose another."), name);
  return false;
}

static bool
names_figure (const char *name, const PltFigureSpec *spec, PltExportFormat format)
{
  g_autofree char *only = g_strdup_printf ("%s.%s", spec->key, plt_export_extension (format));
  g_autofree char *each = g_strdup_printf ("%s-*-*.%s", spec->key, plt_export_extension (format));

  return g_str_equal (name, only) || (spec->per_item && g_pattern_match_simple (each, name));
}

static bool
names_result (const char *name, const PltKind *kind, PltExportFormat format)
{
  for (const char *const *pattern = kind->result_files; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return true;
  for (const PltFigureSpec *spec = plt_presenter_for (kind)->figures; spec->key != NULL; spec++)
    if (names_figure (name, spec, format))
      return true;
  return g_str_equal (name, PLT_RUN_FILE);
}

static bool
check_folder (const PltDestination *destination, const PltKind *kind, const PltSources *sources,
              GError **error)
{
  g_autoptr (GPtrArray) names = plt_list_folder (destination->folder);

  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (destination->folder, names->pdata[i], NULL);

      if (names_result (names->pdata[i], kind, destination->format)
          && !plt_sources_check_output (sources, path, error))
        return false;
    }
  return check_writable (destination->folder, error);
}

static bool
check_report (const char *path, const PltSources *sources, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return plt_sources_check_output (sources, path, error)
         && plt_export_check_path (path, PLT_EXPORT_PDF, error) && check_writable (folder, error);
}

/* Returns: (transfer full): the report's name if it lies in the folder, or else NULL. */
static char *
name_report_in_folder (const PltDestination *destination)
{
  if (destination->report == NULL || destination->folder == NULL)
    return NULL;

  g_autoptr (GFile) report = g_file_new_for_path (destination->report);
  g_autoptr (GFile) folder = g_file_new_for_path (destination->folder);
  return g_file_has_parent (report, folder) ? g_file_get_basename (report) : NULL;
}

static bool
check_report_name (const PltDestination *destination, const PltKind *kind, GError **error)
{
  g_autofree char *name = name_report_in_folder (destination);

  if (name == NULL || !names_result (name, kind, destination->format))
    return true;

  g_autofree char *shown = g_filename_display_name (destination->report);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s is the name of one of the results. Give the report another."), shown);
  return false;
}

bool
plt_destination_check (const PltDestination *destination, const PltRecord *record, GError **error)
{
  g_autoptr (PltSources) sources = plt_sources_new (destination->history_path);

  plt_sources_add_run (sources, record);
  return (destination->folder == NULL || check_folder (destination, record->kind, sources, error))
         && check_report_name (destination, record->kind, error)
         && (destination->report == NULL || check_report (destination->report, sources, error));
}

static bool
write_report (const PltDestination *destination, const PltRun *run, const char *path,
              GError **error)
{
  const PltReportOptions options = { &destination->style, destination->report_figures,
                                     destination->report_selection };
  g_autofree char *folder = g_path_get_dirname (path);

  return plt_make_folder (folder, error) && plt_report_write (run, &options, path, error);
}

/* A report inside the folder is one of the run's files. Returns: (transfer full): where to write
 * it.
 */
static char *
place_report (const PltDestination *destination, const char *staging)
{
  g_autofree char *name = name_report_in_folder (destination);

  return name != NULL ? g_build_filename (staging, name, NULL) : g_strdup (destination->report);
}

/* A stored run may come from a larger machine. */
static int32_t
count_threads (const PltRun *run)
{
  return MIN (MIN (plt_params_threads (run->record->params), omp_get_num_procs ()), MAX_THREADS);
}

void
plt_destination_load_fonts (const PltRun *run)
{
  /* The first thread reads fontconfig's files, while the others would spin. */
  plt_export_load_fonts ();
#pragma omp parallel num_threads(count_threads(run))
  plt_export_load_fonts ();
}

/* Fails if the tables do. A failure of the figures or the report goes to @undrawn. */
static bool
write_files (const PltDestination *destination, const PltRun *run, const char *staging,
             char **notice, GError **undrawn, GError **error)
{
  g_autofree char *report =
      destination->report != NULL ? place_report (destination, staging) : NULL;
  g_autoptr (PltFigureFiles) figures = plt_figure_files_new (
      &run, 1, &destination->figures, staging, destination->format, &destination->style);
  bool has_tables = false;

  /* Threads that find no figure left take the CSV writer's tasks at the closing barrier. */
#pragma omp parallel num_threads(count_threads(run))
  {
#pragma omp single nowait
    has_tables = plt_run_write_results (run, staging, error);
#pragma omp single nowait
    if (report != NULL)
      write_report (destination, run, report, undrawn);
    plt_figure_files_write (figures);
  }
  *notice = plt_figure_files_tell_of_absent (figures);
  if (*undrawn == NULL)
    plt_figure_files_finish (figures, undrawn);
  return has_tables;
}

static JsonNode *
write_folder (const PltDestination *destination, const PltRun *run, char **notice, GError **error)
{
  g_autoptr (GTimer) clock = destination->is_timed ? g_timer_new () : NULL;
  g_autoptr (PltResultFolder) folder = plt_result_folder_open (
      destination->folder, (PltWriting){ count_threads (run), clock }, error);
  g_autoptr (GError) undrawn = NULL;

  if (folder == NULL
      || !write_files (destination, run, plt_result_folder_staging (folder), notice, &undrawn,
                       error))
    return NULL;

  g_autoptr (PltSources) sources = plt_sources_new (destination->history_path);
  plt_sources_add_run (sources, run->record);

  g_autofree char *of_folder = NULL;
  g_autoptr (JsonNode) object =
      plt_result_folder_publish (folder, run->record, sources, &of_folder, error);
  if (of_folder != NULL)
    {
      g_autofree char *of_figures = *notice;

      *notice = g_strjoin (" ", of_folder, of_figures, NULL);
    }
  if (object == NULL || undrawn == NULL)
    return g_steal_pointer (&object);
  g_propagate_prefixed_error (error, g_steal_pointer (&undrawn), "%s ",
                              _ ("The tables are written."));
  return NULL;
}

JsonNode *
plt_destination_write (const PltDestination *destination, const PltRun *run, char **notice,
                       GError **error)
{
  if (!plt_destination_check (destination, run->record, error))
    return NULL;
  if (destination->folder != NULL)
    return write_folder (destination, run, notice, error);
  return destination->report == NULL || write_report (destination, run, destination->report, error)
             ? plt_record_to_json (run->record)
             : NULL;
}

/* A run's figure and the one that compares runs may have one name. */
static bool
check_not_of_run (const char *folder, const char *path, GError **error)
{
  if (!plt_result_folder_lists (folder, path))
    return true;

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s is a figure of the run in that folder, and the comparison would replace it. "
                  "Write to another place."),
               name);
  return false;
}

bool
plt_destination_write_comparison (const PltDestination *destination, const PltRun *const *runs,
                                  size_t n_runs, char **notice, GError **error)
{
  g_autoptr (PltSources) sources = plt_sources_new (destination->history_path);
  g_autoptr (GPtrArray) specs = plt_comparison_specs (runs[0]->record->kind);
  g_autoptr (GPtrArray) names = plt_list_folder (destination->folder);

  for (size_t i = 0; i < n_runs; i++)
    plt_sources_add_run (sources, runs[i]->record);
  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (destination->folder, names->pdata[i], NULL);

      for (size_t k = 0; k < specs->len; k++)
        if (names_figure (names->pdata[i], specs->pdata[k], destination->format)
            && !(plt_sources_check_output (sources, path, error)
                 && check_not_of_run (destination->folder, path, error)))
          return false;
    }
  if (!plt_make_folder (destination->folder, error))
    return false;

  g_autoptr (PltFigureFiles) figures =
      plt_figure_files_new (runs, n_runs, &destination->figures, destination->folder,
                            destination->format, &destination->style);
#pragma omp parallel num_threads(count_threads(runs[0]))
  plt_figure_files_write (figures);
  *notice = plt_figure_files_tell_of_absent (figures);
  return plt_figure_files_finish (figures, error);
}
