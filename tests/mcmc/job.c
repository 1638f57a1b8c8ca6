/* A run's settings and limits, and the results that no other tool gives a reference for. */
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/plain.h"
#include "mcmc/regions.h"
#include "store/history.h"

#define ON_DEVICE PLT_LIST ("device", plt_test_device_key ())
#define ARRAYS                                                                                     \
  PLT_VARIABLES (PLT_SOUND ("mu"), PLT_SOUND ("eta[1,1]"), PLT_SOUND ("eta[1,2]"),                 \
                 PLT_SOUND ("etas"))

PLT_DRAW (by_chain, (double) chain + 1)
PLT_DRAW (counting, (double) draw)
PLT_DRAW (two_modes, noise / 10 + (draw % 4 == 0 ? 3 : 0))
PLT_DRAW (spiked, draw == 777 ? 1e6 : noise)

static void
assert_variables (const PltRun *run, const char *want)
{
  g_autoptr (GPtrArray) labels =
      g_ptr_array_copy (plt_run_matrix (run, PLT_MCMC_SUMMARY)->row_labels, NULL, NULL);

  g_ptr_array_set_free_func (labels, NULL);
  g_ptr_array_add (labels, NULL);

  g_autofree char *got = g_strjoinv (" ", (char **) labels->pdata);
  ck_assert_str_eq (got, want);
}

static const struct
{
  const char *only, *skipped, *left;
} selections[] = {
  { "eta", "", "eta[1,1] eta[1,2]" },
  { "eta[1,2], mu", "", "mu eta[1,2]" },
  { "e*", "eta[?,1]", "eta[1,2] etas" },
  { "", "eta,etas", "mu" },
};

START_TEST (variables_can_be_left_out)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      ARRAYS, PLT_LENGTHS (10),
      PLT_LIST ("variables", selections[_i].only, "skip-variables", selections[_i].skipped));

  assert_variables (run, selections[_i].left);
}
END_TEST

START_TEST (chains_left_out_keep_their_numbers)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("c", by_chain)),
                            PLT_LENGTHS (2, 2, 2, 2, 2), PLT_LIST ("skip-chains", "1, 3-4"));
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  g_autoptr (PltTable) acf = plt_test_output ("acf.csv");

  ck_assert_double_eq (plt_test_cell (summary, "c", "mean"), 3.5);
  ck_assert_uint_eq (acf->n_rows, 4);
  plt_assert_close ("chain", plt_test_column (acf, "chain"), (const double[]){ 2, 2, 5, 5 }, 4, 0);
}
END_TEST

static const char *const refusals[][3] = {
  { "variables", "mu,sigma", "no variable is called “sigma”" },
  { "skip-variables", "*", "leaves no variable" },
  { "skip-chains", "3", "names chain 3, but the last is 2" },
  { "skip-chains", "1-2", "leaves no chain" },
  { "corner", "nu", "--corner: no variable is called “nu”" },
};

START_TEST (a_choice_that_cannot_be_met_is_refused)
{
  g_autoptr (PltRun) run = plt_test_run (plt_kind_find ("mcmc"),
                                         PLT_LIST (plt_write_made_up (ARRAYS, PLT_LENGTHS (5, 5))),
                                         PLT_LIST (refusals[_i][0], refusals[_i][1]));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, refusals[_i][2]);
}
END_TEST

START_TEST (one_file_of_a_numbered_set_offers_the_others)
{
  plt_test_write ("run_3.csv", "x\n3\n4\n");

  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (plt_test_write ("run_1.csv", "x\n1\n2\n")), NULL);
  plt_assert_notice (run, "run_1.csv is one of 2 numbered files");
}
END_TEST

START_TEST (burn_in_is_a_fraction_of_each_chain)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("x", counting)), PLT_LENGTHS (10, 19),
                            PLT_LIST ("burn-in", "0.25"));
  g_autoptr (PltTable) by_chains = plt_test_output ("by_chain.csv");

  plt_assert_close ("mean", plt_test_column (by_chains, "mean"),
                    (const double[]){ (2 + 9) / 2.0, (4 + 18) / 2.0 }, 2, 0);
}
END_TEST

START_TEST (more_lags_than_draws_is_harmless)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x")), PLT_LENGTHS (30, 200),
                            PLT_LIST ("lags", "1000000000000", "device", plt_test_device_key ()));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  g_autoptr (PltTable) acf = plt_test_output ("acf.csv");

  ck_assert_uint_eq (acf->n_rows, 230);
  for (size_t lag = 0; lag < 200; lag++)
    plt_assert_within (plt_test_column (acf, "x")[30 + lag],
                       plt_plain_autocorrelation (plt_test_column (draws, "x") + 30, 200, lag),
                       1e-12, "x", "acf");
}
END_TEST

