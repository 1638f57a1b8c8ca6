#include "mtrnn/train/train-autoencoder.h"

#include "io/bytes/csv-writer.h"
#include "io/bytes/reading.h"
#include "io/bytes/save.h"

#include <glib/gi18n.h>
#include <math.h>

#define CHECKPOINT_INTERVAL_US ((int64_t) 30 * G_USEC_PER_SEC)

/* The loss is a mean over all pixels, so its gradient is small and the plain rules need large
 * rates. AdaGrad's and RMSprop's first steps are large, and would saturate the code. */
static const double usual_rates[PLT_N_ELEMENTWISE_OPTIMIZERS] = {
  [PLT_OPTIMIZER_ADAM] = 0.002,    [PLT_OPTIMIZER_NADAM] = 0.002, [PLT_OPTIMIZER_RMSPROP] = 0.0002,
  [PLT_OPTIMIZER_ADAGRAD] = 0.004, [PLT_OPTIMIZER_MOMENTUM] = 1,  [PLT_OPTIMIZER_SGD] = 5,
  [PLT_OPTIMIZER_ADADELTA] = 10,
};

typedef struct
{
  PltJob *job;
  PltAutoencoder *autoencoder;
  const PltAutoencoderOps *ops;
  PltAutoencoderSolver *solver;
  int64_t n_iterations;
  int64_t saved_us;
} Phase;

static void
phase_clear (Phase *phase)
{
  if (phase->solver != NULL)
    phase->ops->free (phase->solver);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Phase, phase_clear)

static PltAutoencoderDesign
design_for (const PltCameraOptions *options, PltImageShape frame)
{
  return (PltAutoencoderDesign){
    .frame = frame,
    .code_size = options->code_size,
    .n_filters = options->n_filters,
    .pooling = options->pooling,
    .nonlinearity = plt_usual_nonlinearity (options->activation),
  };
}

/* Roughly, for the maps and patches of all the layers, and their gradients. */
#define WORK_BYTES_PER_BATCH_VALUE 400

/* The recurrent network that follows takes little time beside this. */
static PltCost
cost_of (const PltCameraOptions *options, const PltFrames *frames)
{
  const PltAutoencoderDesign design = design_for (options, frames->shape);
  const int64_t batch_size = (int64_t) options->batch_size;
  const double n_iterations = (double) options->n_iterations;
  const double flops =
      6 * plt_autoencoder_design_cost (&design) * (double) batch_size * n_iterations;
  const double frame_bytes = (double) plt_image_n_values (frames->shape);

  return (PltCost){ .one_core_seconds = flops / 4e10,
                    .max_threads = batch_size,
                    .gpu_seconds = flops / 4e12 + 4e-4 * n_iterations,
                    .gpu_kernel_seconds = flops / 4e12,
                    .gpu_bytes = frame_bytes * (double) frames->n_frames
                                 + WORK_BYTES_PER_BATCH_VALUE * frame_bytes * (double) batch_size };
}

static PltAutoencoder *
resume (GBytes *file, const char *checksum, GError **error)
{
  g_autoptr (PltAutoencoder) autoencoder = plt_autoencoder_from_bytes (file, error);

  if (autoencoder == NULL || g_strcmp0 (autoencoder->frames_checksum, checksum) == 0)
    return g_steal_pointer (&autoencoder);
  plt_refuse_input (error, _ ("The frames have changed since this run began, or now go to other "
                              "sequences by their names. Start a new run."));
  return NULL;
}

static PltAutoencoder *
start_or_resume (PltJob *job, const PltMtrnnOptions *options, const PltFrames *frames,
                 GError **error)
{
  const PltRun *earlier = plt_job_earlier (job);
  GBytes *file = earlier != NULL ? plt_run_file (earlier, PLT_AUTOENCODER_FILE) : NULL;
  g_autofree char *checksum = g_compute_checksum_for_data (
      G_CHECKSUM_SHA256, frames->pixels, frames->n_frames * plt_image_n_values (frames->shape));

  if (file != NULL)
    return resume (file, checksum, error);

  const PltAutoencoderDesign design = design_for (&options->camera, frames->shape);
  PltAutoencoder *autoencoder = plt_autoencoder_new (&design, error);
  if (autoencoder != NULL)
    {
      plt_autoencoder_randomise (autoencoder, frames, options->seed);
      autoencoder->frames_checksum = g_steal_pointer (&checksum);
    }
  return autoencoder;
}

static PltMatrix *
losses_new (void)
{
  return plt_matrix_new (2, (const char *[]){ "iteration", "loss", NULL }, NULL);
}

