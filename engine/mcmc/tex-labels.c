#include "mcmc/tex-labels.h"

/* A row for each variable, labelled with its TeX or with nothing. Absent if none has any. */
#define TABLE "tex-labels"

void
plt_study_report_tex (const PltStudy *study)
{
  g_autoptr (PltMatrix) table =
      plt_matrix_new (1, (const char *const[]){ "variable", NULL }, "tex");
  bool has_any = false;

  for (size_t i = 0; i < study->n_variables; i++)
    {
      const char *tex = plt_draws_variable (study->draws, i)->tex;

      *plt_matrix_add_row (table, tex != NULL ? tex : "") = (double) i;
      has_any |= tex != NULL;
    }
  if (has_any)
    plt_study_report (study, TABLE, table, 0);
}

const char *
plt_mcmc_tex (const PltRun *run, size_t variable)
{
  const PltMatrix *table = plt_run_matrix (run, TABLE);

  if (table == NULL || table->row_labels == NULL || variable >= table->n_rows)
    return NULL;
  return *plt_matrix_label (table, variable) != '\0' ? plt_matrix_label (table, variable) : NULL;
}
