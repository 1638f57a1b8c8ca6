/* What scripts rely on: commands, flags, exit statuses, files and keys. */
#include "cli/program.h"

#include <glib/gstdio.h>

static char *
read_scratch (const char *name)
{
  char *text = NULL;

  ck_assert_msg (g_file_get_contents (plt_test_scratch_path (name), &text, NULL, NULL), "no %s",
                 name);
  return text;
}

static void
assert_same_file (const char *a, const char *b)
{
  g_autofree char *first = read_scratch (a);
  g_autofree char *second = read_scratch (b);

  ck_assert_msg (g_str_equal (first, second), "%s and %s differ", a, b);
}

/* Only the command that computed a run times its writing. */
static void
assert_same_run_file (const char *live, const char *exported)
{
  g_autoptr (GRegex) timing = g_regex_new ("(?<=\"write\" : )[0-9][-+.e0-9]*", 0, 0, NULL);
  g_autofree char *timed = read_scratch (live);
  g_autofree char *first = g_regex_replace_literal (timing, timed, -1, 0, "null", 0, NULL);
  g_autofree char *second = read_scratch (exported);

  ck_assert_msg (g_str_equal (first, second), "%s and %s differ", live, exported);
}

static void
assert_begins (const char *name, const char *start)
{
  g_autofree char *text = read_scratch (name);

  ck_assert_msg (g_str_has_prefix (text, start), "%s begins %.60s", name, text);
}

static JsonObject *
member (JsonObject *object, const char *key)
{
  return json_object_get_object_member (object, key);
}

START_TEST (a_job_writes_its_files_and_its_run_object)
{
  write_counts ();

  g_autoptr (JsonNode) printed = cli_json (
      PLT_LIST ("nmf", "counts.csv", "--rank", "2", "--name=Zürich <b>", "--out", "a/b", "--json"));
  g_autofree char *text = read_scratch ("a/b/run.json");
  g_autoptr (JsonNode) written = json_from_string (text, NULL);
  JsonObject *run = json_node_get_object (printed);

  ck_assert (json_node_equal (printed, written));
  for (const char *const *key = PLT_LIST ("id", "kind", "name", "status", "device", "version",
                                          "parameters", "inputs", "metrics", "notices", "seconds");
       *key != NULL; key++)
    ck_assert_msg (json_object_has_member (run, *key), "no %s", *key);
  ck_assert_str_eq (json_object_get_string_member (run, "name"), "Zürich <b>");
  ck_assert_str_eq (json_object_get_string_member (run, "status"), "finished");
  ck_assert_int_eq (json_object_get_int_member (member (run, "metrics"), "rank"), 2);
  ck_assert_double_gt (json_object_get_double_member (member (run, "seconds"), "total"), 0);
  ck_assert_double_gt (json_object_get_double_member (member (run, "seconds"), "write"), 0);
  assert_begins ("a/b/objective.csv", "rank,restart,iteration,objective\n");
  assert_begins ("a/b/objective.pdf", "%PDF");
}
END_TEST

START_TEST (a_run_is_exported_whole_when_its_input_is_gone)
{
  write_counts ();
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--out=live");
  g_remove (plt_test_scratch_path ("counts.csv"));
  CLI_QUIETLY (0, "export", "1", "--out", "stored", "--format", "svg", "--report", "all.pdf");
  assert_begins ("all.pdf", "%PDF");

  assert_same_file ("live/W.csv", "stored/W.csv");
  assert_same_file ("live/H.csv", "stored/H.csv");
  assert_same_file ("live/objective.csv", "stored/objective.csv");
  assert_begins ("stored/objective.svg", "<?xml");
  CLI_QUIETLY (0, "export", "1", "--out", "again");
  assert_same_run_file ("live/run.json", "again/run.json");
  CLI_QUIETLY (0, "export", "1", "--out", "third");
  assert_same_file ("again/run.json", "third/run.json");

  g_auto (Outcome) shown = CLI (0, "show", "1");
  plt_assert_contains (shown.err, "counts.csv has been moved or deleted");
  plt_assert_contains (shown.out, "counts.csv --rank 2");
}
END_TEST

