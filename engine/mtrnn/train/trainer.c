/* The training loop: iterations, validations at fixed counts, and snapshots by the clock. Only the
 * first two decide the result. In a team all hold the same network, so shard 0 alone validates it
 * and takes snapshots. */
#include "mtrnn/train/trainer.h"

#include "base/format.h"
#include "mtrnn/network/choices.h"
#include "mtrnn/network/score.h"
#include "mtrnn/network/speed.h"
#include "mtrnn/train/footprint.h"
#include "mtrnn/train/initialise.h"
#include "mtrnn/train/optimizer-choice.h"
#include "prepare/ranges.h"

#include <glib/gi18n.h>

/* Snapshots are at least this far apart, and take at most about this share of the time. */
#define SNAPSHOT_INTERVAL_US 400000
#define SNAPSHOT_TIME_DIVISOR 50

/* Bounded units saturate rather than overflow. So training has diverged, too, once its loss has
 * been this many times the untrained one for this many iterations in a row. */
#define DIVERGED_LOSS_RATIO 2
#define DIVERGED_ITERATIONS 200

static bool
validates (const PltTrainer *trainer)
{
  return trainer->held_out->n_sequences > 0;
}

static bool
leads (const PltTrainer *trainer)
{
  return plt_team_shard (plt_job_team (trainer->job)) == 0;
}

static int64_t
iterations_done (const PltTrainer *trainer)
{
  return trainer->session.ops->tally (trainer->session.solver).iteration;
}

static bool
read_current (PltTrainer *trainer, GError **error)
{
  return trainer->session.ops->read (trainer->session.solver, PLT_MTRNN_PARAMETERS,
                                     trainer->current->parameters, error);
}

/* Gives @network the states of @source, which has those sequences that are, or are not, @held_out.
 */
static void
copy_states (const PltTrainer *trainer, PltMtrnn *network, const PltMtrnn *source, bool held_out)
{
  for (size_t s = 0, taken = 0; s < trainer->all->n_sequences; s++)
    if (trainer->is_held_out[s] == held_out)
      memcpy (plt_mtrnn_state (network, s), plt_mtrnn_state (source, taken++),
              plt_mtrnn_n_units (network->shape) * sizeof (double));
}

/* Returns: (transfer full): the current network with a state for every sequence, in the input's
 * order. Those held out are fitted, which gives @loss. */
static PltMtrnn *
complete_network (const PltTrainer *trainer, double *loss, GError **error)
{
  g_autoptr (PltMtrnn) network = plt_mtrnn_new_for (trainer->current, trainer->all, error);

  if (network == NULL)
    return NULL;
  copy_states (trainer, network, trainer->current, false);
  if (validates (trainer))
    {
      g_autoptr (PltMtrnn) fitted =
          plt_mtrnn_fit_states (&trainer->runner, trainer->current, trainer->held_out,
                                trainer->options.n_fit_iterations, loss, error);

      if (fitted == NULL)
        return NULL;
      copy_states (trainer, network, fitted, true);
    }
  return g_steal_pointer (&network);
}

static void
add_points (const PltTrainer *trainer, const char *name, const PltPoint *points, size_t n_points)
{
  PltMatrix *curve = plt_loss_curve_new ();

  for (size_t i = 0; i < n_points; i++)
    {
      double *row = plt_matrix_add_row (curve, NULL);

      row[0] = (double) points[i].iteration;
      row[1] = points[i].objective;
    }
  plt_job_add_rows (trainer->job, name, curve, PLT_ROWS_APPEND);
}

static bool
validation_is_due (const PltTrainer *trainer, PltHalt halt)
{
  const int64_t done = iterations_done (trainer);

  return validates (trainer) && done > trainer->progress.last_iteration
         && halt != PLT_HALT_NOT_FINITE
         && (done % trainer->options.validation_interval == 0
             || done >= trainer->options.training.n_iterations || halt != PLT_HALT_NONE);
}

/* One that Stop cut short does not count, and is made again when the run is resumed. */
static bool
validate_alone (PltTrainer *trainer, GError **error)
{
  PltTrainingProgress *progress = &trainer->progress;
  PltPoint point = { iterations_done (trainer), NAN };
  g_autoptr (PltMtrnn) network =
      read_current (trainer, error) ? complete_network (trainer, &point.objective, error) : NULL;

  if (network == NULL || plt_job_should_stop (trainer->job))
    return network != NULL;
  add_points (trainer, PLT_MTRNN_VALIDATION, &point, 1);
  progress->last_iteration = point.iteration;

  const bool has_rival = plt_trainer_keeps_best (trainer) && progress->best_iteration > 0;
  if (plt_mtrnn_is_finite (network)
      && point.objective < (has_rival ? progress->best_loss : INFINITY))
    {
      progress->best_iteration = point.iteration;
      progress->best_loss = point.objective;
      g_clear_pointer (&trainer->kept, plt_mtrnn_free);
      trainer->kept = g_steal_pointer (&network);
    }
  return true;
}