/* The window of the sum lies far beyond the lags that are tried first, and those asked for. */
START_TEST (a_long_autocorrelation_time_is_found)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("quick"), { "slow", NULL, 0.9995 }), PLT_LENGTHS (6000),
      PLT_LIST ("lags", "10", "device", plt_test_device_key ()));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  g_autoptr (PltTable) findings = plt_test_output ("findings.csv");
  double tau = 1;
  size_t lag = 0;

  while ((double) lag < 5 * tau)
    tau += 2 * plt_plain_autocorrelation (plt_test_column (draws, "slow"), 6000, ++lag);
  ck_assert_uint_gt (lag, 2048);
  plt_assert_within (plt_test_cell (findings, "slow", "tau_sokal"), tau, 1e-9 * tau, "slow", "tau");
}
END_TEST

START_TEST (fractional_weights_are_used_throughout)
{
  g_autoptr (PltRun) run = plt_test_diagnose (
      PLT_LIST (plt_test_write ("w.csv",
                                "chain,weight,x,y\n1,0.5,1,2\n1,0,1000,0\n1,1.5,2,1\n2,2,4,5\n")),
      ON_DEVICE);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  g_autoptr (PltTable) correlation = plt_test_output ("correlation.csv");
  const PltMarginal x = plt_detail_marginal (plt_run_matrix (run, PLT_MCMC_POOLED), 0);

  /* The weights add up to 4 and their squares to 6.5; the weighted squares of x and y about their
   * means are 5.4375 and 14.4375, and their products 8.0625. */
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "mean"), 2.875, 1e-14);
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "sd"), sqrt (5.4375 / (4 - 6.5 / 4)),
                           1e-14);
  ck_assert_double_eq (plt_test_cell (summary, "x", "q5"), 1);
  ck_assert_double_eq (plt_test_cell (summary, "y", "q95"), 5);
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "ess_bulk"), 16 / 6.5, 1e-14);
  ck_assert_double_nan (plt_test_cell (summary, "x", "rhat"));
  ck_assert_double_eq_tol (plt_test_cell (correlation, "x", "y"), 8.0625 / sqrt (5.4375 * 14.4375),
                           1e-14);
  ck_assert_double_eq_tol (plt_stored_at (x.shares, 0), 0.125, 1e-14);
  ck_assert_double_eq_tol (plt_stored_at (x.shares, PLT_N_BINS - 1), 0.5, 1e-14);
  ck_assert_ptr_null (plt_run_matrix (run, PLT_MCMC_ACF));
  plt_assert_notice (run, "The weights are fractions");
}
END_TEST

static double
plain_power (const double *x, size_t n, size_t j)
{
  double cosines = 0, sines = 0;

  for (size_t i = 0; i < n; i++)
    {
      cosines += x[i] * cos (2 * M_PI * (double) (i * j) / (double) n);
      sines += x[i] * sin (2 * M_PI * (double) (i * j) / (double) n);
    }
  return (cosines * cosines + sines * sines) / (double) n;
}

/* The bins tile the frequencies, so each one's centre tells where it ends. */
START_TEST (the_spectrum_averages_a_direct_transform)
{
  const size_t n = _i == 0 ? 21 : 1009;
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES ({ "x", NULL, 0.8 }), PLT_LENGTHS (n), NULL);
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  const double *pair =
      plt_stored_along (plt_run_matrix (run, PLT_MCMC_SPECTRA), 0, PLT_COLUMN_FREQUENCY).values;

  for (size_t first = 1, last; first <= n / 2; first = last + 1, pair += 2)
    {
      double sum = 0;

      last = (size_t) round (2 * pair[0] * (double) n) - first;
      ck_assert (last >= first && last <= n / 2);
      for (size_t j = first; j <= last; j++)
        sum += plain_power (plt_test_column (draws, "x"), n, j);
      plt_assert_close ("power", pair + 1, &(double){ sum / (double) (last - first + 1) }, 1, 1e-9);
    }
}
END_TEST

START_TEST (running_figures_match_those_of_shorter_chains)
{
  const PltMadeUp *variables = PLT_VARIABLES ({ "x", NULL, 0.7 });
  g_autoptr (PltRun) whole = plt_diagnose_made_up (variables, PLT_LENGTHS (1000, 1000), ON_DEVICE);
  g_autoptr (PltRun) start = plt_diagnose_made_up (variables, PLT_LENGTHS (300, 300), ON_DEVICE);
  const double *summary = plt_run_matrix (start, PLT_MCMC_SUMMARY)->values;
  const double want[] = { 600, summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL] };

  plt_assert_close (
      "growth",
      plt_stored_along (plt_run_matrix (whole, PLT_MCMC_GROWTH), 0, PLT_COLUMN_DRAWS).values + 6,
      want, 3, 1e-12);
  plt_assert_close (
      "running mean",
      plt_stored_along (plt_run_matrix (whole, PLT_MCMC_RUNNING_MEANS), 1, PLT_COLUMN_MEAN).values
          + 29,
      plt_matrix_row (plt_run_matrix (start, PLT_MCMC_BY_CHAIN), 1), 1, 1e-12);
}
END_TEST