START_TEST (a_rerun_repeats_all_but_what_is_changed)
{
  write_counts ();
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--init=random", "--seed=5", "--out=first");
  CLI_QUIETLY (0, "rerun", "1", "--out=second");
  CLI_QUIETLY (0, "rerun", "--seed", "6", "1");
  assert_same_file ("first/W.csv", "second/W.csv");

  g_auto (Outcome) compared = CLI (0, "compare", "1", "3");
  plt_assert_contains (compared.out, "Id  seed  ");
  ck_assert_str_eq (compared.err, "");

  CLI_QUIETLY (2, "rerun", "1", "--burn-in", "0.5");
  CLI_QUIETLY (2, "delete", "2", "7");
  CLI_QUIETLY (0, "delete", "1");

  g_autoptr (JsonNode) listed = cli_json (PLT_LIST ("runs", "--json"));
  JsonArray *runs = json_node_get_array (listed);
  ck_assert_uint_eq (json_array_get_length (runs), 2);
  ck_assert_int_eq (json_object_get_int_member (json_array_get_object_element (runs, 0), "id"), 3);
}
END_TEST

START_TEST (a_sweep_runs_every_combination)
{
  write_counts ();

  g_autoptr (JsonNode) printed = cli_json (PLT_LIST ("nmf", "counts.csv", "--sweep", "rank=2,3",
                                                     "--sweep=seed=7,8,9", "--json", "--out=all"));
  JsonArray *runs = json_node_get_array (printed);

  ck_assert_uint_eq (json_array_get_length (runs), 6);
  for (uint32_t i = 0; i < 6; i++)
    {
      JsonObject *run = json_array_get_object_element (runs, i);

      ck_assert_int_eq (json_object_get_int_member (member (run, "metrics"), "rank"), 2 + i / 3);
      ck_assert_int_eq (json_object_get_int_member (member (run, "parameters"), "seed"), 7 + i % 3);
    }
  assert_begins ("all/6/objective.csv", "rank,restart,iteration,objective\n3,");
}
END_TEST

static const struct
{
  int32_t status;
  const char *arguments[6], *message;
} refusals[] = {
  { 2, { "fit" }, "no command “fit”" },
  { 2, { "nmf" }, "Usage: plateau-cli nmf FILE" },
  { 2, { "nmf", "counts.csv", "other.csv" }, "one argument too many" },
  { 2, { "nmf", "counts.csv", "--ranks", "2" }, "--ranks. See “plateau-cli nmf --help”" },
  { 2, { "nmf", "counts.csv", "--seed", "-1" }, "--seed -1: Give a whole number" },
  { 2, { "nmf", "counts.csv", "--format", "tiff" }, "Give pdf, svg or png" },
  { 2, { "nmf", "counts.csv", "--out", "counts.csv/x" }, "not a folder" },
  { 2, { "nmf", "counts.csv", "--sweep", "seed=1,x" }, "--sweep seed=1,x: Give" },
  { 2, { "nmf", "absent.csv" }, "absent.csv" },
  { 2, { "show", "4" }, "no run 4" },
  { 2, { "show", "last" }, "not a run’s id" },
  { 2, { "import", "absent.db" }, "not a history" },
  { 1, { "nmf", "counts.csv", "--device", "cuda" }, "No GPU can be used: " },
  { 1, { "runs", "--history", "counts.csv" }, "not a Plateau history" },
};

START_TEST (a_refusal_has_its_status_and_its_reason)
{
  write_counts ();

  g_auto (Outcome) outcome = cli_expect (refusals[_i].status, refusals[_i].arguments);
  plt_assert_contains (outcome.err, refusals[_i].message);
  ck_assert_str_eq (outcome.out, "");
}
END_TEST

