/* What each release stored opens whole. releases/record.sh adds a folder, which never changes. */
#include "cli/program.h"
#include "store/history.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sqlite3.h>

static const char *const releases[] = { "0.1.0" };

static void
copy_release (const char *release)
{
  g_autoptr (GDir) folder = g_dir_open (plt_test_path ("cli/releases/%s", release), 0, NULL);

  for (const char *name = g_dir_read_name (folder); name != NULL; name = g_dir_read_name (folder))
    {
      g_autoptr (GFile) from =
          g_file_new_for_path (plt_test_path ("cli/releases/%s/%s", release, name));
      g_autoptr (GFile) to = g_file_new_for_path (plt_test_scratch_path (name));

      ck_assert (g_file_copy (from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
    }
}

static void
assert_checksum (const char *line)
{
  const char *name = strrchr (line, ' ') + 1;
  g_autofree char *text = NULL;

  ck_assert_msg (g_file_get_contents (plt_test_scratch_path (name), &text, NULL, NULL), "no %s",
                 name);

  g_autofree char *checksum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  ck_assert_msg (g_str_has_prefix (line, checksum), "%s has changed", name);
}

START_TEST (every_run_exports_the_same_results)
{
  copy_release (releases[_i]);

  g_autoptr (JsonNode) listed = cli_json (PLT_LIST ("runs", "--json"));
  for (uint32_t id = json_array_get_length (json_node_get_array (listed)); id > 0; id--)
    {
      g_autofree char *name = g_strdup_printf ("%u", id);

      CLI_QUIETLY (0, "export", name, "--out", name);
    }

  g_autofree char *text = NULL;
  ck_assert (g_file_get_contents (plt_test_scratch_path ("results.sha256"), &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  ck_assert_ptr_nonnull (lines[0]);
  for (char **line = lines; *line != NULL; line++)
    assert_checksum (*line);
}
END_TEST

/* The inputs' folder is gone, so the runs are pointed at the copies. */
static void
move_inputs (void)
{
  sqlite3 *handle = NULL;
  const char *sql = "CREATE TEMP TABLE was AS SELECT rtrim(path, replace(path, '/', '')) AS folder"
                    " FROM inputs WHERE run = 1;"
                    "UPDATE inputs SET path = replace(path, (SELECT folder FROM was), '');"
                    "UPDATE parameters SET value = replace(value, (SELECT folder FROM was), '')";

  sqlite3_open (plt_test_scratch_path ("history.db"), &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close (handle);
}

static double
metric_of (const char *id, const char *key)
{
  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", id, "--json"));
  JsonObject *metrics = json_object_get_object_member (json_node_get_object (run), "metrics");

  return json_object_get_null_member (metrics, key) ? NAN
                                                    : json_object_get_double_member (metrics, key);
}

/* The expected values are what the release's own program gave. The tolerance allows for float32
 * on another instruction set. */
static void
assert_as_released (const char *what, double got, double want)
{
  plt_assert_close (what, &got, &want, 1, 2e-5);
}

static void
assert_metric (const char *id, const char *key, double want)
{
  assert_as_released (key, metric_of (id, key), want);
}

/* Returns: (transfer full): the lines of a file that the run @id exports. */
static GStrv
export_lines (const char *id, const char *name)
{
  g_autofree char *path = g_build_filename (id, name, NULL);
  g_autofree char *text = NULL;

  CLI_QUIETLY (0, "export", id, "--out", id);
  ck_assert (g_file_get_contents (plt_test_scratch_path (path), &text, NULL, NULL));
  return g_strsplit (g_strchomp (text), "\n", -1);
}

static double
number_in (const char *line, uint32_t column)
{
  g_auto (GStrv) cells = g_strsplit (line, ",", -1);

  ck_assert_uint_gt (g_strv_length (cells), column);
  return g_ascii_strtod (cells[column], NULL);
}

START_TEST (a_training_keeps_its_curve_and_goes_on_from_its_checkpoint)
{
  copy_release ("0.1.0");
  move_inputs ();

  g_auto (GStrv) before = export_lines ("1", "loss.csv");
  CLI_QUIETLY (0, "resume", "1", "--iterations=30");
  g_auto (GStrv) after = export_lines ("1", "loss.csv");

  ck_assert_uint_eq (g_strv_length (before), 1 + 20);
  ck_assert_uint_eq (g_strv_length (after), 1 + 30);
  for (int32_t iteration = 1; iteration <= 20; iteration++)
    ck_assert_str_eq (after[iteration], before[iteration]);
  for (int32_t iteration = 21; iteration <= 30; iteration++)
    ck_assert (number_in (after[iteration], 0) == iteration);

  /* The first new loss rests on the stored weights, and the next on the optimiser's state too. */
  assert_as_released ("loss 21", number_in (after[21], 1), 0.2117199642896346);
  assert_as_released ("loss 22", number_in (after[22], 1), 0.20896476104016157);
  assert_metric ("1", "iterations", 30);
  assert_metric ("1", "loss", 0.20011428070825565);
  assert_metric ("1", "closed_loop_error", 28.050852294239316);
}
END_TEST

START_TEST (a_training_with_frames_and_validation_resumes)
{
  copy_release ("0.1.0");
  move_inputs ();
  CLI_QUIETLY (0, "resume", "2", "--iterations=30");
  assert_metric ("2", "iterations", 30);
  assert_metric ("2", "best_iteration", 30);
  assert_metric ("2", "loss", 0.24029353106754767);
  assert_metric ("2", "validation_loss", 0.2684449488623007);
}
END_TEST

static void
assert_plain_steps (const char *id)
{
  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", id, "--json"));
  JsonObject *parameters = json_object_get_object_member (json_node_get_object (run), "parameters");

  ck_assert_str_eq (json_object_get_string_member (parameters, "extrapolate"), "no");
}

START_TEST (a_rank_survey_resumes_with_its_fits)
{
  copy_release ("0.1.0");
  move_inputs ();

  g_auto (GStrv) before = export_lines ("3", "W.csv");
  CLI_QUIETLY (0, "resume", "3");
  g_auto (GStrv) after = export_lines ("3", "W.csv");

  ck_assert (g_strv_equal ((const char *const *) after, (const char *const *) before));
  assert_metric ("3", "rank", 3);
  assert_metric ("3", "iterations", 50);
  assert_metric ("3", "objective", 39.71025717758897);
  assert_plain_steps ("3");
}
END_TEST

/* The release's history has nine runs. */
START_TEST (stored_networks_generate_what_they_did)
{
  copy_release ("0.1.0");
  move_inputs ();
  CLI_QUIETLY (0, "generate", "1", "--steps=5");
  assert_metric ("10", "error", 29.560657879370357);

  CLI_QUIETLY (0, "generate", "network.safetensors", "--steps=5");
  g_auto (GStrv) lines = export_lines ("11", "generated.csv");
  ck_assert_uint_eq (g_strv_length (lines), 1 + 3 * 5);
  assert_as_released ("x", number_in (lines[5], 1), 0.2468820826523006);
  assert_as_released ("y", number_in (lines[5], 2), 0.2641756425276398);
}
END_TEST

/* It was fitted to the held-out sequence, and must not pass for a forecast. */
START_TEST (the_first_held_out_error_is_a_reconstruction_error)
{
  copy_release ("0.1.0");
  if (_i == 1)
    {
      g_rename (plt_test_scratch_path ("history.db"), plt_test_scratch_path ("old.db"));
      CLI_QUIETLY (0, "import", "old.db");
    }
  ck_assert_double_eq_tol (metric_of ("2", "reconstruction_error"), 32.8185174547704, 1e-12);
  ck_assert (isnan (metric_of ("2", "held_out_error")));
}
END_TEST

static bool
keeps_outliers (const char *id)
{
  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", id, "--json"));

  return json_object_get_boolean_member (
      json_object_get_object_member (json_node_get_object (run), "parameters"), "keep-outliers");
}

START_TEST (a_training_from_before_the_outlier_rule_is_resumed_without_it)
{
  copy_release ("0.1.0");
  move_inputs ();
  ck_assert (keeps_outliers ("1"));
  CLI_QUIETLY (0, "resume", "1", "--iterations=30");
  ck_assert (keeps_outliers ("1"));
}
END_TEST

START_TEST (a_training_keeps_the_columns_that_its_notices_name)
{
  const char *sql = "DELETE FROM notices WHERE run = 1; INSERT INTO notices VALUES"
                    " (1, 0, 'a.csv: column “take” was taken for the names of the sequences.'),"
                    " (1, 1, 'a.csv: column “Time (s)” is the time, and was left out. Steps are.'),"
                    " (1, 2, 'a.csv: column “frame” is the time, and was left out. Steps are.'),"
                    " (1, 3, 'b.csv: column “frame” is the time, and was left out. Steps are.')";
  sqlite3 *handle = NULL;

  copy_release ("0.1.0");
  sqlite3_open (plt_test_scratch_path ("history.db"), &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close (handle);

  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", "1", "--json"));
  JsonObject *params = json_object_get_object_member (json_node_get_object (run), "parameters");
  ck_assert_str_eq (json_object_get_string_member (params, "roles"), "plain");
  ck_assert_str_eq (json_object_get_string_member (params, "sequence-column"), "take");
  ck_assert_str_eq (json_object_get_string_member (params, "leave-out"), "Time (s),frame");
}
END_TEST

/* Returns: (transfer full): a member of the run's JSON, as JSON. */
static char *
member_of (const char *id, const char *key)
{
  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", id, "--json"));

  return json_to_string (json_object_get_member (json_node_get_object (run), key), false);
}

static void
assert_member (const char *id, const char *key, const char *want)
{
  g_autofree char *got = member_of (id, key);

  ck_assert_msg (g_str_equal (got, want), "%s of run %s is %s, not %s", key, id, got, want);
}

START_TEST (old_runs_take_tags_aliases_and_links)
{
  copy_release ("0.1.0");
  move_inputs ();
  assert_member ("1", "tags", "[]");
  assert_member ("1", "origin", "null");

  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltRun) run = plt_history_load (history, 1, NULL);
  ck_assert_int_gt (run->record->n_stored_bytes, 20 * sizeof (double));
  plt_record_set_tag (run->record, "paper", true);
  plt_record_set_tag (run->record, "it's", true);
  plt_record_set_alias (run->record, "a", "b");
  ck_assert (plt_history_annotate (history, (const PltRecord *[]){ run->record }, 1, NULL));

  g_autofree char *uuid = member_of ("1", "uuid");
  CLI_QUIETLY (0, "rerun", "1");
  assert_member ("10", "origin", uuid);
  assert_member ("10", "tags", "[]");

  CLI_QUIETLY (0, "resume", "1", "--iterations=30");
  assert_member ("11", "continued_as", uuid);
  assert_member ("1", "tags", "[\"it's\",\"paper\"]");
  assert_member ("1", "aliases", "{\"a\":\"b\"}");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (old_runs_take_tags_aliases_and_links, 1);
  plt_test_add (a_training_from_before_the_outlier_rule_is_resumed_without_it, 1);
  plt_test_add (a_training_keeps_the_columns_that_its_notices_name, 1);
  plt_test_add (every_run_exports_the_same_results, G_N_ELEMENTS (releases));
  plt_test_add (the_first_held_out_error_is_a_reconstruction_error, 2);
  plt_test_add (a_training_keeps_its_curve_and_goes_on_from_its_checkpoint, 1);
  plt_test_add (a_training_with_frames_and_validation_resumes, 1);
  plt_test_add (a_rank_survey_resumes_with_its_fits, 1);
  plt_test_add (stored_networks_generate_what_they_did, 1);
}
