/* Intervals, limits, densities, questions and LOO, against truths known by construction. */
#include "base/latex.h"
#include "mcmc/constraint.h"
#include "mcmc/loo.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/pareto.h"
#include "mcmc/posterior.h"
#include "mcmc/ranked.h"

#define LONG_CHAINS PLT_LENGTHS (4000, 4000)
#define PHI(x) (0.5 * erfc (-(x) / G_SQRT2))

PLT_DRAW (half_normal, fabs (noise))
PLT_DRAW (below_one, 1 - fabs (noise))
PLT_DRAW (uniform, PHI (noise))
PLT_DRAW (far_modes, noise + (draw % 10 < 3 ? 160 : 0))
PLT_DRAW (die, floor (6 * PHI (noise)))
PLT_DRAW (about_pi, remainder (G_PI + 0.4 * noise, 2 * G_PI))
PLT_DRAW (about_north, fmod (360 + 20 * noise, 360))
PLT_DRAW (place, (double) draw + noise / 1e9)

static char *
read_output (const char *name)
{
  g_autofree char *path = g_build_filename (plt_test_scratch_path ("out"), name, NULL);
  char *text = NULL;

  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
assert_interval (const PltRun *run, size_t variable, PltIntervalKind kind, double low, double high)
{
  const PltCredibleInterval interval = plt_mcmc_interval (run, variable, 1);

  ck_assert_int_eq (interval.kind, kind);
  ck_assert_double_eq_tol (interval.ends.low, low, 0.08);
  ck_assert_double_eq_tol (interval.ends.high, high, 0.08);
}

START_TEST (a_posterior_at_its_bound_has_a_limit)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("tau", half_normal),
                     PLT_VARIABLE ("q", below_one), PLT_VARIABLE ("p", uniform)),
      LONG_CHAINS,
      PLT_LIST ("bounds", "tau=0:,q=:1;p=0:1,x=-5:5", "interval-kind", "equal-tails", "corner",
                "p,tau"));
  g_autoptr (PltTable) contours = plt_test_output ("contours.csv");
  g_autofree char *table = read_output ("summary.tex"), *csv = read_output ("intervals.csv");

  assert_interval (run, 0, PLT_INTERVAL_EQUAL_TAILS, -1.96, 1.96);
  assert_interval (run, 1, PLT_INTERVAL_UPPER_LIMIT, 0, 1.96);
  assert_interval (run, 2, PLT_INTERVAL_LOWER_LIMIT, -0.96, 1);
  plt_assert_contains (csv, "p,0.95,unconstrained,0,1\n");
  plt_assert_contains (table, "{p} & --- & ---");
  ck_assert_uint_gt (contours->n_rows, 100);
  for (size_t i = 0; i < contours->n_rows; i++)
    ck_assert (plt_test_column (contours, "x")[i] >= 0 && plt_test_column (contours, "x")[i] <= 1
               && plt_test_column (contours, "y")[i] >= 0);
}
END_TEST

START_TEST (intervals_at_90_percent_are_those_of_the_summary)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", far_modes), PLT_VARIABLE ("y", half_normal)),
      PLT_LENGTHS (700, 501),
      PLT_LIST ("intervals", "0.9", "interval-kind", _i == 0 ? "hdi" : "equal-tails"));

  for (size_t variable = 0; variable < 2; variable++)
    {
      const PltInterval ends = plt_mcmc_interval (run, variable, 0).ends;

      ck_assert_double_eq_tol (
          ends.low, plt_mcmc_summary (run, variable, _i ? PLT_SUMMARY_Q5 : PLT_SUMMARY_HDI_LOW),
          1e-12);
      ck_assert_double_eq_tol (
          ends.high, plt_mcmc_summary (run, variable, _i ? PLT_SUMMARY_Q95 : PLT_SUMMARY_HDI_HIGH),
          1e-12);
    }
}
END_TEST

