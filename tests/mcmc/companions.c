/* What GetDist's and Cobaya's small files beside a chain do to the results. */
#include "mcmc/results.h"
#include "outputs.h"

#include <math.h>

#define N_ROWS 4000
#define HEADER "# weight minuslogpost x u y"

/* Independent draws at @temperature of a standard normal x, with u uniform on (0, 1) and y = x^2.
 */
static const char *
write_chain (double temperature, bool has_parts)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text =
      g_string_new (has_parts ? HEADER " minuslogprior chi2\n" : HEADER "\n");

  for (size_t row = 0; row < N_ROWS; row++)
    {
      const double radius = sqrt (-2 * temperature * log (1 - g_rand_double (random)));
      const double x = radius * cos (2 * G_PI * g_rand_double (random));

      g_string_append_printf (text, "1 %.8g %.8g %.8g %.8g", (3 + x * x / 2) / temperature, x,
                              g_rand_double (random), x * x);
      g_string_append_printf (text, has_parts ? " 3 %.8g\n" : "\n", x * x);
    }
  return plt_test_write ("c.1.txt", text->str);
}

static PltRun *
diagnose (double temperature, bool has_parts)
{
  return plt_test_diagnose (PLT_LIST (write_chain (temperature, has_parts)), NULL);
}

static const char *const bounded[][2] = {
  { "c.ranges", "x N N\nu 0.0E+00 1 periodic\ny 0 N\nabsent 1 2\n" },
  { "c.updated.yaml",
    "params:\n  x: {prior: {dist: norm, loc: 0, scale: 9}}\n"
    "  u: {prior: {min: 0, max: 1}, periodic: true}\n  y: {min: 0, max: .inf}\n" },
  { "c.input.yaml", "params:\n  u: {prior: [0, 1], periodic: True}\n"
                    "post: {add: {params: {y: {derived: 'lambda x: x**2', min: 0}}}}\n" },
  { "c.updated.yaml",
    "params:\n  u: {prior: {dist: truncnorm, a: -1, b: 1, loc: 0.5, scale: 0.5}, periodic: yes}\n"
    "  y: {prior: {dist: halfnorm, scale: 5}}\n" },
};

START_TEST (bounds_are_stored_and_end_the_histograms)
{
  plt_test_write (bounded[_i][0], bounded[_i][1]);

  g_autoptr (PltRun) run = diagnose (1, false);
  g_autoptr (PltTable) bounds = plt_test_output ("bounds.csv");
  const PltMatrix *pooled = plt_run_matrix (run, PLT_MCMC_POOLED);
  const PltInterval of_u = plt_detail_marginal (pooled, (size_t) plt_detail_find (pooled, 2)).range;

  ck_assert_uint_eq (bounds->n_rows, 2);
  ck_assert (plt_test_cell (bounds, "u", "lower") == 0
             && plt_test_cell (bounds, "u", "upper") == 1);
  ck_assert (plt_test_cell (bounds, "y", "lower") == 0
             && plt_test_cell (bounds, "y", "upper") == INFINITY);
  ck_assert (plt_test_cell (bounds, "u", "periodic") == 1
             && plt_test_cell (bounds, "y", "periodic") == 0);
  ck_assert (plt_test_cell (bounds, "y", "derived") == (_i == 1 || _i == 2));
  ck_assert (of_u.low == 0 && of_u.high == 1);
}
END_TEST

START_TEST (bounds_that_the_draws_cross_are_not_used)
{
  plt_test_write ("c.ranges", "x 0 N\n");

  g_autoptr (PltRun) run = diagnose (1, false);
  plt_assert_notice (run, "outside the bounds stated for x");
  ck_assert_ptr_null (plt_run_matrix (run, PLT_MCMC_BOUNDS));
}
END_TEST

START_TEST (cobaya_gives_labels_and_says_that_the_burn_in_is_gone)
{
  plt_test_write (
      "c.updated.yaml",
      "params: {x: {prior: [-9, 9], latex: '\\Omega_\\mathrm{m}'}}\npost: {skip: 0.3}\n");

  g_autoptr (PltRun) run = diagnose (1, false);
  ck_assert_str_eq (plt_matrix_label (plt_run_matrix (run, PLT_MCMC_FINDINGS), 1), "Ω_m");
  ck_assert_double_eq (plt_mcmc_chain (run, 0, PLT_CHAIN_KEPT), N_ROWS);
}
END_TEST

static const struct
{
  const char *name, *text;
  double temperature; /* Of the rows. */
  bool has_parts;
} tempered[] = {
  { "c.updated.yaml", "sampler: {mcmc: {temperature: 3}}\n", 3, false },
  { "c.properties.ini", "temperature = 3\n", 3, false },
  { "c.updated.yaml", "", 3, true },
  { "c.updated.yaml", "sampler: {mcmc: {temperature: 3}}\npost: {suffix: a}\n", 1, false },
  { "c.updated.yaml", "sampler: {mcmc: {temperature: 3}}\n", 1, true },
};

START_TEST (a_tempered_chain_gives_the_posterior_itself)
{
  plt_test_write (tempered[_i].name, tempered[_i].text);

  g_autoptr (PltRun) run = diagnose (tempered[_i].temperature, tempered[_i].has_parts);
  ck_assert_double_eq_tol (plt_mcmc_summary (run, 1, PLT_SUMMARY_SD), 1, 0.05);
  if (tempered[_i].temperature != 1)
    plt_assert_notice (run, "a temperature of 3");
}
END_TEST

static const char *const refused[][3] = {
  { "c.ranges", "x 0 1\nu 1 0\n", "c.ranges: line 2 should be a name" },
  { "c.ranges", "x 0\n", "c.ranges: line 1 should be a name" },
  { "c.updated.yaml", "params:\n  x: [1,\n  y: }\n", "c.updated.yaml: line 3 is not valid YAML" },
  { "c.updated.yaml", "sampler: {evaluate: null}\n", "Cobaya’s “evaluate”" },
};

START_TEST (a_faulty_file_is_named)
{
  plt_test_write (refused[_i][0], refused[_i][1]);

  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (write_chain (1, false)), NULL);
  plt_assert_contains (run->record->verdict, refused[_i][2]);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (bounds_are_stored_and_end_the_histograms, G_N_ELEMENTS (bounded));
  plt_test_add (bounds_that_the_draws_cross_are_not_used, 1);
  plt_test_add (cobaya_gives_labels_and_says_that_the_burn_in_is_gone, 1);
  plt_test_add (a_tempered_chain_gives_the_posterior_itself, G_N_ELEMENTS (tempered));
  plt_test_add (a_faulty_file_is_named, G_N_ELEMENTS (refused));
}
