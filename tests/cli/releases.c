/* What each release stored opens whole. releases/record.sh adds a folder, which never changes. */
#include "cli/program.h"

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

START_TEST (checkpoints_resume_and_networks_run)
{
  copy_release (releases[_i]);
  move_inputs ();
  CLI_QUIETLY (0, "resume", "1", "--iterations=30");
  CLI_QUIETLY (0, "resume", "2", "--iterations=30");
  CLI_QUIETLY (0, "resume", "3");
  CLI_QUIETLY (0, "generate", "1", "--steps=5");
  CLI_QUIETLY (0, "generate", "network.safetensors", "--steps=5");
}
END_TEST

static double
metric_of (const char *id, const char *key)
{
  g_autoptr (JsonNode) run = cli_json (PLT_LIST ("show", id, "--json"));
  JsonObject *metrics = json_object_get_object_member (json_node_get_object (run), "metrics");

  return json_object_get_null_member (metrics, key) ? NAN
                                                    : json_object_get_double_member (metrics, key);
}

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

void
plt_test_register (void)
{
  plt_test_add (a_training_from_before_the_outlier_rule_is_resumed_without_it, 1);
  plt_test_add (every_run_exports_the_same_results, G_N_ELEMENTS (releases));
  plt_test_add (the_first_held_out_error_is_a_reconstruction_error, 2);
  plt_test_add (checkpoints_resume_and_networks_run, G_N_ELEMENTS (releases));
}
