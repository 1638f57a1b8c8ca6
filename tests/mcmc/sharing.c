/* A run that is shared among a team, or held to a memory limit, gives what a plain run does. */
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/results.h"

#define N_WIDE_VARIABLES 60
#define N_WIDE_DRAWS 8000

PLT_DRAW (constant, 3)
PLT_DRAW (astray, noise + (chain == 1))
PLT_DRAW (positive, exp (noise / 2))
PLT_DRAW (late, noise + (draw < 10 ? 20 : 0))

static void
compare_matrices (const PltRun *run, const PltRun *model, const char *name)
{
  const PltMatrix *got = plt_run_matrix (run, name), *want = plt_run_matrix (model, name);

  ck_assert_uint_eq (got->n_rows, want->n_rows);
  ck_assert_msg (
      memcmp (got->values, want->values, want->n_rows * want->n_columns * sizeof (double)) == 0,
      "%s differs", name);
}

/* Only the correlations add across slabs of draws, whose size a limit may change. */
static void
compare_runs (const PltRun *run, const PltRun *model)
{
  static const char *const names[] = {
    PLT_MCMC_CHAINS,        PLT_MCMC_SUMMARY,  PLT_MCMC_FINDINGS, PLT_MCMC_TRACES,
    PLT_MCMC_ACF,           PLT_MCMC_BY_CHAIN, PLT_MCMC_RANKS,    PLT_MCMC_DENSITIES,
    PLT_MCMC_BATCHES,       PLT_MCMC_SPECTRA,  PLT_MCMC_POOLED,   PLT_MCMC_GROWTH,
    PLT_MCMC_RUNNING_MEANS, PLT_MCMC_CORNER,   PLT_MCMC_PAIRS,    PLT_MCMC_BURN_IN,
  };
  const PltMatrix *correlation = plt_run_matrix (model, PLT_MCMC_CORRELATION);

  ck_assert_str_eq (run->record->verdict, model->record->verdict);
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    compare_matrices (run, model, names[i]);
  plt_assert_close ("correlation", plt_run_matrix (run, PLT_MCMC_CORRELATION)->values,
                    correlation->values, correlation->n_rows * correlation->n_columns, 1e-14);
}

/* The last team has more shards than there are variables. */
static const char *const teams[] = { ":0,0", ":0,0,0", ":0,0,0,0,0,0" };

START_TEST (a_team_gives_the_same_bits)
{
  const char *const *paths = PLT_LIST (plt_write_made_up (
      PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("b", constant), PLT_SOUND ("skipped"),
                     PLT_VARIABLE ("c", astray), { "d", NULL, 0.99 }, PLT_SOUND ("e")),
      PLT_LENGTHS (700, 501, 600)));
  g_autofree char *kind = g_strndup (plt_test_device_key (), strcspn (plt_test_device_key (), ":"));
  g_autofree char *team = g_strconcat (kind, teams[_i], NULL);
  g_autoptr (PltRun) alone = plt_test_diagnose (
      paths, PLT_LIST ("device", kind, "burn-in", "0.1", "skip-variables", "skipped"));
  g_autoptr (PltRun) shared = plt_test_diagnose (
      paths, PLT_LIST ("device", team, "burn-in", "0.1", "skip-variables", "skipped"));

  compare_runs (shared, alone);
}
END_TEST

START_TEST (a_team_judges_weighted_chains_alike)
{
  const char *const *paths = PLT_LIST (plt_write_made_up (
      PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("importance_weight", positive),
                     PLT_VARIABLE ("c", astray), PLT_VARIABLE ("d", late)),
      PLT_LENGTHS (700, 501, 600)));
  g_autofree char *kind = g_strndup (plt_test_device_key (), strcspn (plt_test_device_key (), ":"));
  g_autofree char *team = g_strconcat (kind, ":0,0", NULL);
  g_autoptr (PltRun) alone = plt_test_diagnose (paths, PLT_LIST ("device", kind));
  g_autoptr (PltRun) shared = plt_test_diagnose (paths, PLT_LIST ("device", team));

  plt_assert_finding ("d", "Needs more burn-in");
  ck_assert_str_eq (shared->record->verdict, alone->record->verdict);
  compare_matrices (shared, alone, PLT_MCMC_SUMMARY);
  compare_matrices (shared, alone, PLT_MCMC_FINDINGS);
}
END_TEST

static const char *
write_wide_chain (void)
{
  g_auto (GStrv) names = g_new0 (char *, N_WIDE_VARIABLES + 1);
  PltMadeUp variables[N_WIDE_VARIABLES + 1] = { 0 };

  for (size_t i = 0; i < N_WIDE_VARIABLES; i++)
    variables[i] = (PltMadeUp){ names[i] = g_strdup_printf ("v%zu", i), NULL, 0.01 * (double) i };
  return plt_write_made_up (variables, PLT_LENGTHS (N_WIDE_DRAWS, N_WIDE_DRAWS));
}

/* Most of the file's variables are left out, so that the results are small beside its draws. */
START_TEST (the_limit_that_a_refusal_names_is_enough)
{
  const char *const *paths = PLT_LIST (write_wide_chain ());
  g_autoptr (PltRun) refused = plt_test_run (plt_kind_find ("mcmc"), paths,
                                             PLT_LIST ("variables", "v?9", "memory-limit", "2MB"));

  ck_assert_int_eq (refused->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (refused->record->verdict, "This run needs ");

  const char *figure = refused->record->verdict + strlen ("This run needs ");
  g_autofree char *limit = g_strndup (figure, strstr (figure, " of memory") - figure);
  g_autoptr (PltRun) plain = plt_test_diagnose (paths, PLT_LIST ("variables", "v?9"));
  g_autoptr (PltRun) limited =
      plt_test_diagnose (paths, PLT_LIST ("variables", "v?9", "memory-limit", limit));

  plt_assert_notice (limited, "scratch file");
  compare_runs (limited, plain);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (a_team_gives_the_same_bits, G_N_ELEMENTS (teams), false);
  plt_test_add_for_jobs (a_team_judges_weighted_chains_alike, 1, false);
  plt_test_add (the_limit_that_a_refusal_names_is_enough, 1);
}
