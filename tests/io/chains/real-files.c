/* What is read from other people's chains, at the defaults, is what their samplers meant. */
#include "io/formats/load.h"
#include "io/reading.h"

#define OMEGA_M "cosmological_parameters--omega_m"

static const struct
{
  const char *path;
  size_t n_chains, n_draws, n_variables; /* The draws of the first chain. */
  double burn_in;
  bool is_ensemble, is_nested;
} files[] = {
  { "root/mach3_tutorial_1.root", 1, 10000, 24, .burn_in = 0.2 },
  { "root/generated_mach3_layout.root", 1, 4000, 6, .burn_in = 0.2 },
  { "cmdstan/eight_schools_warmup_1.csv", 1, 100, 35, .burn_in = 0 },
  { "cmdstan/logistic_1.csv", 1, 100, 3, .burn_in = 0 },
  { "cmdstan/mix_1.csv", 1, 1000, 6, .burn_in = 0 },
  { "cmdstan/eight_schools_divergent.csv", 1, 1000, 11, .burn_in = 0 },
  { "cmdstan/bernoulli_thin_warmup.csv", 1, 100, 2, .burn_in = 0 },
  { "beast/primate-mtDNA.log", 1, 5001, 26, .burn_in = 0.1 },
  { "mrbayes/phyx.run1.p", 1, 501, 15, .burn_in = 0.25 },
  { "mrbayes/generated.run1.p", 1, 301, 9, .burn_in = 0.25 },
  { "coda/CODAchain1.txt", 1, 5000, 2, .burn_in = 0 },
  { "coda/line1.out", 1, 200, 3, .burn_in = 0 },
  { "getdist/cb.1.txt", 1, 5446, 7, .burn_in = 0.3 },
  { "getdist/planck_1.txt", 1, 10648, 27, .burn_in = 0.3 },
  { "netcdf/centered_eight.nc", 4, 500, 10, .burn_in = 0 },
  { "emcee/generated_interrupted.h5", 8, 800, 4, .burn_in = 0.25, .is_ensemble = true },
  { "cosmosis/sampler-output-demo5.txt.xz", 64, 400, 6, .burn_in = 0.25, .is_ensemble = true },
  { "revbayes/horses_constant_popsizes_mini.p", 2, 6, 4, .burn_in = 0 },

  /* Less the rows of weight 0. */
  { "cosmosis/chain_multi_1.txt.xz", 1, 12968, 6, .is_nested = true },
  { "nested/pc_dead-birth.txt", 1, 1499, 6, .is_nested = true },
};

static PltChains *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  const char *const *paths = PLT_LIST (path);
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, NULL);
  PltChains *chains = plt_chains_load (&reading, &error);

  plt_assert_no_error (error);
  return chains;
}

static const char *
real (const char *path)
{
  return plt_test_shared_path ("data/mcmc/%s", path);
}

START_TEST (has_its_chains_and_burn_in)
{
  g_autoptr (PltChains) chains = load (real (files[_i].path));

  ck_assert_uint_eq (chains->n_chains, files[_i].n_chains);
  ck_assert_uint_eq (chains->chains->n_draws, files[_i].n_draws);
  ck_assert_uint_eq (chains->n_variables, files[_i].n_variables);
  ck_assert_double_eq (chains->usual_burn_in, files[_i].burn_in);
  ck_assert (chains->is_ensemble == files[_i].is_ensemble);
  ck_assert (chains->is_nested == files[_i].is_nested);
  ck_assert ((chains->chains->weights != NULL) == files[_i].is_nested);
}
END_TEST

/* Computed with NumPy, and rounded. */
static const struct
{
  const char *path, *variable;
  PltTestMoments moments;
} posteriors[] = {
  { "cosmosis/chain_multi_1.txt.xz", OMEGA_M, { 0.28396, 0.0291, 6212 } },
  { "cosmosis/chain_multi_1.txt.xz",
    "cosmological_parameters--sigma8_input",
    { 0.85466, 0.0459, 6212 } },
  { "cosmosis/sampler-output-demo5.txt.xz", OMEGA_M, { 0.29471, 0.0310, 25600 } },
  { "nested/pc_dead-birth.txt", "x0", { 0.0007, 0.0998, 703 } },
  { "nested/pc_dead-birth.txt", "x2", { 0.1011, 0.0976, 703 } },
};

START_TEST (has_its_posterior)
{
  g_autoptr (PltChains) chains = load (real (posteriors[_i].path));
  const PltTestMoments got = plt_test_moments (chains, posteriors[_i].variable);

  ck_assert_double_eq_tol (got.mean, posteriors[_i].moments.mean, 5e-5);
  ck_assert_double_eq_tol (got.sd, posteriors[_i].moments.sd, 5e-5);
  ck_assert_double_eq_tol (got.kish_size, posteriors[_i].moments.kish_size, 0.5);
}
END_TEST

START_TEST (revbayes_s_replicates_are_apart)
{
  g_autoptr (PltChains) chains = load (real ("revbayes/horses_constant_popsizes_mini.p"));
  const double means[] = { 338000.47, 282107.48 };

  for (size_t i = 0; i < G_N_ELEMENTS (means); i++)
    {
      PltChains one = *chains;

      one.chains += i;
      one.n_chains = 1;
      ck_assert_double_eq_tol (plt_test_moments (&one, "pop_size").mean, means[i], 0.005);
    }
}
END_TEST

static const char *const pairs[][2] = {
  { "cmdstan/eight_schools_warmup_1.csv", "cmdstan/eight_schools_warmup_2.csv" },
  { "cmdstan/mix_1.csv", "cmdstan/mix_2.csv" },
  { "mrbayes/generated.run1.p", "mrbayes/generated.run2.p" },
  { "getdist/cb.1.txt", "getdist/cb.2.txt" },
};

START_TEST (two_files_joined_are_two_chains)
{
  const char *const *paths = PLT_LIST (real (pairs[_i][0]), real (pairs[_i][1]));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, NULL);
  g_autoptr (GByteArray) joined = plt_test_read_bytes (paths[0]);
  g_autoptr (GByteArray) second = plt_test_read_bytes (paths[1]);

  g_byte_array_append (joined, second->data, second->len);

  g_autoptr (PltChains) merged = load (plt_test_write_bytes ("joined", joined->data, joined->len));
  g_autoptr (PltChains) apart = plt_chains_load (&reading, NULL);
  g_autofree char *got = plt_test_render_chains (merged), *want = plt_test_render_chains (apart);
  ck_assert_uint_eq (merged->n_chains, 2);
  ck_assert (g_str_equal (got, want));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_with_real_data (has_its_chains_and_burn_in, G_N_ELEMENTS (files));
  plt_test_add_with_real_data (has_its_posterior, G_N_ELEMENTS (posteriors));
  plt_test_add_with_real_data (revbayes_s_replicates_are_apart, 1);
  plt_test_add_with_real_data (two_files_joined_are_two_chains, G_N_ELEMENTS (pairs));
}
