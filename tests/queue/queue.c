#include "queue/queue.h"

#include "support/counting.h"
#include "support/test.h"

#include <glib/gstdio.h>

#define MAX_RUNS 4

/* A program's view of its runs, whose ids are 1, 2, ... */
typedef struct
{
  PltHistory *history;
  PltQueue *queue;
  PltRun *runs[MAX_RUNS + 1];
  GError *refusal;
} Desk;

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, true)

static void
take_update (const PltUpdate *update, void *data)
{
  Desk *desk = data;

  plt_run_apply (desk->runs[update->record->id], update);
  if (update->refusal != NULL)
    desk->refusal = g_error_copy (update->refusal);
}

static Desk *
desk_new (void)
{
  Desk *desk = g_new0 (Desk, 1);

  desk->history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  desk->queue = plt_queue_new (desk->history, take_update, desk);
  return desk;
}

static void
desk_free (Desk *desk)
{
  g_clear_pointer (&desk->queue, plt_queue_free);
  plt_history_close (desk->history);
  for (size_t i = 0; i <= MAX_RUNS; i++)
    plt_run_free (desk->runs[i]);
  g_clear_error (&desk->refusal);
  g_free (desk);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Desk, desk_free)

static PltParams *
with_settings (PltParams *params, const char *const *settings)
{
  for (; *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));
  return params;
}

static PltRun *
add (Desk *desk, const char *path, const char *const *settings)
{
  g_autoptr (PltParams) params = with_settings (plt_params_new (&counting_kind), settings);
  PltRun *run = plt_queue_add (desk->queue, params, PLT_LIST (path), NULL);

  return desk->runs[run->record->id] = run;
}

static PltRun *
add_and_finish (Desk *desk, const char *path, const char *const *settings)
{
  PltRun *run = add (desk, path, settings);

  WAIT_UNTIL (plt_status_is_over (run->record->status));
  return run;
}

typedef bool (*Reopen) (PltQueue *, const PltRecord *, const PltParams *, GError **);

static bool
reopen (Desk *desk, Reopen how, const PltRun *run, const char *const *settings, GError **error)
{
  g_autoptr (PltParams) params = with_settings (plt_params_copy (run->record->params), settings);

  return how (desk->queue, run->record, params, error);
}

static void
reopen_and_finish (Desk *desk, Reopen how, const PltRun *run, const char *const *settings)
{
  ck_assert (reopen (desk, how, run, settings, NULL));
  WAIT_UNTIL (!plt_status_is_over (run->record->status));
  WAIT_UNTIL (plt_status_is_over (run->record->status));
}

static size_t
count_rows (const PltRun *run)
{
  return plt_run_matrix (run, "curve") != NULL ? plt_run_matrix (run, "curve")->n_rows : 0;
}

/* As it is shown and as it is stored. */
static void
assert_run (const Desk *desk, const PltRun *shown, PltStatus status, size_t n_steps, double factor)
{
  g_autoptr (PltRun) stored = plt_history_load (desk->history, shown->record->id, NULL);
  const PltRun *const views[] = { shown, stored };

  for (size_t i = 0; i < G_N_ELEMENTS (views); i++)
    {
      ck_assert_int_eq (views[i]->record->status, status);
      ck_assert_uint_eq (count_rows (views[i]), n_steps);
      for (size_t row = 0; row < n_steps; row++)
        ck_assert (plt_matrix_row (plt_run_matrix (views[i], "curve"), row)[1]
                   == (double) (row + 1) * factor);
      ck_assert (n_steps == 0
                 || plt_record_metric (views[i]->record, "last") == (double) n_steps * factor);
    }
}

