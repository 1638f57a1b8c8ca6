/* Filters and transforms of X, dense and sparse, against values worked out by hand. */
#include "math/random.h"
#include "nmf/data.h"
#include "nmf/jobs.h"

static const char *const table = "gene,a,b,c\n"
                                 "even,2,4,6\n"
                                 "none,0,0,0\n"
                                 "rare,0,9,0\n"
                                 "pair,3,0,1\n";

/* The same, with its columns' totals of 5, 13 and 7. */
static const char *const market = "%%MatrixMarket matrix coordinate real general\n4 3 6\n"
                                  "1 1 2\n1 2 4\n1 3 6\n3 2 9\n4 1 3\n4 3 1\n";

static PltNmfData *
load (const char *path, const char *const *settings, GPtrArray *notices, GError **error)
{
  const PltKind *kind = plt_kind_find ("nmf");
  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autoptr (GPtrArray) unread = g_ptr_array_new_with_free_func (g_free);

  for (; *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));
  return plt_kind_load (kind,
                        &(PltReading){ .paths = PLT_LIST (path),
                                       .params = params,
                                       .notices = notices != NULL ? notices : unread },
                        error);
}

static void
assert_x (const PltNmfData *data, const double *want, size_t n_rows)
{
  ck_assert_uint_eq (data->x.n_rows, n_rows);
  for (size_t i = 0; i < n_rows * 3; i++)
    {
      const double got = plt_nmf_find_entry (&data->x, i / 3, i % 3) / data->scale;

      ck_assert_msg (isnan (want[i]) ? isnan (got) : fabs (got - want[i]) < 1e-5,
                     "entry %zu is %g, not %g", i, got, want[i]);
    }
}

START_TEST (each_step_leaves_what_it_should)
{
  const double rare = 1 + log (3), pair = 1 + log (1.5), spread = sqrt (7.0 / 3);
  const struct
  {
    const char *key, *value, *notice;
    size_t n_rows;
    double want[12];
  } cases[] = {
    { "min-count", "9", "Kept 2 of 4", 2, { 2, 4, 6, 0, 9, 0 } },
    { "min-samples", "2", "Kept 2 of 4", 2, { 2, 4, 6, 3, 0, 1 } },
    { "top-features", "2", "Kept 2 of 4", 2, { 0, 9, 0, 3, 0, 1 } },
    { "normalise",
      "total",
      "total of 7",
      4,
      { 2.8, 28.0 / 13, 6, 0, 0, 0, 0, 63.0 / 13, 0, 4.2, 0, 1 } },
    { "tf-idf", "true", "TF-IDF", 4, { 2, 4, 6, 0, 0, 0, 0, 9 * rare, 0, 3 * pair, 0, pair } },
    { "log",
      "true",
      "logarithm",
      4,
      { log (3), log (5), log (7), 0, 0, 0, 0, log (10), 0, log (4), 0, log (2) } },
    { "scale",
      "true",
      "Scaling",
      4,
      { 1, 2, 3, 0, 0, 0, 0, sqrt (3), 0, 3 / spread, 0, 1 / spread } },
    { "preset", "single-cell", "Kept 1 of 4", 1, { 1, 2, 3 } },
  };
  const char *path = _i ? plt_test_write ("x.mtx", market) : plt_test_write ("x.csv", table);

  for (int32_t i = 0; i < N_CASES (cases); i++)
    {
      g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (PltNmfData) data =
          load (path, PLT_LIST (cases[i].key, cases[i].value), notices, NULL);

      assert_x (data, cases[i].want, cases[i].n_rows);
      ck_assert_int_eq (data->x.row_starts != NULL, _i);
      plt_assert_contains (notices->pdata[0], cases[i].notice);
      if (i == 0)
        ck_assert_str_eq (data->array->row_labels[1], _i ? "row 3" : "rare");
    }
}
END_TEST

START_TEST (a_floor_raises_negative_entries_and_leaves_gaps)
{
  const char *path = plt_test_write ("x.csv", "gene,a,b,c\ng,-5,NA,8\nh,0,3,1\n");
  g_autoptr (PltNmfData) data =
      load (path, PLT_LIST ("floor", "2", "scale", "true", "loss", "is"), NULL, NULL);

  assert_x (
      data,
      (double[]){ 2 / sqrt (18), NAN, 8 / sqrt (18), 2 * sqrt (3), 3 * sqrt (3), 2 * sqrt (3) }, 2);
}
END_TEST

START_TEST (a_step_that_cannot_be_taken_is_refused)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltNmfData) data = load (plt_test_write ("x.mtx", market),
                                      PLT_LIST (_i ? "floor" : "min-samples", "4"), NULL, &error);

  ck_assert_ptr_null (data);
  plt_assert_contains (error->message,
                       _i ? "would fill in all its zeros" : "none of the 4 features");
}
END_TEST

#define N_TYPES 4
#define N_MARKERS 20 /* Of each type, from the first gene on. */
#define N_HEAVY 10   /* The last genes. */

/* Each cell is of one type. A few heavy genes with bursts of noise outweigh all the markers. */
static PltMatrix *
plant_cells (size_t n_genes, size_t n_cells)
{
  PltMatrix *x = plt_matrix_new (n_cells, NULL, NULL);
  const PltRandom random = { 1, PLT_RANDOM_TEST };

  for (size_t i = 0; i < n_genes; i++)
    {
      double *row = plt_matrix_add_row (x, NULL);

      for (size_t j = 0; j < n_cells; j++)
        {
          const double most = i + N_HEAVY >= n_genes ? 100 : i / N_MARKERS == j % N_TYPES ? 6 : 1.3;

          row[j] = floor (most * pow (plt_random_uniform (random, i * n_cells + j), 2));
        }
    }
  return x;
}

/* Returns: how many types have a component whose heaviest gene is one of their markers. */
static int32_t
count_types_found (const PltMatrix *w)
{
  uint32_t found = 0;

  for (size_t k = 0; k < w->n_columns; k++)
    {
      size_t top = 0;

      for (size_t i = 1; i < w->n_rows; i++)
        if (plt_matrix_row (w, i)[k] > plt_matrix_row (w, top)[k])
          top = i;
      found |= top / N_MARKERS < N_TYPES ? 1U << top / N_MARKERS : 0;
    }
  return __builtin_popcount (found);
}

START_TEST (the_preset_and_a_survey_find_the_cell_types)
{
  g_autoptr (PltMatrix) x = plant_cells (150, 160);
  const char *path = write_market ("x.mtx", x);
  g_autoptr (PltRun) raw = finish_nmf (path, PLT_LIST ("rank", "4", "loss", "frobenius"));
  g_autoptr (PltRun) run = finish_nmf (
      path, PLT_LIST ("rank", "3:5", "preset", "single-cell", "restarts", "2", "loss", "auto"));

  ck_assert_int_lt (count_types_found (chosen (raw, PLT_NMF_FACTOR_W)), N_TYPES);
  ck_assert_double_eq (metric (run, "rank"), N_TYPES);
  ck_assert_int_eq (count_types_found (chosen (run, PLT_NMF_FACTOR_W)), N_TYPES);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (each_step_leaves_what_it_should, 2);
  plt_test_add (a_floor_raises_negative_entries_and_leaves_gaps, 1);
  plt_test_add (a_step_that_cannot_be_taken_is_refused, 2);
  plt_test_add (the_preset_and_a_survey_find_the_cell_types, 1);
}
