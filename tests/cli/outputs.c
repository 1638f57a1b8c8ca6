/* What --out and --report may replace, and what they leave. */
#include "cli/program.h"
#include "io/bytes/sha256.h"
#include "io/bytes/staging.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define FIT "nmf", "counts.csv", "--rank=2", "--threads=1"

static bool
exists (const char *name)
{
  return g_file_test (plt_test_scratch_path (name), G_FILE_TEST_EXISTS);
}

static char *
checksum_of (const char *name)
{
  return plt_file_sha256 (plt_test_scratch_path (name), NULL, NULL);
}

static void
assert_holds (const char *name, const char *contents)
{
  g_autofree char *text = NULL;

  ck_assert_msg (g_file_get_contents (plt_test_scratch_path (name), &text, NULL, NULL), "no %s",
                 name);
  ck_assert_str_eq (text, contents);
}

/* The folder holds run.json, the files that it lists, unchanged, and @others. */
static void
assert_listed (const char *folder, const char *const *others)
{
  g_autofree char *run_file = g_build_filename (folder, "run.json", NULL);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GPtrArray) names = plt_list_folder (plt_test_scratch_path (folder));

  ck_assert (json_parser_load_from_file (parser, plt_test_scratch_path (run_file), NULL));

  JsonObject *files =
      json_object_get_object_member (json_node_get_object (json_parser_get_root (parser)), "files");
  for (size_t i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *checksum = checksum_of (path);

      if (g_str_equal (name, "run.json") || g_strv_contains (others, name))
        continue;
      ck_assert_msg (json_object_has_member (files, name), "%s is not listed", name);
      ck_assert_str_eq (json_object_get_string_member (files, name), checksum);
    }
  ck_assert_uint_eq (names->len,
                     1 + json_object_get_size (files) + g_strv_length ((char **) others));
}

static size_t
count_runs (void)
{
  g_autoptr (JsonNode) runs = cli_json (PLT_LIST ("runs", "--json"));

  return json_array_get_length (json_node_get_array (runs));
}

static void
rename_counts (const char *name)
{
  write_counts ();
  ck_assert_int_eq (g_rename (plt_test_scratch_path ("counts.csv"), plt_test_scratch_path (name)),
                    0);
}

START_TEST (an_input_that_a_result_would_replace_is_refused_before_computing)
{
  static const struct
  {
    const char *job, *input;
  } cases[] = { { "mtrnn", "sequences.csv" }, { "mtrnn", "loss.csv" },   { "nmf", "H.csv" },
                { "nmf", "W_rank3.csv" },     { "mcmc", "summary.csv" }, { "mcmc", "run.json" },
                { "nmf", "objective.pdf" } };

  rename_counts (cases[_i].input);

  g_autofree char *before = checksum_of (cases[_i].input);
  g_auto (Outcome) outcome = CLI (2, cases[_i].job, cases[_i].input, "--out=.");
  g_autofree char *after = checksum_of (cases[_i].input);

  plt_assert_contains (outcome.err, "is an input of the run");
  ck_assert_str_eq (after, before);
  ck_assert_uint_eq (count_runs (), 0);
}
END_TEST

START_TEST (inputs_and_the_history_are_known_under_any_name)
{
  write_counts ();
  CLI_QUIETLY (0, FIT, "--out=a");
  CLI_QUIETLY (2, FIT, "--init-w=a/W.csv", "--fix-w", "--out=a/../a");
  ck_assert_int_eq (symlink ("a/H.csv", plt_test_scratch_path ("link.csv")), 0);
  CLI_QUIETLY (2, "nmf", "link.csv", "--rank=1", "--out=a");
  CLI_QUIETLY (0, "nmf", "link.csv", "--rank=1");
  CLI_QUIETLY (2, "export", "2", "--out=a");
  CLI_QUIETLY (2, "rerun", "2", "--out=a");
  assert_listed ("a", PLT_LIST (NULL));

  g_auto (Outcome) outcome = CLI (2, FIT, "--history=W.csv", "--out=.");
  plt_assert_contains (outcome.err, "W.csv is the history");
}
END_TEST

START_TEST (a_sweep_is_refused_if_a_folder_of_its_runs_holds_its_input)
{
  g_mkdir_with_parents (plt_test_scratch_path ("o/2"), 0700);
  rename_counts ("o/2/W.csv");
  CLI_QUIETLY (2, "nmf", "o/2/W.csv", "--rank=1", "--sweep=seed=1,2", "--out=o");
  ck_assert_uint_eq (count_runs (), 0);
}
END_TEST

