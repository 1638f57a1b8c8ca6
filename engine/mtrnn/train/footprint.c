#include "mtrnn/train/footprint.h"

#include "device/memory.h"

#include <glib/gi18n.h>

/* A snapshot's solver exists beside the one that trains. These count the numbers of both: for each
 * parameter, for each value of the data, and for each unit at each step of a group. */
#define SOLVER_VALUES_PER_PARAMETER 10
#define SOLVER_VALUES_PER_DATUM 4
#define SOLVER_VALUES_PER_UNIT_STEP 6

/* The host has networks and moments in doubles, and checkpoints on their way to the history. */
#define HOST_DOUBLES_PER_PARAMETER 5
#define STORED_VALUES_PER_PARAMETER 8
#define HOST_DOUBLES_PER_DATUM 8

/* A checkpoint has SOAP's kept matrices too, which the host reads as doubles. */
#define STORED_VALUES_PER_SOAP_VALUE 3

/* Larger groups make a CPU no faster, so long as each has sequences enough for its threads. */
#define CPU_GROUP_BYTES 256e6
#define MIN_CPU_GROUP_SIZE 128

/* For cuBLAS. */
#define GPU_WORKSPACE_BYTES (32 << 20)

/* The rest is left to other programs, and to what the counts miss. */
#define MEMORY_SHARE 0.8

typedef struct
{
  double fixed_bytes, sequence_bytes;
} Footprint;

static Footprint
estimate (const PltTrainer *trainer, PltMtrnnShape shape, bool is_cpu)
{
  const double value_bytes =
      plt_job_precision (trainer->job) == PLT_FLOAT64 ? sizeof (double) : sizeof (float);
  const double n_units = (double) plt_mtrnn_n_units (shape);
  const double n_parameters = n_units * (double) plt_mtrnn_n_parameter_rows (shape);
  const double n_data = (double) trainer->all->steps->n_rows * (double) shape.n_io;
  const double soap_area =
      trainer->options.training.optimizer == PLT_OPTIMIZER_SOAP ? pow (n_units + 1, 2) : 0;
  const double host_bytes =
      sizeof (double)
          * (HOST_DOUBLES_PER_PARAMETER * n_parameters + HOST_DOUBLES_PER_DATUM * n_data)
      + value_bytes * STORED_VALUES_PER_PARAMETER * n_parameters
      + (sizeof (double) + value_bytes * STORED_VALUES_PER_SOAP_VALUE) * PLT_SOAP_N_KEPT_MATRICES
            * soap_area;
  const double fixed_bytes =
      value_bytes
          * (SOLVER_VALUES_PER_PARAMETER * n_parameters + SOLVER_VALUES_PER_DATUM * n_data
             + PLT_SOAP_N_MATRICES * soap_area)
      + (is_cpu ? host_bytes : GPU_WORKSPACE_BYTES);
  const double sequence_bytes = value_bytes * SOLVER_VALUES_PER_UNIT_STEP * n_units
                                * (double) plt_sequences_max_length (trainer->all);

  return (Footprint){ fixed_bytes, sequence_bytes };
}

double
plt_trainer_least_gpu_bytes (const PltTrainer *trainer, PltMtrnnShape shape)
{
  const Footprint footprint = estimate (trainer, shape, false);

  return footprint.fixed_bytes + footprint.sequence_bytes;
}

bool
plt_trainer_fit_memory (PltTrainer *trainer, PltMtrnnShape shape, GError **error)
{
  const PltDevice *device = trainer->runner.device;
  const bool is_cpu = g_str_equal (device->id, "cpu");
  const Footprint footprint = estimate (trainer, shape, is_cpu);
  const double fixed_bytes = footprint.fixed_bytes, sequence_bytes = footprint.sequence_bytes;
  const double n_fitting =
      (MEMORY_SHARE * (double) device->memory_bytes - fixed_bytes) / sequence_bytes;

  if (!plt_memory_require (plt_job_params (trainer->job), device, fixed_bytes + sequence_bytes,
                           error))
    return false;

  PltRunner *runner = &trainer->runner;
  runner->group_size = (size_t) fmax (n_fitting, 1);
  if (runner->group_size * plt_team_size (plt_job_team (trainer->job))
      < MIN (runner->batch_size, shape.n_sequences))
    plt_job_notice (trainer->job,
                    _ ("The sequences do not fit in memory at once, so each gradient is added up "
                       "over groups of at most %zu."),
                    runner->group_size);
  if (is_cpu)
    runner->group_size = MIN (runner->group_size,
                              (size_t) fmax (CPU_GROUP_BYTES / sequence_bytes, MIN_CPU_GROUP_SIZE));
  return true;
}