/* A run that was killed has points beyond its checkpoint. */
static void
rewind_losses (PltJob *job, int64_t n_iterations)
{
  const PltRun *earlier = plt_job_earlier (job);
  const PltMatrix *stored =
      earlier != NULL ? plt_run_matrix (earlier, PLT_FRAME_LOSS_MATRIX) : NULL;

  if (stored == NULL)
    return;

  PltMatrix *kept = plt_matrix_copy (stored);
  kept->n_rows = MIN (kept->n_rows, (size_t) n_iterations);
  plt_job_add_rows (job, PLT_FRAME_LOSS_MATRIX, kept, PLT_ROWS_REPLACE);
}

static bool
save (Phase *phase, GError **error)
{
  PltAutoencoder *autoencoder = phase->autoencoder;
  const bool is_done = autoencoder->iteration == phase->n_iterations;

  g_free (autoencoder->moments);
  autoencoder->moments = is_done ? NULL : g_new (double, 2 * autoencoder->n_parameters);
  if (!phase->ops->read (phase->solver, PLT_AUTOENCODER_PARAMETERS, autoencoder->parameters, error)
      || (!is_done
          && !phase->ops->read (phase->solver, PLT_AUTOENCODER_MOMENTS, autoencoder->moments,
                                error)))
    return false;
  plt_job_set_file (phase->job, PLT_AUTOENCODER_FILE,
                    plt_autoencoder_to_bytes (autoencoder, plt_job_precision (phase->job)));
  phase->saved_us = g_get_monotonic_time ();
  return true;
}

static bool
advance_phase (void *data, PltAdvance *advance, GError **error)
{
  Phase *phase = data;

  if (!phase->ops->advance (phase->solver, advance, error))
    return false;

  PltMatrix *losses = losses_new ();
  for (size_t i = 0; i < advance->n_points; i++)
    {
      double *row = plt_matrix_add_row (losses, NULL);

      row[0] = (double) advance->points[i].iteration + 1;
      row[1] = advance->points[i].objective;
    }
  plt_job_add_rows (phase->job, PLT_FRAME_LOSS_MATRIX, losses, PLT_ROWS_APPEND);
  plt_job_progress (phase->job, N_ ("autoencoder iteration"), advance->iteration,
                    phase->n_iterations);
  phase->autoencoder->iteration = advance->iteration;
  return g_get_monotonic_time () - phase->saved_us < CHECKPOINT_INTERVAL_US || save (phase, error);
}

static PltAutoencoderProblem
problem_for (PltJob *job, const PltMtrnnOptions *options, const PltAutoencoder *autoencoder,
             const PltFrames *frames)
{
  const PltCameraOptions *camera = &options->camera;
  const double rate = isnan (camera->rate) ? usual_rates[camera->optimizer] : camera->rate;

  plt_job_choose_number (job, "frame-learning-rate", rate);
  return (PltAutoencoderProblem){
    .stack = &autoencoder->stack,
    .parameters = autoencoder->parameters,
    .moments = autoencoder->moments,
    .iteration = autoencoder->iteration,
    .frames = frames->pixels,
    .n_frames = frames->n_frames,
    .batch_size = MIN (camera->batch_size, frames->n_frames),
    .seed = options->seed,
    .loss = camera->loss,
    .training = { .optimizer = camera->optimizer,
                  .momentum = 0.9,
                  .rate = rate,
                  .schedule = PLT_SCHEDULE_COSINE,
                  .n_iterations = camera->n_iterations,
                  .max_gradient_norm = 1 },
  };
}

static bool
train (PltJob *job, const PltMtrnnOptions *options, PltDevice *device, PltAutoencoder *autoencoder,
       const PltFrames *frames, GError **error)
{
  const PltAutoencoderProblem problem = problem_for (job, options, autoencoder, frames);
  const PltAutoencoderOps *ops = device->solvers[plt_job_precision (job)]->autoencoder;
  g_auto (Phase) phase = { job,
                           autoencoder,
                           ops,
                           ops->create (device, &problem, error),
                           problem.training.n_iterations,
                           g_get_monotonic_time () };
  PltLoop loop = { .max_iterations = phase.n_iterations,
                   .advance = advance_phase,
                   .data = &phase,
                   .quiet = true,
                   .iteration = autoencoder->iteration };

  rewind_losses (job, autoencoder->iteration);
  if (phase.solver == NULL || !plt_job_iterate (job, &loop, error))
    return false;
  if (loop.halt != PLT_HALT_NOT_FINITE)
    return save (&phase, error);
  g_set_error (error, PLT_ERROR, PLT_ERROR_DIVERGED,
               _ ("The autoencoder diverged at iteration %jd. Lower its learning rate."),
               (intmax_t) loop.iteration + 1);
  return false;
}