START_TEST (merged_draws_keep_their_quantiles_even_beyond_the_range)
{
  g_autoptr (PltRanked) ranked = plt_ranked_new ((PltInterval){ 0.1, 0.9 }, true);

  for (size_t i = 0; i < 50000; i++)
    plt_ranked_add (ranked, &(double){ fmod ((double) i * G_SQRT2, 1) }, NULL, 1);
  plt_ranked_sort (ranked);
  for (int32_t i = 1; i < 20; i++)
    ck_assert_double_eq_tol (plt_ranked_quantile (ranked, i / 20.0), i / 20.0, 2e-4);
}
END_TEST

static double
normal_density (double x)
{
  return exp (-x * x / 2) / sqrt (2 * G_PI);
}

static double
true_density (size_t variable, double x)
{
  const double truths[] = { normal_density (x), 2 * normal_density (x), 1,
                            0.7 * normal_density (x) + 0.3 * normal_density (x - 160), 1.0 / 6 };

  return truths[variable];
}

START_TEST (densities_are_near_the_truth)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("tau", half_normal),
                     PLT_VARIABLE ("p", uniform), PLT_VARIABLE ("m", far_modes),
                     PLT_VARIABLE ("die", die)),
      LONG_CHAINS, PLT_LIST ("bounds", "p=0:1", "corner", "x,m"));
  g_autoptr (PltKeptDraws) draws = plt_kept_draws_new (run);

  for (size_t variable = 0; variable < 5; variable++)
    {
      g_autoptr (PltCurve) curve = plt_posterior_curve (run, draws, variable);
      g_autoptr (GArray) pieces = plt_curve_pieces (curve, 1);
      double error = 0, size = 0;

      for (size_t i = 0; i < curve->n_points; i++)
        {
          error += pow (curve->density[i] - true_density (variable, curve->x[i]), 2);
          size += pow (true_density (variable, curve->x[i]), 2);
        }
      ck_assert_msg (error / size < 0.002, "%zu: %g", variable, error / size);
      ck_assert (curve->is_bars == (variable == 4));
      ck_assert (variable == 2 || pieces->len == (variable == 3 ? 2 : 1));
    }
}
END_TEST

START_TEST (an_angle_is_cut_where_it_has_no_draws)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("delta", about_pi), PLT_VARIABLE ("north", about_north)),
      PLT_FOUR_CHAINS,
      PLT_LIST ("circular", "delta,north", "bounds", "north=0:360", "where",
                _i == 0 ? "" : "north<9 || north>351 || delta<9"));

  ck_assert_double_eq_tol (plt_mcmc_summary (run, 0, PLT_SUMMARY_MEAN), G_PI, 0.04);
  ck_assert_double_eq_tol (plt_mcmc_summary (run, 0, PLT_SUMMARY_SD), 0.4, 0.03);
  ck_assert_double_eq_tol (plt_mcmc_summary (run, 1, PLT_SUMMARY_MEAN), 0, 2);
  ck_assert_double_eq_tol (plt_mcmc_summary (run, 1, PLT_SUMMARY_SD), 20, 1.5);
  plt_assert_verdict (run, false, "No sign of trouble");
}
END_TEST

static const struct
{
  PltIntervalKind kind;
  double low, median, high;
  const char *tex;
} constraints[] = {
  { PLT_INTERVAL_HDI, 0.3071, 0.3153, 0.3226, "0.3153^{+0.0073}_{-0.0082}" },
  { PLT_INTERVAL_HDI, -1.001, -0.001, 0.999, "0.0\\pm 1.0" },
  { PLT_INTERVAL_HDI, 2.07e-9, 2.1e-9, 2.13e-9, "(2.100\\pm 0.030)\\times 10^{-9}" },
  { PLT_INTERVAL_HDI, 11111, 12345, 13579, "12300\\pm 1200" },
  { PLT_INTERVAL_HDI, 2, 1, 3, "[2.00, 3.00]" },
  { PLT_INTERVAL_UPPER_LIMIT, 0, 0.7, 1.9712, "<1.97" },
};

