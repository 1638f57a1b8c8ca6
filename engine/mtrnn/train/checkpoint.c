/* A checkpoint has the solver's parameters, the optimiser's arrays and the counts, all without
 * rounding. The network kept so far is the run's own network, which is stored in the same update.
 */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/containers/safetensors.h"
#include "mtrnn/train/options.h"
#include "mtrnn/train/trainer.h"

#include <glib/gi18n.h>

#define CHECKPOINT_FILE "checkpoint.safetensors"

enum
{
  ITERATION,
  LOSS_GAIN,
  LAST_VALIDATION,
  BEST_VALIDATION,
  BEST_LOSS,
  FIRST_LOSS,
  SOUND_ITERATION,
  N_COUNTS
};

static PltTensorShape
parameter_shape (const PltMtrnn *network)
{
  return PLT_TENSOR_SHAPE (plt_mtrnn_n_parameter_rows (network->shape),
                           plt_mtrnn_n_units (network->shape));
}

/* Of the optimiser. */
typedef struct
{
  const char *name;
  PltMtrnnArray array;
} KeptArray;

/* SOAP's is the last, so that the others leave it out. */
static const KeptArray kept_arrays[] = {
  { "means", PLT_MTRNN_MEANS },
  { "squares", PLT_MTRNN_SQUARES },
  { "soap", PLT_MTRNN_SOAP },
};

static size_t
count_kept_arrays (const PltTrainer *trainer)
{
  return G_N_ELEMENTS (kept_arrays) - (trainer->options.training.optimizer != PLT_OPTIMIZER_SOAP);
}

static PltTensorShape
kept_shape (const PltMtrnn *network, KeptArray kept)
{
  const size_t side = plt_mtrnn_n_units (network->shape) + 1;

  return kept.array == PLT_MTRNN_SOAP ? PLT_TENSOR_SHAPE (PLT_SOAP_N_KEPT_MATRICES * side, side)
                                      : parameter_shape (network);
}

bool
plt_trainer_save_checkpoint (const PltTrainer *trainer, GError **error)
{
  const PltMtrnnSession *session = &trainer->session;
  const PltMtrnn *network = trainer->current;
  const PltTensorType type = network->precision == PLT_FLOAT32 ? PLT_TENSOR_F32 : PLT_TENSOR_F64;
  const PltTrainingCounts tally = session->ops->tally (session->solver);
  const double counts[N_COUNTS] = {
    [ITERATION] = (double) tally.iteration,
    [LOSS_GAIN] = tally.loss_gain,
    [LAST_VALIDATION] = (double) trainer->progress.last_iteration,
    [BEST_VALIDATION] = (double) trainer->progress.best_iteration,
    [BEST_LOSS] = trainer->progress.best_loss,
    [FIRST_LOSS] = trainer->progress.first_loss,
    [SOUND_ITERATION] = (double) trainer->progress.sound_iteration,
  };
  g_autoptr (GPtrArray) copies = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltSafetensors) file = plt_safetensors_new ();

  plt_safetensors_add (file, "counts", PLT_TENSOR_F64, PLT_TENSOR_SHAPE (N_COUNTS), counts);
  plt_safetensors_add (file, "parameters", type, parameter_shape (network), network->parameters);
  for (size_t i = 0; i < count_kept_arrays (trainer); i++)
    {
      const PltTensorShape shape = kept_shape (network, kept_arrays[i]);
      double *values = g_new (double, shape.sizes[0] * shape.sizes[1]);

      g_ptr_array_add (copies, values);
      if (!session->ops->read (session->solver, kept_arrays[i].array, values, error))
        return false;
      plt_safetensors_add (file, kept_arrays[i].name, type, shape, values);
    }
  plt_job_set_file (trainer->job, CHECKPOINT_FILE, plt_safetensors_to_bytes (file));
  return true;
}

static bool
open_session (PltTrainer *trainer, PltTrainingCounts tally, GError **error)
{
  PltMtrnnProblem learning = plt_mtrnn_learning (&trainer->options);

  learning.tally = tally;
  learning.team = plt_job_team (trainer->job);
  learning.products = plt_job_products (trainer->job);
  if (!plt_mtrnn_session_open (&trainer->session, &trainer->runner, trainer->current,
                               trainer->trained, learning, error))
    return false;
  if (trainer->session.group_size < trainer->runner.group_size)
    plt_job_notice (trainer->job,
                    _ ("Memory ran short, so each gradient is added up over groups of at most %s "
                       "sequences."),
                    plt_format_count (trainer->session.group_size).text);
  trainer->runner.group_size = trainer->session.group_size;
  return true;
}