START_TEST (a_run_keeps_every_point_and_its_provenance)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "3"),
                                      PLT_LIST ("steps", "700", "patient", "false"));

  assert_run (desk, run, PLT_STATUS_FINISHED, 700, 3);
  ck_assert_str_eq (run->record->device, "cpu");
  ck_assert_str_eq (run->record->ending, "iteration-limit");
  ck_assert_str_eq (g_array_index (run->record->inputs, PltInput, 0).sha256,
                    "4e07408562bedb8b60ce05c1decfe3ad16b72230967de01f640b7e4729b49fce");
  plt_assert_contains (g_ptr_array_index (run->record->notices, 0), "--patient has no effect");
}
END_TEST

START_TEST (stopping_keeps_the_partial_result_and_the_queue_goes_on)
{
  g_autoptr (Desk) desk = desk_new ();
  const char *path = plt_test_write ("in", "2");
  const PltRun *first = add (desk, path, PLT_LIST ("steps", ENDLESS));
  const PltRun *second = add (desk, path, PLT_LIST ("steps", ENDLESS));
  const PltRun *third = add (desk, path, PLT_LIST ("steps", "5"));

  plt_queue_stop (desk->queue, second->record->id);
  WAIT_UNTIL (count_rows (first) > 0 && plt_status_is_over (second->record->status));
  ck_assert_int_eq (first->record->status, PLT_STATUS_RUNNING);
  ck_assert_int_eq (third->record->status, PLT_STATUS_QUEUED);

  plt_queue_stop (desk->queue, first->record->id);
  WAIT_UNTIL (plt_status_is_over (third->record->status));
  assert_run (desk, first, PLT_STATUS_STOPPED, count_rows (first), 2);
  assert_run (desk, second, PLT_STATUS_STOPPED, 0, 2);
  assert_run (desk, third, PLT_STATUS_FINISHED, 5, 2);
}
END_TEST

START_TEST (a_failed_run_keeps_its_curve)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "2"), PLT_LIST ("fail-at", "4"));

  assert_run (desk, run, PLT_STATUS_FAILED, 4, 2);
  ck_assert_str_eq (run->record->verdict, "The counter broke.");
}
END_TEST

START_TEST (closing_the_queue_stores_what_there_is)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add (desk, plt_test_write ("in", "2"), PLT_LIST ("steps", ENDLESS));

  WAIT_UNTIL (count_rows (run) > 0);
  g_clear_pointer (&desk->queue, plt_queue_free);

  g_autoptr (PltRun) stored = plt_history_load (desk->history, 1, NULL);
  ck_assert_int_eq (stored->record->status, PLT_STATUS_STOPPED);
  ck_assert_uint_ge (count_rows (stored), count_rows (run));
}
END_TEST

START_TEST (a_lasting_queue_comes_back_in_its_order)
{
  g_autoptr (Desk) desk = desk_new ();
  const char *path = plt_test_write ("in", "2");

  plt_queue_make_lasting (desk->queue);
  const PltRun *first = add (desk, path, PLT_LIST ("steps", ENDLESS));
  WAIT_UNTIL (count_rows (first) > 0);
  add (desk, path, PLT_LIST ("steps", ENDLESS));
  add (desk, path, PLT_LIST ("steps", "5"));
  plt_queue_move (desk->queue, 3, 0);
  ck_assert_int_eq (plt_queue_position (desk->queue, 2), 1);
  ck_assert_int_eq (plt_queue_position (desk->queue, 1), -1);
  plt_queue_free (desk->queue);
  assert_run (desk, desk->runs[3], PLT_STATUS_QUEUED, 0, 2);

  desk->queue = plt_queue_new (desk->history, take_update, desk);
  g_autoptr (GPtrArray) waiting = plt_history_claim_waiting (desk->history, NULL);
  g_autoptr (GPtrArray) restored = plt_queue_submit (desk->queue, waiting);
  ck_assert_uint_eq (restored->len, 2);
  WAIT_UNTIL (count_rows (desk->runs[2]) > 0);
  assert_run (desk, desk->runs[3], PLT_STATUS_FINISHED, 5, 2);
}
END_TEST

