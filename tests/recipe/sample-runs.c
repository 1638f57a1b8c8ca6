#include "recipe/sample-runs.h"

#include "error.h"
#include "io/bytes/staging.h"
#include "queue/queue.h"

#include <math.h>

#define N_CHAINS 4
#define N_VARIABLES 5
#define N_STEPS 30

static char *
write_sequences (void)
{
  GString *text = g_string_new ("sequence,x,y\n");

  for (int32_t i = 0; i < 2 * N_STEPS; i++)
    g_string_append_printf (text, "%s,%ld,%ld\n", i < N_STEPS ? "circle" : "=1+1",
                            lround (100 * cos (i / 5.0)),
                            lround (100 * sin (i / (i < N_STEPS ? 5.0 : 2.5))));
  return g_string_free (text, false);
}

/* Each variable is AR(1) about @mean. */
static char *
write_chains (size_t n_draws, uint32_t mean)
{
  GString *text = g_string_new ("chain,omegam,sigma8,$x$,<b>,=1+1");
  g_autoptr (GRand) random = g_rand_new_with_seed (mean);
  double values[N_VARIABLES] = { 0 };

  for (size_t draw = 0; draw < N_CHAINS * n_draws; draw++)
    {
      g_string_append_printf (text, "\n%zu", 1 + draw / n_draws);
      for (size_t i = 0; i < N_VARIABLES; i++)
        {
          values[i] = 0.7 * values[i] + g_rand_double_range (random, -1, 1);
          g_string_append_printf (text, ",%lde-6", lround (1e6 * (mean + values[i])));
        }
    }
  return g_string_free (g_string_append_c (text, '\n'), false);
}

static char *
write_counts (void)
{
  GString *text = g_string_new ("gene,$x$,<b>,=1+1,d,e,f");

  for (int32_t row = 0; row < 12; row++)
    {
      g_string_append_printf (text, "\ng%d", row);
      for (int32_t column = 0; column < 6; column++)
        g_string_append_printf (text, ",%d", (row * 7 + column * column * 3 + row * column) % 11);
    }
  return g_string_free (g_string_append_c (text, '\n'), false);
}

typedef struct
{
  const char *kind, *file;
  char *text;
  const char *settings[7]; /* Key, value, ..., NULL. */
} Job;

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

static PltRun *
execute (const Job *job, PltHistory *history, const char *folder, GError **error)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find (job->kind));
  g_autofree char *path = g_build_filename (folder, job->file, NULL);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);
  bool ok = g_file_set_contents (path, job->text, -1, error)
            && plt_params_set (params, "device", "cpu", error);

  for (const char *const *pair = job->settings; ok && *pair != NULL; pair += 2)
    ok = plt_params_set (params, pair[0], pair[1], error);
  run = ok ? plt_queue_add (queue, params, (const char *const[]){ path, NULL }, error) : NULL;
  while (run != NULL && !plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);
  if (run == NULL || run->record->status == PLT_STATUS_FINISHED)
    return g_steal_pointer (&run);
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_INPUT, run->record->verdict);
  return NULL;
}

GPtrArray *
plt_make_sample_runs (PltHistory *history, const char *folder, size_t length, GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
  g_autofree char *n_iterations = g_strdup_printf ("%zu", length);
  const Job jobs[] = {
    { "mtrnn", "paths.csv", write_sequences (), { "iterations", n_iterations } },
    { "mcmc", "low.csv", write_chains (length, 10), { NULL } },
    { "mcmc", "high.csv", write_chains (length, 12), { NULL } },
    { "nmf", "counts.csv", write_counts (), { "rank", "2:3", "restarts", "2" } },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (jobs); i++)
    {
      PltRun *run = runs->len == i ? execute (&jobs[i], history, folder, error) : NULL;

      if (run != NULL)
        g_ptr_array_add (runs, run);
      g_free (jobs[i].text);
    }
  return runs->len == G_N_ELEMENTS (jobs) ? g_steal_pointer (&runs) : NULL;
}

static GPtrArray *
make_in (const char *folder, size_t length, GError **error)
{
  g_autofree char *path = g_build_filename (folder, "history.db", NULL);
  g_autoptr (PltHistory) history = plt_history_open (path, error);

  return history != NULL ? plt_make_sample_runs (history, folder, length, error) : NULL;
}

PltPlotCache *
plt_cache_sample_runs (size_t length, GError **error)
{
  PltStaging *folder = plt_staging_new (g_get_tmp_dir (), error);

  if (folder == NULL)
    return NULL;

  g_autoptr (GPtrArray) runs = make_in (plt_staging_path (folder), length, error);
  PltPlotCache *cache = runs != NULL ? plt_plot_cache_new (NULL) : NULL;
  while (runs != NULL && runs->len > 0)
    plt_plot_cache_add_run (cache, g_ptr_array_steal_index (runs, 0));
  plt_staging_free (folder);
  return cache;
}
