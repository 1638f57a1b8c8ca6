#include "figures/destination.h"
#include "io/bytes/staging.h"
#include "queue/queue.h"
#include "test.h"

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

PltRun *
plt_test_run (const PltKind *kind, const char *const *paths, const char *const *settings)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltParams) params = plt_params_new (kind);
  PltRun *run = NULL;

  for (const char *const *pair = settings; pair != NULL && *pair != NULL; pair += 2)
    ck_assert_msg (plt_params_set (params, pair[0], pair[1], &error), "%s: %s", pair[0],
                   error != NULL ? error->message : "");

  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), &error);
  plt_assert_no_error (error);

  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);
  run = plt_queue_add (queue, params, paths, &error);
  plt_assert_no_error (error);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);
  return run;
}

static bool
is_declared (const PltKind *kind, const char *name)
{
  for (const char *const *pattern = kind->result_files; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return true;
  return g_str_has_suffix (name, ".svg") || g_str_equal (name, "run.json");
}

void
plt_test_export (const PltRun *run, const char *folder)
{
  const PltDestination destination = { .folder = plt_test_scratch_path (folder),
                                       .format = PLT_EXPORT_SVG };
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;
  g_autoptr (JsonNode) written = plt_destination_write (&destination, run, &notice, &error);
  g_autoptr (GPtrArray) names = plt_list_folder (destination.folder);

  plt_assert_no_error (error);
  for (size_t i = 0; i < names->len; i++)
    ck_assert_msg (is_declared (run->record->kind, names->pdata[i]), "%s is not among result_files",
                   (const char *) names->pdata[i]);
}
