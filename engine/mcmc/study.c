#include "mcmc/study.h"

#include "cpu/device.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

bool
plt_study_check_stop (const PltStudy *study, GError **error)
{
  plt_job_progress (study->job, study->progress.unit, study->progress.done, study->progress.total);
  if (!plt_job_all_stop (study->job))
    return true;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The run was stopped."));
  return false;
}

void
plt_study_doubt_answers (PltStudy *study, char *sentence)
{
  plt_job_notice (study->job, "%s", sentence);
  g_free (study->doubt_of_answers);
  study->doubt_of_answers = sentence;
}

size_t
plt_study_count_all_draws (const PltStudy *study)
{
  size_t n_draws = 0;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    n_draws += plt_draws_chain (study->draws, chain)->n_draws;
  return n_draws;
}

size_t
plt_study_count_longest (const PltStudy *study)
{
  size_t longest = 0;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    longest = MAX (longest, plt_draws_chain (study->draws, chain)->n_draws);
  return longest;
}

double *
plt_study_reserve_buffer (PltStudy *study, size_t n_values, GError **error)
{
  if (n_values > study->fetched_size)
    {
      g_free (study->fetched);
      study->fetched = plt_input_realloc (NULL, n_values, sizeof (double), error);
      study->fetched_size = study->fetched != NULL ? n_values : 0;
    }
  return study->fetched;
}

typedef struct
{
  PltStudyTask task;
  void *data;
  GError *failure; /* The first. */
} Tasks;

static void
try_task (void *data, size_t task, int32_t thread)
{
  Tasks *tasks = data;
  GError *failure = NULL;

  if (!tasks->task (tasks->data, task, thread, &failure)
      && !g_atomic_pointer_compare_and_exchange (&tasks->failure, NULL, failure))
    g_error_free (failure);
}

bool
plt_study_run (const PltStudy *study, size_t n_tasks, PltStudyTask task, void *data, GError **error)
{
  Tasks tasks = { task, data, NULL };

  plt_cpu_run (plt_job_cpu (study->job), n_tasks, PLT_CPU_EXACT, try_task, &tasks);
  if (tasks.failure != NULL)
    g_propagate_error (error, tasks.failure);
  return tasks.failure == NULL;
}

PltDrawRange *
plt_study_burn (const PltStudy *study, double fraction)
{
  PltDrawRange *windows = g_new (PltDrawRange, study->n_chains);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      windows[chain] = plt_draws_burn (study->draws, chain, fraction);
      if (windows[chain].length == 0) /* A cut may leave nothing of a longer burn-in. */
        windows[chain] = (PltDrawRange){ chain, windows[chain].first - 1, 1 };
    }
  return windows;
}

PltDrawRange *
plt_study_list_kept (const PltStudy *study)
{
  PltDrawRange *windows = g_new (PltDrawRange, study->n_chains);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    windows[chain] = plt_draws_kept (study->draws, chain);
  return windows;
}

PltDrawRange *
plt_study_batches (const PltStudy *study)
{
  PltDrawRange *windows = g_new (PltDrawRange, study->n_chains * PLT_N_BATCHES);

  for (size_t i = 0; i < study->n_chains * PLT_N_BATCHES; i++)
    {
      const PltDrawRange kept = study->kept[i / PLT_N_BATCHES];
      const size_t length = kept.length / PLT_N_BATCHES;

      windows[i] =
          (PltDrawRange){ kept.chain, kept.first + i % PLT_N_BATCHES * length, MAX (length, 1) };
    }
  return windows;
}

void
plt_study_report (const PltStudy *study, const char *name, const PltMatrix *matrix, size_t first)
{
  PltMatrix *rows = plt_matrix_new_like (matrix);

  for (size_t row = first; row < matrix->n_rows; row++)
    memcpy (plt_matrix_add_row (rows, plt_matrix_label (matrix, row)), plt_matrix_row (matrix, row),
            matrix->n_columns * sizeof (double));
  plt_job_add_rows (study->job, name, rows, first == 0 ? PLT_ROWS_REPLACE : PLT_ROWS_APPEND);
}

static int
compare_priorities (const void *a, const void *b, void *data)
{
  const double *priorities = data;
  const double first = priorities[*(const size_t *) a], second = priorities[*(const size_t *) b];

  return (first < second) - (first > second);
}

GArray *
plt_study_prioritise (const PltStudy *study, size_t limit, PltPriority priority, const void *data)
{
  g_autofree double *priorities = g_new (double, study->n_variables);
  GArray *variables = plt_indices_new ();

  for (size_t variable = 0; variable < study->n_variables; variable++)
    {
      priorities[variable] = priority (study, variable, data);
      if (!isnan (priorities[variable]))
        g_array_append_val (variables, variable);
    }
  g_array_sort_with_data (variables, compare_priorities, priorities); /* Stable. */
  return g_array_set_size (variables, (guint) MIN (variables->len, limit));
}

static int
compare_indices (const void *a, const void *b)
{
  return (*(const size_t *) a > *(const size_t *) b) - (*(const size_t *) a < *(const size_t *) b);
}

GArray *
plt_study_pick (const PltStudy *study, size_t limit, PltPriority priority, const void *data)
{
  GArray *variables = plt_study_prioritise (study, limit, priority, data);

  g_array_sort (variables, compare_indices);
  return variables;
}

double
plt_concern_if_varying (const PltStudy *study, size_t variable, const void *data)
{
  return plt_study_varies (study, variable)
             ? plt_study_finding (study, variable)[PLT_FINDING_CONCERN]
             : NAN;
}
