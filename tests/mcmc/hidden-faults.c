/* Faults that the table's R-hat and ESS do not show, and sound chains that resemble them. */
#include "base/format.h"
#include "math/random.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/results.h"

#define ON_DEVICE PLT_LIST ("device", plt_test_device_key ())

static double
noise_of_seed (uint64_t seed, size_t draw)
{
  return plt_random_normal ((PltRandom){ 77 + seed, PLT_RANDOM_TEST }, draw);
}

PLT_DRAW (zero, 0)
PLT_DRAW (one, 1)
PLT_DRAW (infinite, INFINITY)
PLT_DRAW (zero_in_third, chain == 2 ? 0 : noise)
PLT_DRAW (refusing_in_third, chain == 2 ? 0 : 0.8)

static const struct
{
  PltMadeUp variables[4];
  const char *verdict;
  bool warns;
} standstills[] = {
  { { PLT_VARIABLE ("accept_stat__", zero), PLT_VARIABLE ("mu", one), PLT_SOUND ("y_rep") },
    "the sampler never moved, as no proposal was accepted",
    true },
  { { PLT_VARIABLE ("lp__", one), PLT_VARIABLE ("mu", one), PLT_SOUND ("y_rep") },
    "the log density never changes, so either the sampler never moved",
    true },
  { { PLT_VARIABLE ("LogL", one), PLT_VARIABLE ("mu", one) },
    "the sampler never moved, as no parameter ever changes",
    true },
  { { PLT_SOUND ("lp__"), PLT_VARIABLE ("mu", one) }, "no parameter ever changes", true },
  { { PLT_VARIABLE ("accept_stat__", refusing_in_third), PLT_SOUND ("y_rep") },
    "chain 3 never moved",
    true },
  { { PLT_VARIABLE ("lp__", zero_in_third), PLT_SOUND ("y_rep") }, "chain 3 never moved", true },
  { { PLT_SOUND ("mu"), PLT_VARIABLE ("sigma", infinite) }, "there is an infinity in sigma", true },
  { { PLT_VARIABLE ("prior", one), PLT_SOUND ("mu") }, "That covers 1 of the 2 variables", false },
  { { PLT_VARIABLE ("likelihood", zero), PLT_SOUND ("posterior"), PLT_SOUND ("mu") },
    "No sign of trouble",
    false },
};

START_TEST (a_sampler_that_never_moved_is_told_from_a_fixed_variable)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (standstills[_i].variables, PLT_FOUR_CHAINS, NULL);

  plt_assert_verdict (run, standstills[_i].warns, standstills[_i].verdict);
}
END_TEST

PLT_DRAW (all_alike, noise_of_seed (0, draw))
PLT_DRAW (last_like_second, noise_of_seed (chain == 3 ? 1 : chain, draw))
PLT_DRAW (merging, chain == 0 && draw < 100 ? noise : noise_of_seed (chain == 2 ? 0 : chain, draw))
PLT_DRAW (shifted, chain == 2 ? noise_of_seed (0, draw + 130) : noise_of_seed (chain, draw))
PLT_DRAW (coins_alike, noise_of_seed (chain == 3 ? 1 : chain, draw) > 0)

static const struct
{
  PltMadeUpDraw draw;
  size_t lengths[5];
  const char *verdict, *finding;
} copies[] = {
  { all_alike,
    { 500, 500, 500, 500 },
    "chains 1 and 2 are identical in x, and 2 more chains are copies",
    "Chain 2 is a copy" },
  { last_like_second,
    { 500, 700, 600, 400 },
    "chains 2 and 4 are identical in x;",
    "Chain 4 is a copy" },
  { merging, { 500, 500, 500 }, "chains 1 and 3 are identical in x;", "Chain 3 is a copy" },
  { shifted, { 500, 500, 300 }, "chains 1 and 3 are identical in x;", "Chain 3 is a copy" },
  { coins_alike,
    { 500, 500, 500, 500 },
    "chains 2 and 4 are identical in x;",
    "Chain 4 is a copy" },
};

