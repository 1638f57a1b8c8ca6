/* Derived variables, and the draws that meet a condition. */
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"

#include <math.h>

PLT_DRAW (starts_far, draw < 100 ? 50 + noise : noise)
PLT_DRAW (last_astray, chain == 3 ? 20 + noise : noise)
PLT_DRAW (last_often_astray, chain == 3 && draw % 50 < 25 ? 20 + noise : noise)
PLT_DRAW (diverges_early, draw < 10)

/* The burn-in is a fifth of each whole chain, of which the condition would keep far more. */
START_TEST (the_results_are_of_the_draws_kept_after_the_burn_in)
{
  const char *path = plt_write_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", starts_far), PLT_SOUND ("y")), PLT_FOUR_CHAINS);
  g_autoptr (PltTable) file = plt_test_table (path);
  g_autoptr (PltRun) run = plt_test_diagnose (
      PLT_LIST (path), PLT_LIST ("burn-in", "0.2", "derive", "s=x+y; l=log(x)", "where", "x>0"));
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  const double *x = plt_test_column (file, "x"), *y = plt_test_column (file, "y");
  double n = 0, sum = 0, sum_of_logs = 0;

  for (size_t row = 0; row < file->n_rows; row++)
    if (row % 500 >= 100 && x[row] > 0)
      {
        n++;
        sum += x[row] + y[row];
        sum_of_logs += log (x[row]);
      }
  ck_assert_double_eq (plt_record_metric (run->record, "draws"), n);
  plt_assert_within (plt_test_cell (summary, "s", "mean"), sum / n, 1e-12, "s", "mean");
  plt_assert_within (plt_test_cell (summary, "l", "mean"), sum_of_logs / n, 1e-12, "l", "mean");
  plt_assert_notice (run, "of the 1,600 draws after the burn-in");
  plt_assert_verdict (run, false, "No sign of trouble");
}
END_TEST

START_TEST (weights_are_cut_with_their_draws)
{
  const char *path =
      plt_test_write ("draws.csv", "x,.log_weight\n1,0\n-3,-0.1\n4,-0.69314718055994531\n-1,-2\n");
  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (path), PLT_LIST ("where", "x>0", "burn-in", "0"));
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");

  plt_assert_within (plt_test_cell (summary, "x", "mean"), 2, 1e-12, "x", "mean");
}
END_TEST

START_TEST (a_cut_hides_no_chain_that_is_astray)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", _i == 0 ? last_astray : last_often_astray)),
      PLT_FOUR_CHAINS, PLT_LIST ("where", "x<10"));

  plt_assert_verdict (run, true,
                      _i == 0 ? "chain 4 has no draw that meets"
                              : "before the cut R-hat is too high for x");
}
END_TEST

START_TEST (a_cut_hides_no_divergence)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("divergent__", diverges_early)),
      PLT_FOUR_CHAINS, PLT_LIST ("where", "divergent__==0"));

  ck_assert_double_eq (plt_record_metric (run->record, "draws"), 1960);
  plt_assert_verdict (run, true, "40 draws diverged");
}
END_TEST

START_TEST (what_is_not_a_number_is_not_passed)
{
  const PltMadeUp *variables = PLT_VARIABLES (PLT_SOUND ("x"));
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      variables, PLT_FOUR_CHAINS,
      PLT_LIST (_i == 0 ? "derive" : "where", _i == 0 ? "l=log(x)" : "log(x)<9"));

  if (_i == 0)
    plt_assert_verdict (run, true, "there is NaN in l");
  else
    plt_assert_notice (run, "--where is NaN for");
}
END_TEST

START_TEST (a_cut_by_chain_is_told_of_the_flag_for_it)
{
  const char *path = plt_write_made_up (PLT_VARIABLES (PLT_SOUND ("x")), PLT_FOUR_CHAINS);
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (path), PLT_LIST ("where", "chain>1"));

  ck_assert_ptr_nonnull (strstr (run->record->verdict, "--skip-chains"));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_cut_by_chain_is_told_of_the_flag_for_it, 1);
  plt_test_add (the_results_are_of_the_draws_kept_after_the_burn_in, 1);
  plt_test_add (weights_are_cut_with_their_draws, 1);
  plt_test_add (a_cut_hides_no_chain_that_is_astray, 2);
  plt_test_add (a_cut_hides_no_divergence, 1);
  plt_test_add (what_is_not_a_number_is_not_passed, 2);
}