START_TEST (a_constraint_has_two_digits_of_its_error)
{
  g_autofree char *tex = plt_constraint_to_tex (
      (PltCredibleInterval){
          0.68, constraints[_i].kind, { constraints[_i].low, constraints[_i].high } },
      constraints[_i].median);

  ck_assert_str_eq (tex, constraints[_i].tex);
}
END_TEST

START_TEST (names_stay_text_in_latex)
{
  g_autoptr (GString) latex = g_string_new (NULL);

  plt_latex_append_text (latex, "\\input{a_b} 5%&<σ");
  ck_assert (!plt_latex_append_formula (latex, "\\input{secret}"));
  ck_assert (plt_latex_append_formula (latex, "\\Omega_{\\rm m}%"));
  ck_assert_str_eq (latex->str, "\\textbackslash{}input\\{a\\_b\\} 5\\%\\&\\textless{}"
                                "\\ensuremath{\\sigma }${\\Omega _{\\mathrm{m}}\\%}$");
}
END_TEST

/* A standard normal times N(1, 1) is N(0.5, 0.5). */
START_TEST (a_reweighted_posterior_answers_questions_alike_in_a_team)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a"), PLT_SOUND ("b")), LONG_CHAINS,
                            PLT_LIST ("reweight", "-0.5*(a-1)^2", "probability", "a>0; b>9",
                                      "burn-in", "0.1", "device", _i == 0 ? "cpu" : "cpu:0,0"));
  g_autoptr (PltTable) answers = plt_test_output ("probabilities.csv");
  const double p = plt_test_cell (answers, "a>0", "probability");
  const double mcse = plt_test_cell (answers, "a>0", "mcse");

  ck_assert_double_eq_tol (plt_mcmc_summary (run, 0, PLT_SUMMARY_MEAN), 0.5, 0.03);
  ck_assert_double_eq_tol (p, PHI (sqrt (0.5)), 3 * mcse);
  ck_assert (mcse > 0.003 && mcse < 0.007);
  ck_assert_double_eq (plt_test_cell (answers, "a>0", "odds"), p / (1 - p));
  ck_assert_double_lt (plt_record_metric (run->record, "pareto_k"), 0.5);
  plt_assert_notice (run, "No draw meets b>9");
  plt_assert_verdict (run, false, "No sign of trouble");
}
END_TEST

START_TEST (heavy_weights_are_not_trusted)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a")), PLT_FOUR_CHAINS,
                                                 PLT_LIST ("reweight", "a^2"));

  plt_assert_notice (run, "The reweighting cannot be trusted");
  plt_assert_verdict (run, true, "");
}
END_TEST

START_TEST (the_pareto_shape_is_recovered)
{
  const size_t n = 20000;
  g_autofree double *logs = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    logs[i] = -0.8 * log (((double) (i * 7919 % n) + 0.5) / (double) n);
  ck_assert_double_eq_tol (plt_pareto_smooth (logs, n, 1), 0.8, 0.02);
}
END_TEST

START_TEST (each_chain_has_its_own_burn_in)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", place)), PLT_FOUR_CHAINS,
      PLT_LIST ("burn-in-draws", "100,9999,0,300", "skip-chains", "2", "burn-in", "0.1"));
  const double burned[] = { 100, 50, 300 };

  for (size_t chain = 0; chain < 3; chain++)
    ck_assert_double_eq_tol (plt_mcmc_by_chain (run, chain, PLT_BY_CHAIN_MEAN),
                             (burned[chain] + 499) / 2, 1e-6);
}
END_TEST

static const struct
{
  const char *key, *value, *message;
} refusals[] = {
  { "burn-in-draws", "500", "leaves nothing of chain 1" },
  { "burn-in-draws", "1,2", "has 2 numbers, but the chains are 4" },
  { "bounds", "y=0:", "no variable is called “y”" },
  { "circular", "y", "no variable is called “y”" },
  { "probability", "y>0", "--probability" },
  { "reweight", "log(x)", "is NaN for a draw of chain 1" },
};

