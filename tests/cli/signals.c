/* The ways in which terminals, `timeout` and batch systems end a program. */
#include "cli/program.h"

#include <signal.h>

#define POLL_US 10000

#define ENDLESS_FIT                                                                                \
  "nmf", "counts.csv", "--rank=3", "--solver=mu", "--tolerance=0", "--threads=1",                  \
      "--max-iterations=1000000000", "--out=o"

/* Returns: the seconds that the run had computed when it was last stored, once they exceed
 * @seconds. */
static double
wait_for_progress (double seconds)
{
  for (;; g_usleep (POLL_US))
    {
      g_autoptr (JsonNode) listed = cli_json (PLT_LIST ("runs", "--json"));
      JsonArray *runs = json_node_get_array (listed);

      if (json_array_get_length (runs) == 0)
        continue;

      JsonObject *run = json_array_get_object_element (runs, 0);
      const char *status = json_object_get_string_member (run, "status");
      const double computed =
          json_object_get_double_member (json_object_get_object_member (run, "seconds"), "compute");

      ck_assert_msg (g_strv_contains (PLT_LIST ("queued", "running"), status), "it is %s", status);
      if (computed > seconds)
        return computed;
    }
}

static void
assert_stopped_in_order (GSubprocess *process)
{
  g_auto (Outcome) outcome = cli_wait (process);

  ck_assert_int_eq (outcome.status, 130);
  ck_assert (g_file_test (plt_test_scratch_path ("o/W.csv"), G_FILE_TEST_EXISTS));
  ck_assert (g_file_test (plt_test_scratch_path ("o/run.json"), G_FILE_TEST_EXISTS));
}

START_TEST (a_signal_may_repeat_until_the_results_are_written)
{
  static const int32_t signals[] = { SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 };

  write_counts ();

  GSubprocess *process =
      cli_start_through (PLT_LIST ("env", "--default-signal"), PLT_LIST (ENDLESS_FIT));
  wait_for_progress (0);
  do
    g_subprocess_send_signal (process, signals[_i]);
  while (g_usleep (POLL_US), g_subprocess_get_identifier (process) != NULL);
  assert_stopped_in_order (process);
}
END_TEST

START_TEST (under_nohup_a_run_goes_on)
{
  write_counts ();

  GSubprocess *process = cli_start_through (PLT_LIST ("nohup"), PLT_LIST (ENDLESS_FIT));
  const double seconds = wait_for_progress (0);

  g_subprocess_send_signal (process, SIGHUP);
  wait_for_progress (seconds + 1);
  g_subprocess_send_signal (process, SIGTERM);
  assert_stopped_in_order (process);
}
END_TEST

START_TEST (a_run_outlives_the_reader_of_its_messages)
{
  write_counts ();

  /* The flag has no effect, which gets a notice. */
  g_auto (Outcome) outcome = cli_wait (cli_start_through (
      PLT_LIST ("env", "--default-signal", "sh", "-c", "\"$@\" 2>&1 | true", "-"),
      PLT_LIST ("nmf", "counts.csv", "--rank=2", "--consensus-columns=5", "--out=o")));

  ck_assert (g_file_test (plt_test_scratch_path ("o/run.json"), G_FILE_TEST_EXISTS));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_signal_may_repeat_until_the_results_are_written, 4);
  plt_test_add (under_nohup_a_run_goes_on, 1);
  plt_test_add (a_run_outlives_the_reader_of_its_messages, 1);
}
