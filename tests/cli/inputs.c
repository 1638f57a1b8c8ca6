/* Data that comes through pipes, and flags that repeat. */
#include "program.h"

#include <glib/gstdio.h>

#define DRAWS "x\n1\n5\n3\n4\n"

/* In each, "$@" is the program and its arguments. */
static const char *const scripts[] = {
  "cat draws.csv | \"$@\" -",
  "gzip < draws.csv | \"$@\" /dev/stdin",
  "\"$@\" - < draws.csv",
  "\"$@\" <(cat draws.csv)",
  "mkfifo fifo; cat draws.csv > fifo & \"$@\" fifo",
  "tar c draws.csv | \"$@\" -",
};

START_TEST (a_pipe_is_read_once)
{
  g_autofree char *sha256 = g_compute_checksum_for_string (G_CHECKSUM_SHA256, DRAWS, -1);

  plt_test_write ("draws.csv", DRAWS);
  g_mkdir (plt_test_scratch_path ("scratch"), 0700);

  g_auto (Outcome) run = cli_wait (
      cli_start_through (PLT_LIST ("env", "TMPDIR=scratch", "bash", "-c", scripts[_i], "bash"),
                         PLT_LIST ("mcmc", "--sweep", "lags=1,2")));
  ck_assert_msg (run.status == 0, "%s", run.err);
  ck_assert_int_eq (g_rmdir (plt_test_scratch_path ("scratch")), 0);

  g_auto (Outcome) shown = CLI (0, "show", "2", "--json");
  plt_assert_contains (shown.out, "1 chain of 4 draws");
  plt_assert_contains (shown.out, "cannot be repeated");
  ck_assert_str_eq (shown.err, "");
  if (_i == 0)
    plt_assert_contains (shown.out, sha256);

  g_auto (Outcome) again = CLI (2, _i % 2 == 0 ? "rerun" : "resume", "1");
  plt_assert_contains (again.err, "Run 1 read a pipe");
}
END_TEST

START_TEST (a_library_is_given_a_pipe_as_a_file)
{
  g_auto (Outcome) run = cli_wait (
      cli_start_through (PLT_LIST ("bash", "-c", "cat \"$0\" | \"$@\"",
                                   plt_test_path ("reference/array-files/%s",
                                                  _i == 0 ? "double.mat" : "hdf5-struct.mat.gz")),
                         PLT_LIST ("nmf", "-", "--rank", "1")));

  plt_assert_contains (run.out, "4 × 3 matrix, 7 non-zeros, sum 122");
}
END_TEST

static void
assert_derivations (const char *const *arguments, const char *want)
{
  g_autoptr (JsonNode) run = cli_json (arguments);
  JsonObject *parameters = json_object_get_object_member (json_node_get_object (run), "parameters");
  g_autofree char *got = json_to_string (json_object_get_member (parameters, "derive"), false);

  ck_assert_str_eq (got, want);
}

START_TEST (a_repeated_flag_is_stored_and_repeated)
{
  plt_test_write ("draws.csv", DRAWS);
  assert_derivations (
      PLT_LIST ("mcmc", "draws.csv", "--derive", "y=2*x", "--derive", "`a;b`=y; z=1/y", "--json"),
      "[\"y=2*x\",\"`a;b`=y\",\"z=1/y\"]");
  assert_derivations (PLT_LIST ("rerun", "1", "--json"), "[\"y=2*x\",\"`a;b`=y\",\"z=1/y\"]");
  assert_derivations (PLT_LIST ("rerun", "1", "--derive", "u=x", "--derive", "v=u", "--json"),
                      "[\"u=x\",\"v=u\"]");
  assert_derivations (PLT_LIST ("rerun", "1", "--derive", "", "--json"), "[]");

  g_auto (Outcome) shown = CLI (0, "show", "3");
  plt_assert_contains (shown.out, "u=x; v=u");
  plt_assert_contains (shown.out, "--derive 'u=x' --derive 'v=u'");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_pipe_is_read_once, G_N_ELEMENTS (scripts));
  plt_test_add (a_library_is_given_a_pipe_as_a_file, 2);
  plt_test_add (a_repeated_flag_is_stored_and_repeated, 1);
}
