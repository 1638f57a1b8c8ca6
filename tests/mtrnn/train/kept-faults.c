/* Faults that stay in the data: they must neither flatter a network nor change a resumed run. */
#include "mtrnn/network/movement.h"
#include "mtrnn/network/score.h"
#include "mtrnn/train/takes.h"
#include "prepare/ranges.h"
#include "queue/queue.h"

#define N_TAKES 5

static void
rescale (PltSequences *takes, size_t s, size_t channel, double factor, double offset)
{
  for (size_t t = 0; t < N_STEPS; t++)
    {
      double *value = plt_sequences_step (takes, s, t) + channel;

      *value = *value * factor + offset;
    }
}

START_TEST (a_take_in_other_units_is_never_passed)
{
  g_autoptr (PltSequences) takes = takes_new (N_TAKES);

  for (size_t c = 0; c < 2; c++)
    rescale (takes, 2, c, 1000, 0);

  g_autoptr (PltRun) run =
      train_on (takes, PLT_LIST (SMALL, "iterations", "600", "optimizer", "adam"));
  ck_assert_double_lt (metric (run, "worst_sequence_error"), PLT_MTRNN_POOR_ERROR);
  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "usual movement");
  plt_assert_contains (run->record->verdict, "in “take2”");
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));

  g_autoptr (PltSequences) sound = takes_new (2);
  g_autoptr (PltRun) generated =
      run_well (&plt_generate_kind, plt_test_scratch_path ("out/" PLT_NETWORK_FILE),
                PLT_LIST ("data", write_takes (sound)));
  ck_assert_double_lt (metric (generated, "error"), PLT_MTRNN_POOR_ERROR);
  ck_assert (generated->record->has_warnings);
}
END_TEST

START_TEST (one_poor_sequence_is_not_hidden_by_the_others)
{
  g_autoptr (PltSequences) takes = takes_new (N_TAKES);
  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (SMALL, "iterations", "600"));

  ck_assert (!run->record->has_warnings);
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));
  for (size_t t = 1; t < N_STEPS; t++)
    plt_sequences_step (takes, 1, t)[0] += 0.3;

  g_autoptr (PltRun) generated =
      run_well (&plt_generate_kind, plt_test_scratch_path ("out/" PLT_NETWORK_FILE),
                PLT_LIST ("data", write_takes (takes)));
  ck_assert_double_lt (metric (generated, "error"), PLT_MTRNN_POOR_ERROR);
  ck_assert (generated->record->has_warnings);
}
END_TEST

enum
{
  LARGER_UNITS,
  SMALLER_UNITS,
  LONG_LEAP,
  FAR_OFFSET,
  STUCK_IN_EVERY_TAKE,
  N_FAULTS,
  IDLE_IN_ANOTHER_POSE = N_FAULTS,
  USED_BY_ONE_TASK,
  LEAP_IN_EVERY_TAKE,
  N_WIDENINGS
};

/* Only x is changed. */
static PltSequences *
widened_takes (int32_t how)
{
  PltSequences *takes = takes_new (N_TAKES);

  for (size_t s = 0; s < N_TAKES; s++)
    {
      if (how == LARGER_UNITS && s == 1)
        rescale (takes, s, 0, 57.3, 0);
      if (how == SMALLER_UNITS)
        rescale (takes, s, 0, s == 1 ? 0.001 : 1, s == 1 ? 0.9 : 900);
      if (how == IDLE_IN_ANOTHER_POSE && s == 1)
        rescale (takes, s, 0, 1, 60);
      if (how == FAR_OFFSET && s == 1) /* Its movement becomes the median one. */
        rescale (takes, s, 0, 1.09, 360);
      if (how == USED_BY_ONE_TASK && s == 1)
        rescale (takes, s, 0, 100, -99 * plt_sequences_step (takes, s, 0)[0]);
      for (size_t t = 20; t < 40; t++)
        if (how == LEAP_IN_EVERY_TAKE)
          plt_sequences_step (takes, s, t)[0] = 417 + (double) s;
        else if (how == STUCK_IN_EVERY_TAKE || (how == LONG_LEAP && s == 1))
          plt_sequences_step (takes, s, t)[0] = 417;
    }
  return takes;
}

