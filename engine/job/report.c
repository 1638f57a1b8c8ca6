/* Gathers what a job reports into updates, and passes them to the main loop and the history. */
#include "job/job-private.h"
#include "run/lineage.h"

#include <glib/gi18n.h>
#include <math.h>
#include <time.h>

#define SEND_INTERVAL_SECONDS 0.1
#define STORE_INTERVAL_SECONDS 1.0

/* Storing waits for the disk. Where that is slow it is done less often, up to a limit. */
#define WORK_PER_STORE 20
#define LONGEST_STORE_INTERVAL_SECONDS 10.0

/* With no core to spare, every thread of a run waits while the window draws. Live plots must
 * still move at least once a second. */
#define CROWDED_SEND_INTERVAL_SECONDS 0.5

/* A rate measured over less than this is too unsteady to promise a time from. */
#define STEADY_RATE_SECONDS 0.3

static void
refresh_record (PltJob *job)
{
  PltRecord *record = job->record;

  if (job->checksums != NULL && plt_checksums_are_ready (job->checksums))
    plt_checksums_finish (g_steal_pointer (&job->checksums), record);
  if (job->started_us == 0)
    return;

  record->compute_seconds = job->loaded_us != 0 ? plt_seconds_since (job->loaded_us) : 0;
  record->read_seconds = plt_seconds_since (job->started_us) - record->compute_seconds;
  if (job->earlier != NULL)
    {
      record->compute_seconds += job->earlier->record->compute_seconds;
      record->read_seconds += job->earlier->record->read_seconds;
    }
  record->total_seconds = record->read_seconds + record->compute_seconds;
}

/* Returns: (transfer full): what has been gathered, which now waits to be stored. */
static PltUpdate *
seal_update (PltJob *job)
{
  PltUpdate *update = job->gathering;

  refresh_record (job);
  plt_lineage_advance (job->record);
  update->record = plt_record_copy (job->record);
  g_ptr_array_add (job->unstored, plt_update_ref (update));
  job->gathering = plt_update_new ();
  return update;
}

/* Or a run with no history would hold every checkpoint that it ever made. */
static void
sum_up_backlog (PltJob *job)
{
  if (!job->has_backlog)
    g_ptr_array_insert (job->unstored, 0, plt_update_new ());
  for (size_t i = 1; i < job->unstored->len; i++)
    plt_update_absorb (g_ptr_array_index (job->unstored, 0), g_ptr_array_index (job->unstored, i));
  g_ptr_array_set_size (job->unstored, 1);
}

static bool
store (PltJob *job, GError **error)
{
  const int64_t before_us = g_get_monotonic_time ();
  const bool ok = job->history == NULL
                  || plt_history_save (job->history, (PltUpdate *const *) job->unstored->pdata,
                                       job->unstored->len, error);

  if (ok)
    g_ptr_array_set_size (job->unstored, 0);
  else
    sum_up_backlog (job);
  job->has_backlog = !ok;
  job->stored_us = g_get_monotonic_time ();
  job->store_seconds = plt_seconds_since (before_us);
  return ok;
}

static bool
is_store_due (const PltJob *job)
{
  return plt_seconds_since (job->stored_us) >= CLAMP (WORK_PER_STORE * job->store_seconds,
                                                      STORE_INTERVAL_SECONDS,
                                                      LONGEST_STORE_INTERVAL_SECONDS);
}

/* Returns: (transfer full): the committed results, with the progress of the transaction. */
static PltUpdate *
progress_update (const PltJob *job)
{
  PltUpdate *update = plt_update_new ();

  update->record = plt_record_copy (job->committed);
  update->record->status = job->record->status;
  update->record->progress = job->record->progress;
  return update;
}

void
plt_job_send (PltJob *job)
{
  if (job->send == NULL)
    return;
  job->send (job->committed != NULL ? progress_update (job) : seal_update (job), job->send_data);

  /* What cannot be stored now stays in line, and the last attempt reports the failure. Results
   * wait for the checksums, so that a run that is killed is never resumed without them. */
  if (job->unstored->len > 0 && job->checksums == NULL && is_store_due (job))
    store (job, NULL);
  job->sent_us = g_get_monotonic_time ();
  job->sent_clock = clock ();
}

/* Takes @last, and sends its changes while the run still counts as running. Returns: (transfer
 * full): the update that is left to end the run with. */
static PltUpdate *
send_results_ahead (PltJob *job, PltUpdate *last)
{
  PltUpdate *ahead = plt_update_new ();
  PltUpdate *rest = plt_update_new ();

  ahead->record = plt_record_copy (last->record);
  ahead->record->status = PLT_STATUS_RUNNING;
  ahead->starts_afresh = last->starts_afresh;
  ahead->is_complete = true;
  g_array_unref (ahead->changes);
  ahead->changes = g_array_ref (last->changes);
  job->send (ahead, job->send_data);

  rest->record = plt_record_copy (last->record);
  plt_update_unref (last);
  return rest;
}

