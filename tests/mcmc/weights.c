/* The verdict on draws with fractional weights: Markov chains, and nested samples. */
#include "figures/mcmc/figures.h"
#include "math/random.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"

#define ON_DEVICE PLT_LIST ("device", plt_test_device_key ())
#define N_REPLICAS 40

static double
shared_noise (size_t chain, size_t draw)
{
  return plt_random_normal ((PltRandom){ 500 + chain, PLT_RANDOM_TEST }, draw);
}

PLT_DRAW (x_itself, shared_noise (chain, draw))
PLT_DRAW (tilt, exp (0.7 * shared_noise (chain, draw)))
PLT_DRAW (nearly_one, 1 + 1e-9 * noise)
PLT_DRAW (even, 1 + 0.5 * erf (noise))
PLT_DRAW (uneven, exp (4 * noise))
PLT_DRAW (apart, noise + 10 * (double) chain)
PLT_DRAW (x_off_in_last, shared_noise (chain, draw) + 0.8 * (chain == 3))
PLT_DRAW (narrow, exp (-4 * pow (x_off_in_last (chain, draw, 0) - 0.2, 2)))
PLT_DRAW (tilt_in_last, exp ((chain == 3) * shared_noise (chain, draw)))

/* Weights exp (t x) move a standard normal to mean t, and independent draws then have an MCSE of
 * sqrt (exp (t^2) (1 + t^2) / n). */
START_TEST (reweighted_sound_chains_pass_with_the_right_error)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("importance_weight", tilt), PLT_VARIABLE ("x", x_itself)),
      PLT_LENGTHS (2000, 1500, 2501, 1999), ON_DEVICE);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  const double mcse = sqrt (exp (0.49) * 1.49 / 8000);

  plt_assert_verdict (run, false, "No sign of trouble: R-hat is at most 1.00");
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "mean"), 0.7, 3 * mcse);
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "mcse_mean"), mcse, 0.1 * mcse);
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "ess_bulk") * mcse * mcse, 1, 0.2);
}
END_TEST

START_TEST (equal_weights_change_no_diagnostic)
{
  const PltMadeUp x = { "x", NULL, 0.6 };
  g_autoptr (PltRun) plain = plt_diagnose_made_up (PLT_VARIABLES (x), PLT_FOUR_CHAINS, NULL);
  g_autoptr (PltRun) weighted = plt_diagnose_made_up (
      PLT_VARIABLES (x, PLT_VARIABLE ("importance_weight", nearly_one)), PLT_FOUR_CHAINS, NULL);

  for (size_t column = PLT_SUMMARY_MCSE; column < PLT_SUMMARY_RHAT; column++)
    plt_assert_close ("diagnostic", &(double){ plt_mcmc_summary (weighted, 0, column) },
                      &(double){ plt_mcmc_summary (plain, 0, column) }, 1, 0.02);
  ck_assert_double_eq_tol (plt_mcmc_summary (weighted, 0, PLT_SUMMARY_RHAT),
                           plt_mcmc_summary (plain, 0, PLT_SUMMARY_RHAT), 1e-4);
}
END_TEST

/* The variables are replicas, so the scatter of their means is what the MCSE should be. */
START_TEST (the_error_allows_for_weights_and_autocorrelation)
{
  g_auto (GStrv) names = g_new0 (char *, N_REPLICAS + 1);
  PltMadeUp variables[N_REPLICAS + 2] = { [N_REPLICAS] = { "importance_weight", tilt, 0 } };
  double squares = 0;

  for (size_t i = 0; i < N_REPLICAS; i++)
    variables[i] = (PltMadeUp){ names[i] = g_strdup_printf ("v%zu", i), NULL, 0.5 };

  g_autoptr (PltRun) run = plt_diagnose_made_up (variables, PLT_LENGTHS (800, 700, 900, 600), NULL);
  for (size_t i = 0; i < N_REPLICAS; i++)
    squares += pow (plt_mcmc_summary (run, i, PLT_SUMMARY_MEAN)
                        / plt_mcmc_summary (run, i, PLT_SUMMARY_MCSE),
                    2);
  ck_assert_double_eq_tol (sqrt (squares / N_REPLICAS), 1, 0.25);
  plt_assert_verdict (run, false, "No sign of trouble");
}
END_TEST

