/* A copy of a run replaces only its own ancestor. Each run counts in steps of 2 times its scale. */
#include "store/import.h"

#include "queue/queue.h"
#include "run/inputs.h"
#include "support/counting.h"
#include "support/test.h"

#include <sqlite3.h>

static PltHistory *
open_history (const char *name)
{
  return plt_history_open (plt_test_scratch_path (name), NULL);
}

static void
copy_history (const char *from_name, const char *to_name)
{
  g_autoptr (GFile) from = g_file_new_for_path (plt_test_scratch_path (from_name));
  g_autoptr (GFile) to = g_file_new_for_path (plt_test_scratch_path (to_name));

  ck_assert (g_file_copy (from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, NULL));
}

static void
note_end (const PltUpdate *update, void *is_over)
{
  plt_assert_no_error (update->refusal);
  *(bool *) is_over = plt_status_is_over (update->record->status);
}

static void
start (const char *name, const char *path, const char *steps)
{
  g_autoptr (PltHistory) history = open_history (name);
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  bool is_over = false;
  g_autoptr (PltQueue) queue = plt_queue_new (history, note_end, &is_over);

  plt_params_set (params, "steps", steps, NULL);
  plt_run_free (plt_queue_add (queue, params, PLT_LIST (path), NULL));
  while (!is_over)
    g_main_context_iteration (NULL, true);
}

/* Resumes run 1 for more "steps", or computes it again with another "scale". */
static void
change (const char *name, const char *key, const char *value)
{
  g_autoptr (PltHistory) history = open_history (name);
  g_autoptr (PltRun) run = plt_history_load (history, 1, NULL);
  g_autoptr (PltParams) params = plt_params_copy (run->record->params);
  bool is_over = false;
  g_autoptr (PltQueue) queue = plt_queue_new (history, note_end, &is_over);

  plt_params_set (params, key, value, NULL);
  ck_assert ((g_str_equal (key, "steps") ? plt_queue_resume : plt_queue_revise) (queue, run->record,
                                                                                 params, NULL));
  while (!is_over)
    g_main_context_iteration (NULL, true);
}

