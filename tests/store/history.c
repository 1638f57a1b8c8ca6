#include "store/history.h"

#include "run/lineage.h"
#include "run/run-json.h"
#include "support/counting.h"
#include "support/test.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sqlite3.h>

#define SEVERAL_CHUNKS 1500000 /* Rows of two doubles. */

static PltHistory *
open_history (void)
{
  g_autoptr (GError) error = NULL;
  PltHistory *history = plt_history_open (plt_test_scratch_path ("history.db"), &error);

  plt_assert_no_error (error);
  return history;
}

static PltRecord *
add_record (PltHistory *history)
{
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);

  plt_params_set (params, "name", "'); DROP TABLE runs; -- ünï", NULL);

  PltRecord *record = plt_record_new (params, PLT_LIST ("/a.csv", "/b\xff.csv"));
  ck_assert (plt_history_add (history, &record, 1, NULL));
  return record;
}

static PltMatrix *
make_rows (size_t n_rows, double first, const char *heading)
{
  PltMatrix *rows = plt_matrix_new (2, PLT_LIST ("", "=1+1"), heading);

  for (size_t i = 0; i < n_rows; i++)
    {
      double *row = plt_matrix_add_row (rows, heading == NULL ? NULL : i == 0 ? "" : "A[C>A]A");

      row[0] = first + (double) i / 3;
      row[1] = i % 2 == 0 ? NAN : -INFINITY;
    }
  return rows;
}

/* Takes what @change owns. Applies it to @expected too. */
static void
save (PltHistory *history, PltRun *expected, PltChange change)
{
  g_autoptr (PltUpdate) update = plt_update_new ();
  g_autoptr (GError) error = NULL;

  change.name = g_strdup (change.name);
  g_array_append_val (update->changes, change);
  update->record = plt_record_copy (expected->record);
  plt_history_save (history, &update, 1, &error);
  plt_assert_no_error (error);
  plt_run_apply (expected, update);
}

static char *
record_text (const PltRecord *record)
{
  g_autoptr (JsonNode) node = plt_record_to_json (record);

  return plt_json_to_text (node);
}

static void
assert_same_matrix (const PltRun *got_run, const PltRun *want_run, const char *name)
{
  const PltMatrix *got = plt_run_matrix (got_run, name), *want = plt_run_matrix (want_run, name);

  ck_assert_uint_eq (got->n_rows, want->n_rows);
  ck_assert (g_strv_equal ((const char *const *) got->column_names,
                           (const char *const *) want->column_names));
  ck_assert_pstr_eq (got->label_heading, want->label_heading);
  ck_assert (want->n_rows == 0
             || memcmp (got->values, want->values, want->n_rows * 2 * sizeof (double)) == 0);
  for (size_t i = 0; want->label_heading != NULL && i < want->n_rows; i++)
    ck_assert_str_eq (plt_matrix_label (got, i), plt_matrix_label (want, i));
}

START_TEST (a_run_comes_back_whole)
{
  PltHistory *history = open_history ();
  g_autoptr (PltRecord) record = add_record (history);
  g_autoptr (PltRun) want = plt_run_new (record);

  save (history, want, (PltChange){ "long", make_rows (SEVERAL_CHUNKS, 0, NULL), 0, NULL });
  save (history, want, (PltChange){ "long", make_rows (3, 7, NULL), 0, NULL });
  save (history, want, (PltChange){ "labelled", make_rows (9, 1, "gene"), 0, NULL });
  save (history, want, (PltChange){ "labelled", make_rows (4, 2, "gene"), PLT_ROWS_REPLACE, NULL });
  save (history, want, (PltChange){ "empty", make_rows (0, 0, NULL), 0, NULL });
  save (history, want, (PltChange){ "vast", make_rows (1, 0, NULL), PLT_ROWS_UNSTORED, NULL });
  save (history, want, (PltChange){ .name = "file", .file = g_bytes_new_static ("older", 5) });
  want->record->status = PLT_STATUS_FINISHED;
  g_ptr_array_add (want->record->notices, g_strdup ("A notice."));
  plt_record_set_metric (want->record, "last", 1.0 / 3);
  save (history, want, (PltChange){ .name = "file", .file = g_bytes_new_static ("a\0b", 3) });
  plt_history_close (history);

  g_autoptr (PltHistory) reopened = open_history ();
  g_autoptr (PltRun) got = plt_history_load (reopened, record->id, NULL);
  g_autofree char *got_text = record_text (got->record);
  g_autofree char *want_text = record_text (want->record);

  ck_assert_str_eq (got_text, want_text);
  assert_same_matrix (got, want, "long");
  assert_same_matrix (got, want, "labelled");
  assert_same_matrix (got, want, "empty");
  ck_assert_ptr_null (plt_run_matrix (got, "vast"));
  ck_assert (g_bytes_equal (plt_run_file (got, "file"), plt_run_file (want, "file")));
}
END_TEST

static PltStatus
stored_status (PltHistory *history, int64_t id)
{
  g_autoptr (PltRun) run = plt_history_load (history, id, NULL);

  return run->record->status;
}

START_TEST (a_run_is_alive_just_while_its_owner_is)
{
  PltHistory *owner = open_history ();
  g_autoptr (PltHistory) onlooker = open_history ();
  g_autoptr (PltRecord) record = add_record (owner);
  g_autoptr (GError) error = NULL;

  ck_assert_int_eq (stored_status (owner, record->id), PLT_STATUS_QUEUED);
  ck_assert_int_eq (stored_status (onlooker, record->id), PLT_STATUS_QUEUED);
  ck_assert (!plt_history_delete (onlooker, &record->id, 1, &error));
  plt_assert_contains (error->message, "still going");
  plt_history_close (owner);
  ck_assert_int_eq (stored_status (onlooker, record->id), PLT_STATUS_INTERRUPTED);
}
END_TEST

