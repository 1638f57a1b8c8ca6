#include "mcmc/bounds.h"

#include "io/bytes/reading.h"

#include <glib/gi18n.h>

/* Draws and bounds are rounded when they are written, to five digits at worst. */
#define ROUNDING 1e-4

static bool
is_crossed (const PltStudy *study, size_t variable)
{
  const PltBounds bounds = plt_draws_variable (study->draws, variable)->bounds;
  const double *summary = plt_matrix_row (study->summary, variable);

  return plt_bounds_are_stated (bounds) && !plt_draws_is_angle (study->draws, variable)
         && (summary[PLT_SUMMARY_LOWEST] < bounds.lower - ROUNDING * fabs (bounds.lower)
             || summary[PLT_SUMMARY_HIGHEST] > bounds.upper + ROUNDING * fabs (bounds.upper));
}

static PltBounds
find_stated (const PltStudy *study, size_t variable)
{
  const PltBounds bounds = plt_draws_variable (study->draws, variable)->bounds;

  return plt_bounds_are_stated (bounds) && !is_crossed (study, variable)
             ? bounds
             : (PltBounds){ -INFINITY, INFINITY };
}

PltBounds
plt_study_bounds (const PltStudy *study, size_t variable)
{
  return plt_draws_is_angle (study->draws, variable)
             ? study->draws->turns[plt_index_at (study->draws->variables, variable)]
             : find_stated (study, variable);
}

void
plt_study_report_bounds (const PltStudy *study)
{
  g_autoptr (PltMatrix) table = plt_mcmc_table_new (PLT_MCMC_BOUNDS, 0);
  g_autoptr (GPtrArray) crossed = g_ptr_array_new ();

  for (size_t i = 0; i < study->n_variables; i++)
    {
      const PltVariable *variable = plt_draws_variable (study->draws, i);
      const PltBounds bounds = find_stated (study, i), used = plt_study_bounds (study, i);
      const bool is_periodic = plt_draws_is_angle (study->draws, i);

      if (is_crossed (study, i))
        g_ptr_array_add (crossed, variable->name);
      if (plt_bounds_are_stated (used) || variable->is_derived)
        memcpy (plt_details_add (table, i),
                (double[]){ bounds.lower, bounds.upper, is_periodic, variable->is_derived,
                            used.lower, used.upper },
                (table->n_columns - 1) * sizeof (double));
    }

  g_autofree char *list = plt_list_names (crossed);
  if (crossed->len > 0)
    plt_job_notice (
        study->job,
        _ ("Draws lie outside the bounds stated for %s, so those bounds were not used. "
           "Check ⟦--bounds⟧, or that the files beside the chains are of the same run."),
        list);
  if (table->n_rows > 0)
    plt_job_add_rows (study->job, PLT_MCMC_BOUNDS, g_steal_pointer (&table), PLT_ROWS_REPLACE);
}
