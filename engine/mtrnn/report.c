/* What a training run says of its network, and the files that it leaves. */
#include "core/format.h"
#include "io/csv-writer.h"
#include "io/save.h"
#include "mtrnn/aquila.h"
#include "mtrnn/insides.h"
#include "mtrnn/trainer.h"

#include <glib/gi18n.h>

/* A larger closed loop is stored only at the end, or its copies would queue for the history. */
#define MAX_LIVE_VALUES (16 << 20)

/* The principal components of more would keep a stopped run waiting. */
#define MAX_INSPECTED_UNITS 1024

/* Looking inside a sequence takes about the memory of training this many. */
#define INSPECTION_COST 2

PltMatrix *
plt_loss_curve_new (void)
{
  return plt_matrix_new (2, (const char *const[]){ "iteration", "loss", NULL }, NULL);
}

/* Returns: (transfer full): PLT_MTRNN_SEQUENCES. */
static PltMatrix *
score_sequences (const PltTrainer *trainer, const PltSequences *outputs)
{
  static const char *const names[] = { "steps", "held_out", "closed_loop_error", NULL };
  const PltSequences *targets = trainer->all;
  const size_t n_channels = targets->steps->n_columns;
  g_autofree double *minima = g_new (double, n_channels), *ranges = g_new (double, n_channels);
  g_autofree double *mean_squares = g_new (double, targets->n_sequences);
  PltMatrix *scores = plt_matrix_new (PLT_N_SEQUENCE_COLUMNS, names, "sequence");

  plt_sequences_find_ranges (targets, minima, ranges);
  for (size_t c = 0; c < n_channels; c++)
    ranges[c] -= minima[c];
  plt_sequences_compare (targets, outputs, trainer->kept->model.delay, ranges, mean_squares);
  for (size_t s = 0; s < targets->n_sequences; s++)
    {
      double *row = plt_matrix_add_row (scores, plt_sequences_name (targets, s));

      row[PLT_SEQUENCE_STEPS] = (double) plt_sequences_length (targets, s);
      row[PLT_SEQUENCE_HELD_OUT] = trainer->is_held_out[s];
      row[PLT_SEQUENCE_ERROR] = 100 * sqrt (mean_squares[s]);
    }
  return scores;
}

/* Of the trained sequences, or of those held out. The errors are NaN if there are none. */
typedef struct
{
  double error, worst_error;
  const char *worst_name;
} Summary;

static Summary
summarise (const PltTrainer *trainer, const PltMatrix *scores, bool held_out)
{
  Summary summary = { NAN, NAN, NULL };
  double squares = 0, n_steps = 0;

  for (size_t s = 0; s < scores->n_rows; s++)
    {
      const double *row = plt_matrix_row (scores, s), error = row[PLT_SEQUENCE_ERROR];
      const double n = row[PLT_SEQUENCE_STEPS] - (double) trainer->kept->model.delay;

      if (trainer->is_held_out[s] != held_out)
        continue;
      squares += n * error * error;
      n_steps += n;
      if (summary.worst_name == NULL || error > summary.worst_error)
        summary = (Summary){ NAN, error, plt_matrix_label (scores, s) };
    }
  if (n_steps > 0)
    summary.error = sqrt (squares / n_steps);
  return summary;
}

static void
give_verdict (const PltTrainer *trainer, Summary trained, Summary held_out)
{
  const PltNumberText error = plt_format_rounded (trained.error, 2);
  const PltNumberText worst = plt_format_rounded (trained.worst_error, 2);

  if (!isfinite (trained.error))
    plt_job_set_verdict (trainer->job, true,
                         _ ("In closed loop the network’s activity grows without bound: train it "
                            "with more feedback, or with tanh units."));
  else if (trained.worst_error > PLT_MTRNN_POOR_ERROR)
    plt_job_set_verdict (trainer->job, true,
                         _ ("In closed loop the network strays from “%s” by %s %% of the range, "
                            "and by %s %% overall: try more iterations, units or feedback, or "
                            "another learning rate."),
                         trained.worst_name, worst.text, error.text);
  else if (held_out.worst_name != NULL)
    plt_job_set_verdict (trainer->job, false,
                         _ ("In closed loop the network follows its training to %s %% of the "
                            "range, and the held-out sequences to %s %%."),
                         error.text, plt_format_rounded (held_out.error, 2).text);
  else
    plt_job_set_verdict (trainer->job, false,
                         _ ("In closed loop the network follows its training to %s %% of the "
                            "range; the worst sequence is “%s”, at %s %%."),
                         error.text, trained.worst_name, worst.text);
}

/* The last closed loop shows its insides too, unless they are many: `generate` has those. */
static PltSequences *
close_loop (const PltTrainer *trainer, bool is_last, GError **error)
{
  const size_t n_units = plt_mtrnn_n_units (trainer->kept->shape);
  const bool looks_inside =
      is_last && n_units <= MAX_INSPECTED_UNITS
      && n_units * trainer->all->steps->n_rows <= PLT_MAX_ACTIVITY_VALUES
      && INSPECTION_COST * trainer->all->n_sequences <= trainer->runner.group_size;
  g_autoptr (PltMatrix) context = NULL;
  PltSequences *outputs = plt_mtrnn_roll_out (&trainer->runner, trainer->kept, trainer->all, NULL,
                                              looks_inside ? &context : NULL, error);
  if (context != NULL)
    plt_report_insides (trainer->job, trainer->kept, outputs, context);
  return outputs;
}

bool
plt_trainer_report (const PltTrainer *trainer, bool is_last, GError **error)
{
  PltJob *job = trainer->job;
  g_autoptr (PltSequences) outputs = close_loop (trainer, is_last, error);

  if (outputs == NULL
      || (is_last && trainer->camera != NULL
          && !plt_camera_report (trainer->camera, job, outputs, error)))
    return false;

  g_autoptr (PltMatrix) scores = score_sequences (trainer, outputs);
  const Summary trained = summarise (trainer, scores, false);
  const Summary held_out = summarise (trainer, scores, true);

  plt_job_set_metric (job, "closed_loop_error", trained.error);
  plt_job_set_metric (job, "worst_sequence_error", trained.worst_error);
  plt_job_set_metric (job, "held_out_error", held_out.error);
  if (trainer->standing.best_iteration > 0)
    {
      plt_job_set_metric (job, "validation_loss", trainer->standing.best_loss);
      plt_job_set_metric (job, "best_iteration", (double) trainer->standing.best_iteration);
    }
  if (is_last)
    {
      give_verdict (trainer, trained, held_out);
      plt_aquila_note_obstacle (job, trainer->kept);
    }
  if (is_last || outputs->steps->n_rows * outputs->steps->n_columns <= MAX_LIVE_VALUES)
    {
      plt_job_add_rows (job, PLT_MTRNN_SEQUENCES, g_steal_pointer (&scores), PLT_ROWS_REPLACE);
      plt_job_add_rows (job, PLT_MTRNN_CLOSED_LOOP, g_steal_pointer (&outputs->steps),
                        PLT_ROWS_REPLACE);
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
         && plt_camera_write_results (run, folder, error) && plt_aquila_export (run, folder, error)
         && plt_save_result (plt_run_file (run, PLT_NETWORK_FILE), folder, PLT_NETWORK_FILE, error);
}
