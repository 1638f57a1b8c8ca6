/* The automatic loss, the choice of rank by cross-validation, and the stability of components. */
#include "nmf/held-out.h"
#include "nmf/jobs.h"

static const char *
find_loss (const PltRun *run)
{
  return plt_params_text (run->record->params, "loss");
}

START_TEST (whole_numbers_get_the_poisson_loss)
{
  static const struct
  {
    const char *key, *value, *loss;
  } cases[] = {
    { "seed", "1", "kl" },
    { "solver", "mu", "kl" },
    { "min-count", "1", "kl" },
    { "precision", "float64", "kl" },
    { "solver", "hals", "frobenius" },
    { "init", "nndsvd", "frobenius" },
    { "l1-h", "1", "frobenius" },
    { "log", "true", "frobenius" },
  };
  g_autoptr (PltMatrix) x = plant_counts (20, 12, 2);

  x->values[5] = NAN;
  for (int32_t i = 0; i < N_CASES (cases); i++)
    {
      const char *path = write_table ("x.csv", x);
      g_autoptr (PltRun) run =
          finish_nmf (path, PLT_LIST ("rank", "2", cases[i].key, cases[i].value, "loss", "auto"));
      g_autoptr (PltRun) named = finish_nmf (
          path, PLT_LIST ("rank", "2", cases[i].key, cases[i].value, "loss", cases[i].loss));

      ck_assert_str_eq (find_loss (run), cases[i].loss);
      ck_assert_double_eq (metric (run, "objective"), metric (named, "objective"));
    }

  x->values[20 * 12 - 1] = 1000.5;
  g_autoptr (PltRun) measured =
      finish_nmf (write_table ("x.csv", x), PLT_LIST ("rank", "2", "loss", "auto"));
  ck_assert_str_eq (find_loss (measured), "frobenius");
}
END_TEST

START_TEST (the_folds_hide_every_entry_once)
{
  g_autoptr (PltMatrix) counts = plant_counts (23, 14, 2);
  const PltNmfMatrix x = { .n_rows = 23, .n_columns = 14, .values = counts->values };
  int32_t times[23 * 14] = { 0 };

  for (size_t fold = 0; fold < PLT_NMF_N_FOLDS; fold++)
    {
      g_auto (PltNmfMask) mask = plt_nmf_mask_fold (NULL, &x, 1, fold);

      for (size_t i = 0; i < G_N_ELEMENTS (times); i++)
        times[i] += isnan (plt_nmf_value (&mask.x, i)) != 0;
    }
  for (size_t i = 0; i < G_N_ELEMENTS (times); i++)
    ck_assert_int_eq (times[i], 1);
}
END_TEST

/* Column j has the one entry j + 1, in row j modulo the number of rows. */
START_TEST (a_fold_of_a_large_sparse_matrix_has_some_columns)
{
  const size_t m = 2000, n = 20000, in_row = n / m;
  g_autofree double *values = g_new (double, n);
  g_autofree uint32_t *columns = g_new (uint32_t, n);
  g_autofree size_t *starts = g_new0 (size_t, m + 1);
  const PltNmfMatrix x = { m, n, values, starts, columns, 0, false };
  size_t n_found = 0;

  for (size_t index = 0; index < n; index++)
    {
      columns[index] = (uint32_t) (index / in_row + index % in_row * m);
      values[index] = columns[index] + 1;
      starts[index / in_row + 1] = index + 1;
    }

  g_auto (PltNmfMask) mask = plt_nmf_mask_fold (NULL, &x, 1, 0);
  ck_assert_uint_eq (mask.x.n_columns, n / 2);
  for (size_t i = 0; i < m; i++)
    for (size_t index = mask.x.row_starts[i]; index < mask.x.row_starts[i + 1]; index++)
      if (plt_nmf_value (&mask.x, index) > 0)
        {
          ck_assert_uint_eq (((size_t) plt_nmf_value (&mask.x, index) - 1) % m, i);
          n_found++;
        }
  for (size_t i = 0; i < mask.hidden->len; i++)
    n_found += g_array_index (mask.hidden, PltNmfEntry, i).value > 0;
  ck_assert_uint_eq (n_found, n / 2);
}
END_TEST

