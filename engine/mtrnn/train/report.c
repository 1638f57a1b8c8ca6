/* What a training run says of its network, and the files that it leaves. */
#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"
#include "mtrnn/live/export.h"
#include "mtrnn/network/activity.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/network/channel-scores.h"
#include "mtrnn/network/movement.h"
#include "mtrnn/network/speed.h"
#include "mtrnn/train/advice.h"
#include "mtrnn/train/forecast.h"
#include "mtrnn/train/trainer.h"
#include "mtrnn/train/verdict.h"

/* A larger closed loop is stored only at the end, or its copies would queue for the history. */
#define MAX_LIVE_VALUES (16 << 20)

/* The principal components of more would keep a stopped run waiting. */
#define MAX_INSPECTED_UNITS 1024

/* Keeping a sequence's activity takes about the memory of training this many. */
#define INSPECTION_COST 2

PltMatrix *
plt_loss_curve_new (void)
{
  return plt_matrix_new (2, (const char *const[]){ "iteration", "loss", NULL }, NULL);
}

/* What is predicted of the held-out sequences from their prefixes. Zeroed if there are none. */
typedef struct
{
  size_t *prefixes;
  PltSequences *forecasts, *baselines;
} Predictions;

static void
predictions_clear (Predictions *predictions)
{
  g_free (predictions->prefixes);
  g_clear_pointer (&predictions->forecasts, plt_sequences_free);
  g_clear_pointer (&predictions->baselines, plt_sequences_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Predictions, predictions_clear)

/* The kept network's held-out states were fitted to the answers, so they are left behind. */
static bool
predict (const PltTrainer *trainer, Predictions *predictions, GError **error)
{
  g_autoptr (PltMtrnn) network = plt_mtrnn_new_for (trainer->kept, trainer->trained, error);

  if (network == NULL)
    return false;
  for (size_t s = 0, k = 0; s < trainer->all->n_sequences; s++)
    if (!trainer->is_held_out[s])
      memcpy (plt_mtrnn_state (network, k++), plt_mtrnn_state (trainer->kept, s),
              plt_mtrnn_n_units (network->shape) * sizeof (double));
  predictions->prefixes = plt_forecast_prefixes (&trainer->options, trainer->held_out);

  const PltForecastTask task = { network, trainer->trained, trainer->held_out,
                                 predictions->prefixes, trainer->ranges };
  predictions->baselines = plt_forecast_baseline (&task);
  predictions->forecasts = plt_forecast (&trainer->runner, &task, error);
  return predictions->forecasts != NULL;
}

/* Scores held-out sequence @s into its @row of PLT_MTRNN_SEQUENCES, and into @findings. */
static void
score_predictions (const PltTrainer *trainer, const Predictions *predictions, size_t s, double *row,
                   PltFindings *findings)
{
  const PltSequences *targets = trainer->held_out;
  const size_t prefix = predictions->prefixes[s];
  const PltScore forecast =
      plt_score_sequence (targets, predictions->forecasts, s, prefix, trainer->ranges);
  const PltScore baseline =
      plt_score_sequence (targets, predictions->baselines, s, prefix, trainer->ranges);

  row[PLT_SEQUENCE_PREFIX] = (double) prefix;
  row[PLT_SEQUENCE_FORECAST_ERROR] = plt_score_percent (forecast);
  row[PLT_SEQUENCE_BASELINE_ERROR] = plt_score_percent (baseline);
  plt_summary_add (&findings->forecast, plt_sequences_name (targets, s), forecast);
  plt_summary_add (&findings->baseline, plt_sequences_name (targets, s), baseline);
}

/* Fills the summaries of @findings. Returns: (transfer full): PLT_MTRNN_SEQUENCES. */
static PltMatrix *
score_sequences (const PltTrainer *trainer, const PltSequences *outputs,
                 const Predictions *predictions, PltFindings *findings)
{
  const char *names[] = {
    "steps",          "held_out", "closed_loop_error", "prefix_steps", "forecast_error",
    "baseline_error", NULL
  };
  const size_t n_columns =
      predictions->forecasts != NULL ? PLT_N_SEQUENCE_COLUMNS : PLT_SEQUENCE_PREFIX;
  const PltSequences *targets = trainer->all;

  names[n_columns] = NULL;

  PltMatrix *scores = plt_matrix_new (n_columns, names, "sequence");
  for (size_t s = 0, n_held_out = 0; s < targets->n_sequences; s++)
    {
      const char *name = plt_sequences_name (targets, s);
      const PltScore score =
          plt_score_sequence (targets, outputs, s, trainer->kept->model.delay, trainer->ranges);
      double *row = plt_matrix_add_row (scores, name);

      row[PLT_SEQUENCE_STEPS] = (double) plt_sequences_length (targets, s);
      row[PLT_SEQUENCE_HELD_OUT] = trainer->is_held_out[s];
      row[PLT_SEQUENCE_ERROR] = plt_score_percent (score);
      for (size_t column = PLT_SEQUENCE_PREFIX; column < n_columns; column++)
        row[column] = NAN;
      plt_summary_add (trainer->is_held_out[s] ? &findings->reconstruction : &findings->recall,
                       name, score);
      if (predictions->forecasts != NULL && trainer->is_held_out[s])
        score_predictions (trainer, predictions, n_held_out++, row, findings);
    }
  return scores;
}

static void
set_metrics (const PltTrainer *trainer, const PltFindings *findings)
{
  PltJob *job = trainer->job;
  const bool is_validated = trainer->progress.best_iteration > 0;

  plt_job_set_metric (job, "closed_loop_error", plt_score_percent (findings->recall.total));
  plt_job_set_metric (job, "worst_sequence_error", plt_score_percent (findings->recall.worst));
  plt_job_set_metric (job, "held_out_error", plt_score_percent (findings->forecast.total));
  plt_job_set_metric (job, "baseline_error", plt_score_percent (findings->baseline.total));
  plt_job_set_metric (job, "reconstruction_error",
                      plt_score_percent (findings->reconstruction.total));
  plt_job_set_metric (job, "largest_step", findings->step_ratio);
  plt_job_set_metric (job, "validation_loss", is_validated ? trainer->progress.best_loss : NAN);
  plt_job_set_metric (job, "best_iteration",
                      is_validated ? (double) trainer->progress.best_iteration : NAN);
}

/* The last closed loop reports the units' activity too, unless it is large; `generate` always does.
 */
static PltSequences *
close_loop (const PltTrainer *trainer, bool is_last, GError **error)
{
  const size_t n_units = plt_mtrnn_n_units (trainer->kept->shape);
  const bool keeps_activity =
      is_last && n_units <= MAX_INSPECTED_UNITS
      && n_units * trainer->all->steps->n_rows <= PLT_MAX_ACTIVITY_VALUES
      && INSPECTION_COST * trainer->all->n_sequences <= trainer->runner.group_size;
  g_autoptr (PltMatrix) context = NULL;
  PltSequences *outputs = plt_mtrnn_roll_out (&trainer->runner, trainer->kept, trainer->all, NULL,
                                              keeps_activity ? &context : NULL, error);
  if (context != NULL)
    plt_report_activity (trainer->job, trainer->kept, outputs, context);
  return outputs;
}

static bool
conclude (const PltTrainer *trainer, const PltSequences *outputs, PltFindings findings,
          GError **error)
{
  const double recall_error = plt_score_percent (findings.recall.total);
  g_autofree char *missed = plt_movement_judge (trainer->all, outputs, trainer->is_held_out,
                                                trainer->kept->model.delay, trainer->ranges);
  g_autofree char *advice = NULL;

  if (isfinite (recall_error) && plt_score_percent (findings.recall.worst) > PLT_MTRNN_POOR_ERROR
      && (advice = plt_advise_on_recall (trainer, recall_error, error)) == NULL)
    return false;
  findings.missed_movement = missed;
  findings.recall_advice = advice;
  plt_mtrnn_give_verdict (trainer->job, &findings);
  if (trainer->options.preset == PLT_PRESET_AQUILA)
    plt_aquila_note_obstacle (trainer->job, trainer->kept);
  return true;
}

bool
plt_trainer_report (const PltTrainer *trainer, bool is_last, GError **error)
{
  PltJob *job = trainer->job;
  g_autoptr (PltSequences) outputs = close_loop (trainer, is_last, error);
  g_auto (Predictions) predictions = { 0 };
  double frame_error = NAN;

  if (outputs == NULL
      || (trainer->held_out->n_sequences > 0 && !predict (trainer, &predictions, error))
      || (is_last && trainer->camera != NULL
          && !plt_camera_report (trainer->camera, job, outputs, &frame_error, error)))
    return false;

  PltFindings findings = {
    .unscored_channel = plt_score_find_unscored_change (
        trainer->held_out, trainer->trained->steps->values, trainer->ranges),
    .uneven_time = trainer->trained->timing_warning,
    .frame_error = frame_error,
    .step_ratio = plt_speed_largest_step (outputs, trainer->is_held_out, &trainer->kept->coding)
                  / trainer->kept->largest_step,
    .holds = trainer->kept->after_end == PLT_AFTER_END_HOLD,
    .chose_by_held_out = plt_trainer_keeps_best (trainer),
  };
  g_autoptr (PltMatrix) scores = score_sequences (trainer, outputs, &predictions, &findings);

  set_metrics (trainer, &findings);
  if (is_last && !conclude (trainer, outputs, findings, error))
    return false;
  if (is_last || outputs->steps->n_rows * outputs->steps->n_columns <= MAX_LIVE_VALUES)
    {
      plt_report_channel_scores (job, trainer->all, outputs, trainer->is_held_out,
                                 trainer->kept->model.delay, trainer->ranges);
      plt_job_add_rows (job, PLT_MTRNN_SEQUENCES, g_steal_pointer (&scores), PLT_ROWS_REPLACE);
      plt_job_add_rows (job, PLT_MTRNN_CLOSED_LOOP, g_steal_pointer (&outputs->steps),
                        PLT_ROWS_REPLACE);
      if (predictions.forecasts != NULL)
        {
          plt_job_add_rows (job, PLT_MTRNN_FORECAST,
                            g_steal_pointer (&predictions.forecasts->steps), PLT_ROWS_REPLACE);
          plt_job_add_rows (job, PLT_MTRNN_BASELINE,
                            g_steal_pointer (&predictions.baselines->steps), PLT_ROWS_REPLACE);
        }
    }
  plt_job_set_file (job, PLT_NETWORK_FILE, plt_mtrnn_to_bytes (trainer->kept));
  return true;
}

/* Returns: (transfer full): @loss with a column for @validation, NaN where there was none. */
static PltMatrix *
join_curves (const PltMatrix *loss, const PltMatrix *validation)
{
  static const char *const names[] = { "iteration", "loss", "validation_loss", NULL };
  PltMatrix *joined = plt_matrix_new (3, names, NULL);

  for (size_t i = 0, v = 0; i < loss->n_rows; i++)
    {
      double *row = plt_matrix_add_row (joined, NULL);

      memcpy (row, plt_matrix_row (loss, i), 2 * sizeof (double));
      row[2] = v < validation->n_rows && plt_matrix_row (validation, v)[0] == row[0]
                   ? plt_matrix_row (validation, v++)[1]
                   : NAN;
    }
  return joined;
}

bool
plt_mtrnn_write_results (const PltRun *run, const char *folder, GError **error)
{
  const PltMatrix *loss = plt_run_matrix (run, PLT_MTRNN_LOSS);
  const PltMatrix *validation = plt_run_matrix (run, PLT_MTRNN_VALIDATION);
  g_autoptr (PltMatrix) both =
      loss != NULL && validation != NULL ? join_curves (loss, validation) : NULL;

  return plt_csv_write_result (both != NULL ? both : loss, folder, "loss", error)
         && plt_csv_write_result (plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP), folder,
                                  "closed_loop", error)
         && plt_csv_write_result (plt_run_matrix (run, PLT_MTRNN_SEQUENCES), folder, "sequences",
                                  error)
         && plt_csv_write_result (plt_run_matrix (run, PLT_MTRNN_FORECAST), folder, "forecast",
                                  error)
         && plt_csv_write_result (plt_run_matrix (run, PLT_CHANNEL_SCORES), folder, "channels",
                                  error)
         && plt_live_export (run, folder, error) && plt_camera_write_results (run, folder, error)
         && plt_aquila_export (run, folder, error)
         && plt_save_result (plt_run_file (run, PLT_NETWORK_FILE), folder, PLT_NETWORK_FILE, error);
}
