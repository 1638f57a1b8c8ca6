/* The commands that compute. */
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/figure-flag.h"
#include "cli/outputs.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "device/processes.h"
#include "error.h"
#include "figures/destination.h"
#include "io/bytes/pipes.h"
#include "run/inputs.h"
#include "run/sweep.h"

#include <glib/gi18n.h>

static bool
prepare (const PltOptions *options, const PltHistory *history, PltParams *params,
         const char *const *paths, GError **error)
{
  return plt_options_apply (options, params, error)
         && (options->spans_kinds
             || plt_check_figure_flag (options, plt_params_kind (params), false, error))
         && plt_check_outputs (options, history, params, paths, error);
}

/* Does nothing unless @path, which may be NULL, is a pipe. */
static bool
keep_pipe (const char *path, GError **error)
{
  g_autofree char *absolute = path != NULL ? plt_absolute_path (path) : NULL;

  if (absolute == NULL || !plt_names_pipe (absolute))
    return true;
  if (plt_processes () != NULL && plt_processes ()->team.n_shards > 1)
    plt_refuse_input (error, _ ("a pipe reaches only one of the MPI ranks. Save the data in a "
                                "file that all can read."));
  else if (plt_pipe_keep (absolute, error))
    return true;

  g_autofree char *name = g_filename_display_name (path);
  g_prefix_error (error, "%s: ", name);
  return false;
}

static bool
keep_pipes (const PltParams *params, const char *const *paths, GError **error)
{
  bool ok = true;

  for (; ok && *paths != NULL; paths++)
    ok = keep_pipe (*paths, error);
  for (size_t i = 0; ok && i < plt_params_count (params); i++)
    if (plt_params_nth (params, i)->type == PLT_PARAM_FILE)
      ok = keep_pipe (plt_params_text (params, plt_params_nth (params, i)->key), error);
  return ok;
}

static gboolean
has_several_rows (void *name, void *matrix, void *unused)
{
  return ((const PltMatrix *) matrix)->n_rows > 1;
}

/* A job may put up a table's first row before it finds that it cannot start. */
static bool
has_results (const PltRun *run)
{
  if (g_hash_table_size (run->files) > 0)
    return true;
  return run->record->status == PLT_STATUS_FAILED
             ? g_hash_table_find (run->matrices, has_several_rows, NULL) != NULL
             : g_hash_table_size (run->matrices) > 0;
}

static PltExit
exit_status (const PltOptions *options, const PltRun *run)
{
  const PltRecord *record = run->record;

  if (record->status == PLT_STATUS_STOPPED)
    return PLT_EXIT_STOPPED;
  if (record->status == PLT_STATUS_FINISHED)
    return options->strict && record->has_warnings ? PLT_EXIT_WARNINGS : PLT_EXIT_DONE;
  return record->error_code == PLT_ERROR_USAGE || record->error_code == PLT_ERROR_INPUT
                 || (record->error_code == PLT_ERROR_MEMORY && !has_results (run))
             ? PLT_EXIT_REFUSED
             : PLT_EXIT_FAILED;
}

typedef struct
{
  const PltOptions *options;
  const PltHistory *history;
  GPtrArray *swept;          /* The records of a sweep's runs, to compare at the end. */
  const PltRecord *repeated; /* The run that is being run again, to compare inputs with; or NULL. */
  GHashTable *written_ahead; /* A run's UUID to its run object, or to NULL if the writing failed. */
  PltExit status;
  bool has_told_of_figures; /* Once serves a whole sweep. */
} Outcome;

/* A run that made nothing leaves the folder, and the results that it may hold, alone.
 * Returns: (transfer full): the run object, or NULL if it could not be written. */