START_TEST (one_wide_channel_warns_only_of_a_fault_that_hides_an_error)
{
  g_autoptr (PltSequences) takes = widened_takes (_i), outputs = widened_takes (_i);
  g_autofree double *ranges = plt_channel_ranges (takes);

  ck_assert_ptr_null (plt_movement_judge (takes, outputs, NULL, 1, ranges));
  for (size_t s = 0; s < N_TAKES; s++)
    rescale (outputs, s, 0, 1, 0.02 * ranges[0]);

  g_autofree char *warning = plt_movement_judge (takes, outputs, NULL, 1, ranges);
  ck_assert_int_eq (warning != NULL, _i < N_FAULTS);
  if (warning != NULL && _i != STUCK_IN_EVERY_TAKE)
    plt_assert_contains (warning, "in “take1”");
}
END_TEST

/* The other takes move by about 2.4, which a good network follows even in so wide a range. */
START_TEST (other_units_leave_the_usual_limit_on_the_movement)
{
  g_autoptr (PltSequences) takes = widened_takes (LARGER_UNITS);
  g_autoptr (PltSequences) outputs = widened_takes (LARGER_UNITS);
  g_autofree double *ranges = plt_channel_ranges (takes);

  for (size_t s = 0; s < N_TAKES; s++)
    rescale (outputs, s, 0, 1, _i == 0 ? 0.08 : 0.2);

  g_autofree char *warning = plt_movement_judge (takes, outputs, NULL, 1, ranges);
  ck_assert_int_eq (warning != NULL, _i);
}
END_TEST

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

static void
wait_for (const PltRun *run, double n_iterations)
{
  while (
      run->record->status != PLT_STATUS_FAILED
      && (run->record->status != PLT_STATUS_FINISHED || metric (run, "iterations") < n_iterations))
    g_main_context_iteration (NULL, true);
}

/* As a run of a release that knew no glitches, whose upgraded settings keep outliers. */
START_TEST (a_run_resumes_on_the_values_that_it_began_with)
{
  g_autoptr (PltSequences) takes = takes_new (2);
  g_autoptr (PltParams) params = plt_params_new (&plt_mtrnn_kind);
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("old.db"), NULL);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);

#define KEEPING SMALL, "schedule", "constant", "keep-outliers", "true"
  plt_sequences_step (takes, 1, 30)[0] = 999;
  for (const char *const *pair = PLT_LIST (KEEPING, "iterations", "5"); *pair; pair += 2)
    ck_assert (plt_params_set (params, pair[0], pair[1], NULL));
  run = plt_queue_add (queue, params, PLT_LIST (write_takes (takes)), NULL);
  wait_for (run, 5);

  g_autoptr (PltParams) longer = plt_params_copy (run->record->params);
  plt_params_set (longer, "iterations", "10", NULL);
  ck_assert (plt_queue_resume (queue, run->record, longer, NULL));
  wait_for (run, 10);

  g_autoptr (PltRun) whole = train_on (takes, PLT_LIST (KEEPING, "iterations", "10"));

  ck_assert (
      g_bytes_equal (plt_run_file (run, PLT_NETWORK_FILE), plt_run_file (whole, PLT_NETWORK_FILE)));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_take_in_other_units_is_never_passed, 1);
  plt_test_add (one_poor_sequence_is_not_hidden_by_the_others, 1);
  plt_test_add (other_units_leave_the_usual_limit_on_the_movement, 2);
  plt_test_add (one_wide_channel_warns_only_of_a_fault_that_hides_an_error, N_WIDENINGS);
  plt_test_add (a_run_resumes_on_the_values_that_it_began_with, 1);
}
