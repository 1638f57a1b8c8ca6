/* A run that changes after it has begun: followed, or given another burn-in. */
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/results.h"
#include "queue/queue.h"

#include <glib/gstdio.h>

typedef struct
{
  PltHistory *history;
  PltQueue *queue;
  PltRun *run;
} Watch;

static void
apply_update (const PltUpdate *update, void *data)
{
  plt_run_apply (((Watch *) data)->run, update);
}

static void
start (Watch *watch, const char *path, const char *key, const char *value)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));

  ck_assert (plt_params_set (params, key, value, NULL));
  watch->history = plt_history_open (plt_test_scratch_path ("watched.db"), NULL);
  watch->queue = plt_queue_new (watch->history, apply_update, watch);
  watch->run = plt_queue_add (watch->queue, params, PLT_LIST (path), NULL);
}

static void
clear_watch (Watch *watch)
{
  plt_queue_free (watch->queue);
  plt_history_close (watch->history);
  plt_run_free (watch->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, clear_watch)

static void
wait_for_draws (const Watch *watch, double n_draws)
{
  const PltRun *run = watch->run;

  while (plt_record_metric (run->record, "draws") != n_draws
         || !(run->record->progress.is_following || plt_status_is_over (run->record->status)))
    {
      ck_assert_msg (run->record->status != PLT_STATUS_FAILED, "%s", run->record->verdict);
      g_main_context_iteration (NULL, true);
    }
}

static void
assert_same_results (const PltRun *got, const PltRun *want)
{
  GHashTableIter matrices;
  void *name, *matrix;

  ck_assert_str_eq (got->record->verdict, want->record->verdict);
  g_hash_table_iter_init (&matrices, want->matrices);
  while (g_hash_table_iter_next (&matrices, &name, &matrix))
    {
      const PltMatrix *a = plt_run_matrix (got, name), *b = matrix;

      ck_assert_msg (a != NULL && a->n_rows == b->n_rows && a->n_columns == b->n_columns,
                     "%s has another shape", (char *) name);
      for (size_t i = 0; i < a->n_rows * a->n_columns; i++)
        plt_assert_within (a->values[i], b->values[i], 0, name, "value");
    }
}

START_TEST (a_new_burn_in_gives_what_a_new_run_would)
{
  const char *path =
      plt_write_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y")), PLT_FOUR_CHAINS);
  g_autoptr (PltRun) fresh = plt_test_diagnose (PLT_LIST (path), PLT_LIST ("burn-in", "0.5"));
  g_auto (Watch) watch;

  start (&watch, path, "burn-in", "0.1");
  wait_for_draws (&watch, 1800);

  g_autoptr (PltParams) params = plt_params_copy (watch.run->record->params);
  ck_assert (plt_params_set (params, "burn-in", "0.5", NULL));
  ck_assert (plt_queue_revise (watch.queue, watch.run->record, params, NULL));
  wait_for_draws (&watch, 1000);
  assert_same_results (watch.run, fresh);
}
END_TEST

START_TEST (a_followed_run_derives_and_cuts_anew)
{
  const char *path = plt_test_write ("growing.csv", "x\n1\n-1\n2\n");
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_auto (Watch) watch = { .history = plt_history_open (plt_test_scratch_path ("w.db"), NULL) };

  ck_assert (plt_params_set (params, "follow", "true", NULL)
             && plt_params_set (params, "derive", "y=2*x", NULL)
             && plt_params_set (params, "where", "y>0", NULL));
  watch.queue = plt_queue_new (watch.history, apply_update, &watch);
  watch.run = plt_queue_add (watch.queue, params, PLT_LIST (path), NULL);
  wait_for_draws (&watch, 2);

  FILE *file = g_fopen (path, "a");
  ck_assert (fputs ("-5\n6\n", file) >= 0 && fclose (file) == 0);
  wait_for_draws (&watch, 3);
  ck_assert_double_eq_tol (
      plt_matrix_row (plt_run_matrix (watch.run, PLT_MCMC_SUMMARY), 1)[PLT_SUMMARY_MEAN], 6, 1e-12);
}
END_TEST

/* The second file is the first and more, so the automatic number of lags must grow too. */
START_TEST (a_followed_run_gives_what_a_new_run_would)
{
  const PltMadeUp *variables = PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"));
  g_autoptr (PltRun) fresh = plt_diagnose_made_up (variables, PLT_LENGTHS (300, 1500), NULL);
  g_autofree char *whole = NULL;
  g_auto (Watch) watch;

  ck_assert (g_file_get_contents (plt_test_scratch_path ("draws.csv"), &whole, NULL, NULL));

  /* It is cut within the last number of the second chain's first row. */
  const char *cut = strchr (strstr (whole, "\n2,") + 1, '\n') - 3;
  g_autofree char *beginning = g_strndup (whole, (size_t) (cut - whole));
  const char *path = plt_test_write ("growing.csv", beginning);
  start (&watch, path, "follow", "true");
  wait_for_draws (&watch, 300);

  FILE *file = g_fopen (path, "a");
  ck_assert (fputs (cut, file) >= 0 && fclose (file) == 0);
  wait_for_draws (&watch, 1800);
  assert_same_results (watch.run, fresh);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_new_burn_in_gives_what_a_new_run_would, 1);
  plt_test_add (a_followed_run_derives_and_cuts_anew, 1);
  plt_test_add (a_followed_run_gives_what_a_new_run_would, 1);
}