START_TEST (a_report_replaces_only_a_pdf)
{
  write_counts ();
  plt_test_write ("chain_1.csv", "a\n1\n2\n");
  CLI_QUIETLY (2, "mcmc", "--report", "chain_1.csv", "counts.csv");
  assert_holds ("chain_1.csv", "a\n1\n2\n");
  ck_assert_uint_eq (count_runs (), 0);

  plt_test_write ("report.pdf", "");
  CLI_QUIETLY (0, FIT, "--report=report.pdf");
  CLI_QUIETLY (0, "export", "1", "--report=report.pdf");
  CLI_QUIETLY (2, "export", "1", "--report=history.db");
  CLI_QUIETLY (2, "export", "1", "--report=counts.csv");
  CLI_QUIETLY (2, "export", "1", "--report=history.db-locks");
  CLI_QUIETLY (2, "export", "1", "--report=./history.db-journal");
  ck_assert_uint_eq (count_runs (), 1);
}
END_TEST

START_TEST (no_report_or_comparison_takes_the_place_of_a_result)
{
  write_counts ();
  CLI_QUIETLY (2, FIT, "--out=o", "--report=o/objective.pdf");
  CLI_QUIETLY (2, FIT, "--out=o", "--report=o/W.csv");
  ck_assert_uint_eq (count_runs (), 0);

  CLI_QUIETLY (0, FIT, "--out=o");
  CLI_QUIETLY (0, FIT, "--seed=2");
  CLI_QUIETLY (2, "compare", "1", "2", "--out=o");
  assert_listed ("o", PLT_LIST (NULL));
}
END_TEST

START_TEST (a_second_run_clears_the_first_and_leaves_the_users_files)
{
  write_counts ();
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2:3", "--restarts=2", "--out=o",
               "--report=o/all.pdf");
  assert_listed ("o", PLT_LIST (NULL));
  ck_assert (exists ("o/W_rank3.csv") && exists ("o/all.pdf"));

  plt_test_write ("o/notes.txt", "mine");
  plt_test_write ("o/ranks.csv", "edited");
  plt_test_write ("o/H.csv", "edited too");
  plt_test_write ("o/.plateau-Ab3dEf", "left by a kill");
  g_mkdir (plt_test_scratch_path ("o/.plateau-gH1jKl"), 0700);
  plt_test_write ("o/.plateau-gH1jKl/W.csv", "left by a kill");

  g_auto (Outcome) outcome = CLI (0, FIT, "--out=o");
  assert_listed ("o", PLT_LIST ("notes.txt", "ranks.csv", "replaced"));
  ck_assert (!exists ("o/W_rank3.csv") && !exists ("o/all.pdf"));
  assert_holds ("o/notes.txt", "mine");
  assert_holds ("o/ranks.csv", "edited");
  assert_holds ("o/replaced/H.csv", "edited too");
  plt_assert_contains (outcome.err, "H.csv was in the way");
}
END_TEST

START_TEST (an_earlier_result_that_is_now_an_input_stays)
{
  write_counts ();
  CLI_QUIETLY (0, FIT, "--out=o");
  CLI_QUIETLY (0, "mcmc", "o/W.csv", "--out=o");
  assert_listed ("o", PLT_LIST ("W.csv"));
}
END_TEST

START_TEST (one_result_may_be_written_in_several_formats)
{
  write_counts ();
  CLI_QUIETLY (0, FIT, "--out=o");
  CLI_QUIETLY (0, "export", "1", "--out=o", "--format=svg");
  ck_assert (exists ("o/objective.pdf") && exists ("o/objective.svg"));
  assert_listed ("o", PLT_LIST (NULL));

  CLI_QUIETLY (0, "rerun", "1", "--seed=2", "--out=o");
  ck_assert (!exists ("o/objective.svg"));
  assert_listed ("o", PLT_LIST (NULL));
}
END_TEST