START_TEST (identical_chains_are_named)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("x", copies[_i].draw), PLT_SOUND ("y")),
                            copies[_i].lengths, PLT_LIST ("burn-in", "0.1"));

  plt_assert_verdict (run, true, copies[_i].verdict);
  plt_assert_finding ("x", copies[_i].finding);
}
END_TEST

/* The second is no transient, as the chain starts well. */
PLT_DRAW (off_at_first, noise + 1.2 * (chain == 0 && draw < 1000))
PLT_DRAW (off_for_a_while, noise + 1.2 * (chain == 0 && draw > 100 && draw < 1000))

START_TEST (a_short_chain_does_not_hide_a_bad_one)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", _i == 0 ? off_at_first : off_for_a_while), PLT_SOUND ("y")),
      PLT_LENGTHS (2000, 2000, 2000, 1000), ON_DEVICE);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  g_autoptr (PltTable) findings = plt_test_output ("findings.csv");
  const double rhat = plt_test_cell (findings, "x", "rhat_judged");
  g_autofree char *quoted =
      g_strconcat (plt_format_rounded (rhat, 4).text, " over all draws", NULL);

  ck_assert_double_lt (plt_test_cell (summary, "x", "rhat"), 1.01);
  ck_assert_double_eq_tol (rhat, 1.08, 0.02);
  plt_assert_verdict (run, true, quoted);
  plt_assert_finding ("x", _i == 0 ? "Needs more burn-in" : "High R-hat (all draws)");
  plt_assert_finding ("y", "OK");
}
END_TEST

PLT_DRAW (seventh_off, noise + 1.5 * (chain == 6))
PLT_DRAW (seventh_wide, noise *(chain == 6 ? 4 : 1))
PLT_DRAW (seventh_stuck, chain == 6 ? 0.7 : noise)
PLT_DRAW (all_drifting, noise + (double) draw / 100)
PLT_DRAW (all_spreading, noise *(0.5 + (double) draw / 100))
PLT_DRAW (one_start, noise + 2.5 * exp ((double) draw / -2))

static const struct
{
  PltMadeUpDraw draw;
  const char *verdict;
} crowds[] = {
  { seventh_off, "chain 7 disagrees with the others on x (by " },
  { seventh_wide, "chain 7 disagrees with the others on x (by " },
  { seventh_stuck, "chain 7 never moves in x" },
  { all_drifting, "Not converged" },
  { all_spreading, "Not converged" },
  { one_start, "a transient at the start biases x" },
};

START_TEST (a_fault_among_many_short_chains_is_found)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("x", crowds[_i].draw), PLT_SOUND ("y")),
                            plt_equal_lengths (128, 100), ON_DEVICE);

  plt_assert_verdict (run, true, crowds[_i].verdict);
  plt_assert_finding ("y", "OK");
}
END_TEST

PLT_DRAW (briefly_drifting, noise + (double) draw / 20)

/* Halves of ten draws leave R-hat little power, but the chains together show a drift that they
 * share. */
START_TEST (very_short_chains_pass_unless_they_drift)
{
  const size_t *lengths = plt_equal_lengths (512, 20);
  g_autoptr (PltRun) sound = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), { "y", NULL, 0.3 }, { "z", NULL, -0.5 }), lengths, ON_DEVICE);
  g_autoptr (PltRun) drifting = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", briefly_drifting)), lengths, ON_DEVICE);

  plt_assert_verdict (sound, false, "No sign of trouble");
  for (size_t i = 0; i < sound->record->notices->len; i++)
    ck_assert_ptr_null (strstr (sound->record->notices->pdata[i], "drift"));
  ck_assert_double_eq (plt_record_metric (sound->record, "suggested_burn_in"), 0);
  plt_assert_verdict (drifting, true, "Not converged");
}
END_TEST

PLT_DRAW (far_start, noise + (chain == 1 ? 30 * exp ((double) draw / -3) : 0))
PLT_DRAW (near_start, noise + (chain == 1 && draw == 0 ? 25 : 0))

