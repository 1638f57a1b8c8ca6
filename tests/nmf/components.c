/* What the solvers work out for each component, on every device: the stopping rule, penalties at
 * unit length, and the least entry of multiplicative updates. */
#include "nmf/fixture.h"

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))

/* A column of W or a row of H. */
typedef struct
{
  const double *first;
  size_t length, stride;
} Component;

static Component
component_of (const Fixture *fixture, PltNmfSide side, size_t rank, size_t k)
{
  const size_t n_columns = fixture->n_h / rank;

  return side == PLT_NMF_W ? (Component){ fixture->w + k, fixture->n_w / rank, rank }
                           : (Component){ fixture->h + k * n_columns, n_columns, 1 };
}

static double
sum_of_powers (Component component, double power)
{
  double sum = 0;

  for (size_t i = 0; i < component.length; i++)
    sum += pow (component.first[i * component.stride], power);
  return sum;
}

/* Replaces @units by all components at length 1. Returns: the furthest that one has moved. */
static double
renew_units (const Fixture *fixture, size_t rank, double *units)
{
  double furthest = 0;

  for (size_t index = 0; index < PLT_NMF_N_SIDES * rank; index++)
    {
      const Component component = component_of (fixture, index / rank, rank, index % rank);
      const double length = sqrt (sum_of_powers (component, 2));
      double squares = 0;

      for (size_t i = 0; i < component.length; i++, units++)
        {
          const double unit = length > 0 ? component.first[i * component.stride] / length : 0;

          squares += pow (unit - *units, 2);
          *units = unit;
        }
      furthest = fmax (furthest, sqrt (squares));
    }
  return furthest;
}

/* The rule of docs/nmf-methods.md, applied from outside to a solver that never stops. The first
 * period is not calm in any case here. */
static int64_t
find_stop (const PlainNmf *problem, double tolerance)
{
  g_auto (Fixture) endless = start_fixture (plt_test_device (), PLT_FLOAT64, problem);
  g_autofree double *units = g_new0 (double, endless.n_w + endless.n_h);
  double gain = 0;

  for (int32_t n_calm = 0;;)
    {
      const double before = endless.score.objective, gain_before = gain;

      advance_fixture (&endless, 10);
      gain = before - endless.score.objective;

      const bool is_still = renew_units (&endless, problem->rank, units) <= 10 * tolerance;
      const double share = gain / endless.score.objective;

      n_calm = is_still && share <= tolerance ? n_calm + 1 : 0;
      if (n_calm >= 3 && (gain <= gain_before || share <= tolerance / 100))
        return endless.iteration;
      ck_assert_int_lt (endless.iteration, 5000);
    }
}

/* The last two take a GPU several blocks of rows, and more components than a block has threads. */
static const struct
{
  Shape shape;
  Storage storage;
  PltNmfSettings settings;
} stops[] = {
  { { 45, 30, 5 }, DENSE, { .method = PLT_NMF_HALS, .beta = 2, .tolerance = 1e-4 } },
  { { 45, 30, 5 }, DENSE_WITH_GAPS, { .method = PLT_NMF_HALS, .beta = 2, .tolerance = 1e-4 } },
  { { 45, 30, 3 }, SPARSE, { .method = PLT_NMF_MU, .beta = 1, .tolerance = 1e-4 } },
  { { 20, 12, 3 }, DENSE, { .method = PLT_NMF_MU, .beta = 0.5, .tolerance = 1e-3 } },
  { { 45, 30, 5 }, DENSE, { .method = PLT_NMF_MU, .beta = 2, .tolerance = 1e-5, .fixes_w = true } },
  { { 1300, 9, 3 }, DENSE, { .method = PLT_NMF_HALS, .beta = 2, .tolerance = 1e-3 } },
  { { 11, 9, 300 },
    DENSE,
    { .method = PLT_NMF_MU,
      .beta = 2,
      .tolerance = 1e-3,
      .penalties = { { 0, 0.3 }, { 0, 0.2 } } } },
};

START_TEST (a_fit_stops_once_its_components_and_objective_settle)
{
  g_auto (Sample) sample = draw_sample (stops[_i].shape, stops[_i].storage, stops[_i].settings, 0);
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT64, &sample.problem);

  sample.problem.settings.tolerance = 0;

  const int64_t expected = find_stop (&sample.problem, stops[_i].settings.tolerance);
  advance_fixture (&fixture, expected + 25);
  advance_fixture (&fixture, 5);
  ck_assert_int_eq (fixture.halt, PLT_HALT_CONVERGED);
  ck_assert_int_eq (fixture.iteration, expected);
}
END_TEST

/* X is diagonal, and the start is almost its lesser half, a saddle which the fit leaves slowly. */
START_TEST (a_fit_that_is_leaving_a_saddle_has_not_converged)
{
  static const double x[] = { 1, 0, 0, 1.02 }, near[] = { 1, 0.03 };
  const PlainNmf problem = {
    .x = { .n_rows = 2, .n_columns = 2, .values = x },
    .rank = 1,
    .w = near,
    .h = near,
    .settings = { .method = PLT_NMF_HALS, .beta = 2, .tolerance = 1e-2 },
  };
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT64, &problem);

  advance_fixture (&fixture, 10000);
  ck_assert_int_eq (fixture.halt, PLT_HALT_CONVERGED);
  ck_assert_double_eq_tol (fixture.score.objective, 0.5, 1e-3);
}
END_TEST

