/* Whole Bayesian runs, on synthetic Poisson counts with planted factors. */
#include "cpu/bld/variates.h"
#include "nmf/results.h"
#include "support/test.h"

#define N_ROWS 30
#define N_COLUMNS 24
#define RANK 3

/* Component k has the rows that are k modulo the rank, equally, and a little of the others. */
static double
planted_w (size_t i, size_t k)
{
  return (i % RANK == k ? 0.9 : 0.05) * RANK / N_ROWS;
}

/* The totals fall with k, which is the order of a run's components. */
static double
planted_h (size_t k, size_t j)
{
  return (double) (RANK + 1 - k) * (j % RANK == k ? 300 : 10 + 2 * (double) j);
}

/* Returns: the path of the counts, as a table or as Matrix Market. */
static const char *
write_counts (bool is_sparse)
{
  const double n_draws = 1e9; /* So many make a binomial a Poisson. */
  PltRandomStream stream = plt_stream ((PltRandom){ 1, PLT_RANDOM_TEST }, 0);
  g_autoptr (GString) text = g_string_new (NULL);

  if (is_sparse)
    g_string_printf (text, "%%%%MatrixMarket matrix coordinate integer general\n%d %d %d\n", N_ROWS,
                     N_COLUMNS, N_ROWS * N_COLUMNS);
  for (size_t i = 0; i < N_ROWS; i++)
    for (size_t j = 0; j < N_COLUMNS; j++)
      {
        double mean = 0;

        for (size_t k = 0; k < RANK; k++)
          mean += planted_w (i, k) * planted_h (k, j);
        if (is_sparse)
          g_string_append_printf (text, "%zu %zu ", i + 1, j + 1);
        g_string_append_printf (text, "%.0f%c",
                                plt_draw_binomial (&stream, n_draws, mean / n_draws),
                                is_sparse || j + 1 == N_COLUMNS ? '\n' : ',');
      }
  return plt_test_write (is_sparse ? "counts.mtx" : "counts.csv", text->str);
}

static PltRun *
run_nmf (const char *path, const char *const *settings)
{
  PltRun *run = plt_test_run (plt_kind_find ("nmf"), PLT_LIST (path), settings);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return run;
}

static void
assert_refused (const char *path, const char *const *settings, const char *reason)
{
  g_autoptr (PltRun) run = plt_test_run (plt_kind_find ("nmf"), PLT_LIST (path), settings);

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, reason);
}

START_TEST (finds_planted_components_dense_or_sparse)
{
  const char *const *settings =
      PLT_LIST ("solver", PLT_LIST ("vb", "bld-mirror", "bld-mult")[_i], "rank", "3", "restarts",
                "3", "device", plt_test_device_key ());
  g_autoptr (PltRun) dense = run_nmf (write_counts (false), settings);
  g_autoptr (PltRun) sparse = run_nmf (write_counts (true), settings);
  const PltMatrix *w = plt_nmf_result (dense, PLT_NMF_FACTOR_W, RANK);

  for (size_t k = 0; k < RANK; k++)
    {
      double own_share = 0;

      for (size_t i = k; i < N_ROWS; i += RANK)
        own_share += plt_matrix_row (w, i)[k];
      ck_assert_double_gt (own_share, 0.8);
    }
  plt_assert_close ("W", plt_nmf_result (sparse, PLT_NMF_FACTOR_W, RANK)->values, w->values,
                    w->n_rows * w->n_columns, 0);
}
END_TEST

START_TEST (elbo_finds_the_planted_rank)
{
  g_autoptr (PltRun) run =
      run_nmf (write_counts (true), PLT_LIST ("solver", "vb", "rank", "2:4", "restarts", "2",
                                              "device", plt_test_device_key ()));

  ck_assert_double_eq (plt_record_metric (run->record, "rank"), RANK);
  plt_assert_contains (run->record->verdict, "ELBO");
}
END_TEST

/* At rank 1, W_1 is Beta(40 + 1, 60 + 1) and each L is Gamma(50 + 1, 1 + 1/50). The quantiles are
 * SciPy's, and a bound is about three standard errors of a quantile of 500 draws. */
START_TEST (intervals_match_the_exact_posterior)
{
  g_autoptr (PltRun) run = run_nmf (plt_test_write ("counts.csv", "15,25\n35,25\n"),
                                    PLT_LIST ("solver", "gibbs", "rank", "1"));

  ck_assert_str_eq (run->record->ending, "converged");
  ck_assert_double_eq_tol (plt_nmf_result (run, "W", 1)->values[0], 41.0 / 102, 1e-12);
  ck_assert_double_eq_tol (plt_nmf_result (run, "H", 1)->values[1], 50, 1e-9);
  ck_assert_double_eq_tol (plt_nmf_result (run, "W_low", 1)->values[0], 0.3093, 0.017);
  ck_assert_double_eq_tol (plt_nmf_result (run, "W_high", 1)->values[0], 0.4983, 0.017);
  ck_assert_double_eq_tol (plt_nmf_result (run, "H_low", 1)->values[1], 37.23, 2.5);
  ck_assert_double_eq_tol (plt_nmf_result (run, "H_high", 1)->values[1], 64.63, 3);
}
END_TEST

