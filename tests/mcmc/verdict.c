/* What a run says of chains whose faults are known, because they were put there. */
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"

#include <float.h>
#include <math.h>

PLT_DRAW (constant, 0.1)
PLT_DRAW (stuck_in_third, chain == 2 ? 0.25 : noise)
PLT_DRAW (constant_by_chain, (double) chain)
PLT_DRAW (shifted_in_second, chain == 1 ? noise + 5 : noise)
PLT_DRAW (two_camps, chain < 2 ? noise + 5 : noise)
PLT_DRAW (drifting, noise + (double) draw / 100)
PLT_DRAW (one_nan, chain == 1 && draw == 7 ? NAN : noise)
PLT_DRAW (one_infinity, chain == 1 && draw == 7 ? INFINITY : noise)
PLT_DRAW (ulps_apart, 1 + DBL_EPSILON * round (2 * fabs (noise)))
PLT_DRAW (coin, noise > 0.5)
PLT_DRAW (alternating, (draw % 2 == 0 ? 1 : -1) + 1e-3 * noise)
PLT_DRAW (late_arrival, draw < 90 ? noise + 10 : noise)
PLT_DRAW (rarely, draw % 100 == 99)

static const struct
{
  PltMadeUpDraw draw;
  const char *finding, *verdict;
  bool warns;
} faults[] = {
  { NULL, "OK", "No sign of trouble: R-hat is at most 1.00", false },
  { constant, "Fixed or stuck", "No sign of trouble", false },
  { ulps_apart, "OK", "No sign of trouble", false },
  { coin, "OK; ties leave no tail ESS", "No sign of trouble", false },
  { stuck_in_third, "Chain 3 is stuck", "Not converged: chain 3 never moves in odd; check", true },
  { constant_by_chain, "Chain 1 is stuck", "Not converged: chain 1 never moves in odd", true },
  { shifted_in_second, "Chain 2 is astray", "chain 2 disagrees with the others on odd", true },
  { two_camps, "Chains settled apart", "more draws are unlikely to help", true },
  { drifting, "Not mixed", "Not converged: the chains disagree on odd (R-hat 1.", true },
  { one_nan, "Has NaN", "there is NaN in odd", true },
  { one_infinity, "Has infinities", "there is an infinity in odd", true },
};

START_TEST (a_fault_is_named_and_harms_no_other_variable)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("odd", faults[_i].draw), PLT_SOUND ("b")),
      PLT_FOUR_CHAINS, NULL);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");

  plt_assert_finding ("odd", faults[_i].finding);
  plt_assert_contains (run->record->verdict, faults[_i].verdict);
  ck_assert_int_eq (run->record->has_warnings, faults[_i].warns);
  plt_assert_finding ("a", "OK");
  plt_assert_finding ("b", "OK");
  for (size_t i = 1; i < summary->n_columns; i++)
    ck_assert_double_finite (summary->columns[i].numbers[0] + summary->columns[i].numbers[2]);
}
END_TEST

START_TEST (only_constants_give_nothing_to_judge)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("c", constant)), PLT_FOUR_CHAINS, NULL);

  plt_assert_contains (run->record->verdict, "Nothing to judge");
  ck_assert (run->record->has_warnings);
  plt_assert_notice (run, "1 variable never changes");
}
END_TEST

START_TEST (a_single_chain_gets_a_split_rhat)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("x", drifting)), PLT_LENGTHS (500), NULL);

  ck_assert_double_gt (plt_record_metric (run->record, "max_rhat"), 1.1);
  plt_assert_contains (run->record->verdict, "the chain's halves disagree on x");
}
END_TEST

/* Their sums of autocorrelations are negative, which a naive ESS passes on. */
START_TEST (no_ess_is_negative)
{
  const size_t lengths[] = { 6, 7, 11, 20, 500 };
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("flip", alternating), { "anti", NULL, -0.95 }),
      PLT_LENGTHS (lengths[_i], lengths[_i]), NULL);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  g_autoptr (PltTable) by_chain = plt_test_output ("by_chain.csv");

  for (size_t row = 0; row < summary->n_rows; row++)
    {
      ck_assert_double_gt (plt_test_column (summary, "ess_bulk")[row], 0);
      ck_assert_double_gt (plt_test_column (summary, "ess_tail")[row], 0);
    }
  for (size_t row = 0; row < by_chain->n_rows; row++)
    {
      ck_assert (!(plt_test_column (by_chain, "ess_spectral")[row] < 0));
      ck_assert (!(plt_test_column (by_chain, "tau_sokal")[row] <= 0));
    }
}
END_TEST

START_TEST (following_the_advice_passes)
{
  const PltMadeUp *slow = PLT_VARIABLES ({ "slow", NULL, 0.9 });
  g_autoptr (PltRun) run = plt_diagnose_made_up (slow, PLT_FOUR_CHAINS, NULL);
  const double n_more = plt_record_metric (run->record, "more_draws");

  /* Its autocorrelation time is 19, so an ESS of 400 takes 1,900 draws a chain. */
  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "more draws a chain");
  ck_assert_double_gt (n_more, 1400 / 3.0);
  ck_assert_double_lt (n_more, 1400 * 3.0);

  const size_t length = 2 * (500 + (size_t) n_more);
  g_autoptr (PltRun) longer =
      plt_diagnose_made_up (slow, PLT_LENGTHS (length, length, length, length), NULL);
  ck_assert_msg (!longer->record->has_warnings, "%s", longer->record->verdict);
}
END_TEST

