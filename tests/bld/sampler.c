/* Gibbs sampling against distributions that are known exactly. The seeds are fixed, and a bound is
 * about five standard errors. */
#include "cpu/bld/sampler.h"

#include "bld/reference.h"
#include "cpu/bld/variates.h"
#include "cpu/device.h"
#include "support/test.h"

#define N_DRAWS 100000

static PltRandomStream
test_stream (int32_t number)
{
  return plt_stream ((PltRandom){ 1, PLT_RANDOM_TEST }, (uint32_t) number);
}

static const struct
{
  double count, probability;
} binomials[] = { { 1, 0.5 },   { 19, 0.5 },   { 20, 0.5 },   { 60, 0.9 }, { 90, 0.75 },
                  { 400, 0.3 }, { 1e9, 5e-9 }, { 1e9, 1e-7 }, { 30, 0 } };

START_TEST (binomial_has_the_right_masses)
{
  const double count = binomials[_i].count, p = binomials[_i].probability;
  PltRandomStream stream = test_stream (_i);
  double seen[401] = { 0 };

  for (int32_t i = 0; i < N_DRAWS; i++)
    seen[(size_t) fmin (plt_draw_binomial (&stream, count, p), 400)]++;
  for (int32_t k = 0; k <= fmin (count, 400); k++)
    {
      const double ways = lgamma (count + 1) - lgamma (k + 1) - lgamma (count - k + 1);
      const double want =
          N_DRAWS * exp (ways + (k > 0 ? k * log (p) : 0) + (count - k) * log1p (-p));

      ck_assert_double_eq_tol (seen[k], want, 5 * sqrt (want) + 2);
    }
}
END_TEST

START_TEST (gamma_has_the_right_moments)
{
  const double shape = ((const double[]){ 1e-3, 0.4, 1, 7.5, 1e6 })[_i];
  PltRandomStream stream = test_stream (_i);
  double mean = 0, variance = 0;

  for (int32_t i = 0; i < N_DRAWS; i++)
    {
      const double draw = exp (plt_draw_log_gamma (&stream, shape));

      mean += draw / N_DRAWS;
      variance += (draw - shape) * (draw - shape) / N_DRAWS;
    }
  ck_assert_double_eq_tol (mean, shape, 5 * sqrt (shape / N_DRAWS));
  ck_assert_double_eq_tol (variance, shape, 5 * sqrt ((2 * shape + 6) * shape / N_DRAWS));
}
END_TEST

START_TEST (multinomial_follows_its_weights)
{
  const double count = ((const double[]){ 1, 16, 17, 40, 1e6 })[_i];
  const double weights[] = { 0, 0.1, 0.25, 0, 0.65, 0 };
  PltRandomStream stream = test_stream (_i);
  double totals[G_N_ELEMENTS (weights)] = { 0 }, total = 0;

  for (int32_t i = 0; i < N_DRAWS; i++)
    {
      double scratch[G_N_ELEMENTS (weights)], shares[G_N_ELEMENTS (weights)];

      memcpy (scratch, weights, sizeof weights);
      plt_draw_multinomial (&stream, count, scratch, G_N_ELEMENTS (weights), shares);
      for (size_t k = 0; k < G_N_ELEMENTS (weights); k++)
        totals[k] += shares[k];
    }
  for (size_t k = 0; k < G_N_ELEMENTS (weights); k++)
    {
      const double want = N_DRAWS * count * weights[k];

      ck_assert_double_eq_tol (totals[k], want, 5 * sqrt (want) + 0.5);
      total += totals[k];
    }
  ck_assert_double_eq (total, N_DRAWS * count);
}
END_TEST

START_TEST (chain_matches_enumeration)
{
  g_autoptr (PltBldProblem) problem = plt_bld_reference_new ("nmf/bld_exact");
  g_autofree double *s =
      plt_bld_reference_fibres ("nmf/bld_exact", "S_posterior_mean", &problem->x);
  JsonObject *exact = plt_test_case ("nmf/bld_exact");
  const double best = json_object_get_double_member (exact, "best_log_marginal");
  const double evidence = json_object_get_double_member (exact, "log_evidence");
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltBldSampler) sampler = plt_bld_sampler_new (cpu, problem, NULL);
  double a[6] = { 0 }, b[6] = { 0 }, want_a[6], want_b[6], highest = -INFINITY, share_at_best = 0;

  for (int32_t step = 0; step < N_DRAWS; step++)
    {
      double objective = NAN;
      const PltBldDraw draw = plt_bld_sampler_step (sampler, &objective);

      for (size_t i = 0; i < G_N_ELEMENTS (a); i++)
        {
          a[i] += draw.a[i] / N_DRAWS;
          b[i] += draw.b[i] / N_DRAWS;
        }
      highest = fmax (highest, objective);
      share_at_best += fabs (objective - best) < 1e-9 ? 1.0 / N_DRAWS : 0;
    }

  plt_plain_bld_margins (problem, s, want_a, want_b);
  plt_assert_close ("A", a, want_a, G_N_ELEMENTS (a), 0.015);
  plt_assert_close ("B", b, want_b, G_N_ELEMENTS (b), 0.015);
  plt_assert_close ("best log p(S)", &highest, &best, 1, 1e-10);
  ck_assert_double_eq_tol (share_at_best, exp (best - evidence), 0.005);
}
END_TEST

START_TEST (chain_ignores_threads_and_survives_tiny_priors)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (130, 70, 5, 0.5);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);

  for (size_t k = 0; k < problem->rank; k++)
    ((double *) problem->prior.beta)[k] = 1e-6;

  g_autoptr (PltBldSampler) alone = plt_bld_sampler_new (one, problem, NULL);
  g_autoptr (PltBldSampler) shared = plt_bld_sampler_new (three, problem, NULL);

  for (int32_t step = 0; step < 5; step++)
    {
      double objectives[2];
      const PltBldDraw want = plt_bld_sampler_step (alone, &objectives[0]);
      const PltBldDraw got = plt_bld_sampler_step (shared, &objectives[1]);

      plt_assert_close ("W", got.w, want.w, problem->x.n_rows * problem->rank, 0);
      plt_assert_close ("H", got.h, want.h, problem->x.n_columns * problem->rank, 0);
      plt_assert_close ("log p(S)", &objectives[1], &objectives[0], 1, 0);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (binomial_has_the_right_masses, G_N_ELEMENTS (binomials));
  plt_test_add (gamma_has_the_right_moments, 5);
  plt_test_add (multinomial_follows_its_weights, 5);
  plt_test_add (chain_matches_enumeration, 1);
  plt_test_add (chain_ignores_threads_and_survives_tiny_priors, 1);
}
