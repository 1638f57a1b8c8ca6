/* Extrapolated steps and their safeguard, against plain loops on every device. */
#include "cpu/device.h"
#include "nmf/census.h"
#include "nmf/fixture.h"

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))
#define PERIOD 10

static const PltNmfSettings methods[] = {
  { .method = PLT_NMF_HALS, .beta = 2, .extrapolates = true },
  { .method = PLT_NMF_MU, .beta = 1, .extrapolates = true },
  { .method = PLT_NMF_MU, .beta = 2, .extrapolates = true, .fixes_w = true },
  { .method = PLT_NMF_MU, .beta = 0.5, .extrapolates = true },
};

/* A factor, as it was one iteration ago, and as it was one period ago. */
typedef struct
{
  size_t n;
  double *now, *before, *kept;
} PlainFactor;

static void
extrapolate_plainly (PltNmfMethod method, double weight, PlainFactor factor)
{
  for (size_t i = 0; i < factor.n; i++)
    {
      const double now = factor.now[i], change = now - factor.before[i];

      if (method == PLT_NMF_HALS)
        factor.now[i] = fmax (now + weight * change, now / 4);
      else
        factor.now[i] =
            change < 0 ? now / (1 - weight * change / factor.before[i]) : now + weight * change;
      factor.before[i] = now;
    }
}

/* Each sweep of a row starts from the last one's result, against the same other factor. */
static void
step_plainly (const Sample *sample, PltNmfSide side, int32_t n_sweeps)
{
  const size_t rank = sample->problem.rank, n = sample->problem.x.n_columns;
  g_autofree double *next = g_new (double, rank);

  for (size_t index = 0; index < (side == PLT_NMF_W ? sample->problem.x.n_rows : n); index++)
    for (int32_t sweep = 0; sweep < n_sweeps; sweep++)
      {
        plain_nmf_step (&sample->problem, side, index, next);
        for (size_t k = 0; k < rank; k++)
          *(side == PLT_NMF_W ? &sample->w[index * rank + k] : &sample->h[k * n + index]) = next[k];
      }
}

/* As docs/nmf-methods.md has it. Returns: how many periods were undone. */
static int32_t
fit_plainly (const Sample *sample, int32_t n_periods)
{
  const PlainNmf *problem = &sample->problem;
  const size_t n_w = problem->x.n_rows * problem->rank, n_h = problem->rank * problem->x.n_columns;
  g_autofree double *room = g_new0 (double, 2 * (n_w + n_h));
  const PlainFactor factors[] = { { n_w, sample->w, room, room + n_w },
                                  { n_h, sample->h, room + 2 * n_w, room + 2 * n_w + n_h } };
  const PltNmfSide first = problem->settings.fixes_w ? PLT_NMF_H : PLT_NMF_W;
  const bool sweeps_twice =
      problem->settings.method == PLT_NMF_HALS && plt_nmf_census (&problem->x).n_missing == 0;
  double kept = plain_nmf_score (problem).objective;
  int32_t age = 0, n_undone = 0;

  for (int32_t period = 1; period <= n_periods; period++)
    {
      for (int32_t i = 0; i < PERIOD; i++)
        {
          for (PltNmfSide side = first; side < PLT_NMF_N_SIDES; side++)
            extrapolate_plainly (problem->settings.method, age / (age + 3.0), factors[side]);
          for (PltNmfSide side = first; side < PLT_NMF_N_SIDES; side++)
            step_plainly (sample, side, age > 0 && sweeps_twice ? 2 : 1);
        }

      const double objective = plain_nmf_score (problem).objective;
      const bool is_undone = age > 0 && objective > kept * (1 + 1e-6);

      for (const PlainFactor *f = factors; f < factors + PLT_NMF_N_SIDES; f++)
        for (size_t i = 0; i < f->n; i++)
          if (is_undone)
            f->now[i] = f->before[i] = f->kept[i];
          else
            f->kept[i] = f->now[i];
      if (age > 0 || period >= 5 || kept - objective <= 0.003 * objective)
        age = objective < kept ? age + 10 : age / 8 * 4;
      kept = is_undone ? kept : objective;
      n_undone += is_undone;
    }
  return n_undone;
}

/* Makes a dense X a product of the sample's rank, on the way to which momentum overshoots. */
static void
make_exact (const Sample *sample)
{
  const size_t n = sample->x->n_columns, rank = sample->problem.rank;
  g_auto (Sample) truth = draw_sample ((Shape){ sample->x->n_rows, n, rank }, DENSE, methods[0], 1);

  for (size_t i = 0; i < sample->x->n_rows * n; i++)
    {
      sample->x->values[i] = 0;
      for (size_t k = 0; k < rank; k++)
        sample->x->values[i] += pow (truth.w[i / n * rank + k] * truth.h[k * n + i % n], 3);
    }
}