static JsonNode *
export_if_asked (Outcome *outcome, const PltRun *run)
{
  const PltOptions *options = outcome->options;
  bool was_stopped = false;
  g_autoptr (GError) error = NULL;
  JsonNode *object = has_results (run)
                         ? plt_write_outputs (options, outcome->history, run, &was_stopped, &error)
                         : plt_record_to_json (run->record);

  if (object == NULL)
    {
      plt_complain (error);
      plt_print_line (stderr, _ ("To try again: plateau-cli export %jd --out DIR"),
                      (intmax_t) run->record->id);
    }
  else if (!plt_status_is_over (run->record->status) || !has_results (run))
    return object;
  else if (was_stopped)
    outcome->status = PLT_EXIT_STOPPED;
  else if (!outcome->has_told_of_figures)
    {
      plt_tell_of_other_figures (options, run, false);
      outcome->has_told_of_figures = true;
    }
  return object;
}

static void
load_fonts (const PltRun *run, void *data)
{
  const Outcome *outcome = data;

  if (plt_asks_for_figures (outcome->options))
    plt_destination_load_fonts (run);
}

/* The history waits for the disk meanwhile. */
static void
export_ahead (const PltRun *run, void *data)
{
  Outcome *outcome = data;

  g_hash_table_insert (outcome->written_ahead, g_strdup (run->record->uuid),
                       export_if_asked (outcome, run));
}

/* A run that the history could not take has failed since, and is written again to say so.
 * Returns: (transfer full): the run object, or NULL if it could not be written. */
static JsonNode *
export_unless_done (Outcome *outcome, const PltRun *run)
{
  g_autofree char *uuid = NULL;
  g_autoptr (JsonNode) object = NULL;
  const bool is_done = g_hash_table_steal_extended (outcome->written_ahead, run->record->uuid,
                                                    (void **) &uuid, (void **) &object);

  return is_done && run->record->status == PLT_STATUS_FINISHED ? g_steal_pointer (&object)
                                                               : export_if_asked (outcome, run);
}

static PltExit
graver (PltExit a, PltExit b)
{
  if (a == PLT_EXIT_STOPPED || b == PLT_EXIT_STOPPED)
    return PLT_EXIT_STOPPED;
  return a == PLT_EXIT_DONE || b == PLT_EXIT_DONE ? MAX (a, b) : MIN (a, b);
}

static void
compare_inputs (Outcome *outcome, const PltRecord *record)
{
  g_autoptr (GArray) changes = plt_inputs_compare (outcome->repeated, record);

  if (changes->len == 0)
    return;

  g_autofree char *since = g_strdup_printf (_ ("run %jd"), (intmax_t) outcome->repeated->id);
  g_autofree char *sentence = plt_inputs_describe_changes (changes, since);
  plt_print_notice (sentence);
  outcome->repeated = NULL;
}

static void
report (const PltRun *run, void *data)
{
  Outcome *outcome = data;
  const PltOptions *options = outcome->options;
  const PltRecord *record = run->record;
  const bool is_over = plt_status_is_over (record->status);
  g_autoptr (JsonNode) written = export_unless_done (outcome, run);

  if (outcome->repeated != NULL)
    compare_inputs (outcome, record);
  if (record->status == PLT_STATUS_FAILED)
    plt_print_message (stderr, "plateau-cli: %s", record->verdict);
  if (is_over)
    outcome->status =
        graver (outcome->status, written != NULL ? exit_status (options, run) : PLT_EXIT_FAILED);

  if (is_over && options->sweep != NULL)
    g_ptr_array_add (outcome->swept, plt_record_copy (record));
  else if (is_over && options->json)
    plt_print_json (written != NULL ? g_steal_pointer (&written) : plt_record_to_json (record));
  else if (!options->json
           && (record->status != PLT_STATUS_FAILED
               || (record->error_code == PLT_ERROR_HISTORY && has_results (run))))
    plt_print_result (run);
  fflush (stdout);
}

static PltWatcher
watcher_for (PltHistory *history, Outcome *outcome)
{
  return (PltWatcher){ .history = history,
                       .on_queued = load_fonts,
                       .on_complete = export_ahead,
                       .on_results = report,
                       .data = outcome };
}