START_TEST (a_default_survey_finds_the_planted_rank)
{
  const size_t rank = 3 + _i % 2;
  g_autoptr (PltMatrix) x = plant_counts (60, 40, rank);
  g_autoptr (PltRun) run = finish_on_device (
      _i == 1 ? write_market ("x.mtx", x) : write_table ("x.csv", x),
      PLT_LIST ("rank", "2:5", "rank-by", "auto", "loss", _i == 2 ? "frobenius" : "auto"));
  const PltMatrix *w = chosen (run, PLT_NMF_FACTOR_W),
                  *consensus = chosen (run, PLT_NMF_CONSENSUS_W);

  ck_assert_double_eq (metric (run, "rank"), (double) rank);
  ck_assert_msg (!run->record->has_warnings, "%s", run->record->verdict);
  plt_assert_contains (run->record->verdict, "lower ranks predict unseen entries worse");
  ck_assert_double_gt (metric (run, "stability"), 0.99);
  for (size_t k = 0; k < rank; k++)
    {
      double distance = 0; /* Both sum to 1. */

      for (size_t i = 0; i < w->n_rows; i++)
        distance += fabs (plt_matrix_row (w, i)[k] - plt_matrix_row (consensus, i)[k]);
      ck_assert_double_lt (distance, 0.1);
    }
}
END_TEST

START_TEST (a_doubtful_survey_warns)
{
  static const struct
  {
    size_t n_rows, n_columns, rank;
    const char *range, *reason;
  } cases[] = {
    { 60, 30, 1, "2:3", "no structure" },
    { 60, 30, 1, "1:2", "no structure" },
    { 60, 30, 4, "2:3", "a higher one may be better" },
    { 60, 30, 2, "3:4", "a lower one may do as well" },
    { 2, 2, 1, "2:3", "With only 2 columns" },
  };
  g_autoptr (PltMatrix) x = plant_counts (cases[_i].n_rows, cases[_i].n_columns, cases[_i].rank);
  g_autoptr (PltRun) run =
      finish_nmf (write_table ("x.csv", x),
                  PLT_LIST ("rank", cases[_i].range, "restarts", "1", "loss", "auto"));

  plt_assert_contains (run->record->verdict, cases[_i].reason);
  ck_assert (run->record->has_warnings);
}
END_TEST

static double
cosine (const double *a, const double *b, size_t n)
{
  double product = 0;

  for (size_t i = 0; i < n; i++)
    product += a[i] * b[i];
  return product;
}

/* Two restarts are the single runs of their seeds, and at rank 2 they can pair off in two ways. */
START_TEST (stability_is_the_silhouette_of_the_restarts)
{
  enum
  {
    M = 30
  };
  g_autoptr (PltMatrix) x = plant_counts (M, 20, 4);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) both =
      finish_nmf (path, PLT_LIST ("rank", "2", "init", "random", "max-iterations", "6", "loss",
                                  "kl", "restarts", "2"));
  double units[2][2][M], mean = 0;

  for (size_t r = 0; r < 2; r++)
    {
      g_autoptr (PltRun) alone =
          finish_nmf (path, PLT_LIST ("rank", "2", "init", "random", "max-iterations", "6", "loss",
                                      "kl", "seed", r ? "2" : "1"));

      plt_nmf_transpose_dense (&units[r][0][0], chosen (alone, PLT_NMF_FACTOR_W)->values, M, 2);
      for (size_t k = 0; k < 2; k++)
        {
          const double length = sqrt (cosine (units[r][k], units[r][k], M));

          for (size_t i = 0; i < M; i++)
            units[r][k][i] /= length;
        }
    }

  const size_t swap = cosine (units[0][0], units[1][1], M) + cosine (units[0][1], units[1][0], M)
                      > cosine (units[0][0], units[1][0], M) + cosine (units[0][1], units[1][1], M);
  for (size_t r = 0; r < 2; r++)
    for (size_t k = 0; k < 2; k++)
      {
        const double *own = units[r][k];
        const double within = 1 - cosine (own, units[1 - r][k ^ swap], M);
        const double between =
            1
            - (cosine (own, units[r][1 - k], M) + cosine (own, units[1 - r][1 - (k ^ swap)], M))
                  / 2;

        mean += (between - within) / fmax (between, within) / 4;
      }
  ck_assert_double_lt (mean, 0.99);
  ck_assert_double_eq_tol (metric (both, "stability"), mean, 1e-4);
  plt_test_export (both, "out");
  for (const char *const *name = PLT_LIST ("out/stability.csv", "out/W_consensus.csv");
       *name != NULL; name++)
    ck_assert (g_file_test (plt_test_scratch_path (*name), G_FILE_TEST_EXISTS));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (whole_numbers_get_the_poisson_loss, 1);
  plt_test_add (the_folds_hide_every_entry_once, 1);
  plt_test_add (a_fold_of_a_large_sparse_matrix_has_some_columns, 1);
  plt_test_add_on_devices (a_default_survey_finds_the_planted_rank, 3);
  plt_test_add (a_doubtful_survey_warns, 5);
  plt_test_add (stability_is_the_silhouette_of_the_restarts, 1);
}
