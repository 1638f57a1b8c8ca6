#include "device/threads.h"

#include "base/common-options.h"
#include "device/control-group.h"
#include "device/processes.h"

#include <math.h>
#include <omp.h>

/* Where users and batch systems state a number of processors. */
static const struct
{
  const char *name;
  bool is_shared; /* By the job's processes on a machine. */
} variables[] = {
  { "OMP_NUM_THREADS", false },
  { "OMP_THREAD_LIMIT", false },
  { "SLURM_CPUS_PER_TASK", false },
  { "SLURM_CPUS_ON_NODE", true },
  { "NCPUS", false },           /* PBS Professional */
  { "PBS_NUM_PPN", true },      /* Torque */
  { "LSB_DJOB_NUMPROC", true }, /* LSF */
  { "NSLOTS", true },           /* Grid Engine */
};

int32_t
plt_allocation_threads (const PltAllocation *allocation)
{
  double share = fmin ((double) allocation->n_allowed / allocation->n_overlapping,
                       ceil (allocation->quota) / allocation->n_on_machine);

  for (size_t i = 0; i < G_N_ELEMENTS (variables); i++)
    {
      const char *text = g_environ_getenv (allocation->environment, variables[i].name);
      const double stated = text != NULL ? (double) g_ascii_strtoll (text, NULL, 10) : 0;

      if (stated > 0)
        share = fmin (share, variables[i].is_shared ? stated / allocation->n_on_machine : stated);
    }
  return (int32_t) fmax (share, 1);
}

static void *
count_own_threads (void *unused)
{
  const PltProcesses *processes = plt_processes ();
  g_auto (GStrv) environment = g_get_environ ();
  const PltAllocation own = { .n_allowed = omp_get_num_procs (),
                              .n_overlapping = processes != NULL ? processes->n_overlapping : 1,
                              .n_on_machine = processes != NULL ? processes->n_places : 1,
                              .quota = plt_control_group_processors ("/"),
                              .environment = environment };

  return GINT_TO_POINTER (plt_allocation_threads (&own));
}

/* Readers ask for every file, so the system is asked once. */
int32_t
plt_default_threads (void)
{
  static GOnce once = G_ONCE_INIT;

  return GPOINTER_TO_INT (g_once (&once, count_own_threads, NULL));
}

int32_t
plt_params_threads (const PltParams *params)
{
  const PltCommonOptions options = PLT_OPTIONS (PltCommonOptions, params);

  return options.gave_threads ? options.n_threads : plt_default_threads ();
}