static bool
validate (PltTrainer *trainer, GError **error)
{
  return (!leads (trainer) || validate_alone (trainer, error))
         && plt_team_broadcast (plt_job_team (trainer->job), 0, &trainer->progress,
                                sizeof trainer->progress, error);
}

static bool
patience_has_run_out (const PltTrainer *trainer)
{
  const int64_t patience = trainer->options.patience;

  return patience > 0
         && trainer->progress.last_iteration - trainer->progress.best_iteration
                >= patience * trainer->options.validation_interval;
}

static bool
refuse_divergence (const PltTrainer *trainer, GError **error)
{
  const PltTraining *training = &trainer->options.training;
  const PltActivation activation = trainer->options.model.context.activation;
  const bool is_bounded = activation == PLT_ACTIVATION_TANH || activation == PLT_ACTIVATION_SIGMOID
                          || activation == PLT_ACTIVATION_HARD_SIGMOID;

  plt_job_set_ending (trainer->job, "diverged");
  g_set_error (error, PLT_ERROR, PLT_ERROR_DIVERGED,
               _ ("Training diverged at iteration %jd. Try a ⟦--learning-rate⟧ below %s.%s%s"),
               (intmax_t) trainer->progress.sound_iteration + 1,
               plt_format_rounded (training->rate, 3).text,
               training->max_gradient_norm > 0 ? "" : _ (" Limit the gradient with ⟦--clip 1⟧."),
               is_bounded ? "" : _ (" Units with ⟦--activation tanh⟧ cannot grow without bound."));
  return false;
}

/* A network that has overflowed is never stored, so the last checkpoint stays of use. */
static bool
take_snapshot (PltTrainer *trainer, bool is_last, GError **error)
{
  const int64_t start_us = g_get_monotonic_time ();
  double unused = 0;

  if (!leads (trainer))
    return true;
  if (!read_current (trainer, error))
    return false;
  if (!plt_mtrnn_is_finite (trainer->current))
    return refuse_divergence (trainer, error);
  if (is_last && !plt_trainer_keeps_best (trainer)
      && trainer->progress.best_iteration < iterations_done (trainer))
    trainer->progress.best_iteration = 0;
  if (trainer->progress.best_iteration == 0)
    {
      g_clear_pointer (&trainer->kept, plt_mtrnn_free);
      trainer->kept = complete_network (trainer, &unused, error);
    }
  if (trainer->kept == NULL || !plt_trainer_report (trainer, is_last, error)
      || !plt_trainer_save_checkpoint (trainer, error))
    return false;

  const int64_t end_us = g_get_monotonic_time ();
  trainer->next_snapshot_us =
      end_us + MAX (SNAPSHOT_INTERVAL_US, SNAPSHOT_TIME_DIVISOR * (end_us - start_us));
  return true;
}

/* Numbers the points by the iteration that found them, from 1, and halts if they have diverged. */
static void
take_points (PltTrainer *trainer, PltAdvance *advance)
{
  PltTrainingProgress *progress = &trainer->progress;

  for (size_t i = 0; i < advance->n_points; i++)
    {
      PltPoint *point = &advance->points[i];

      point->iteration++;
      if (point->iteration == 1)
        progress->first_loss = point->objective;
      if (point->objective <= DIVERGED_LOSS_RATIO * fabs (progress->first_loss))
        progress->sound_iteration = point->iteration;
      if (point->iteration - progress->sound_iteration >= DIVERGED_ITERATIONS)
        {
          advance->halt = PLT_HALT_NOT_FINITE;
          advance->iteration = point->iteration;
          advance->n_points = i + 1;
        }
    }
  add_points (trainer, PLT_MTRNN_LOSS, advance->points, advance->n_points);
  plt_job_set_metric (trainer->job, "iterations", (double) advance->iteration);
  if (advance->n_points > 0)
    plt_job_set_metric (trainer->job, "loss", advance->points[advance->n_points - 1].objective);
}

static bool
advance_training (void *data, PltAdvance *advance, GError **error)
{
  PltTrainer *trainer = data;
  const int64_t interval = trainer->options.validation_interval;

  if (validates (trainer))
    advance->max_iterations =
        MIN (advance->max_iterations, interval - iterations_done (trainer) % interval);
  if (!trainer->session.ops->advance (trainer->session.solver, advance, error))
    return false;
  take_points (trainer, advance);
  if (validation_is_due (trainer, advance->halt))
    {
      if (!validate (trainer, error))
        return false;
      if (advance->halt == PLT_HALT_NONE && patience_has_run_out (trainer))
        advance->halt = PLT_HALT_STALLED;
    }

  /* A checkpoint from before the loss leapt is the one worth keeping. */
  return advance->halt != PLT_HALT_NONE || trainer->progress.sound_iteration < advance->iteration
         || g_get_monotonic_time () < trainer->next_snapshot_us
         || take_snapshot (trainer, false, error);
}