void
plt_job_send_last (PltJob *job)
{
  PltUpdate *update = seal_update (job);
  g_autoptr (GError) error = NULL;

  if (job->sends_results_ahead && job->record->status == PLT_STATUS_FINISHED)
    update = send_results_ahead (job, update);
  if (!store (job, &error))
    {
      const bool has_warnings = job->record->has_warnings;

      g_prefix_error (&error, _ ("The result is not in the history, so export it now. "));
      if (job->record->verdict != NULL)
        g_prefix_error (&error, "%s ", job->record->verdict);
      plt_job_fail (job, error);
      job->record->has_warnings = has_warnings;
      plt_record_free (update->record);
      update->record = plt_record_copy (job->record);
    }
  job->send (update, job->send_data);
}

void
plt_job_forward (PltJob *job, PltUpdate *update)
{
  plt_record_free (job->record);
  job->record = g_steal_pointer (&update->record);
  plt_update_unref (job->gathering);
  job->gathering = plt_update_ref (update);
  if (plt_status_is_over (job->record->status))
    plt_job_send_last (job);
  else
    plt_job_send (job);
}

void
plt_job_withdraw (PltJob *job, GError *refusal)
{
  PltUpdate *update = plt_update_new ();

  plt_job_end_transaction (job, false);
  update->record = plt_record_copy (job->record);
  update->refusal = refusal;
  plt_history_release (job->history, job->id);
  job->send (update, job->send_data);
}

void
plt_job_begin_transaction (PltJob *job)
{
  PltRecord *record = job->record;

  job->committed = plt_record_copy (record);
  g_clear_pointer (&record->ending, g_free);
  g_clear_pointer (&record->verdict, g_free);
  record->has_warnings = false;
  if (job->purpose == PLT_JOB_RESUME)
    return;

  job->gathering->starts_afresh = true;
  g_ptr_array_set_size (record->notices, 0);
  for (size_t i = 0; i < record->metrics->len; i++)
    g_array_index (record->metrics, double, i) = NAN;
}

void
plt_job_end_transaction (PltJob *job, bool succeeded)
{
  if (succeeded)
    {
      g_clear_pointer (&job->committed, plt_record_free);
      return;
    }
  plt_record_free (job->record);
  job->record = g_steal_pointer (&job->committed);
  plt_update_unref (job->gathering);
  job->gathering = plt_update_new ();
  job->started_us = 0;
}

static double
estimate_seconds_left (PltJob *job, const char *unit, int64_t done, int64_t total)
{
  if (g_strcmp0 (unit, job->record->progress.unit) != 0 || done < job->record->progress.done)
    {
      job->first_progress_us = g_get_monotonic_time ();
      job->first_progress_done = done;
    }

  const double seconds = plt_seconds_since (job->first_progress_us);
  if (seconds < STEADY_RATE_SECONDS || done <= job->first_progress_done)
    return NAN;
  return seconds * (double) (total - done) / (double) (done - job->first_progress_done);
}

static bool
is_update_due (const PltJob *job)
{
  const double seconds = plt_seconds_since (job->sent_us);

  if (seconds < SEND_INTERVAL_SECONDS)
    return false;

  const double n_busy_cores = (double) (clock () - job->sent_clock) / CLOCKS_PER_SEC / seconds;
  return n_busy_cores < g_get_num_processors () - 0.5 || seconds >= CROWDED_SEND_INTERVAL_SECONDS;
}

void
plt_job_progress (PltJob *job, const char *unit, int64_t done, int64_t total)
{
  job->record->progress =
      (PltProgress){ unit, done, total, estimate_seconds_left (job, unit, done, total), false };
  if (is_update_due (job))
    plt_job_send (job);
}

/* Takes @change. */
static void
add_change (PltJob *job, PltChange change)
{
  g_array_append_val (job->gathering->changes, change);
  if (job->send == NULL)
    g_array_set_size (job->gathering->changes, 0);
}

void
plt_job_add_rows (PltJob *job, const char *name, PltMatrix *rows, PltRowsFlags flags)
{
  const PltChange change = { .name = g_strdup (name), .rows = rows, .flags = flags };

  add_change (job, change);
}

void
plt_job_set_file (PltJob *job, const char *name, GBytes *contents)
{
  const PltChange change = { .name = g_strdup (name), .file = contents };

  add_change (job, change);
}

void
plt_job_set_metric (PltJob *job, const char *key, double value)
{
  if (!plt_record_set_metric (job->record, key, value))
    g_error ("%s has no metric %s", job->record->kind->key, key);
}

/* Sentences name files, and a file's name may be any bytes. */
static char *
valid_sentence (const char *format, va_list arguments)
{
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);

  return g_utf8_make_valid (sentence, -1);
}

void
plt_job_notice (PltJob *job, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = valid_sentence (format, arguments);
  va_end (arguments);

  if (!g_ptr_array_find_with_equal_func (job->record->notices, sentence, g_str_equal, NULL))
    g_ptr_array_add (job->record->notices, g_steal_pointer (&sentence));
}

void
plt_job_set_ending (PltJob *job, const char *key)
{
  g_free (job->record->ending);
  job->record->ending = g_strdup (key);
}

void
plt_job_set_verdict (PltJob *job, bool has_warnings, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_free (job->record->verdict);
  job->record->verdict = valid_sentence (format, arguments);
  job->record->has_warnings = has_warnings;
  va_end (arguments);
}

void
plt_job_fail (PltJob *job, const GError *error)
{
  job->record->status = PLT_STATUS_FAILED;
  job->record->error_code = error->domain == PLT_ERROR ? error->code : PLT_ERROR_INPUT;
  plt_job_set_verdict (job, false, "%s", error->message);
}