START_TEST (a_question_that_the_draws_cannot_answer_is_refused)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"),
                    PLT_LIST (plt_write_made_up (PLT_VARIABLES (PLT_SOUND ("x")), PLT_FOUR_CHAINS)),
                    PLT_LIST (refusals[_i].key, refusals[_i].value));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, refusals[_i].message);
}
END_TEST

/* Observations of N(mu, 1) with a flat prior: leaving one out predicts it as a normal about the
 * mean of the others, with variance n / (n - 1). The second model has mu 1 too high. */
START_TEST (loo_equals_the_exact_one_of_a_normal_mean)
{
  static const double observed[] = { -1, -0.6, -0.4, -0.2, 0, 0.1, 0.3, 0.5, 0.6, 0.7 };
  const double n = G_N_ELEMENTS (observed), variance = n / (n - 1);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);

  for (int32_t shift = 1; shift >= 0; shift--)
    {
      g_autoptr (GString) terms = g_string_new (NULL);

      for (size_t i = 0; i < G_N_ELEMENTS (observed); i++)
        g_string_append_printf (terms, "log_lik.y%zu=-(%d+z/sqrt(10)-(%s))^2/2-log(2*pi)/2;", i,
                                shift, plt_format_exact (observed[i]).text);
      g_ptr_array_add (runs,
                       plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("z")), LONG_CHAINS,
                                             PLT_LIST ("derive", terms->str, "variables", "z",
                                                       "device", _i == 0 ? "cpu" : "cpu:0,0")));
    }

  g_autoptr (PltTable) loo = plt_test_output ("loo.csv");
  g_autoptr (PltMatrix) compared = plt_loo_compare ((const PltRun *const *) runs->pdata, 2);
  ck_assert_uint_eq (loo->n_rows, G_N_ELEMENTS (observed));
  for (size_t i = 0; i < loo->n_rows; i++)
    ck_assert_double_eq_tol (plt_test_column (loo, "elpd")[i],
                             log (normal_density (observed[i] * sqrt (variance)) / sqrt (variance)),
                             0.015);
  ck_assert_double_eq_tol (
      plt_matrix_row (compared, 0)[0],
      plt_record_metric (((PltRun *) runs->pdata[1])->record, "elpd_loo")
          - plt_record_metric (((PltRun *) runs->pdata[0])->record, "elpd_loo"),
      1e-9);
  ck_assert_double_gt (plt_matrix_row (compared, 0)[0], 2 * plt_matrix_row (compared, 0)[1]);
  ck_assert_double_eq (plt_matrix_row (compared, 1)[0], 0);
}
END_TEST

/* The figures are those of ArviZ 0.23. */
START_TEST (loo_of_eight_schools_equals_that_of_arviz)
{
  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (plt_test_shared_path ("data/mcmc/netcdf/centered_eight.nc")),
                         PLT_LIST ("log-likelihood", "true"));

  ck_assert_double_eq_tol (plt_record_metric (run->record, "elpd_loo"), -30.7645762, 1e-6);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_posterior_at_its_bound_has_a_limit, 1);
  plt_test_add (intervals_at_90_percent_are_those_of_the_summary, 2);
  plt_test_add (merged_draws_keep_their_quantiles_even_beyond_the_range, 1);
  plt_test_add (densities_are_near_the_truth, 1);
  plt_test_add (an_angle_is_cut_where_it_has_no_draws, 2);
  plt_test_add (a_constraint_has_two_digits_of_its_error, G_N_ELEMENTS (constraints));
  plt_test_add (names_stay_text_in_latex, 1);
  plt_test_add (a_reweighted_posterior_answers_questions_alike_in_a_team, 2);
  plt_test_add (heavy_weights_are_not_trusted, 1);
  plt_test_add (the_pareto_shape_is_recovered, 1);
  plt_test_add (each_chain_has_its_own_burn_in, 1);
  plt_test_add (a_question_that_the_draws_cannot_answer_is_refused, G_N_ELEMENTS (refusals));
  plt_test_add (loo_equals_the_exact_one_of_a_normal_mean, 2);
  plt_test_add_with_real_data (loo_of_eight_schools_equals_that_of_arviz, 1);
}