START_TEST (intervals_cover_planted_components)
{
  g_autoptr (PltRun) run = run_nmf (write_counts (true), PLT_LIST ("solver", "gibbs", "rank", "3"));
  const PltMatrix *low = plt_nmf_result (run, "W_low", RANK);
  const PltMatrix *high = plt_nmf_result (run, "W_high", RANK);
  double n_covered = 0;

  plt_assert_contains (run->record->verdict, "The chain mixed");
  for (size_t i = 0; i < N_ROWS; i++)
    for (size_t k = 0; k < RANK; k++)
      {
        n_covered += plt_matrix_row (low, i)[k] <= planted_w (i, k)
                     && planted_w (i, k) <= plt_matrix_row (high, i)[k];
        ck_assert_double_lt (plt_matrix_row (high, i)[k] - plt_matrix_row (low, i)[k], 0.06);
      }
  ck_assert_double_gt (n_covered / (N_ROWS * RANK), 0.85);
}
END_TEST

static PltRun *
refit (const char *counts, const char *w, const char *solver)
{
  const char *device = g_str_equal (solver, "gibbs") ? "cpu" : plt_test_device_key ();

  return run_nmf (counts,
                  PLT_LIST ("solver", solver, "init-w", w, "fix-w", "true", "device", device));
}

/* The components share no row, so S is known: 4 and 6 counts. With b = 1/10, the mean of L is 10,
 * and the shares are Beta(5, 7). The evidence is the Poisson probabilities, integrated over both.
 */
static void
assert_exact_refit (const char *solver)
{
  g_autoptr (PltRun) run =
      refit (plt_test_write ("counts.csv", "gene,s\nA,1\nB,3\nC,6\n"),
             plt_test_write ("w.csv", "gene,u,v\nC,0,5\nA,1,0\nB,3,0\n"), solver);
  const double evidence = log (0.25) + 3 * log (0.75) - lgamma (4) - lgamma (7) + lgamma (5)
                          + lgamma (7) - lgamma (12) + log (0.1) + lgamma (11) - 11 * log (1.1);

  plt_assert_close ("W", plt_nmf_result (run, "W", 2)->values, (double[]){ 0.25, 0, 0.75, 0, 0, 1 },
                    6, 1e-12);
  plt_assert_close ("H", plt_nmf_result (run, "H", 2)->values, (double[]){ 50.0 / 12, 70.0 / 12 },
                    2, 1e-5);
  ck_assert_double_eq_tol (plt_record_metric (run->record, "objective"), evidence, 1e-4);
  ck_assert_str_eq (plt_matrix_label (plt_nmf_result (run, "H", 2), 1), "v");
}

/* The planted components overlap, so here the counts have to be shared out. */
static void
assert_planted_refit (const char *solver)
{
  g_autoptr (GString) w = g_string_new (NULL);
  double error = 0, total = 0, n_covered = 0;

  for (size_t i = 0; i < N_ROWS; i++)
    g_string_append_printf (w, "%g,%g,%g\n", planted_w (i, 0), planted_w (i, 1), planted_w (i, 2));

  g_autoptr (PltRun) run = refit (write_counts (true), plt_test_write ("w.csv", w->str), solver);
  const PltMatrix *low = plt_nmf_result (run, "H_low", RANK),
                  *high = plt_nmf_result (run, "H_high", RANK);

  for (size_t i = 0; i < (size_t) RANK * N_COLUMNS; i++)
    {
      const double truth = planted_h (i / N_COLUMNS, i % N_COLUMNS);

      error += fabs (plt_nmf_result (run, "H", RANK)->values[i] - truth);
      total += truth;
      n_covered += low != NULL && low->values[i] <= truth && truth <= high->values[i];
    }
  ck_assert (!run->record->has_warnings);
  ck_assert_double_lt (error / total, 0.06);
  if (g_str_equal (solver, "gibbs"))
    ck_assert_double_gt (n_covered / (RANK * N_COLUMNS), 0.88);
}

START_TEST (the_optimisers_hold_w_fixed)
{
  const char *solver = _i ? "bld-mirror" : "vb";

  assert_exact_refit (solver);
  assert_planted_refit (solver);
}
END_TEST

START_TEST (gibbs_sampling_holds_w_fixed)
{
  assert_exact_refit ("gibbs");
  assert_planted_refit ("gibbs");
}
END_TEST