START_TEST (a_list_of_files_reaches_nothing_outside_its_folder)
{
  write_counts ();
  plt_test_write ("thesis.tex", "mine");
  g_mkdir (plt_test_scratch_path ("o"), 0755);

  g_autofree char *checksum = checksum_of ("thesis.tex");
  g_autofree char *list = g_strdup_printf (
      "{\"uuid\": 1, \"seconds\": 1, \"files\": {\"../thesis.tex\": \"%s\", \"W.csv\": [1]}}",
      checksum);
  plt_test_write ("o/run.json", list);
  plt_test_write ("o/W.csv", "mine too");
  CLI_QUIETLY (0, FIT, "--out=o");
  assert_holds ("thesis.tex", "mine");
  assert_holds ("o/replaced/W.csv", "mine too");
}
END_TEST

START_TEST (a_kill_leaves_one_whole_run_or_no_run_file)
{
  write_counts ();
  CLI_QUIETLY (0, "mcmc", "counts.csv");
  CLI_QUIETLY (0, FIT, "--out=o");

  GSubprocess *process = cli_start (PLT_LIST ("export", "1", "--out=o"));
  g_autofree char *hidden = NULL;
  while (hidden == NULL && !exists ("o/summary.csv"))
    {
      g_autoptr (GPtrArray) names = plt_list_folder (plt_test_scratch_path ("o"));

      if (g_str_has_prefix (names->pdata[0], "."))
        hidden = g_strdup (names->pdata[0]);
    }
  g_subprocess_force_exit (process);

  g_auto (Outcome) killed = cli_wait (process);
  g_autofree char *left = g_strconcat ("o/", hidden, NULL);
  if (exists ("o/run.json"))
    assert_listed ("o", PLT_LIST (hidden != NULL && exists (left) ? hidden : NULL));
  CLI_QUIETLY (0, "export", "1", "--out=o");
  ck_assert (hidden == NULL || !exists (left));
}
END_TEST

START_TEST (without_fonts_the_tables_are_written)
{
  const char *file = _i == 0 ? "/no/such/file" : plt_test_write ("fonts.conf", "<fontconfig/>");
  g_autofree char *setting = g_strconcat ("FONTCONFIG_FILE=", file, NULL);

  write_counts ();

  g_auto (Outcome) outcome = cli_wait (
      cli_start_through (PLT_LIST ("env", setting), PLT_LIST (FIT, "--out=o", "--report=r.pdf")));
  ck_assert (exists ("o/W.csv"));
  assert_listed ("o", PLT_LIST (NULL));

  /* Without its file, fontconfig may still find fonts in the usual places. */
  if (_i == 0 && outcome.status == 0)
    return;
  ck_assert_int_eq (outcome.status, 1);
  plt_assert_contains (outcome.err, "DejaVu Sans");
  ck_assert (!exists ("r.pdf"));
}
END_TEST

START_TEST (the_roles_of_columns_are_kept_with_the_run)
{
  plt_test_write ("x.csv", "GeneID,a,b,Total\n7157,1,2,3\n672,4,9,13\n1956,5,1,6\n");
  CLI_QUIETLY (0, "nmf", "x.csv", "--rank=1");

  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", "1", "--json"));
  JsonArray *columns = json_object_get_array_member (json_node_get_object (run), "columns");
  JsonObject *total = json_array_get_object_element (columns, 1);

  ck_assert_uint_eq (json_array_get_length (columns), 2);
  ck_assert_str_eq (json_object_get_string_member (total, "name"), "Total");
  ck_assert_str_eq (json_object_get_string_member (total, "role"), "left_out");
  ck_assert_int_eq (json_object_get_int_member (total, "number"), 4);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_roles_of_columns_are_kept_with_the_run, 1);
  plt_test_add (an_input_that_a_result_would_replace_is_refused_before_computing, 7);
  plt_test_add (inputs_and_the_history_are_known_under_any_name, 1);
  plt_test_add (a_sweep_is_refused_if_a_folder_of_its_runs_holds_its_input, 1);
  plt_test_add (a_report_replaces_only_a_pdf, 1);
  plt_test_add (no_report_or_comparison_takes_the_place_of_a_result, 1);
  plt_test_add (a_second_run_clears_the_first_and_leaves_the_users_files, 1);
  plt_test_add (an_earlier_result_that_is_now_an_input_stays, 1);
  plt_test_add (one_result_may_be_written_in_several_formats, 1);
  plt_test_add (a_list_of_files_reaches_nothing_outside_its_folder, 1);
  plt_test_add (a_kill_leaves_one_whole_run_or_no_run_file, 1);
  plt_test_add (without_fonts_the_tables_are_written, 2);
}
