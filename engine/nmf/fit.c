#include "nmf/fit.h"

#include "nmf/results.h"

#include <glib/gi18n.h>

typedef struct
{
  PltNmfFit *fits;
  size_t n_fits;
  bool (*advance) (void *solver, PltAdvance *advances, GError **error);
  void *solver;
  int64_t max_iterations;
} Group;

static void
note_advance (PltNmfFit *fit, const PltAdvance *advance, int64_t max_iterations, PltMatrix *curves)
{
  for (const PltPoint *point = advance->points; point < advance->points + advance->n_points;
       point++)
    {
      double *row = plt_matrix_add_row (curves, NULL);

      row[PLT_NMF_CURVE_RESTART] = (double) fit->restart;
      row[PLT_NMF_CURVE_ITERATION] = (double) point->iteration;
      row[PLT_NMF_CURVE_OBJECTIVE] = fit->objective = point->objective;
    }
  fit->n_iterations = advance->iteration;
  fit->halt = advance->halt;
  fit->is_finished = fit->halt != PLT_HALT_NONE || fit->n_iterations >= max_iterations;
}

/* To the job's loop, the group is one solver that halts with its last fit. */
static bool
advance_group (void *data, PltAdvance *whole, GError **error)
{
  const Group *group = data;
  const PltNmfFit *first = group->fits;
  const size_t room = whole->max_iterations + 1;
  g_autofree PltPoint *points = g_new (PltPoint, group->n_fits * room);
  g_autofree PltAdvance *advances = g_new (PltAdvance, group->n_fits);
  g_autoptr (PltMatrix) curves = plt_matrix_new (PLT_NMF_N_CURVE_COLUMNS, NULL, NULL);
  size_t n_finished = 0;

  for (size_t i = 0; i < group->n_fits; i++)
    advances[i] =
        (PltAdvance){ .max_iterations = whole->max_iterations, .points = points + i * room };
  if (!group->advance (group->solver, advances, error))
    return false;

  for (size_t i = 0; i < group->n_fits; i++)
    {
      note_advance (&group->fits[i], &advances[i], group->max_iterations, curves);
      whole->iteration = MAX (whole->iteration, advances[i].iteration);
      n_finished += group->fits[i].is_finished;
    }
  if (n_finished == group->n_fits)
    whole->halt = first->halt;
  if (!first->is_trial && curves->n_rows > 0)
    plt_nmf_add_result (first->job, PLT_NMF_CURVES, first->rank, g_steal_pointer (&curves),
                        PLT_ROWS_APPEND);
  if (first->n_fits > 1)
    plt_job_progress (first->job, N_ ("fit"), (int64_t) (first->n_done + n_finished),
                      (int64_t) first->n_fits);
  return true;
}

bool
plt_nmf_fits_iterate (PltNmfFit *fits, size_t n_fits,
                      bool (*advance) (void *solver, PltAdvance *advances, GError **error),
                      void *solver, GError **error)
{
  Group group = { fits, n_fits, advance, solver,
                  plt_params_int (plt_job_params (fits->job), "max-iterations") };
  PltLoop loop = { .max_iterations = group.max_iterations,
                   .advance = advance_group,
                   .data = &group,
                   .quiet = fits->n_fits > 1 };

  return plt_job_iterate (fits->job, &loop, error);
}

bool
plt_nmf_fit_iterate (PltNmfFit *fit,
                     bool (*advance) (void *solver, PltAdvance *advance, GError **error),
                     void *solver, GError **error)
{
  return plt_nmf_fits_iterate (fit, 1, advance, solver, error);
}