static const struct
{
  PltMadeUpDraw weight, x;
  const char *verdict;
} faults[] = {
  { even, apart, "the chains disagree on x (R-hat 2.8" },
  { narrow, x_off_in_last, " without the weights)" },
  { tilt_in_last, x_itself, "R-hat is too high for x" },
  { uneven, NULL, "the weights of the 4,000 rows leave an effective size of" },
};

START_TEST (weighted_chains_with_a_fault_get_a_warning)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("importance_weight", faults[_i].weight),
                                           PLT_VARIABLE ("x", faults[_i].x)),
                            PLT_LENGTHS (1000, 1000, 1000, 1000), ON_DEVICE);

  plt_assert_verdict (run, true, faults[_i].verdict);
}
END_TEST

/* Two unit normals around (@centre, 0), under a flat prior on a disc of radius 5, as GetDist keeps
 * them. Each sample encloses a fixed share less of the prior. */
static const char *
write_nested (const char *name, size_t n_live, double centre)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < 8 * n_live; i++)
    {
      const double volume = exp (-((double) i + 0.5) / (double) n_live), radius = 5 * sqrt (volume);

      g_string_append_printf (text, "%.9e %.9e %.9e %.9e\n", exp (-radius * radius / 2) * volume,
                              radius * radius / 2,
                              centre + radius * cos (2.4 * (double) i + centre),
                              radius * sin (2.4 * (double) i + centre));
    }
  plt_test_write ("ns.paramnames", "x\ny\n");
  plt_test_write ("ns.properties.ini", "sampler=nested\n");
  return plt_test_write (name, text->str);
}

START_TEST (nested_samples_are_judged_by_kish_s_size_alone)
{
  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (write_nested ("ns.txt", 200, 0)), ON_DEVICE);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");

  plt_assert_verdict (run, false, "Enough nested samples");
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "sd"), 1, 0.01);
  ck_assert_double_eq_tol (plt_test_cell (summary, "x", "ess_bulk"), 4 * 200, 10);
  ck_assert_double_nan (plt_test_cell (summary, "x", "rhat"));
  ck_assert_double_nan (plt_record_metric (run->record, "suggested_burn_in"));
  ck_assert (plt_mcmc_trace (run, 0) == NULL && plt_mcmc_means (run, 0) == NULL
             && plt_mcmc_autocorrelation (run, 0) == NULL && plt_mcmc_burn_in (run, 0) == NULL);

  g_autoptr (PltRun) few = plt_test_diagnose (PLT_LIST (write_nested ("ns.txt", 25, 0)), NULL);
  plt_assert_verdict (few, true, "use more live points");
}
END_TEST

START_TEST (nested_samples_refuse_a_burn_in)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (write_nested ("ns.txt", 100, 0)),
                    PLT_LIST ("burn-in", "0.3"));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, "Leave out --burn-in");
}
END_TEST

START_TEST (nested_runs_are_compared)
{
  const char *first = write_nested ("ns_1.txt", 100, 0);
  g_autoptr (PltRun) near =
      plt_test_diagnose (PLT_LIST (first, write_nested ("ns_2.txt", 110, 0.05)), ON_DEVICE);
  g_autoptr (PltRun) far =
      plt_test_diagnose (PLT_LIST (first, write_nested ("ns_2.txt", 110, 2)), ON_DEVICE);

  plt_assert_verdict (near, false, "Enough nested samples");
  plt_assert_verdict (far, true, "the runs disagree on x (R-hat 1.7");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (reweighted_sound_chains_pass_with_the_right_error, 1, false);
  plt_test_add (equal_weights_change_no_diagnostic, 1);
  plt_test_add (the_error_allows_for_weights_and_autocorrelation, 1);
  plt_test_add_for_jobs (weighted_chains_with_a_fault_get_a_warning, G_N_ELEMENTS (faults), false);
  plt_test_add_for_jobs (nested_samples_are_judged_by_kish_s_size_alone, 1, false);
  plt_test_add (nested_samples_refuse_a_burn_in, 1);
  plt_test_add_for_jobs (nested_runs_are_compared, 1, false);
}