START_TEST (a_resumed_run_carries_on)
{
  g_autoptr (Desk) desk = desk_new ();
  g_autoptr (GError) error = NULL;
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "2"), PLT_LIST ("steps", "5"));

  ck_assert (!reopen (desk, plt_queue_resume, run, PLT_LIST ("scale", "2"), &error));
  plt_assert_contains (error->message, "--scale cannot change");
  reopen_and_finish (desk, plt_queue_resume, run, PLT_LIST ("steps", "12", "scale", "1.0"));
  assert_run (desk, run, PLT_STATUS_FINISHED, 12, 2);
  ck_assert_uint_eq (run->record->notices->len, 2);
  plt_assert_contains (g_ptr_array_index (run->record->notices, 1), "kept as run 2");
}
END_TEST

static void
assert_kept (const Desk *desk, int64_t id, size_t n_steps, double factor)
{
  g_autoptr (PltRun) kept = plt_history_load (desk->history, id, NULL);

  assert_run (desk, kept, PLT_STATUS_FINISHED, n_steps, factor);
  ck_assert_int_eq (g_ascii_strtoll (plt_params_text (kept->record->params, "steps"), NULL, 10),
                    n_steps);
}

START_TEST (a_finished_result_outlasts_resuming)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "2"),
                                      PLT_LIST ("steps", "5", "fail-at", _i == 0 ? "7" : "0"));

  add_and_finish (desk, "run:1", PLT_LIST ("steps", "3"));
  ck_assert (reopen (desk, plt_queue_resume, run, PLT_LIST ("steps", ENDLESS), NULL));
  WAIT_UNTIL (count_rows (run) > 5);
  assert_kept (desk, 3, 5, 2); /* So a kill would lose nothing either. */
  plt_queue_stop (desk->queue, 1);
  WAIT_UNTIL (plt_status_is_over (run->record->status));
  assert_run (desk, run, _i == 0 ? PLT_STATUS_FAILED : PLT_STATUS_STOPPED, count_rows (run), 2);
  assert_kept (desk, 3, 5, 2);

  g_autoptr (PltRun) made = plt_history_load (desk->history, 2, NULL);
  const PltInput *source = &g_array_index (made->record->inputs, PltInput, 0);
  const PltRun *again = add_and_finish (desk, source->path, PLT_LIST ("steps", "3"));
  ck_assert_str_eq (source->path, "run:3");
  ck_assert_str_eq (g_array_index (again->record->inputs, PltInput, 0).sha256, source->sha256);
  assert_run (desk, again, PLT_STATUS_FINISHED, 3, 10);
}
END_TEST

START_TEST (a_revision_from_other_data_keeps_the_old_result)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "2"), PLT_LIST ("steps", "5"));

  plt_test_write ("in", "7");
  reopen_and_finish (desk, plt_queue_revise, run, PLT_LIST ("scale", "3"));
  assert_run (desk, run, PLT_STATUS_FINISHED, 5, 21);
  assert_kept (desk, 2, 5, 2);
}
END_TEST

START_TEST (a_changed_input_is_not_resumed)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add_and_finish (desk, plt_test_write ("in", "2"), PLT_LIST ("steps", "5"));

  plt_test_write ("in", "3");
  reopen_and_finish (desk, plt_queue_resume, run, PLT_LIST ("steps", "12"));
  plt_assert_contains (desk->refusal->message, "has changed since the run began");
  assert_run (desk, run, PLT_STATUS_FINISHED, 5, 2);
  ck_assert_str_eq (plt_params_text (run->record->params, "steps"), "5");
}
END_TEST

START_TEST (a_revision_does_not_wait_for_the_queue)
{
  g_autoptr (Desk) desk = desk_new ();
  const char *path = plt_test_write ("in", "2");
  const PltRun *run = add_and_finish (desk, path, PLT_LIST ("steps", "5"));

  add (desk, path, PLT_LIST ("steps", ENDLESS));
  reopen_and_finish (desk, plt_queue_revise, run, PLT_LIST ("scale", "3"));
  assert_run (desk, run, PLT_STATUS_FINISHED, 5, 6);
}
END_TEST