START_TEST (the_users_notes_outlast_updates)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltRecord) record = add_record (history);
  g_autoptr (PltRun) live = plt_run_new (record);
  const int64_t edition = plt_history_edition (history);

  ck_assert_int_eq (plt_history_edition (history), edition);
  record->notes = g_strdup ("Keep this one");
  record->starred = true;
  ck_assert (plt_history_annotate (history, (const PltRecord *[]){ record }, 1, NULL));
  ck_assert_int_ne (plt_history_edition (history), edition);
  save (history, live, (PltChange){ "curve", make_rows (1, 0, NULL), 0, NULL });

  g_autoptr (PltRun) stored = plt_history_load (history, record->id, NULL);
  ck_assert_str_eq (stored->record->notes, "Keep this one");
  ck_assert (stored->record->starred);
}
END_TEST

START_TEST (deleting_is_all_or_nothing_and_shrinks_the_file)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltRecord) record = add_record (history);
  g_autoptr (PltRun) run = plt_run_new (record);
  GStatBuf file;

  run->record->status = PLT_STATUS_FINISHED;
  save (history, run, (PltChange){ "long", make_rows (SEVERAL_CHUNKS, 0, NULL), 0, NULL });
  ck_assert (!plt_history_delete (history, (const int64_t[]){ record->id, 99 }, 2, NULL));
  ck_assert_int_eq (stored_status (history, record->id), PLT_STATUS_FINISHED);

  ck_assert (plt_history_delete (history, &record->id, 1, NULL));
  ck_assert_int_eq (g_stat (plt_history_path (history), &file), 0);
  ck_assert_int_lt (file.st_size, 1 << 20);

  g_autoptr (PltRecord) next = add_record (history);
  ck_assert_int_gt (next->id, record->id);
}
END_TEST

static void
run_sql (const PltHistory *history, const char *sql)
{
  sqlite3 *handle = NULL;

  sqlite3_open (plt_history_path (history), &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close (handle);
}

/* As on a file system that shows a lock only to the machine that took it. */
START_TEST (a_run_that_another_machine_stores_is_alive)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltRecord) record = add_record (history);
  g_autoptr (GCancellable) impatient = g_cancellable_new ();

  g_cancellable_cancel (impatient);
  plt_history_release (history, record->id);
  run_sql (history, "UPDATE runs SET status = 'running', host = 'another ' || host");
  ck_assert_int_eq (stored_status (history, record->id), PLT_STATUS_RUNNING);
  ck_assert (!plt_history_delete (history, &record->id, 1, NULL));
  ck_assert (!plt_history_confirm_claim (history, record->id, impatient, NULL));

  run_sql (history, "UPDATE runs SET stored_us = stored_us - 60e6");
  ck_assert_int_eq (stored_status (history, record->id), PLT_STATUS_INTERRUPTED);
  ck_assert (plt_history_confirm_claim (history, record->id, impatient, NULL));
}
END_TEST

START_TEST (two_processes_never_mix_their_results)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltRecord) record = add_record (history);
  g_autoptr (PltRun) first = plt_run_new (record);
  g_autoptr (PltUpdate) late = plt_update_new ();
  g_autoptr (GError) error = NULL;

  plt_lineage_begin (first->record, record);
  save (history, first, (PltChange){ "curve", make_rows (2, 0, NULL), 0, NULL });

  g_autoptr (PltRun) second = plt_history_load (history, record->id, NULL);
  plt_lineage_begin (second->record, first->record);
  save (history, second, (PltChange){ "curve", make_rows (3, 5, NULL), 0, NULL });

  plt_lineage_advance (first->record);
  late->record = plt_record_copy (first->record);
  ck_assert (!plt_history_save (history, &late, 1, &error));
  plt_assert_contains (error->message, "taken over");
}
END_TEST

static const struct
{
  bool is_ours;
  const char *sql, *reason;
} strangers[] = {
  { false, NULL, "not a Plateau history" },
  { false, "CREATE TABLE runs (id)", "not a Plateau history" },
  { true, "PRAGMA user_version = 1000", "a newer Plateau" },
};

START_TEST (a_strange_file_is_left_untouched)
{
  const char *path = plt_test_scratch_path ("history.db");
  g_autofree char *before = NULL, *after = NULL;
  size_t size_before, size_after;
  g_autoptr (GError) error = NULL;
  sqlite3 *handle = NULL;

  if (strangers[_i].is_ours)
    plt_history_close (open_history ());
  if (strangers[_i].sql == NULL)
    plt_test_write ("history.db", "gene,a,b\nTP53,1,2\n");
  else if (sqlite3_open (path, &handle) == SQLITE_OK)
    sqlite3_exec (handle, strangers[_i].sql, NULL, NULL, NULL);
  sqlite3_close (handle);

  ck_assert (g_file_get_contents (path, &before, &size_before, NULL));
  ck_assert_ptr_null (plt_history_open (path, &error));
  plt_assert_contains (error->message, strangers[_i].reason);
  ck_assert (g_file_get_contents (path, &after, &size_after, NULL));
  ck_assert (size_after == size_before && memcmp (after, before, size_before) == 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_run_comes_back_whole, 1);
  plt_test_add (a_run_is_alive_just_while_its_owner_is, 1);
  plt_test_add (the_users_notes_outlast_updates, 1);
  plt_test_add (deleting_is_all_or_nothing_and_shrinks_the_file, 1);
  plt_test_add (a_run_that_another_machine_stores_is_alive, 1);
  plt_test_add (two_processes_never_mix_their_results, 1);
  plt_test_add (a_strange_file_is_left_untouched, G_N_ELEMENTS (strangers));
}
