/* Whole jobs as teams of threads. */
#include "device/summing.h"
#include "queue/queue.h"
#include "queue/team.h"
#include "run/sweep.h"

#define NUMBERS_BELOW "5"
#define THEIR_SUM 10

static PltRun *
run_with (const char *const *settings)
{
  return plt_test_run (&summing_kind, PLT_LIST (plt_test_write ("in", NUMBERS_BELOW)), settings);
}

START_TEST (any_number_of_shards_gives_the_plain_result)
{
  const char *device = (const char *[]){ "cpu", "cpu:0,0", "cpu:0,0,0,0,0,0,0" }[_i];
  g_autoptr (PltRun) run = run_with (PLT_LIST ("device", device, "steps", "100"));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FINISHED);
  ck_assert_double_eq (plt_record_metric (run->record, "total"), 100 * THEIR_SUM);
  ck_assert_str_eq (run->record->device, "cpu");
  plt_assert_contains (run->record->device_model, (const char *[]){ "thread", "2 × ", "7 × " }[_i]);
}
END_TEST

START_TEST (a_failed_shard_fails_the_run_with_its_cause)
{
  g_autoptr (PltRun) run = run_with (
      PLT_LIST ("device", "cpu:0,0,0", "steps", "1e12", "breaking-shard", _i == 0 ? "0" : "2"));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  ck_assert_str_eq (run->record->verdict,
                    _i == 0 ? "The adder broke." : "Shard 2: The adder broke.");
}
END_TEST

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

static void
await_status (const PltRun *run, bool is_over)
{
  while (plt_status_is_over (run->record->status) != is_over)
    g_main_context_iteration (NULL, true);
}

START_TEST (a_stopped_team_resumes_as_a_team_of_another_size)
{
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltParams) params = plt_params_new (&summing_kind);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);

  plt_params_set (params, "device", "cpu:0,0,0", NULL);
  plt_params_set (params, "steps", "1e12", NULL);
  run = plt_queue_add (queue, params, PLT_LIST (plt_test_write ("in", NUMBERS_BELOW)), NULL);
  while (run->record->progress.done == 0)
    g_main_context_iteration (NULL, true);
  plt_queue_stop (queue, run->record->id);
  await_status (run, true);
  ck_assert_int_eq (run->record->status, PLT_STATUS_STOPPED);

  const double n_steps = plt_record_metric (run->record, "steps") + 7;
  g_autofree char *steps = g_strdup_printf ("%.0f", n_steps);
  plt_params_set (params, "device", "cpu:0,0", NULL);
  plt_params_set (params, "steps", steps, NULL);
  ck_assert (plt_queue_resume (queue, run->record, params, NULL));
  await_status (run, false);
  await_status (run, true);
  ck_assert_int_eq (run->record->status, PLT_STATUS_FINISHED);
  ck_assert_double_eq (plt_record_metric (run->record, "total"), n_steps * THEIR_SUM);
}
END_TEST

#define N_SWEPT 5

static void
apply_to_its_run (const PltUpdate *update, void *runs)
{
  plt_run_apply (g_ptr_array_index (*(GPtrArray **) runs, update->record->id - 1), update);
}

/* The first run never ends, so the others finish only if another device takes them. */
START_TEST (a_sweep_is_dispatched_to_whichever_device_is_free)
{
  const char *const *paths = PLT_LIST (plt_test_write ("in", NUMBERS_BELOW));
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltParams) params = plt_params_new (&summing_kind);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_to_its_run, &runs);

  plt_params_set (params, "device", "cpu:0,0", NULL);

  g_autoptr (GPtrArray) sweep =
      plt_sweep_expand (params, PLT_LIST ("steps=1e12,1,2,3,4"), paths, NULL);
  runs = plt_queue_add_sweep (queue, sweep, paths, NULL, NULL);
  for (size_t i = 1; i < N_SWEPT; i++)
    {
      const PltRun *run = g_ptr_array_index (runs, i);

      await_status (run, true);
      ck_assert_double_eq (plt_record_metric (run->record, "total"), (double) i * THEIR_SUM);
      ck_assert_ptr_null (strstr (run->record->device_model, "×"));
    }
  ck_assert (!plt_status_is_over (((PltRun *) g_ptr_array_index (runs, 0))->record->status));
}
END_TEST

START_TEST (malformed_lists_of_devices_are_refused)
{
  const char *const texts[] = { "cuda:", "cuda:0,", "cuda:,1", "cuda:0;1", "cuda:-1", "cpu:0,1" };
  g_autoptr (PltParams) params = plt_params_new (&summing_kind);

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    ck_assert_msg (!plt_params_set (params, "device", texts[i], NULL), "%s", texts[i]);
  ck_assert (plt_params_set (params, "device", "cuda:3,0,0", NULL));
}
END_TEST

void
register_sharing (void)
{
  plt_test_add (any_number_of_shards_gives_the_plain_result, 3);
  plt_test_add (a_failed_shard_fails_the_run_with_its_cause, 2);
  plt_test_add (a_stopped_team_resumes_as_a_team_of_another_size, 1);
  plt_test_add (a_sweep_is_dispatched_to_whichever_device_is_free, 1);
  plt_test_add (malformed_lists_of_devices_are_refused, 1);
}