START_TEST (a_failed_revision_loses_nothing)
{
  g_autoptr (Desk) desk = desk_new ();
  const char *path = plt_test_write ("in", "2");
  const PltRun *run = add_and_finish (desk, path, PLT_LIST ("steps", "1000"));

  if (_i == 0)
    g_remove (path);
  reopen_and_finish (desk, plt_queue_revise, run, PLT_LIST ("scale", "3", "fail-at", "999"));
  plt_assert_contains (desk->refusal->message, _i == 0 ? "holds no number" : "broke");
  assert_run (desk, run, PLT_STATUS_FINISHED, 1000, 2);
  ck_assert (plt_history_delete (desk->history, &run->record->id, 1, NULL));
}
END_TEST

static bool
follows_with (const PltRun *run, double last)
{
  return run->record->progress.is_following && plt_record_metric (run->record, "last") == last;
}

START_TEST (a_followed_run_keeps_up_with_its_file)
{
  g_autoptr (Desk) desk = desk_new ();
  const PltRun *run = add (desk, plt_test_write ("in", "2"), PLT_LIST ("follow", "true"));

  WAIT_UNTIL (follows_with (run, 20));
  plt_test_write ("in", "starting again");
  WAIT_UNTIL (run->record->notices->len == 2);
  ck_assert (follows_with (run, 20));

  plt_test_write ("in", "5");
  WAIT_UNTIL (follows_with (run, 50));
  ck_assert_uint_eq (run->record->notices->len, 1);

  /* So that this revision has to wake the job, while the next one comes before it sleeps. */
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  ck_assert (reopen (desk, plt_queue_revise, run, PLT_LIST ("scale", "2"), NULL));
  WAIT_UNTIL (follows_with (run, 100));
  ck_assert (reopen (desk, plt_queue_revise, run, PLT_LIST ("follow", "false"), NULL));
  WAIT_UNTIL (run->record->status == PLT_STATUS_FINISHED);
  assert_run (desk, run, PLT_STATUS_FINISHED, 10, 10);

  g_autoptr (GPtrArray) records = plt_history_list (desk->history, NULL);
  ck_assert_uint_eq (records->len, 1);
}
END_TEST

START_TEST (a_stored_run_can_stand_in_for_a_file)
{
  g_autoptr (Desk) desk = desk_new ();

  add_and_finish (desk, plt_test_write ("in", "2"), PLT_LIST ("steps", "5"));
  assert_run (desk, add_and_finish (desk, "run:1", PLT_LIST ("steps", "3")), PLT_STATUS_FINISHED, 3,
              10);
  plt_assert_contains (add_and_finish (desk, "run:9", PLT_LIST ("steps", "3"))->record->verdict,
                       "no run 9");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_run_keeps_every_point_and_its_provenance, 1);
  plt_test_add (stopping_keeps_the_partial_result_and_the_queue_goes_on, 1);
  plt_test_add (a_failed_run_keeps_its_curve, 1);
  plt_test_add (closing_the_queue_stores_what_there_is, 1);
  plt_test_add (a_lasting_queue_comes_back_in_its_order, 1);
  plt_test_add (a_resumed_run_carries_on, 1);
  plt_test_add (a_finished_result_outlasts_resuming, 2);
  plt_test_add (a_revision_from_other_data_keeps_the_old_result, 1);
  plt_test_add (a_changed_input_is_not_resumed, 1);
  plt_test_add (a_revision_does_not_wait_for_the_queue, 1);
  plt_test_add (a_failed_revision_loses_nothing, 2);
  plt_test_add (a_followed_run_keeps_up_with_its_file, 1);
  plt_test_add (a_stored_run_can_stand_in_for_a_file, 1);
}