/* At rank 1 every solver gives the posterior mean. */
START_TEST (what_was_never_observed_changes_nothing)
{
  const char *const *settings =
      PLT_LIST ("solver", PLT_LIST ("vb", "bld-mirror", "bld-mult", "gibbs")[_i], "rank", "1");
  g_autoptr (PltRun) plain =
      run_nmf (plt_test_write ("plain.csv", "gene,s,t\nA,1,3\nB,7,0\n"), settings);
  g_autoptr (PltRun) run = run_nmf (
      plt_test_write ("gaps.csv", "gene,s,t,u\nA,1,3,NA\nB,7,0,NA\nC,NA,NA,NA\n"), settings);

  for (const char *const *name =
           PLT_LIST ("W", "H", PLT_NMF_ROW_RESIDUALS, PLT_NMF_COLUMN_RESIDUALS);
       *name != NULL; name++)
    {
      const double *got = plt_nmf_result (run, *name, 1)->values;

      plt_assert_close (*name, got, plt_nmf_result (plain, *name, 1)->values, 2, 1e-6);
      ck_assert (strlen (*name) == 1 ? got[2] == 0 : isnan (got[2]));
    }
}
END_TEST

START_TEST (short_chains_are_not_trusted)
{
  g_autoptr (PltRun) run =
      run_nmf (write_counts (false),
               PLT_LIST ("solver", "gibbs", "rank", "3", "max-iterations", _i ? "80" : "1"));

  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "had not mixed");
  ck_assert_int_eq (plt_nmf_result (run, "H_low", RANK) != NULL, _i);
}
END_TEST

START_TEST (takes_every_prior)
{
  const char *counts = plt_test_write ("counts.csv", "gene,s,t\nA,1,3\nB,2,0\n");
  const char *alpha = plt_test_write ("alpha.csv", "gene,weight\nB,10\nA,0.5\n");
  const char *beta = plt_test_write ("beta.csv", "weight\n3e6\n1e6\n");
  g_autoptr (PltRun) one =
      run_nmf (counts, PLT_LIST ("solver", "vb", "rank", "1", "prior-alpha-file", alpha,
                                 "prior-shape", "5", "prior-rate", "3"));
  g_autoptr (PltRun) two =
      run_nmf (counts, PLT_LIST ("solver", "vb", "rank", "2", "prior-beta-file", beta));
  const double *h = plt_nmf_result (two, "H", 2)->values;

  ck_assert_double_eq_tol (plt_nmf_result (one, "W", 1)->values[0], 4.5 / 16.5, 1e-6);
  ck_assert_double_eq_tol (plt_nmf_result (one, "H", 1)->values[0], (5.0 + 3) / (1 + 3), 1e-6);
  ck_assert_double_eq_tol (h[0] / h[2], 3, 1e-4);
}
END_TEST

START_TEST (refuses_what_it_cannot_use)
{
  const char *counts = plt_test_write ("counts.csv", "gene,s,t\nA,1,3\nB,2.5,0\n");
  const char *weights = plt_test_write ("weights.csv", "weight\n1\n0.5\n3\n");

  assert_refused (counts, PLT_LIST ("solver", "gibbs"), "line 3, column 2");
  assert_refused (counts, PLT_LIST ("solver", "vb", "prior-alpha-file", weights), "of the 2 rows");
  assert_refused (counts, PLT_LIST ("solver", "vb", "prior-beta-file", weights), "5 components");
  assert_refused (counts, PLT_LIST ("solver", "bld-mult", "rank", "3", "prior-beta-file", weights),
                  "below 1");
  assert_refused (
      counts,
      PLT_LIST ("solver", "vb", "prior-alpha-file", plt_test_write ("zero.csv", "weight\n1\n0\n")),
      "above 0");
  assert_refused (counts,
                  PLT_LIST ("solver", "vb", "fix-w", "true", "init-w",
                            plt_test_write ("w.csv", "gene,u\nA,1\nB,0\n")),
                  "counts in row 2");
  assert_refused (plt_test_path ("reference/arrays/layers.h5ad.gz"), PLT_LIST ("solver", "vb"),
                  "row 1 (G1) has -1 in column 2 (AC-1)");
}
END_TEST

START_TEST (reads_a_layer_less_some_columns)
{
  g_autoptr (PltRun) run = run_nmf (plt_test_path ("reference/arrays/layers.h5ad.gz"),
                                    PLT_LIST ("solver", "vb", "rank", "1", "layer", "counts",
                                              "leave-out", "AC-1", "transpose", "false"));

  plt_assert_contains (run->record->data_description, "3 × 3 sparse matrix, 4 non-zeros, sum 13");
  ck_assert_str_eq (plt_nmf_result (run, "H", 1)->column_names[1], "AG-1");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (finds_planted_components_dense_or_sparse, 3);
  plt_test_add_on_devices (elbo_finds_the_planted_rank, 1);
  plt_test_add (intervals_match_the_exact_posterior, 1);
  plt_test_add (intervals_cover_planted_components, 1);
  plt_test_add_on_devices (the_optimisers_hold_w_fixed, 2);
  plt_test_add (gibbs_sampling_holds_w_fixed, 1);
  plt_test_add (what_was_never_observed_changes_nothing, 4);
  plt_test_add (short_chains_are_not_trusted, 2);
  plt_test_add (takes_every_prior, 1);
  plt_test_add (refuses_what_it_cannot_use, 1);
  plt_test_add (reads_a_layer_less_some_columns, 1);
}