/* Ranks hardly notice a few wild draws, which the mean and the sd do. */
START_TEST (a_transient_that_biases_the_table_does_not_pass)
{
  const PltMadeUp *variables = PLT_VARIABLES (PLT_VARIABLE ("x", _i == 0 ? far_start : near_start));
  g_autoptr (PltRun) run = plt_diagnose_made_up (variables, PLT_FOUR_CHAINS, NULL);

  ck_assert_double_lt (plt_record_metric (run->record, "max_rhat"), 1.01);
  plt_assert_verdict (run, true, "a transient at the start biases x");
  plt_assert_finding ("x", "Needs more burn-in");

  const double suggested = plt_record_metric (run->record, "suggested_burn_in");
  g_autoptr (PltRun) burned = plt_diagnose_made_up (
      variables, PLT_FOUR_CHAINS, PLT_LIST ("burn-in", plt_format_exact (suggested).text));
  ck_assert_double_le (suggested, 0.1);
  plt_assert_verdict (burned, false, "No sign of trouble");
}
END_TEST

START_TEST (the_example_s_transient_is_seen)
{
  const PltKind *kind = plt_kind_find ("mcmc");
  g_autofree char *path = plt_example_unpack (kind, kind->examples, NULL);
  g_autoptr (PltRun) run = plt_test_diagnose (PLT_LIST (path), NULL);
  g_autoptr (PltRun) burned = plt_test_diagnose (PLT_LIST (path), kind->examples->settings);

  plt_assert_verdict (run, true, "try a burn-in of 15 %");
  ck_assert_double_eq (plt_record_metric (burned->record, "suggested_burn_in"), 0.15);
}
END_TEST

PLT_DRAW (joined, noise + 20 * exp ((double) (draw % 500) / -10))
PLT_DRAW (joined_from_anywhere,
          noise + 20 * noise_of_seed (9, draw / 500) * exp ((double) (draw % 500) / -10))
PLT_DRAW (joined_once, noise + (draw >= 7000 ? 40 * exp ((double) (draw - 7000) / -5) : 0))
PLT_DRAW (joined_and_quick, noise + 30 * pow (0.25, (double) (draw % 1000)))
PLT_DRAW (joined_to_itself, noise_of_seed (0, draw % 3000))
PLT_DRAW (stalling, draw >= 4000 && draw < 4300 ? 0.05 : noise)

static const struct
{
  PltMadeUpDraw draw;
  const char *verdict;
} single_chains[] = {
  { joined, "seems to start again part-way, which biases x (by " },
  { joined_from_anywhere, "seems to start again part-way, which biases x (by " },
  { joined_once, "seems to start again part-way, which biases x (by " },
  { joined_and_quick, "seems to start again part-way, which biases x (by " },
  { joined_to_itself, "chain 1 repeats its own draws of x" },
  { stalling, "sticks in x (for 300 draws, in chain 1)" },
};

START_TEST (a_fault_within_a_chain_is_found)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("x", single_chains[_i].draw), PLT_SOUND ("y")),
      PLT_LENGTHS (20000), PLT_LIST ("burn-in", "0.2"));

  plt_assert_verdict (run, true, single_chains[_i].verdict);
  plt_assert_finding ("y", "OK");
}
END_TEST

/* An autoregression with Cauchy shocks, which is not reversible. */
static double
leaping (size_t chain, size_t draw, double noise)
{
  double sum = 0;

  for (size_t i = draw; i < draw + 30; i++)
    sum = 0.7 * sum + noise_of_seed (1, i) / noise_of_seed (2, i);
  return sum;
}

PLT_DRAW (lognormal, exp (2 * noise))
PLT_DRAW (reciprocal, 1 / noise)
PLT_DRAW (rare_mode, noise + 30 * (noise_of_seed (3, draw) > 3))
PLT_DRAW (mostly_at_bound, fmax (noise, 1.5))