/* A run that was killed has points beyond its checkpoint, which are about to be found again. */
static void
cut_curve (const PltTrainer *trainer, const char *name, int64_t last_iteration)
{
  const PltMatrix *stored = plt_run_matrix (plt_job_earlier (trainer->job), name);

  if (stored == NULL)
    return;

  PltMatrix *curve = plt_loss_curve_new ();
  plt_matrix_append (curve, stored);
  while (curve->n_rows > 0
         && plt_matrix_row (curve, curve->n_rows - 1)[0] > (double) last_iteration)
    curve->n_rows--;
  plt_job_add_rows (trainer->job, name, curve, PLT_ROWS_REPLACE);
}

static bool
restore_optimizer (const PltTrainer *trainer, const PltSafetensors *file, GError **error)
{
  for (size_t i = 0; i < count_kept_arrays (trainer); i++)
    {
      const KeptArray kept = kept_arrays[i];
      const double *values =
          plt_safetensors_require (file, kept.name, kept_shape (trainer->current, kept), error);

      if (values == NULL
          || !trainer->session.ops->write (trainer->session.solver, kept.array, values, error))
        return false;
    }
  return true;
}

/* The weights fit the scale that they were trained with, which may not be today's for the data. */
static bool
adopt_scale (PltTrainer *trainer, GError **error)
{
  if (plt_coding_n_units (&trainer->kept->coding) != trainer->current->shape.n_io
      || trainer->kept->coding.n_channels != trainer->current->coding.n_channels)
    return plt_refuse_input (error, _ ("its network has other channels than the data."));
  plt_coding_clear (&trainer->current->coding);
  plt_coding_copy (&trainer->current->coding, &trainer->kept->coding);
  return true;
}

static bool
restore (PltTrainer *trainer, const PltSafetensors *file, GError **error)
{
  GBytes *best = plt_run_file (plt_job_earlier (trainer->job), PLT_NETWORK_FILE);
  const double *counts =
      plt_safetensors_require (file, "counts", PLT_TENSOR_SHAPE (N_COUNTS), error);
  const double *parameters =
      counts != NULL
          ? plt_safetensors_require (file, "parameters", parameter_shape (trainer->current), error)
          : NULL;

  if (parameters == NULL)
    return false;
  memcpy (trainer->current->parameters, parameters,
          plt_mtrnn_n_parameters (trainer->current) * sizeof (double));
  trainer->progress =
      (PltTrainingProgress){ (int64_t) counts[LAST_VALIDATION], (int64_t) counts[BEST_VALIDATION],
                             counts[BEST_LOSS], counts[FIRST_LOSS],
                             (int64_t) counts[SOUND_ITERATION] };
  trainer->kept = plt_mtrnn_from_bytes (best, error);
  if (trainer->kept == NULL)
    return false;
  trainer->kept->after_end = trainer->current->after_end;
  trainer->kept->largest_step = trainer->current->largest_step;
  return adopt_scale (trainer, error)
         && open_session (
             trainer, (PltTrainingCounts){ (int64_t) counts[ITERATION], counts[LOSS_GAIN] }, error)
         && restore_optimizer (trainer, file, error);
}

static bool
resume (PltTrainer *trainer, GBytes *checkpoint, GError **error)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_parse (checkpoint, error);

  if (file != NULL && restore (trainer, file, error))
    return true;
  g_prefix_error (error, _ ("The checkpoint cannot be used: "));
  return false;
}

bool
plt_trainer_start (PltTrainer *trainer, GError **error)
{
  const PltRun *earlier = plt_job_earlier (trainer->job);
  GBytes *checkpoint = earlier != NULL ? plt_run_file (earlier, CHECKPOINT_FILE) : NULL;

  if (checkpoint != NULL ? !resume (trainer, checkpoint, error)
                         : !open_session (trainer, (PltTrainingCounts){ 0 }, error))
    return false;
  if (earlier != NULL)
    {
      cut_curve (trainer, PLT_MTRNN_LOSS,
                 trainer->session.ops->tally (trainer->session.solver).iteration);
      cut_curve (trainer, PLT_MTRNN_VALIDATION, trainer->progress.last_iteration);
    }
  return true;
}
