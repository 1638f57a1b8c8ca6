/* The commands that compute. */
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "core/paths.h"
#include "error.h"
#include "figures/presenter.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Asked beforehand, so that nobody waits an hour to hear it. Makes nothing. */
static bool
check_out_folder (const char *folder, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (folder);

  if (!g_file_test (folder, G_FILE_TEST_EXISTS) && !g_str_equal (parent, folder))
    return check_out_folder (parent, error);
  if (g_file_test (folder, G_FILE_TEST_IS_DIR) && access (folder, W_OK | X_OK) == 0)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s is not a folder that you can write in. Give another with --out."), folder);
  return false;
}

static bool
prepare (const PltOptions *options, PltParams *params, GError **error)
{
  return plt_options_apply (options, params, error)
         && (options->out == NULL || check_out_folder (options->out, error));
}

static PltExit
exit_status (const PltOptions *options, const PltRecord *record)
{
  const bool was_read = record->data_description != NULL;

  if (record->status == PLT_STATUS_STOPPED)
    return PLT_EXIT_STOPPED;
  if (record->status == PLT_STATUS_FINISHED)
    return options->strict && record->has_warnings ? PLT_EXIT_WARNINGS : PLT_EXIT_DONE;
  return record->error_code == PLT_ERROR_USAGE || record->error_code == PLT_ERROR_INPUT
                 || (record->error_code == PLT_ERROR_MEMORY && !was_read)
             ? PLT_EXIT_REFUSED
             : PLT_EXIT_FAILED;
}

/* A run that made nothing leaves the folder, and the results that it may hold, alone. */
static bool
export_if_asked (const PltOptions *options, const PltRun *run)
{
  g_autoptr (GError) error = NULL;

  if (options->out == NULL
      || g_hash_table_size (run->matrices) + g_hash_table_size (run->files) == 0
      || plt_presenter_export (run, options->out, options->format, &error))
    return true;
  plt_complain (error);
  plt_print_line (stderr, _ ("To try again: plateau-cli export %jd --out DIR"),
                  (intmax_t) run->record->id);
  return false;
}

static void
report_while_following (const PltRun *run, const void *data)
{
  const PltOptions *options = data;

  export_if_asked (options, run);
  if (options->json)
    return;
  plt_print_result (run);
  putchar ('\n');
  fflush (stdout);
}

static PltExit
report (const PltOptions *options, const PltRun *run)
{
  const bool failed = run->record->status == PLT_STATUS_FAILED;
  const bool exported = export_if_asked (options, run);

  if (failed)
    plt_print_line (stderr, "plateau-cli: %s", run->record->verdict);
  if (options->json)
    plt_print_json (plt_record_to_json (run->record));
  else if (!failed)
    plt_print_result (run);
  return exported ? exit_status (options, run->record) : PLT_EXIT_FAILED;
}

static PltExit
compute (const PltOptions *options, PltHistory *history, PltParams *params, GStrv paths)
{
  const PltWatcher watcher = { history, report_while_following, options };
  g_autoptr (GError) error = NULL;

  if (!prepare (options, params, &error))
    return plt_complain (error);

  g_autoptr (PltRun) run =
      plt_watch_new_run (&watcher, params, (const char *const *) paths, &error);
  return run != NULL ? report (options, run) : plt_complain (error);
}

PltExit
plt_command_job (const PltOptions *options, PltHistory *history)
{
  g_autoptr (PltParams) params = plt_params_new (options->kind);
  g_auto (GStrv) paths = g_strdupv (options->arguments);
  int64_t id = 0;

  if (options->kind->source_kind != NULL && !g_file_test (paths[0], G_FILE_TEST_EXISTS)
      && plt_options_id (options, 0, &id, NULL))
    {
      g_free (paths[0]);
      paths[0] = plt_path_of_run (id);
    }
  return compute (options, history, params, paths);
}

PltExit
plt_command_rerun (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);

  if (run == NULL)
    return plt_complain (error);

  g_autoptr (PltParams) params = plt_params_copy_given (run->record->params);
  g_auto (GStrv) paths = plt_record_paths (run->record);
  g_clear_pointer (&run, plt_run_free);
  return compute (options, history, params, paths);
}

PltExit
plt_command_resume (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);

  if (run == NULL)
    return plt_complain (error);

  g_autoptr (PltParams) params = plt_params_copy (run->record->params);
  if (!prepare (options, params, &error)
      || !plt_watch_resumed_run (&(PltWatcher){ .history = history }, run, params, &error))
    return plt_complain (error);
  return report (options, run);
}

static PltExit
run_example (const PltOptions *options, PltHistory *history, const PltKind *kind,
             const PltExample *example)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = plt_example_unpack (kind, example, &error);
  g_autofree char *folder =
      options->out != NULL ? g_build_filename (options->out, example->key, NULL) : NULL;
  g_autoptr (PltParams) params = plt_example_params (kind, example);
  PltOptions own = *options;

  if (path == NULL)
    return plt_complain (error);
  own.out = folder;

  const PltExit status = compute (&own, history, params, (char *[]){ path, NULL });
  if (folder != NULL && status == PLT_EXIT_DONE)
    plt_print_line (stdout, _ ("Its results and figures are in %s"), folder);
  putchar ('\n');
  fflush (stdout);
  return status;
}

static PltExit
refuse_example (const char *key)
{
  g_autoptr (GString) keys = g_string_new (NULL);

  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    for (const PltExample *example = (*kind)->examples; example != NULL && example->key != NULL;
         example++)
      g_string_append_printf (keys, "%s%s", keys->len > 0 ? ", " : "", example->key);
  plt_print_line (stderr, _ ("plateau-cli: There is no example “%s”. Give one of %s."), key,
                  keys->str);
  return PLT_EXIT_REFUSED;
}

/* With no name, the first example of each kind. */
PltExit
plt_command_examples (const PltOptions *options, PltHistory *history)
{
  const char *wanted = options->arguments[0];
  PltExit status = PLT_EXIT_DONE;

  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    for (const PltExample *example = (*kind)->examples; example != NULL && example->key != NULL;
         example++)
      {
        if (wanted != NULL && g_str_equal (wanted, example->key))
          return run_example (options, history, *kind, example);
        if (wanted == NULL && example == (*kind)->examples && status == PLT_EXIT_DONE)
          status = run_example (options, history, *kind, example);
      }
  return wanted != NULL ? refuse_example (wanted) : status;
}