static int
compare_ids (const void *a, const void *b)
{
  const int64_t first = (*(PltRecord *const *) a)->id, second = (*(PltRecord *const *) b)->id;

  return (first > second) - (first < second);
}

static GPtrArray *
list_combinations (const PltOptions *options, const PltParams *params, const char *const *paths,
                   GError **error)
{
  if (options->sweep != NULL)
    {
      GPtrArray *combinations =
          plt_sweep_expand (params, (const char *const *) options->sweep, paths, error);

      g_prefix_error (error, "--sweep ");
      return combinations;
    }

  GPtrArray *one = g_ptr_array_new ();
  g_ptr_array_add (one, (void *) params);
  return one;
}

static PltExit
compute (const PltOptions *options, PltHistory *history, PltParams *params, GStrv files,
         const char *origin, const PltRecord *repeated)
{
  const char *const *paths = (const char *const *) files;
  g_autoptr (GPtrArray) swept = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
  g_autoptr (GPtrArray) combinations = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GHashTable) written_ahead = g_hash_table_new (g_str_hash, g_str_equal);
  Outcome outcome = { options, history, swept, repeated, .written_ahead = written_ahead };
  const PltWatcher watcher = watcher_for (history, &outcome);

  if (!prepare (options, history, params, paths, &error)
      || (combinations = list_combinations (options, params, paths, &error)) == NULL
      || !plt_check_sweep_outputs (options, history, combinations, paths, &error)
      || !keep_pipes (params, paths, &error)
      || !plt_watch_new_runs (&watcher, combinations, paths, origin, &error))
    return plt_complain (error);

  g_ptr_array_sort (swept, compare_ids);
  if (swept->len > 0)
    plt_print_comparison (swept, NULL, options->json);
  return outcome.status;
}

PltExit
plt_command_job (const PltOptions *options, PltHistory *history)
{
  g_autoptr (PltParams) params = plt_params_new (options->kind);
  g_auto (GStrv) paths = plt_options_paths (options);

  return compute (options, history, params, paths, NULL, NULL);
}

PltExit
plt_command_rerun (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);

  if (run == NULL || !plt_inputs_check_repeatable (run->record, &error))
    return plt_complain (error);

  g_autoptr (PltParams) params = plt_params_copy_given (run->record->params);
  g_auto (GStrv) paths = plt_record_paths (run->record);
  g_autoptr (PltRecord) record = g_steal_pointer (&run->record);
  g_clear_pointer (&run, plt_run_free);

  /* What a folder has gained shows only once it has been read. */
  const bool has_told = plt_tell_of_changed_inputs (record, history);
  return compute (options, history, params, paths, record->uuid, has_told ? NULL : record);
}

PltExit
plt_command_resume (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);

  if (run == NULL || !plt_inputs_check_repeatable (run->record, &error))
    return plt_complain (error);

  g_autoptr (PltParams) params = plt_params_copy (run->record->params);
  g_auto (GStrv) paths = plt_record_paths (run->record);
  g_autoptr (GHashTable) written_ahead = g_hash_table_new (g_str_hash, g_str_equal);
  Outcome outcome = { options, history, .written_ahead = written_ahead };
  const PltWatcher watcher = watcher_for (history, &outcome);

  if (!prepare (options, history, params, (const char *const *) paths, &error)
      || !plt_watch_resumed_run (&watcher, g_steal_pointer (&run), params, &error))
    return plt_complain (error);
  return outcome.status;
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
  own.spans_kinds = options->arguments[0] == NULL;

  const PltExit status = compute (&own, history, params, (char *[]){ path, NULL }, NULL, NULL);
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
  g_autoptr (GError) error = NULL;

  if (wanted == NULL && !plt_check_figure_flag (options, NULL, false, &error))
    return plt_complain (error);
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