static int32_t
assert_plain_fit (Shape shape, Storage storage, PltNmfSettings settings, bool is_exact,
                  int32_t n_periods)
{
  g_auto (Sample) start = draw_sample (shape, storage, settings, 0),
                  want = draw_sample (shape, storage, settings, 0);

  if (is_exact)
    {
      make_exact (&start);
      make_exact (&want);
    }

  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT64, &start.problem);
  const int32_t n_undone = fit_plainly (&want, n_periods);

  advance_fixture (&fixture, n_periods * PERIOD);
  plt_assert_close_above ("W", fixture.w, want.w, fixture.n_w, 1e-6, 1e-3);
  plt_assert_close_above ("H", fixture.h, want.h, fixture.n_h, 1e-6, 1e-3);
  ck_assert_double_eq (nth_point (&fixture, fixture.points->len - 1).objective,
                       fixture.score.objective);
  for (size_t i = 1; i < fixture.points->len; i++)
    ck_assert_double_le (nth_point (&fixture, i).objective,
                         nth_point (&fixture, i - 1).objective * (1 + 1e-6));
  return n_undone;
}

START_TEST (extrapolated_steps_match_plain_loops)
{
  assert_plain_fit ((Shape){ 35, 27, 5 }, _i / N_CASES (methods), methods[_i % N_CASES (methods)],
                    false, 7);
}
END_TEST

/* Up to one period after the first that is undone, as overshooting magnifies rounding. */
START_TEST (a_period_that_raises_the_objective_is_undone)
{
  const Shape shape = { 60, 50, 24 };
  int32_t n_periods = 6;

  while (assert_plain_fit (shape, DENSE, methods[0], true, n_periods) == 0)
    ck_assert_int_lt (++n_periods, 16);
  assert_plain_fit (shape, DENSE, methods[0], true, n_periods + 1);
}
END_TEST

/* The starts halt, and undo periods, at different times. */
START_TEST (cuts_and_batches_change_no_extrapolated_fit)
{
  enum
  {
    N_STARTS = 3
  };
  PltNmfSettings settings = methods[_i];
  Sample samples[N_STARTS];
  PlainNmf problems[N_STARTS];
  Fixture whole[N_STARTS], cut[N_STARTS];

  settings.tolerance = 1e-3;
  for (size_t i = 0; i < N_STARTS; i++)
    {
      samples[i] = draw_sample ((Shape){ 300, 21, 5 }, DENSE, settings, i);
      problems[i] = samples[i].problem;
    }
  start_fixtures (whole, plt_test_device (), PLT_FLOAT64, problems, N_STARTS);
  start_fixtures (cut, plt_test_device (), PLT_FLOAT64, problems, N_STARTS);
  advance_fixtures (whole, N_STARTS, 19 * 20 / 2);
  for (int64_t n = 1; n <= 19; n++)
    advance_fixtures (cut, N_STARTS, n);
  for (size_t i = 0; i < N_STARTS; i++)
    {
      g_auto (Fixture) alone = start_fixture (plt_test_device (), PLT_FLOAT64, &problems[i]);

      advance_fixture (&alone, 19 * 20 / 2);
      assert_same_bits (&cut[i], &whole[i]);
      ck_assert_int_eq (whole[i].iteration, alone.iteration);
      ck_assert_double_eq_tol (whole[i].score.objective / alone.score.objective, 1, 1e-8);
      clear_fixture (&whole[i]);
      clear_fixture (&cut[i]);
      clear_sample (&samples[i]);
    }
}
END_TEST

START_TEST (thread_count_changes_no_extrapolated_bit)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 1500, 190, 14 }, SPARSE, methods[_i], 0);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);
  g_auto (Fixture) serial = start_fixture (one, PLT_FLOAT32, &sample.problem);
  g_auto (Fixture) threaded = start_fixture (three, PLT_FLOAT32, &sample.problem);

  advance_fixture (&serial, 61);
  advance_fixture (&threaded, 61);
  assert_same_bits (&threaded, &serial);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (extrapolated_steps_match_plain_loops,
                           (DENSE_WITH_GAPS + 1) * N_CASES (methods));
  plt_test_add_on_devices (a_period_that_raises_the_objective_is_undone, 1);
  plt_test_add_on_devices (cuts_and_batches_change_no_extrapolated_fit, N_CASES (methods));
  plt_test_add (thread_count_changes_no_extrapolated_bit, 2);
}
