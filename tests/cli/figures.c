/* Which figures --out writes, and that its threads change none of the files. */
#include "cli/program.h"
#include "io/bytes/staging.h"

#include <math.h>
#include <signal.h>

#define N_DRAWS 600

/* One chain of AR(1) variables v1, v2, ..., of which the later mix the worse. */
static void
write_chain (size_t n_variables)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree double *values = g_new0 (double, n_variables);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (size_t i = 1; i <= n_variables; i++)
    g_string_append_printf (text, "v%zu%c", i, i < n_variables ? ',' : '\n');
  for (size_t draw = 0; draw < N_DRAWS; draw++)
    {
      const double step = g_rand_double_range (random, -1e6, 1e6);

      for (size_t i = 0; i < n_variables; i++)
        {
          values[i] =
              step + values[i] * (i < 3 ? 0 : 0.4 + 0.2 * (double) i / (double) n_variables);
          g_string_append_printf (text, "%ld%c", lround (values[i]),
                                  i + 1 < n_variables ? ',' : '\n');
        }
    }
  plt_test_write ("chain.csv", text->str);
}

static void
assert_files (const char *folder, const char *pattern, const char *expected)
{
  g_autoptr (GPtrArray) names = plt_list_folder (plt_test_scratch_path (folder));
  g_autoptr (GString) found = g_string_new (NULL);

  for (size_t i = 0; i < names->len; i++)
    if (g_pattern_match_simple (pattern, names->pdata[i]))
      g_string_append_printf (found, "%s%s", found->len > 0 ? " " : "", (char *) names->pdata[i]);
  ck_assert_str_eq (found->str, expected);
}

START_TEST (the_worst_five_variables_are_drawn_unless_told)
{
  write_chain (8);

  g_auto (Outcome) outcome = CLI (0, "mcmc", "chain.csv", "--out=five");
  assert_files ("five", "trace*",
                "trace-4-v4.pdf trace-5-v5.pdf trace-6-v6.pdf trace-7-v7.pdf trace-8-v8.pdf");
  assert_files ("five", "corner*", "corner.pdf");
  plt_assert_contains (outcome.err, "5 worst-diagnosed of 8 variables");
  plt_assert_contains (outcome.err, "export 1 --out DIR --figures all");

  g_auto (Outcome) of_all = CLI (0, "export", "1", "--out=all", "--figures=all");
  assert_files ("all", "*-1-v1.pdf",
                "autocorrelation-1-v1.pdf density-1-v1.pdf ess-1-v1.pdf means-1-v1.pdf "
                "spectrum-1-v1.pdf trace-1-v1.pdf");
  ck_assert_str_eq (of_all.err, "");

  CLI_QUIETLY (0, "export", "1", "--out=some", "--figures=ess,intervals");
  assert_files ("some", "*1.pdf", "ess-1-v1.pdf");
  assert_files ("some", "*s.pdf", "intervals.pdf");

  CLI_QUIETLY (0, "rerun", "1", "--out=none", "--figures=none");
  assert_files ("none", "*.pdf", "");
  assert_files ("none", "s*.csv", "sampler.csv summary.csv");

  CLI_QUIETLY (0, "compare", "1", "2", "--out=both", "--figures=burn-in");
  assert_files ("both", "*", "burn-in.pdf");
}
END_TEST

START_TEST (an_unknown_key_is_refused_before_computing)
{
  write_counts ();

  g_auto (Outcome) outcome = CLI (2, "nmf", "counts.csv", "--out=o", "--figures=W,trace");
  plt_assert_contains (outcome.err, "no figure “trace”");
  plt_assert_contains (outcome.err, "top_features");
  CLI_QUIETLY (2, "nmf", "counts.csv", "--out=o", "--figures=");
  CLI_QUIETLY (2, "nmf", "counts.csv", "--out=o", "--figures=all,W");
  CLI_QUIETLY (2, "examples", "--out=o", "--figures=nothing");
  CLI_QUIETLY (2, "examples", "nmf", "--out=o", "--figures=trace");

  g_autoptr (JsonNode) runs = cli_json (PLT_LIST ("runs", "--json"));
  ck_assert_uint_eq (json_array_get_length (json_node_get_array (runs)), 0);

  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--sweep=seed=1,2");
  CLI_QUIETLY (2, "export", "1", "--out=o", "--figures=matches");
  CLI_QUIETLY (2, "compare", "1", "2", "--out=o", "--figures=W");
  assert_files (".", "o", "");
}
END_TEST

START_TEST (no_figure_that_was_asked_for_is_passed_over_in_silence)
{
  write_chain (2);

  g_auto (Outcome) of_one_chain =
      CLI (0, "mcmc", "chain.csv", "--out=o", "--figures=trace", "--figures=ranks,corner");
  assert_files ("o", "*.pdf", "corner.pdf trace-1-v1.pdf trace-2-v2.pdf");
  plt_assert_contains (of_one_chain.err, "nothing to draw for: ranks.");

  g_auto (Outcome) with_no_folder = CLI (2, "mcmc", "chain.csv", "--figures=all");
  plt_assert_contains (with_no_folder.err, "Add --out");

  g_auto (Outcome) mixed = CLI (2, "mcmc", "chain.csv", "--out=o", "--figures=all,trace");
  plt_assert_contains (mixed.err, "“all” must stand alone");
}
END_TEST

static JsonNode *
checksums_in (const char *folder)
{
  g_autofree char *name = g_build_filename (folder, "run.json", NULL);
  g_autoptr (JsonParser) parser = json_parser_new ();

  ck_assert (json_parser_load_from_file (parser, plt_test_scratch_path (name), NULL));
  return json_object_dup_member (json_node_get_object (json_parser_get_root (parser)), "files");
}

START_TEST (the_files_do_not_depend_on_the_threads)
{
  static const char *const formats[] = { "--format=pdf", "--format=svg", "--format=png" };

  write_chain (2);
  CLI_QUIETLY (0, "mcmc", "chain.csv", "--threads=1", "--out=one", formats[_i]);
  CLI_QUIETLY (0, "mcmc", "chain.csv", "--threads=4", "--out=four", formats[_i]);

  g_autoptr (JsonNode) one = checksums_in ("one");
  g_autoptr (JsonNode) four = checksums_in ("four");
  ck_assert (json_node_equal (one, four));
}
END_TEST

START_TEST (ctrl_c_leaves_out_the_remaining_figures)
{
  write_chain (200);

  GSubprocess *process = cli_start (PLT_LIST ("mcmc", "chain.csv", "--out=o", "--figures=all"));
  while (!g_file_test (plt_test_scratch_path ("o"), G_FILE_TEST_EXISTS))
    g_usleep (1000);
  g_subprocess_send_signal (process, SIGINT);

  g_auto (Outcome) outcome = cli_wait (process);
  g_autoptr (JsonNode) files = checksums_in ("o");
  ck_assert_int_eq (outcome.status, 130);
  plt_assert_contains (outcome.err, "before every figure");
  ck_assert (json_object_has_member (json_node_get_object (files), "regions.csv"));
  ck_assert_uint_lt (json_object_get_size (json_node_get_object (files)), 1000);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_worst_five_variables_are_drawn_unless_told, 1);
  plt_test_add (no_figure_that_was_asked_for_is_passed_over_in_silence, 1);
  plt_test_add (an_unknown_key_is_refused_before_computing, 1);
  plt_test_add (the_files_do_not_depend_on_the_threads, 3);
  plt_test_add (ctrl_c_leaves_out_the_remaining_figures, 1);
}
