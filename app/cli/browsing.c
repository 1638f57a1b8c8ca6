/* The commands that work on the history. */
#include "cli/commands.h"
#include "cli/figure-flag.h"
#include "cli/outputs.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "run/checksums.h"
#include "run/comparison.h"
#include "run/inputs.h"
#include "store/figures.h"
#include "store/import.h"

#include <glib/gi18n.h>

PltRun *
plt_load_named_run (const PltOptions *options, size_t index, PltHistory *history, GError **error)
{
  int64_t id = 0;

  return plt_options_id (options, index, &id, error) ? plt_history_load (history, id, error) : NULL;
}

bool
plt_tell_of_changed_inputs (const PltRecord *record, PltHistory *history)
{
  g_auto (GStrv) faults = plt_checksums_verify (record, NULL);
  const int64_t source_id = plt_inputs_source (record);
  g_autoptr (PltRun) source = source_id != 0 ? plt_history_load (history, source_id, NULL) : NULL;
  g_autofree char *of_source = plt_inputs_verify_source (record, source);

  if (of_source != NULL)
    plt_print_notice (of_source);
  for (char **fault = faults; *fault != NULL; fault++)
    plt_print_notice (*fault);
  return of_source != NULL || faults[0] != NULL;
}

PltExit
plt_command_runs (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) records = plt_history_list (history, &error);

  if (records == NULL)
    return plt_complain (error);
  if (options->json)
    plt_print_records_json (records);
  else if (records->len > 0)
    plt_print_records (records);
  else
    plt_print_line (stdout, _ ("There are no runs in %s yet."), plt_history_path (history));
  return PLT_EXIT_DONE;
}

PltExit
plt_command_show (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);

  if (run == NULL)
    return plt_complain (error);

  plt_tell_of_changed_inputs (run->record, history);
  if (options->json)
    plt_print_json (plt_record_to_json (run->record));
  else
    {
      plt_print_result (run);
      plt_print_details (run->record);
    }
  return PLT_EXIT_DONE;
}

static gboolean
is_other_name (void *name, void *matrix, void *kept_name)
{
  return g_strcmp0 (name, kept_name) != 0;
}

PltExit
plt_command_compare (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
  g_autoptr (GPtrArray) records = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;

  for (size_t i = 0; options->arguments[i] != NULL; i++)
    {
      PltRun *run = plt_load_named_run (options, i, history, &error);

      if (run == NULL)
        return plt_complain (error);
      g_ptr_array_add (runs, run);
      g_ptr_array_add (records, run->record);
      if (options->out != NULL)
        continue;

      /* The table needs little but the records, and a sweep may have a thousand large runs. */
      g_hash_table_foreach_remove (run->matrices, is_other_name,
                                   (void *) run->record->kind->compared_table);
      g_hash_table_remove_all (run->files);
    }
  if (!plt_comparison_check (records, &error)
      || !plt_check_figure_flag (options, ((const PltRecord *) records->pdata[0])->kind, true,
                                 &error))
    return plt_complain (error);

  const PltKind *kind = ((const PltRecord *) records->pdata[0])->kind;
  g_autoptr (PltMatrix) relative =
      kind->compare != NULL ? kind->compare ((const PltRun *const *) runs->pdata, runs->len) : NULL;
  plt_print_comparison (records, relative, options->json);
  return plt_write_comparison (options, history, runs, &error) ? PLT_EXIT_DONE
                                                               : plt_complain (error);
}

PltExit
plt_command_import (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  PltImport counts;

  if (!plt_history_import (history, options->arguments[0], &counts, &error))
    return plt_complain (error);

  g_autofree char *outcome = plt_import_describe (&counts);
  plt_print_line (stdout, "%s", outcome);
  return PLT_EXIT_DONE;
}

PltExit
plt_command_export (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;

  if (options->out == NULL && options->report == NULL)
    {
      plt_print_line (stderr, "plateau-cli: %s",
                      _ ("Say where to write the run with --out DIR or --report FILE."));
      return PLT_EXIT_REFUSED;
    }

  g_autoptr (PltRun) run = plt_load_named_run (options, 0, history, &error);
  const bool is_written = run != NULL && plt_export_stored_run (options, history, run, &error);
  return is_written ? PLT_EXIT_DONE : plt_complain (error);
}

/* All the ids are looked up first, so that a slip in one deletes nothing. */
PltExit
plt_command_delete (const PltOptions *options, PltHistory *history)
{
  const size_t n_runs = g_strv_length (options->arguments);
  g_autofree int64_t *ids = g_new (int64_t, n_runs);
  g_autoptr (GError) error = NULL;

  for (size_t i = 0; i < n_runs; i++)
    if (!plt_options_id (options, i, &ids[i], &error))
      return plt_complain (error);

  g_autofree char *in_use =
      options->force ? NULL : plt_history_describe_figures_of (history, ids, n_runs);
  if (in_use != NULL)
    {
      plt_print_line (stderr,
                      _ ("plateau-cli: %s Nothing was deleted. To delete anyway, add --force."),
                      in_use);
      return PLT_EXIT_REFUSED;
    }

  g_autoptr (GPtrArray) records = plt_history_list (history, &error);
  if (records == NULL || !plt_history_delete (history, ids, n_runs, &error))
    return plt_complain (error);

  g_autofree char *dependents = plt_inputs_describe_dependents (records, ids, n_runs);
  if (dependents != NULL)
    plt_print_notice (dependents);
  return PLT_EXIT_DONE;
}
