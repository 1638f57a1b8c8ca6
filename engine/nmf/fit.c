#include "nmf/fit.h"

#include "device/memory.h"
#include "nmf/results.h"

#include <glib/gi18n.h>

/* A fold's predictions settle long before its components do, above all where the rank is too high.
 * So it ends once two rounds of ten iterations each gain less than this share of its objective. */
#define FOLD_GAIN 2e-4
#define FOLD_ROUND 10
#define FOLD_QUIET_ROUNDS 2

typedef struct
{
  PltNmfFit *fits;
  size_t n_fits;
  bool (*advance) (void *solver, PltAdvance *advances, GError **error);
  void *solver;
  int64_t max_iterations;

  /* Of a fold. */
  double last_objective;
  int32_t n_quiet_rounds;
} Group;

void
plt_nmf_fit_clear (PltNmfFit *fit)
{
  g_free (fit->w);
  g_free (fit->h);
  g_free (fit->fold_errors);
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    {
      g_free (fit->w_bounds[bound]);
      g_free (fit->h_bounds[bound]);
    }
  plt_matrix_free (fit->curve);
}

bool
plt_nmf_fit_require_memory (const PltNmfFit *fit, size_t n_fits, const PltDevice *device,
                            double solver_bytes, GError **error)
{
  const size_t entry_bytes =
      plt_nmf_value_bytes (&fit->x) + (fit->x.row_starts != NULL ? sizeof (uint32_t) : 0);
  const double x_bytes = (double) (plt_nmf_n_values (&fit->x) * entry_bytes);
  const double factor_bytes =
      (double) ((fit->split.n_rows + fit->x.n_columns) * fit->rank * sizeof (double));

  /* A held-out fit has a masked copy of X, and the results are another copy of the factors. */
  return !g_str_equal (device->id, "cpu")
         || plt_memory_require (plt_job_params (fit->job), NULL,
                                x_bytes * (1 + fit->holds_out)
                                    + factor_bytes * (double) (n_fits + 1) + solver_bytes,
                                error);
}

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

void
plt_nmf_fit_report_curve (PltNmfFit *fit)
{
  g_autoptr (PltMatrix) curve = g_steal_pointer (&fit->curve);

  if (!fit->holds_out && curve != NULL && curve->n_rows > 0)
    plt_nmf_add_result (fit->job, PLT_NMF_CURVES, fit->rank, g_steal_pointer (&curve),
                        PLT_ROWS_APPEND);
}

static void
end_fold_if_settled (Group *group)
{
  PltNmfFit *fit = group->fits;

  if (fit->is_finished || fit->n_iterations % FOLD_ROUND != 0)
    return;

  const bool is_quiet = group->last_objective - fit->objective < FOLD_GAIN * fit->objective;
  group->n_quiet_rounds = is_quiet ? group->n_quiet_rounds + 1 : 0;
  group->last_objective = fit->objective;
  if (group->n_quiet_rounds < FOLD_QUIET_ROUNDS)
    return;
  fit->halt = PLT_HALT_CONVERGED;
  fit->is_finished = true;
}

/* To the job's loop, the group is one solver that halts with its last fit. */
static bool
advance_group (void *data, PltAdvance *whole, GError **error)
{
  Group *group = data;
  const PltNmfFit *first = group->fits;

  /* A fold pauses after every round, so that its end does not depend on the clock. */
  const int64_t length =
      first->is_fold ? MIN (whole->max_iterations, FOLD_ROUND - first->n_iterations % FOLD_ROUND)
                     : whole->max_iterations;
  const size_t room = whole->max_iterations + 1;
  g_autofree PltPoint *points = g_new (PltPoint, group->n_fits * room);
  g_autofree PltAdvance *advances = g_new (PltAdvance, group->n_fits);
  PltMatrix **curves = &group->fits->curve;
  size_t n_finished = 0;

  for (size_t i = 0; i < group->n_fits; i++)
    advances[i] = (PltAdvance){ .max_iterations = length, .points = points + i * room };
  if (!group->advance (group->solver, advances, error))
    return false;

  if (*curves == NULL)
    *curves = plt_nmf_curve_new ();
  for (size_t i = 0; i < group->n_fits; i++)
    {
      note_advance (&group->fits[i], &advances[i], group->max_iterations, *curves);
      if (first->is_fold)
        end_fold_if_settled (group);
      whole->iteration = MAX (whole->iteration, advances[i].iteration);
      n_finished += group->fits[i].is_finished;
    }
  if (n_finished == group->n_fits)
    whole->halt = first->halt;
  if (plt_team_shard (plt_job_team (first->job)) == 0)
    plt_nmf_fit_report_curve (group->fits);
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
  Group group = { fits, n_fits, advance, solver, fits->options->max_iterations, INFINITY, 0 };
  PltLoop loop = { .max_iterations = group.max_iterations,
                   .advance = advance_group,
                   .data = &group,
                   .quiet = fits->n_fits > 1,
                   .team = fits->split.team };

  return plt_job_iterate (fits->job, &loop, error);
}

bool
plt_nmf_fit_iterate (PltNmfFit *fit,
                     bool (*advance) (void *solver, PltAdvance *advance, GError **error),
                     void *solver, GError **error)
{
  return plt_nmf_fits_iterate (fit, 1, advance, solver, error);
}