/* The objective with each component penalised as if the other factor's part had length 1. */
static double
score_at_unit_length (const Fixture *fixture, PlainNmf problem)
{
  problem.w = fixture->w;
  problem.h = fixture->h;

  double objective = plain_nmf_score (&problem).divergence;
  for (size_t index = 0; index < PLT_NMF_N_SIDES * problem.rank; index++)
    {
      const PltNmfSide side = index / problem.rank;
      const PltNmfPenalty penalty = problem.settings.penalties[side];
      const Component own = component_of (fixture, side, problem.rank, index % problem.rank);
      const double other_length = sqrt (
          sum_of_powers (component_of (fixture, !side, problem.rank, index % problem.rank), 2));

      objective += penalty.l1 * other_length * sum_of_powers (own, 1)
                   + penalty.l2 / 2 * pow (other_length, 2) * sum_of_powers (own, 2);
    }
  return objective;
}

/* At a minimum, no entry gains by a small step either way. */
static void
assert_stationary (Fixture *fixture, const PlainNmf *problem)
{
  const double step = 1e-4, lowest = score_at_unit_length (fixture, *problem);

  for (size_t i = 0; i < fixture->n_w + fixture->n_h; i++)
    for (int32_t sign = -1; sign <= 1; sign += 2)
      {
        double *entry = i < fixture->n_w ? &fixture->w[i] : &fixture->h[i - fixture->n_w];
        const double value = *entry;

        *entry = fmax (value + sign * step, 0);
        ck_assert_double_gt (score_at_unit_length (fixture, *problem) - lowest, -1e-3 * step);
        *entry = value;
      }
}

static const struct
{
  Storage storage;
  PltNmfSettings settings;
} one_sided[] = {
  { DENSE, { .method = PLT_NMF_HALS, .beta = 2, .penalties[PLT_NMF_H] = { 0.4, 0 } } },
  { SPARSE, { .method = PLT_NMF_HALS, .beta = 2, .penalties[PLT_NMF_W] = { 0.4, 0.1 } } },
  { DENSE_WITH_GAPS, { .method = PLT_NMF_HALS, .beta = 2, .penalties[PLT_NMF_H] = { 0.4, 0.1 } } },
  { DENSE, { .method = PLT_NMF_MU, .beta = 2, .penalties[PLT_NMF_H] = { 0.4, 0 } } },
  { DENSE, { .method = PLT_NMF_MU, .beta = 1.5, .penalties[PLT_NMF_W] = { 0.2, 0 } } },
};

/* Two starts in one batch, since a GPU keeps each start's rules side by side. */
START_TEST (a_penalty_at_unit_length_is_minimised)
{
  const Shape shape = { 14, 11, 3 };
  PltNmfSettings settings = one_sided[_i].settings;
  Fixture batch[2];

  settings.penalises_at_unit_length = true;
  settings.tolerance = 1e-10;
  settings.least_entry = 1e-9;
  g_auto (Sample) first = draw_sample (shape, one_sided[_i].storage, settings, 0),
                  second = draw_sample (shape, one_sided[_i].storage, settings, 1);

  start_fixtures (batch, plt_test_device (), PLT_FLOAT64,
                  (PlainNmf[]){ first.problem, second.problem }, 2);
  advance_fixtures (batch, 2, 20000);
  for (Fixture *fixture = batch; fixture < batch + 2; fixture++)
    {
      ck_assert_double_eq_tol (
          fixture->score.objective / score_at_unit_length (fixture, first.problem), 1, 1e-12);
      for (size_t i = 1; i < fixture->points->len; i++)
        ck_assert_double_le (nth_point (fixture, i).objective,
                             nth_point (fixture, i - 1).objective * (1 + 1e-12));
      assert_stationary (fixture, &first.problem);
    }
  clear_fixture (&batch[1]);
  clear_fixture (&batch[0]);
}
END_TEST

/* In the first column of H the second weight fades for as long as it is stepped. The other column
 * has nothing to fit. */
START_TEST (a_fading_entry_is_held_at_the_least)
{
  static const double x[] = { 4, 0, 1, 0 }, w[] = { 1, 0, 0.5, 1 }, h[] = { 1, 1, 1, 1 };
  const PlainNmf problem = {
    .x = { .n_rows = 2, .n_columns = 2, .values = x },
    .rank = 2,
    .w = w,
    .h = h,
    .settings = { .method = PLT_NMF_MU, .beta = 1, .fixes_w = true, .least_entry = 0x1p-20 },
  };
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), _i, &problem);

  advance_fixture (&fixture, 200);
  ck_assert_double_eq_tol (fixture.h[0], 5 / 1.5, 1e-5);
  ck_assert_double_eq (fixture.h[2], 0x1p-20);
  ck_assert_double_eq (fixture.h[1] + fixture.h[3], 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (a_fit_stops_once_its_components_and_objective_settle, N_CASES (stops));
  plt_test_add_on_devices (a_fit_that_is_leaving_a_saddle_has_not_converged, 1);
  plt_test_add_on_devices (a_penalty_at_unit_length_is_minimised, N_CASES (one_sided));
  plt_test_add_on_devices (a_fading_entry_is_held_at_the_least, PLT_N_PRECISIONS);
}