START_TEST (heavy_tails_and_ties_are_no_restarts_or_stalls)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("a", leaping), { "b", lognormal, 0.8 }, { "c", reciprocal, 0.8 },
                     PLT_VARIABLE ("d", rare_mode), { "e", mostly_at_bound, 0.8 }),
      PLT_LENGTHS (10000), NULL);

  plt_assert_verdict (run, false, "No sign of trouble");
}
END_TEST

PLT_DRAW (overflowing, draw % 3 == 0 ? noise : 77770 + (double) (draw % 5))

START_TEST (a_variable_that_was_not_read_keeps_a_run_from_passing)
{
  g_autofree char *text = NULL;

  ck_assert (g_file_get_contents (
      plt_write_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("y", overflowing)),
                         PLT_FOUR_CHAINS),
      &text, NULL, NULL));

  g_autoptr (GString) damaged = g_string_new (text);
  g_string_replace (damaged, ",7777", ",error ", 0);

  const char *path = plt_test_write ("damaged.csv", damaged->str);
  g_autoptr (PltRun) run = plt_test_diagnose (PLT_LIST (path), NULL);
  g_autoptr (PltRun) chosen = plt_test_diagnose (PLT_LIST (path), PLT_LIST ("variables", "x"));
  plt_assert_verdict (run, true, "some variables could not be read");
  plt_assert_verdict (chosen, false, "No sign of trouble");
}
END_TEST

PLT_DRAW (narrower_in_last, noise *(chain == 3 ? 0.55 : 1))
PLT_DRAW (a_little_off, noise + 0.45 * (chain == 3))
PLT_DRAW (far_off, noise + 3 * (chain >= 2))
PLT_DRAW (farther_off, noise + 6 * (chain >= 2))

/* In each pair the second is the worse by the figure that is quoted. */
static const struct
{
  PltMadeUp variables[3];
  const char *before, *column;
  int32_t n_digits;
} pairs[] = {
  { { PLT_VARIABLE ("a", a_little_off), PLT_VARIABLE ("b", narrower_in_last) },
    "for b and a (up to ",
    "rhat",
    4 },
  { { PLT_VARIABLE ("a", far_off), PLT_VARIABLE ("lp__", farther_off) },
    "on lp__ and a (R-hat up to ",
    "rhat",
    4 },
  { { { "a", NULL, 0.75 }, { "b", NULL, 0.85 } }, "for b and a (down to ", "ess_bulk", 3 },
};

START_TEST (the_worst_figure_is_quoted)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (pairs[_i].variables, PLT_FOUR_CHAINS, NULL);
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");
  const double worst = plt_test_column (summary, pairs[_i].column)[1];
  g_autofree char *want = g_strconcat (
      pairs[_i].before,
      plt_format_rounded (worst > 10 ? floor (worst) : worst, pairs[_i].n_digits).text, ")", NULL);

  plt_assert_verdict (run, true, want);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_sampler_that_never_moved_is_told_from_a_fixed_variable,
                G_N_ELEMENTS (standstills));
  plt_test_add (identical_chains_are_named, G_N_ELEMENTS (copies));
  plt_test_add_for_jobs (a_short_chain_does_not_hide_a_bad_one, 2, false);
  plt_test_add_for_jobs (a_fault_among_many_short_chains_is_found, G_N_ELEMENTS (crowds), false);
  plt_test_add_for_jobs (very_short_chains_pass_unless_they_drift, 1, false);
  plt_test_add (a_transient_that_biases_the_table_does_not_pass, 2);
  plt_test_add (a_fault_within_a_chain_is_found, G_N_ELEMENTS (single_chains));
  plt_test_add (heavy_tails_and_ties_are_no_restarts_or_stalls, 1);
  plt_test_add (a_variable_that_was_not_read_keeps_a_run_from_passing, 1);
  plt_test_add (the_example_s_transient_is_seen, 1);
  plt_test_add (the_worst_figure_is_quoted, G_N_ELEMENTS (pairs));
}
