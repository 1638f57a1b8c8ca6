#include "bld/reference.h"

#include "support/test.h"

static double *
copy_array (const char *folder, const char *name)
{
  const PltTestArray *array = plt_test_array (folder, name);

  return g_memdup2 (array->values, array->n_values * sizeof (double));
}

PltBldProblem *
plt_bld_reference_new (const char *folder)
{
  JsonObject *description = plt_test_case (folder);
  const PltTestArray *dense = plt_test_array (folder, "X");
  const size_t n_rows = dense->shape[0], n_columns = dense->shape[1];
  PltBldProblem *problem = g_new (PltBldProblem, 1);
  size_t *row_starts = g_new0 (size_t, n_rows + 1);
  uint32_t *columns = g_new (uint32_t, dense->n_values);
  double *values = g_new (double, dense->n_values);
  size_t n_fibres = 0;

  for (size_t cell = 0; cell < dense->n_values; cell++)
    {
      columns[n_fibres] = (uint32_t) (cell % n_columns);
      values[n_fibres] = dense->values[cell];
      n_fibres += dense->values[cell] > 0;
      row_starts[cell / n_columns + 1] = n_fibres;
    }

  *problem = (PltBldProblem){
    .x = { n_rows, n_columns, row_starts, columns, values, NULL },
    .rank = (size_t) json_object_get_int_member (description, "rank"),
    .prior = { copy_array (folder, "alpha"), copy_array (folder, "beta"),
               json_object_get_double_member (description, "a"),
               json_object_get_double_member (description, "b") },
    .stopping = { .interval = 1 },
  };
  return problem;
}

double *
plt_bld_reference_fibres (const char *folder, const char *name, const PltBldCounts *x)
{
  const PltTestArray *dense = plt_test_array (folder, name);
  const size_t rank = dense->shape[2];
  double *fibres = g_new (double, plt_bld_n_fibres (x) * rank);

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t fibre = x->row_starts[i]; fibre < x->row_starts[i + 1]; fibre++)
      memcpy (fibres + fibre * rank, dense->values + (i * x->n_columns + x->columns[fibre]) * rank,
              rank * sizeof (double));
  return fibres;
}
