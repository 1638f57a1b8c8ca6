/* Every real kind through the engine's threads, over and over, for the sanitizers to watch. */
#include "support/brief-runs.h"

#define N_RUNS 204

START_TEST (many_runs_in_one_process_give_the_same_verdicts)
{
  g_autoptr (GPtrArray) first = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);

  for (size_t i = 0; i < N_BRIEF_RUNS; i++)
    g_ptr_array_add (first, brief_run (i));

  for (size_t i = N_BRIEF_RUNS; i < N_RUNS; i++)
    {
      g_autoptr (PltRun) run = brief_run (i % N_BRIEF_RUNS);
      const PltRun *earlier = g_ptr_array_index (first, i % N_BRIEF_RUNS);

      ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
      ck_assert_str_eq (run->record->verdict, earlier->record->verdict);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (many_runs_in_one_process_give_the_same_verdicts, 1, false);
}
