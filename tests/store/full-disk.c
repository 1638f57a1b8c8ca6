/* The disk fills up at SQLite's first write, then at its second, and so on. */
#include "queue/queue.h"
#include "support/counting.h"
#include "support/test.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <unistd.h>

#define N_STEPS 30

static atomic_long writes_left;

static ssize_t
write_unless_full (int fd, const void *bytes, size_t size, off64_t offset)
{
  if (writes_left-- > 0)
    return pwrite64 (fd, bytes, size, offset);
  errno = ENOSPC;
  return -1;
}

static void
allow_writes (long n_writes)
{
  sqlite3_vfs *vfs = sqlite3_vfs_find (NULL);

  writes_left = n_writes;
  ck_assert_int_eq (vfs->xSetSystemCall (vfs, "pwrite64", (sqlite3_syscall_ptr) write_unless_full),
                    SQLITE_OK);
}

static void
take_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

static void
assert_whole (const PltRun *run)
{
  ck_assert_uint_eq (plt_run_matrix (run, "curve")->n_rows, N_STEPS);
}

/* Returns: whether the run was stored. */
static bool
try_run (PltHistory *history, const char *path)
{
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, take_update, &run);
  g_autoptr (GError) error = NULL;

  plt_params_set (params, "steps", G_STRINGIFY (N_STEPS), NULL);
  run = plt_queue_add (queue, params, PLT_LIST (path), &error);
  plt_assert_no_error (error);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);

  assert_whole (run); /* So it can still be exported. */
  if (run->record->status == PLT_STATUS_FAILED)
    plt_assert_contains (run->record->verdict, "export it now");
  return run->record->status == PLT_STATUS_FINISHED;
}

static size_t
count_finished (PltHistory *history)
{
  g_autoptr (GPtrArray) records = plt_history_list (history, NULL);
  size_t n_finished = 0;

  for (size_t i = 0; i < records->len; i++)
    {
      g_autoptr (PltRun) run =
          plt_history_load (history, ((PltRecord *) g_ptr_array_index (records, i))->id, NULL);

      if (run->record->status != PLT_STATUS_FINISHED)
        ck_assert_int_eq (run->record->status, PLT_STATUS_INTERRUPTED);
      else
        {
          assert_whole (run);
          n_finished++;
        }
    }
  return n_finished;
}

START_TEST (a_full_disk_is_reported_and_harms_nothing)
{
  const char *path = plt_test_write ("in", "2");
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  long n_writes = 0;

  ck_assert (try_run (history, path));
  for (bool stored = false; !stored; n_writes++)
    {
      allow_writes (n_writes);
      stored = try_run (history, path);
      allow_writes (LONG_MAX);
      ck_assert_uint_eq (count_finished (history), stored ? 2 : 1);
    }
  ck_assert_int_gt (n_writes, 10);
}
END_TEST

START_TEST (a_run_that_began_in_memory_is_stored_once_there_is_room)
{
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, take_update, &run);

  plt_params_set (params, "steps", ENDLESS, NULL);
  allow_writes (0);
  run = plt_queue_add (queue, params, PLT_LIST (plt_test_write ("in", "2")), NULL);
  plt_assert_contains (g_ptr_array_index (run->record->notices, 0), "in memory only");

  /* Long enough for it to have failed to store some points. */
  while (run->record->compute_seconds < 1.5)
    g_main_context_iteration (NULL, true);
  allow_writes (LONG_MAX);
  plt_queue_stop (queue, run->record->id);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);

  g_autoptr (PltRun) stored = plt_history_load (history, run->record->id, NULL);
  const PltMatrix *got = plt_run_matrix (stored, "curve"), *want = plt_run_matrix (run, "curve");
  ck_assert_int_eq (stored->record->status, PLT_STATUS_STOPPED);
  ck_assert_uint_eq (got->n_rows, want->n_rows);
  plt_assert_close ("curve", got->values, want->values, 2 * want->n_rows, 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_full_disk_is_reported_and_harms_nothing, 1);
  plt_test_add (a_run_that_began_in_memory_is_stored_once_there_is_room, 1);
}