START_TEST (regions_take_the_fullest_bins)
{
  static const double shares[] = { 0.1, 0.5, 0, 0.18, 0.17 };

  ck_assert_double_eq (plt_region_level (shares, 5, 0.68), 0.18);
  ck_assert_double_eq (plt_region_level (shares, 5, 0.69), 0.17);
  ck_assert_double_eq (plt_region_level (shares, 5, 0.99), 0.1);
}
END_TEST

/* Three quarters of the draws are near 0, so only the wider regions need the other mode. */
START_TEST (a_region_may_be_in_pieces)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("x", two_modes)), PLT_FOUR_CHAINS,
                            PLT_LIST ("device", plt_test_device_key (), "intervals", "0.9"));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  g_autoptr (PltTable) regions = plt_test_output ("regions.csv");
  const double *x = plt_test_column (draws, "x"), *mass = plt_test_column (regions, "mass");
  double n_inside = 0, n_pieces = 0;

  for (size_t row = 0; row < regions->n_rows; row++)
    if (mass[row] == 0.9)
      {
        n_pieces++;
        for (size_t i = 0; i < draws->n_rows; i++)
          n_inside += x[i] >= plt_test_column (regions, "low")[row]
                      && x[i] < plt_test_column (regions, "high")[row];
      }
  ck_assert_double_eq (n_pieces, 2);
  ck_assert_double_ge (n_inside, 0.9 * 2000);
  ck_assert_double_le (n_inside, 0.94 * 2000);
}
END_TEST

static size_t
count_bytes (const PltRun *run, const char *name)
{
  return plt_run_matrix (run, name)->n_rows * plt_run_matrix (run, name)->n_columns
         * sizeof (double);
}

/* Every chain's row is as wide as the longest, so few draws are enough to reach the limits. */
START_TEST (the_history_gets_thinned_rows_and_the_folder_whole_ones)
{
  enum
  {
    N_VARIABLES = 60,
    N_CHAINS = 200,
    LIMIT_BYTES = 32000000
  };
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  PltMadeUp variables[N_VARIABLES + 1] = { 0 };
  size_t lengths[N_CHAINS + 1] = { 1000 };

  for (size_t i = 0; i < N_VARIABLES; i++)
    {
      g_ptr_array_add (names, g_strdup_printf ("v%zu", i));
      variables[i] = (PltMadeUp) PLT_VARIABLE (names->pdata[i], spiked);
    }
  for (size_t chain = 1; chain < N_CHAINS; chain++)
    lengths[chain] = 2;

  g_autoptr (PltRun) run = plt_diagnose_made_up (variables, lengths, PLT_LIST ("lags", "340"));
  g_autoptr (PltTable) acf = plt_test_output ("acf.csv");
  const double *trace = plt_run_matrix (run, PLT_MCMC_TRACES)->values;
  ck_assert_uint_le (count_bytes (run, PLT_MCMC_TRACES), LIMIT_BYTES);
  ck_assert_uint_le (count_bytes (run, PLT_MCMC_ACF), LIMIT_BYTES);
  plt_assert_notice (run, "the least and the greatest of every 7 draws");
  plt_assert_notice (run, "one lag in 2");
  plt_assert_notice (run, "variables of most concern have batches");
  ck_assert_double_eq (trace[(size_t) 777 / 7 * 2], 1e6);
  ck_assert_double_eq (plt_test_column (acf, "lag")[339], 339);

  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltRun) stored = plt_history_load (history, run->record->id, NULL);
  ck_assert (plt_run_write_results (stored, plt_test_scratch_path ("out"), NULL));

  g_autoptr (PltTable) thinned = plt_test_output ("acf.csv");
  ck_assert_double_eq (plt_test_column (thinned, "lag")[170], 340);
  ck_assert_double_eq (plt_test_column (thinned, "v7")[170], plt_test_column (acf, "v7")[340]);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (variables_can_be_left_out, G_N_ELEMENTS (selections));
  plt_test_add (chains_left_out_keep_their_numbers, 1);
  plt_test_add (a_choice_that_cannot_be_met_is_refused, G_N_ELEMENTS (refusals));
  plt_test_add (one_file_of_a_numbered_set_offers_the_others, 1);
  plt_test_add (burn_in_is_a_fraction_of_each_chain, 1);
  plt_test_add_for_jobs (more_lags_than_draws_is_harmless, 1, false);
  plt_test_add_for_jobs (a_long_autocorrelation_time_is_found, 1, false);
  plt_test_add_for_jobs (fractional_weights_are_used_throughout, 1, false);
  plt_test_add_for_jobs (the_spectrum_averages_a_direct_transform, 2, false);
  plt_test_add_for_jobs (running_figures_match_those_of_shorter_chains, 1, false);
  plt_test_add (regions_take_the_fullest_bins, 1);
  plt_test_add_for_jobs (a_region_may_be_in_pieces, 1, false);
  plt_test_add (the_history_gets_thinned_rows_and_the_folder_whole_ones, 1);
}