static void
run_sql (const char *name, const char *sql)
{
  sqlite3 *handle = NULL;

  sqlite3_open (plt_test_scratch_path (name), &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close (handle);
}

/* Both histories have a run that ended at 10. */
static void
begin_with_two_copies (const char *sql)
{
  start ("home", plt_test_write ("in", "2"), "5");
  run_sql ("home", sql);
  copy_history ("home", "away");
}

static PltImport
import (const char *name, const char *other)
{
  g_autoptr (PltHistory) history = open_history (name);
  g_autoptr (GError) error = NULL;
  PltImport counts;

  plt_history_import (history, plt_test_scratch_path (other), &counts, &error);
  plt_assert_no_error (error);
  return counts;
}

/* Returns: (transfer full): where each run's curve ends, oldest first. */
static char *
list_results (const char *name)
{
  g_autoptr (PltHistory) history = open_history (name);
  g_autoptr (GPtrArray) records = plt_history_list (history, NULL);
  GString *text = g_string_new (NULL);

  for (size_t i = records->len; i-- > 0;)
    {
      g_autoptr (PltRun) run =
          plt_history_load (history, ((PltRecord *) g_ptr_array_index (records, i))->id, NULL);
      const PltMatrix *curve = plt_run_matrix (run, "curve");

      g_string_append_printf (text, "%s%g", text->len > 0 ? " " : "",
                              plt_matrix_row (curve, curve->n_rows - 1)[1]);
    }
  return g_string_free (text, false);
}

/* Twice, since doing it again must change nothing. */
static void
assert_import_gives (const char *name, const char *other, const char *results)
{
  import (name, other);

  const PltImport again = import (name, other);
  g_autofree char *got = list_results (name);

  ck_assert_str_eq (got, results);
  ck_assert_uint_eq (again.n_added + again.n_updated, 0);
}

#define FINISHED ""
#define STOPPED "UPDATE runs SET status = 'stopped';"
#define NO_LINEAGE "UPDATE runs SET lineage = NULL;"

static const struct
{
  const char *sql;
  const char *at_home[2], *away[2];
  const char *results;
} stories[] = {
  { FINISHED, { NULL }, { NULL }, "10" },
  { STOPPED, { NULL }, { "steps", "8" }, "16" },
  { STOPPED, { "steps", "8" }, { NULL }, "16" },
  { STOPPED, { "steps", "8" }, { "steps", "40" }, "16 80" },
  { STOPPED, { "steps", "40" }, { "steps", "8" }, "80 16" },
  { FINISHED, { NULL }, { "steps", "8" }, "16 10" },
  { FINISHED, { "steps", "8" }, { NULL }, "16 10" },
  { FINISHED, { "steps", "8" }, { "steps", "40" }, "16 10 80" },
  { FINISHED, { NULL }, { "scale", "3" }, "10 30" },
  { FINISHED, { "scale", "3" }, { NULL }, "30 10" },
  { STOPPED NO_LINEAGE, { NULL }, { "steps", "8" }, "16" },
  { NO_LINEAGE, { "steps", "8" }, { NULL }, "16 10" },
  { NO_LINEAGE, { "steps", "8" }, { "steps", "40" }, "16 10 80" },
};

START_TEST (no_result_is_lost_or_doubled)
{
  begin_with_two_copies (stories[_i].sql);
  if (stories[_i].at_home[0] != NULL)
    change ("home", stories[_i].at_home[0], stories[_i].at_home[1]);
  if (stories[_i].away[0] != NULL)
    change ("away", stories[_i].away[0], stories[_i].away[1]);
  assert_import_gives ("home", "away", stories[_i].results);

  /* The way back brings only what the other lacks, so the two agree. */
  import ("away", "home");
  assert_import_gives ("home", "away", stories[_i].results);
}
END_TEST

/* Plateau 0.1 left no trace of which came from which. */
START_TEST (copies_that_differ_and_have_no_lineage_are_both_kept)
{
  begin_with_two_copies (STOPPED);
  change ("away", "steps", "8");
  run_sql ("home", NO_LINEAGE);
  run_sql ("away", NO_LINEAGE);
  assert_import_gives ("home", "away", "10 16");
}
END_TEST

static PltRun *
load (const char *name, int64_t id)
{
  g_autoptr (PltHistory) history = open_history (name);

  return plt_history_load (history, id, NULL);
}

START_TEST (a_run_follows_its_source_to_its_new_id)
{
  start ("home", plt_test_write ("in", "2"), "1");
  start ("away", plt_test_scratch_path ("in"), "5");
  start ("away", "run:1", "3");
  change ("away", "steps", "8");
  assert_import_gives ("home", "away", "2 16 10 30");

  g_autoptr (PltRun) made = load ("home", 4);
  ck_assert_int_eq (plt_inputs_source (made->record), 3);
}
END_TEST

START_TEST (a_live_run_is_left_but_its_copy_comes_as_interrupted)
{
  begin_with_two_copies ("UPDATE runs SET status = 'running'");

  g_autoptr (PltHistory) owner = open_history ("away");
  ck_assert (plt_history_claim (owner, 1, NULL));
  ck_assert_uint_eq (import ("third", "away").n_unfinished, 1);
  copy_history ("away", "copy");
  assert_import_gives ("third", "copy", "10");

  g_autoptr (PltRun) run = load ("third", 1);
  ck_assert_int_eq (run->record->status, PLT_STATUS_INTERRUPTED);
}
END_TEST

static void
annotate (const char *name, const char *run_name, const char *notes, bool starred)
{
  g_autoptr (PltHistory) history = open_history (name);
  const PltRecord record = {
    .id = 1, .name = (char *) run_name, .notes = (char *) notes, .starred = starred
  };

  ck_assert (plt_history_annotate (history, (const PltRecord *[]){ &record }, 1, NULL));
}

static void
assert_annotation_at_home (const char *name, const char *notes, bool starred)
{
  assert_import_gives ("home", "away", "10");

  g_autoptr (PltRun) run = load ("home", 1);
  ck_assert_str_eq (run->record->name, name);
  ck_assert_pstr_eq (run->record->notes, notes);
  ck_assert (run->record->starred == starred);
}

START_TEST (no_note_name_or_star_is_lost)
{
  begin_with_two_copies (FINISHED);
  annotate ("away", "Pilot", "First try", true);
  assert_annotation_at_home ("Pilot", "First try", true);
  annotate ("home", "Trial", NULL, false);
  assert_annotation_at_home ("Trial", NULL, false);

  annotate ("home", "Trial", "Ours", false);
  annotate ("away", "Pilot", "Theirs", true);
  assert_annotation_at_home ("Trial", "Ours\n\nTheirs\n\nAlso named “Pilot”.", true);
}
END_TEST

/* Gives run 1 exactly these. */
static void
label (const char *name, const char *const *tags, const char *const *aliases,
       const char *sweep_name)
{
  g_autoptr (PltHistory) history = open_history (name);
  const PltRecord record = { .id = 1,
                             .name = "Pilot",
                             .tags = (GStrv) tags,
                             .aliases = (GStrv) aliases,
                             .sweep_name = (char *) sweep_name };

  ck_assert (plt_history_annotate (history, (const PltRecord *[]){ &record }, 1, NULL));
}

static void
assert_labels (const char *name, const char *tags, const char *aliases, const char *sweep_name)
{
  assert_import_gives (name, "away", "10");

  g_autoptr (PltRun) run = load (name, 1);
  g_autofree char *got_tags = g_strjoinv (" ", run->record->tags);
  g_autofree char *got_aliases = g_strjoinv (" ", run->record->aliases);
  ck_assert_str_eq (got_tags, tags);
  ck_assert_str_eq (got_aliases, aliases);
  ck_assert_pstr_eq (run->record->sweep_name, sweep_name);
}

START_TEST (no_tag_or_alias_is_lost)
{
  begin_with_two_copies (FINISHED);
  label ("away", PLT_LIST ("paper", "draft"), PLT_LIST ("c1", "Smoking"), "Ranks");
  assert_labels ("home", "draft paper", "c1 Smoking", "Ranks");
  assert_labels ("third", "draft paper", "c1 Smoking", "Ranks");

  /* A tag that was taken away here does not come back. */
  label ("home", PLT_LIST ("paper"), PLT_LIST ("c1", "Tobacco"), NULL);
  assert_labels ("home", "paper", "c1 Tobacco", NULL);

  label ("away", PLT_LIST ("gpu"), PLT_LIST ("c1", "Smoking", "c2", "Age"), "Seeds");
  assert_labels ("home", "gpu paper", "c1 Tobacco c2 Age", "Seeds");

  g_autoptr (PltRun) run = load ("home", 1);
  ck_assert_str_eq (run->record->notes, "“Tobacco” is also named “Smoking”.");
}
END_TEST

/* Run 1 went two ways, so its newcomer gets another UUID, which the links must follow. */
START_TEST (links_follow_a_run_to_its_new_uuid)
{
  begin_with_two_copies (STOPPED);
  change ("home", "steps", "6");
  change ("away", "steps", "7");
  change ("away", "steps", "8");
  start ("away", plt_test_scratch_path ("in"), "1");
  run_sql ("away", "UPDATE runs SET origin = (SELECT uuid FROM runs WHERE id = 1) WHERE id = 3");
  assert_import_gives ("home", "away", "12 16 14 2");

  g_autoptr (PltRun) ours = load ("home", 1), newcomer = load ("home", 2);
  g_autoptr (PltRun) earlier = load ("home", 3), repeat = load ("home", 4);
  ck_assert_str_ne (newcomer->record->uuid, ours->record->uuid);
  ck_assert_pstr_eq (earlier->record->continued_as, newcomer->record->uuid);
  ck_assert_pstr_eq (repeat->record->origin, newcomer->record->uuid);
  ck_assert_ptr_null (newcomer->record->continued_as);
}
END_TEST

START_TEST (views_come_along_but_replace_none)
{
  begin_with_two_copies ("UPDATE runs SET sweep = 's'");
  start ("home", plt_test_scratch_path ("in"), "1");
  start ("away", plt_test_scratch_path ("in"), "2");

  g_autoptr (PltHistory) home = open_history ("home"), away = open_history ("away");
  ck_assert (plt_history_save_view (home, 1, "ours", NULL));
  ck_assert (plt_history_save_view (away, 1, "theirs", NULL));
  ck_assert (plt_history_save_view (away, 2, "second", NULL));
  ck_assert (plt_history_save_sweep_view (away, "s", "sorted", NULL));
  assert_import_gives ("home", "away", "10 2 4");

  g_autofree char *first = plt_history_load_view (home, 1),
                  *third = plt_history_load_view (home, 3);
  g_autofree char *of_sweep = plt_history_load_sweep_view (home, "s");
  ck_assert_pstr_eq (first, "ours");
  ck_assert_ptr_null (plt_history_load_view (home, 2));
  ck_assert_pstr_eq (third, "second");
  ck_assert_pstr_eq (of_sweep, "sorted");

  g_autoptr (PltRun) run = load ("home", 2);
  ck_assert (plt_history_save_sweep_view (home, run->record->uuid, "paired", NULL));
  ck_assert (plt_history_delete (home, &(int64_t){ 1 }, 1, NULL));
  ck_assert_ptr_null (plt_history_load_sweep_view (home, "s"));

  g_autofree char *of_run = plt_history_load_sweep_view (home, run->record->uuid);
  ck_assert_pstr_eq (of_run, "paired");
  ck_assert (plt_history_delete (home, &run->record->id, 1, NULL));
  ck_assert_ptr_null (plt_history_load_sweep_view (home, run->record->uuid));
}
END_TEST

/* Each step is a row of two doubles. */
START_TEST (a_run_knows_its_size)
{
  start ("away", plt_test_write ("in", "2"), "5");
  start ("away", plt_test_scratch_path ("in"), "5");
  change ("away", "steps", "8");
  import ("home", "away");

  g_autoptr (PltRun) longer = load (_i == 0 ? "away" : "home", 1),
                     shorter = load (_i == 0 ? "away" : "home", 2);
  ck_assert_int_ge (shorter->record->n_stored_bytes, 5 * 2 * sizeof (double));
  ck_assert_int_eq (longer->record->n_stored_bytes - shorter->record->n_stored_bytes,
                    3 * 2 * sizeof (double));
}
END_TEST

static void
count_end (const PltUpdate *update, void *n_over)
{
  *(size_t *) n_over += plt_status_is_over (update->record->status);
}

/* SQLite counts them in the file's header. */
static uint32_t
count_commits (const char *name)
{
  g_autofree char *bytes = NULL;
  uint32_t n_commits;

  ck_assert (g_file_get_contents (plt_test_scratch_path (name), &bytes, NULL, NULL));
  memcpy (&n_commits, bytes + 24, sizeof n_commits);
  return GUINT32_FROM_BE (n_commits);
}

START_TEST (a_sweep_of_brief_runs_is_stored_and_imported_in_few_commits)
{
  const size_t n_runs = 110; /* More than a batch. */
  g_autoptr (PltHistory) history = open_history ("away");
  g_autoptr (GPtrArray) sweep = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_params_free);
  size_t n_over = 0;
  g_autoptr (PltQueue) queue = plt_queue_new (history, count_end, &n_over);

  for (size_t i = 0; i < n_runs; i++)
    {
      g_autofree char *steps = g_strdup_printf ("%zu", 1 + i % 3);

      g_ptr_array_add (sweep, plt_params_new (&counting_kind));
      ck_assert (plt_params_set (sweep->pdata[i], "steps", steps, NULL));
    }
  g_ptr_array_unref (
      plt_queue_add_sweep (queue, sweep, PLT_LIST (plt_test_write ("in", "2")), NULL, NULL));
  while (n_over < n_runs)
    g_main_context_iteration (NULL, true);
  ck_assert_uint_lt (count_commits ("away"), 2 * n_runs);

  ck_assert_uint_eq (import ("home", "away").n_added, n_runs);
  ck_assert_uint_lt (count_commits ("home"), 10);

  g_autofree char *got = list_results ("home");
  g_autofree char *want = list_results ("away");
  ck_assert_str_eq (got, want);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_sweep_of_brief_runs_is_stored_and_imported_in_few_commits, 1);
  plt_test_add (no_result_is_lost_or_doubled, G_N_ELEMENTS (stories));
  plt_test_add (copies_that_differ_and_have_no_lineage_are_both_kept, 1);
  plt_test_add (a_run_follows_its_source_to_its_new_id, 1);
  plt_test_add (a_live_run_is_left_but_its_copy_comes_as_interrupted, 1);
  plt_test_add (no_note_name_or_star_is_lost, 1);
  plt_test_add (no_tag_or_alias_is_lost, 1);
  plt_test_add (links_follow_a_run_to_its_new_uuid, 1);
  plt_test_add (views_come_along_but_replace_none, 1);
  plt_test_add (a_run_knows_its_size, 2);
}
