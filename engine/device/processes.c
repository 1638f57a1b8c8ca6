#include "device/processes.h"

#include "device/modules.h"

#include <glib/gi18n.h>

#define MODULE_FILE "plateau-mpi.so"

static PltProcesses *processes;

/* Returns: how many processes Open MPI's, MPICH's or Slurm's launcher says it has started. */
static int64_t
count_launched (void)
{
  static const char *const variables[] = { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                           "SLURM_STEP_NUM_TASKS" };

  for (size_t i = 0; i < G_N_ELEMENTS (variables); i++)
    if (g_getenv (variables[i]) != NULL)
      return g_ascii_strtoll (g_getenv (variables[i]), NULL, 10);
  return 1;
}

static PltProcesses *
start_module (int64_t n_launched, GError **error)
{
  const PltMpiModule *module = plt_module_load (MODULE_FILE, "plt_mpi", error);
  if (module == NULL)
    return NULL;
  if (!g_str_equal (module->version, PLT_VERSION))
    {
      plt_module_refuse (MODULE_FILE, error);
      return NULL;
    }

  PltProcesses *started = module->start ();
  if (started->team.n_shards == n_launched)
    return started;
  started->finish ();
  g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
               _ ("MPI sees %d of them, so the launcher is not that of the MPI that Plateau was "
                  "built with"),
               started->team.n_shards);
  return NULL;
}

bool
plt_processes_start (GError **error)
{
  const int64_t n_launched = count_launched ();
  const char *choice = g_getenv ("PLATEAU_MPI");
  const bool is_wanted = choice != NULL ? !g_str_equal (choice, "0") : n_launched > 1;
  g_autoptr (GError) reason = NULL;

  if (!is_wanted || (processes = start_module (n_launched, &reason)) != NULL)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("The %jd ranks cannot work together: %s. Set PLATEAU_MPI=0 for each to run by "
                  "itself."),
               (intmax_t) n_launched, reason->message);
  return false;
}

PltProcesses *
plt_processes (void)
{
  return processes;
}