START_TEST (a_refused_file_leaves_old_results_alone)
{
  write_counts ();
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--out=results");
  CLI_QUIETLY (0, "export", "1", "--out=copy");
  plt_test_write ("counts.csv", "gene,a,b\ng1,1,2\ng2,3,-4\n");

  g_auto (Outcome) outcome = CLI (2, "nmf", "counts.csv", "--rank=2", "--out=results");
  plt_assert_contains (outcome.err, "line 3");
  assert_same_run_file ("results/run.json", "copy/run.json");
}
END_TEST

START_TEST (a_run_that_cannot_start_leaves_old_results_alone)
{
  write_counts ();
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--out=results");
  CLI_QUIETLY (0, "export", "1", "--out=copy");
  CLI_QUIETLY (1, "nmf", "counts.csv", "--rank=2", "--out=results", "--device=cuda:99");
  CLI_QUIETLY (2, "nmf", plt_test_path ("../resources/examples/faces.csv"), "--out=results",
               "--memory-limit=10kB");
  assert_same_run_file ("results/run.json", "copy/run.json");
  assert_same_file ("results/objective.csv", "copy/objective.csv");
}
END_TEST

START_TEST (strict_turns_warnings_into_a_status)
{
  g_autoptr (GString) text = g_string_new ("chain,x\n");

  for (int32_t draw = 0; draw < 400; draw++)
    g_string_append_printf (text, "%d,%d\n", 1 + draw / 200, draw);
  plt_test_write ("drifting.csv", text->str);
  CLI_QUIETLY (0, "mcmc", "drifting.csv");
  CLI_QUIETLY (3, "mcmc", "drifting.csv", "--strict");
}
END_TEST

START_TEST (every_command_has_help)
{
  g_auto (Outcome) usage = CLI (0, "--help");
  g_auto (GStrv) lines = g_strsplit (usage.out, "\n  ", -1);

  ck_assert_uint_gt (g_strv_length (lines), 12);
  for (char **line = lines + 1; *line != NULL; line++)
    {
      *strchr (*line, ' ') = '\0';

      g_auto (Outcome) help = CLI (0, *line, "--help");
      g_autofree char *name = g_strconcat ("plateau-cli ", *line, NULL);
      plt_assert_contains (help.out, name);
    }
}
END_TEST

START_TEST (the_cpu_is_always_a_device)
{
  g_autoptr (JsonNode) devices = cli_json (PLT_LIST ("devices", "--json"));

  ck_assert_str_eq (json_object_get_string_member (
                        json_array_get_object_element (json_node_get_array (devices), 0), "id"),
                    "cpu");
}
END_TEST

START_TEST (messages_name_flags_and_a_name_stays_as_typed)
{
  write_counts ();

  g_auto (Outcome) run =
      CLI (0, "nmf", "counts.csv", "--rank=1", "--rank-by=consensus", "--name=⟦--rank⟧");
  g_auto (Outcome) shown = CLI (0, "show", "1");
  g_auto (Outcome) listed = CLI (0, "runs");

  ck_assert_ptr_nonnull (strstr (run.err, " --rank-by has no effect"));
  ck_assert_ptr_nonnull (strstr (shown.out, " --rank-by has no effect"));
  ck_assert_ptr_nonnull (strstr (run.out, "⟦--rank⟧"));
  ck_assert_ptr_nonnull (strstr (listed.out, "⟦--rank⟧"));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (messages_name_flags_and_a_name_stays_as_typed, 1);
  plt_test_add (a_job_writes_its_files_and_its_run_object, 1);
  plt_test_add (a_run_is_exported_whole_when_its_input_is_gone, 1);
  plt_test_add (a_rerun_repeats_all_but_what_is_changed, 1);
  plt_test_add (a_sweep_runs_every_combination, 1);
  plt_test_add (a_refusal_has_its_status_and_its_reason, G_N_ELEMENTS (refusals));
  plt_test_add (a_refused_file_leaves_old_results_alone, 1);
  plt_test_add (a_run_that_cannot_start_leaves_old_results_alone, 1);
  plt_test_add (strict_turns_warnings_into_a_status, 1);
  plt_test_add (every_command_has_help, 1);
  plt_test_add (the_cpu_is_always_a_device, 1);
}