START_TEST (the_worst_variables_are_named_first)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("fine"), PLT_VARIABLE ("lp__", two_camps),
                     PLT_VARIABLE ("a", two_camps), PLT_VARIABLE ("b", two_camps),
                     PLT_VARIABLE ("c", two_camps), { "slow", NULL, 0.9 }),
      PLT_FOUR_CHAINS, NULL);

  plt_assert_contains (run->record->verdict, " and 1 more (R-hat");
  ck_assert_ptr_null (strstr (run->record->verdict, "lp__"));
  ck_assert_double_eq (plt_record_metric (run->record, "flagged"), 5);
}
END_TEST

/* The transient lasts 18 % of each chain, and a quarter is added. A burn-in that hides it must not
 * change the answer. */
START_TEST (burn_in_is_suggested_and_never_applied)
{
  const PltMadeUp *variables = PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("late", late_arrival));
  g_autoptr (PltRun) run = plt_diagnose_made_up (variables, PLT_FOUR_CHAINS, NULL);

  ck_assert_double_eq (plt_record_metric (run->record, "suggested_burn_in"), 0.25);
  ck_assert_double_eq (plt_record_metric (run->record, "draws"), 2000);
  plt_assert_contains (run->record->verdict, "try a burn-in of 25 %");

  g_autoptr (PltRun) burned =
      plt_diagnose_made_up (variables, PLT_FOUR_CHAINS, PLT_LIST ("burn-in", "0.3"));
  ck_assert_double_eq (plt_record_metric (burned->record, "suggested_burn_in"), 0.25);
  ck_assert_double_eq (plt_record_metric (burned->record, "draws"), 1400);
  ck_assert (!burned->record->has_warnings);
}
END_TEST

START_TEST (a_one_row_chain_is_named_and_can_be_left_out)
{
  const size_t *lengths = PLT_LENGTHS (500, 1, 400);
  g_autoptr (PltRun) run = plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a")), lengths, NULL);

  plt_assert_contains (run->record->verdict, "the shortest chain has 1 draw;");
  plt_assert_notice (run, "Chain 2 (draws.csv, chain 2) has only 1 draw.");
  plt_assert_finding ("a", "Too few draws");

  g_autoptr (PltRun) rest = plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a")), lengths,
                                                  PLT_LIST ("skip-chains", "2"));
  ck_assert (!rest->record->has_warnings);
  plt_assert_notice (rest, "use the last 400 draws of each");
}
END_TEST

START_TEST (divergences_are_a_warning_by_themselves)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("divergent__", rarely)),
                            PLT_FOUR_CHAINS, PLT_LIST ("burn-in", "0.2"));

  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "The chains agree, but 16 draws diverged; raise");
}
END_TEST

START_TEST (the_sampler_s_limits_are_checked)
{
  g_autoptr (GString) text = g_string_new (
      "# stan_version_major = 2\n#   max_depth = 4\nx,accept_stat__,treedepth__,energy__\n");

  for (int32_t i = 0; i < 100; i++)
    g_string_append_printf (text, "%d,0.%d,%d,%d\n", i * 37 % 100, 7 + i % 2, 1 + i % 4, i);

  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (plt_test_write ("stan.csv", text->str)), NULL);
  ck_assert_double_eq_tol (plt_record_metric (run->record, "acceptance"), 0.75, 1e-12);
  ck_assert_double_eq_tol (plt_record_metric (run->record, "min_ebfmi"), 12.0 / (100 * 101), 1e-12);
  plt_assert_notice (run, "25 draws hit the tree depth limit");
  plt_assert_notice (run, "E-BFMI is only 0.0012");
}
END_TEST

START_TEST (the_example_has_one_chain_astray)
{
  const PltKind *kind = plt_kind_find ("mcmc");
  g_autofree char *path = plt_example_unpack (kind, kind->examples, NULL);
  g_autoptr (PltRun) run = plt_test_diagnose (PLT_LIST (path), kind->examples->settings);
  g_autoptr (PltRun) rest =
      plt_test_diagnose (PLT_LIST (path), PLT_LIST ("burn-in", "0.2", "skip-chains", "4"));

  plt_assert_contains (run->record->verdict, "chain 4 disagrees with the others on position");
  ck_assert_msg (!rest->record->has_warnings, "%s", rest->record->verdict);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_fault_is_named_and_harms_no_other_variable, G_N_ELEMENTS (faults));
  plt_test_add (only_constants_give_nothing_to_judge, 1);
  plt_test_add (a_single_chain_gets_a_split_rhat, 1);
  plt_test_add (no_ess_is_negative, 5);
  plt_test_add (following_the_advice_passes, 1);
  plt_test_add (the_worst_variables_are_named_first, 1);
  plt_test_add (burn_in_is_suggested_and_never_applied, 1);
  plt_test_add (a_one_row_chain_is_named_and_can_be_left_out, 1);
  plt_test_add (divergences_are_a_warning_by_themselves, 1);
  plt_test_add (the_sampler_s_limits_are_checked, 1);
  plt_test_add (the_example_has_one_chain_astray, 1);
}
