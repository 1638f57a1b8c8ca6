#include "mcmc/budget.h"

#include "cpu/device.h"
#include "device/memory.h"
#include "io/bytes/scratch.h"
#include "mcmc/correlation.h"
#include "mcmc/sample.h"

#include <glib/gi18n.h>

/* Of PLT_WORKING_COPIES, the tables and plans that all threads share, and the draws themselves. */
#define SHARED_COPIES 4
#define WORKER_COPIES (PLT_WORKING_COPIES - SHARED_COPIES - 1)

/* A block's results are on the device, on the host, among the team and in a report. */
#define RESULT_COPIES 4

/* A block has at most this part of the draws, unless that is very little. */
#define MIN_BLOCKS 32
#define MIN_FETCHED ((size_t) 1 << 21)
#define MAX_RESULTS ((size_t) 1 << 21)

/* In values. For each chain of each variable, its rows and its details; for correlations, the CPU's
 * partial sums. */
#define ROW_VALUES 100.0
#define DETAIL_VALUES 400.0
#define CORRELATION_VALUES(n, n_threads) (((n_threads) + 3) * (n) * ((n) + 512))

/* Results lie twice in memory for a while, on their way to the history. */
#define PASSING_FACTOR 1.5

static double
count_every_lag (const PltStudy *study)
{
  return (double) (study->n_variables * study->n_chains) * (double) (study->max_lag + 1);
}

static double
count_result_bytes (const PltStudy *study)
{
  const double n_rows = (double) (study->n_variables * study->n_chains);
  const double n_traced = (double) study->n_variables * (double) plt_study_count_all_draws (study);
  const double n_stored = fmin (n_traced, PLT_MAX_STORED_VALUES)
                          + fmin (count_every_lag (study), PLT_MAX_STORED_VALUES)
                          + fmin (n_rows * DETAIL_VALUES, PLT_MAX_STORED_VALUES)
                          + (double) plt_study_count_sample_bytes (study) / sizeof (double);
  const double n_threads = plt_cpu_n_threads (plt_job_cpu (study->job));
  const double n_correlated = (double) MIN (study->n_variables, PLT_MAX_CORRELATED);

  return sizeof (double)
         * (PASSING_FACTOR * n_stored + n_rows * ROW_VALUES
            + CORRELATION_VALUES (n_correlated, n_threads));
}

/* A higher limit would keep more of the draws in memory, which the figure allows for. */
static bool
refuse (const PltStudy *study, double n_bytes, GError **error)
{
  const PltColumnStore *store = study->draws->all->store;
  const double draws =
      (double) (plt_column_store_bytes_in_memory (store) + plt_column_store_bytes_on_disk (store));

  return plt_memory_require (plt_job_params (study->job), NULL,
                             fmin (n_bytes + draws, n_bytes / (1 - PLT_DRAWS_SHARE_OF_MEMORY)),
                             error);
}

static void
note_scratch_file (const PltStudy *study)
{
  g_autofree char *folder = g_filename_display_name (plt_scratch_folder ());

  if (plt_column_store_bytes_on_disk (study->draws->all->store) > 0)
    plt_job_notice (study->job,
                    _ ("The draws would take over half of the memory allowed, so some were kept "
                       "in a scratch file in %s."),
                    folder);
}

bool
plt_study_budget (PltStudy *study, GError **error)
{
  const size_t n_draws = plt_study_count_all_draws (study);
  const double least_work = PLT_WORKING_COPIES * sizeof (double) * (double) n_draws;
  const double results = count_result_bytes (study);
  const double every_lag = PASSING_FACTOR * sizeof (double) * count_every_lag (study);

  study->work_bytes = plt_memory_on_host (plt_job_params (study->job)) - results
                      - (double) plt_column_store_bytes_in_memory (study->draws->all->store);
  if ((study->work_bytes < least_work && !refuse (study, least_work + results, error))
      || !plt_team_least (study->team, &study->work_bytes, error))
    return false;

  study->keeps_every_lag =
      study->options.gave_max_lag && 2 * every_lag <= study->work_bytes - least_work;
  if (study->keeps_every_lag && count_every_lag (study) > PLT_MAX_STORED_VALUES)
    study->work_bytes -= every_lag;
  study->max_fetched =
      MAX (study->n_variables * n_draws / (size_t) plt_team_size (study->team) / MIN_BLOCKS,
           MIN_FETCHED);
  note_scratch_file (study);
  return true;
}

size_t
plt_study_count_fitting (const PltStudy *study, size_t n_draws, size_t n_copies, size_t n_results)
{
  const double n_threads = plt_cpu_n_threads (plt_job_cpu (study->job));
  const double n_shards = plt_team_size (study->team), draws = (double) n_draws;
  const double room = study->work_bytes / sizeof (double) - SHARED_COPIES * draws;
  const double variable = (double) n_copies * draws + RESULT_COPIES * n_shards * (double) n_results;
  const double worker = WORKER_COPIES * draws;
  const double n_fitting =
      fmax (fmin (room / (variable + worker), n_threads), (room - n_threads * worker) / variable);
  const double n_wanted =
      fmin ((double) study->max_fetched / draws, MAX_RESULTS / n_shards / (double) n_results);

  return (size_t) fmax (fmin (n_fitting, fmax (n_wanted, n_threads)), 1);
}