static bool
run_loop (PltTrainer *trainer, GError **error)
{
  PltLoop loop = { .max_iterations = trainer->options.training.n_iterations,
                   .advance = advance_training,
                   .data = trainer,
                   .team = plt_job_team (trainer->job),
                   .iteration = iterations_done (trainer) };

  if (validation_is_due (trainer, PLT_HALT_NONE))
    {
      if (!validate (trainer, error))
        return false;
      if (patience_has_run_out (trainer))
        loop.max_iterations = loop.iteration;
    }
  else if (loop.iteration >= loop.max_iterations)
    plt_job_notice (trainer->job,
                    _ ("It has had its %s iterations. Raise ⟦--iterations⟧ to train it further."),
                    plt_format_count ((uint64_t) loop.iteration).text);

  trainer->next_snapshot_us = g_get_monotonic_time () + SNAPSHOT_INTERVAL_US / 2;
  if (!plt_job_iterate (trainer->job, &loop, error))
    return false;
  if (loop.halt == PLT_HALT_NOT_FINITE)
    return refuse_divergence (trainer, error);
  if (loop.halt == PLT_HALT_STALLED)
    plt_job_set_ending (trainer->job, "early-stop");
  return take_snapshot (trainer, true, error);
}

static bool
choose_device (PltTrainer *trainer, PltMtrnnShape shape, GError **error)
{
  const PltMtrnnOptions *options = &trainer->options;
  const size_t batch_size = options->batch_size > 0 ? options->batch_size : shape.n_sequences;
  const double share = fmin ((double) batch_size / (double) shape.n_sequences, 1);
  PltCost cost =
      plt_mtrnn_cost (shape, trainer->trained, share * (double) options->training.n_iterations);

  plt_mtrnn_add_optimizer_cost (&cost, &options->training, shape);
  cost.gpu_bytes = plt_trainer_least_gpu_bytes (trainer, shape);
  trainer->runner.device = plt_job_open_device (trainer->job, cost, error);
  if (trainer->runner.device == NULL)
    return false;

  if (options->batch_size == 0)
    plt_job_choose_number (trainer->job, "batch-size", (double) batch_size);
  trainer->runner.batch_size = batch_size;
  return plt_trainer_fit_memory (trainer, shape, error);
}

/* A stored network with no choice on record is from before there was one, and runs on. */
static PltAfterEnd
choose_after_end (const PltTrainer *trainer)
{
  const PltRun *earlier = plt_job_earlier (trainer->job);

  if (trainer->options.asked_after_end >= 0)
    return (PltAfterEnd) trainer->options.asked_after_end;

  const bool is_old = earlier != NULL && plt_run_file (earlier, PLT_NETWORK_FILE) != NULL;
  const PltAfterEnd choice =
      !is_old && plt_speed_ends_at_rest (trainer->trained, &trainer->current->coding)
          ? PLT_AFTER_END_HOLD
          : PLT_AFTER_END_RUN;
  plt_job_choose (trainer->job, "after-end", plt_after_end_choices[choice].key);
  return choice;
}

static bool
prepare (PltTrainer *trainer, GError **error)
{
  const PltMtrnnShape shape = plt_mtrnn_shape_for (&trainer->options, trainer->trained);

  if (isnan (trainer->options.weight_range))
    {
      trainer->options.weight_range = 1 / sqrt ((double) plt_mtrnn_n_units (shape));
      plt_job_choose_number (trainer->job, "weight-range", trainer->options.weight_range);
    }
  if (!choose_device (trainer, shape, error))
    return false;
  trainer->current = plt_mtrnn_design (&trainer->options, trainer->trained, error);
  if (trainer->current == NULL)
    return false;
  trainer->current->precision = plt_job_precision (trainer->job);
  trainer->ranges = plt_channel_ranges (trainer->trained);
  trainer->current->after_end = choose_after_end (trainer);
  trainer->current->largest_step =
      plt_speed_largest_step (trainer->trained, NULL, &trainer->current->coding);

  g_autofree char *constants = plt_score_describe_constants (trainer->trained, trainer->ranges);
  if (constants != NULL)
    plt_job_notice (trainer->job, "%s", constants);
  plt_job_add_rows (trainer->job, PLT_MTRNN_TARGETS, plt_matrix_copy (trainer->all->steps),
                    PLT_ROWS_REPLACE);
  return true;
}

bool
plt_mtrnn_train (PltJob *job, const PltMtrnnOptions *options, const PltSequences *sequences,
                 const bool *is_held_out, const PltCamera *camera, GError **error)
{
  g_autoptr (PltSequences) held_out = plt_sequences_select (sequences, is_held_out, true);
  g_autoptr (PltSequences) trained =
      held_out->n_sequences > 0 ? plt_sequences_select (sequences, is_held_out, false) : NULL;
  PltTrainer trainer = { .job = job,
                         .options = *options,
                         .runner.job = job,
                         .all = sequences,
                         .is_held_out = is_held_out,
                         .camera = camera,
                         .trained = trained != NULL ? trained : sequences,
                         .held_out = held_out };
  const bool ok = prepare (&trainer, error) && plt_trainer_start (&trainer, error)
                  && run_loop (&trainer, error);

  plt_mtrnn_session_clear (&trainer.session);
  g_clear_pointer (&trainer.current, plt_mtrnn_free);
  g_clear_pointer (&trainer.kept, plt_mtrnn_free);
  g_free (trainer.ranges);
  return ok;
}