static bool
train_for_team (PltJob *job, const PltMtrnnOptions *options, PltDevice *device,
                PltAutoencoder *autoencoder, const PltFrames *frames, GError **error)
{
  PltTeam *team = plt_job_team (job);

  if (plt_team_size (team) > 1)
    plt_job_notice (job, _ ("The autoencoder is trained on the first device alone."));
  return (plt_team_shard (team) > 0 || train (job, options, device, autoencoder, frames, error))
         && plt_team_broadcast (team, 0, &autoencoder->iteration, sizeof autoencoder->iteration,
                                error)
         && plt_team_broadcast (team, 0, autoencoder->parameters,
                                autoencoder->n_parameters * sizeof (double), error);
}

static bool
judge (const PltCamera *camera, PltJob *job, GError **error)
{
  const PltCodedFrames coded = { camera->sequences, camera->frames, camera->sequences->starts,
                                 camera->is_held_out };
  double percent;

  if (!plt_coded_frames_error (&coded, camera->coder, &percent, error))
    return false;
  plt_job_set_metric (job, "autoencoder_error", percent);
  if (percent > PLT_POOR_FRAME_ERROR)
    plt_job_notice (job,
                    _ ("The autoencoder’s frames are little better than the mean frame. Give it "
                       "more iterations or a longer code; if its loss is flat, a lower rate."));
  return true;
}

static PltFrames *
select_trained (const PltFrames *frames, const PltSequences *sequences, const bool *is_held_out)
{
  const size_t frame_size = plt_image_n_values (frames->shape);
  PltFrames *trained = g_new (PltFrames, 1);

  *trained = (PltFrames){ frames->shape, 0, g_malloc_n (frames->n_frames, frame_size) };
  for (size_t s = 0; s < sequences->n_sequences; s++)
    if (!is_held_out[s])
      {
        memcpy (trained->pixels + trained->n_frames * frame_size,
                plt_frames_nth (frames, sequences->starts[s]),
                plt_sequences_length (sequences, s) * frame_size);
        trained->n_frames += plt_sequences_length (sequences, s);
      }
  return trained;
}

bool
plt_camera_learn (PltCamera *camera, PltJob *job, const PltMtrnnOptions *options,
                  const PltSequences *sequences, const bool *is_held_out, GError **error)
{
  const int64_t n_iterations = options->camera.n_iterations;
  PltDevice *device = plt_job_open_device (job, cost_of (&options->camera, camera->frames), error);
  g_autoptr (PltFrames) trained = select_trained (camera->frames, sequences, is_held_out);
  g_autoptr (PltAutoencoder) autoencoder =
      device != NULL ? start_or_resume (job, options, trained, error) : NULL;

  camera->is_held_out = is_held_out;
  if (autoencoder == NULL
      || (autoencoder->iteration < n_iterations
          && !train_for_team (job, options, device, autoencoder, trained, error)))
    return false;
  if (autoencoder->iteration < n_iterations)
    {
      plt_job_set_verdict (job, false,
                           _ ("Stopped while the autoencoder was learning the frames."));
      return true;
    }
  camera->coder = plt_coder_new (autoencoder, device, plt_job_precision (job), error);
  if (camera->coder != NULL)
    camera->sequences = plt_coder_encode (camera->coder, sequences, camera->frames, error);
  return camera->sequences != NULL && judge (camera, job, error);
}

bool
plt_camera_report (const PltCamera *camera, PltJob *job, const PltSequences *outputs,
                   double *frame_error, GError **error)
{
  const PltCodedFrames coded = { outputs, camera->frames, outputs->starts, camera->is_held_out };

  return plt_coded_frames_report (&coded, camera->coder, job, frame_error, error);
}

void
plt_camera_clear (PltCamera *camera)
{
  g_clear_pointer (&camera->coder, plt_coder_free);
  g_clear_pointer (&camera->sequences, plt_sequences_free);
}

bool
plt_camera_write_results (const PltRun *run, const char *folder, GError **error)
{
  return plt_csv_write_result (plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX), folder,
                               PLT_FRAME_LOSS_MATRIX, error)
         && plt_save_result (plt_run_file (run, PLT_AUTOENCODER_FILE), folder, PLT_AUTOENCODER_FILE,
                             error)
         && plt_predicted_frames_write (run, folder, error);
}
