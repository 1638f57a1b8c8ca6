#include "cli/program.h"

#include <linux/capability.h>
#include <sys/prctl.h>

void
outcome_clear (Outcome *outcome)
{
  g_free (outcome->out);
  g_free (outcome->err);
}

/* Or tests run as root could write in a read-only folder. For others it fails, harmlessly. */
static void
obey_permissions (void *unused)
{
  prctl (PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

GSubprocess *
cli_start (const char *const *arguments)
{
  return cli_start_through ((const char *const[]){ NULL }, arguments);
}

GSubprocess *
cli_start_through (const char *const *wrapper, const char *const *arguments)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;

  g_strv_builder_addv (builder, (const char **) wrapper);
  g_strv_builder_add (builder, g_getenv ("PLATEAU_CLI"));
  g_strv_builder_addv (builder, (const char **) arguments);
  g_subprocess_launcher_set_child_setup (launcher, obey_permissions, NULL, NULL);
  g_subprocess_launcher_set_cwd (launcher, plt_test_scratch_path ("."));
  g_subprocess_launcher_setenv (launcher, "PLATEAU_HISTORY", "history.db", true);
  g_subprocess_launcher_setenv (launcher, "XDG_DATA_HOME", plt_test_scratch_path ("data"), true);
  g_subprocess_launcher_setenv (launcher, "CUDA_VISIBLE_DEVICES", "", true);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", true);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  GSubprocess *process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) words, &error);
  plt_assert_no_error (error);
  return process;
}

Outcome
cli_wait (GSubprocess *process)
{
  Outcome outcome = { .status = -1 };
  g_autoptr (GError) error = NULL;

  g_subprocess_communicate_utf8 (process, NULL, NULL, &outcome.out, &outcome.err, &error);
  plt_assert_no_error (error);
  if (g_subprocess_get_if_exited (process))
    outcome.status = g_subprocess_get_exit_status (process);
  g_object_unref (process);
  return outcome;
}

Outcome
cli_expect (int32_t status, const char *const *arguments)
{
  const Outcome outcome = cli_wait (cli_start (arguments));

  ck_assert_msg (outcome.status == status, "%s: status %d, not %d: %.1000s", arguments[0],
                 outcome.status, status, outcome.err);
  return outcome;
}

JsonNode *
cli_json (const char *const *arguments)
{
  g_auto (Outcome) outcome = cli_expect (0, arguments);
  g_autoptr (GError) error = NULL;
  JsonNode *node = json_from_string (outcome.out, &error);

  plt_assert_no_error (error);
  return node;
}

void
write_counts (void)
{
  g_autoptr (GString) text = g_string_new ("gene,a,b,c,d,e,f");

  for (int32_t row = 0; row < 12; row++)
    {
      g_string_append_printf (text, "\ng%d", row);
      for (int32_t column = 0; column < 6; column++)
        g_string_append_printf (text, ",%d", (row * 7 + column * column * 3 + row * column) % 11);
    }
  plt_test_write ("counts.csv", g_string_append_c (text, '\n')->str);
}
