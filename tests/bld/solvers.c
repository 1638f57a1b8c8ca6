/* bld-mult, bld-mirror and vb on every back end. An even case is float32, an odd one float64. */
#include "bld/reference.h"
#include "cpu/device.h"
#include "shared/bld/problem.h"
#include "support/test.h"

#include <math.h>

#define N_METHODS 3
#define MAX_ITERATIONS 1000

static const struct
{
  double step_1, step_50, scalar, gamma;
} tolerances[] = {
  [PLT_FLOAT32] = { 1e-5, 1e-3, 1e-4, 2e-6 },
  [PLT_FLOAT64] = { 1e-12, 1e-9, 1e-10, 1e-12 },
};

/* A solver, and all that has been read from it. */
typedef struct
{
  const PltBldOps *ops;
  PltBldSolver *solver;
  int64_t iteration;
  PltHalt halt;
  size_t n_entries, n_points;
  double *s;
  double trace[MAX_ITERATIONS + 1];
  PltBldPosterior posterior;
} Fixture;

static void
fixture_free (Fixture *fixture)
{
  fixture->ops->free (fixture->solver);
  g_free (fixture->s);
  g_free (fixture->posterior.a);
  g_free (fixture->posterior.b);
  g_free (fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)

static void
read_state (Fixture *fixture)
{
  g_autoptr (GError) error = NULL;

  if (fixture->ops->read_posterior (fixture->solver, &fixture->posterior, &error))
    fixture->ops->read_allocation (fixture->solver, fixture->s, &error);
  plt_assert_no_error (error);
}

static Fixture *
fixture_new (PltDevice *device, PltPrecision precision, const PltBldProblem *problem)
{
  g_autoptr (GError) error = NULL;
  Fixture *fixture = g_new0 (Fixture, 1);

  fixture->ops = device->solvers[precision]->bld;
  fixture->solver = fixture->ops->create (device, problem, &error);
  plt_assert_no_error (error);
  fixture->n_entries = plt_bld_n_fibres (&problem->x) * problem->rank;
  fixture->s = g_new (double, fixture->n_entries);
  fixture->posterior.a = g_new (double, problem->x.n_rows * problem->rank);
  fixture->posterior.b = g_new (double, problem->x.n_columns * problem->rank);
  read_state (fixture);
  return fixture;
}

static void
run_until (Fixture *fixture, int64_t iteration)
{
  do
    {
      g_autoptr (GError) error = NULL;
      PltPoint points[MAX_ITERATIONS + 1];
      PltAdvance advance = { .max_iterations = iteration - fixture->iteration, .points = points };

      fixture->ops->advance (fixture->solver, &advance, &error);
      plt_assert_no_error (error);
      for (size_t i = 0; i < advance.n_points; i++)
        fixture->trace[fixture->n_points++] = points[i].objective;
      fixture->iteration = advance.iteration;
      fixture->halt = advance.halt;
    }
  while (fixture->iteration < iteration && fixture->halt == PLT_HALT_NONE);
  read_state (fixture);
}

static void
assert_same_bits (const Fixture *first, const Fixture *second)
{
  ck_assert_int_eq (first->iteration, second->iteration);
  ck_assert_uint_eq (first->n_points, second->n_points);
  plt_assert_close ("trace", first->trace, second->trace, first->n_points, 0);
  plt_assert_close ("S", first->s, second->s, first->n_entries, 0);
}

static const struct
{
  const char *folder;
  PltBldMethod method;
} references[] = {
  { "nmf/bld_mult_flat", PLT_BLD_MULT },
  { "nmf/bld_mult_uneven", PLT_BLD_MULT },
  { "nmf/bld_mult_real", PLT_BLD_MULT },
  { "nmf/bld_mult_rank1", PLT_BLD_MULT },
  { "nmf/bld_mirror_flat", PLT_BLD_MIRROR },
  { "nmf/bld_mirror_sparse_prior", PLT_BLD_MIRROR },
  { "nmf/vb_flat", PLT_BLD_VB },
  { "nmf/vb_uneven", PLT_BLD_VB },
};

static void
assert_means (const char *folder, const PltBldProblem *problem, const double *s)
{
  const PltTestArray *want_w = plt_test_array (folder, "W_mean");
  const PltTestArray *want_h = plt_test_array (folder, "H_mean");
  const PltTestArray *intensities = plt_test_array (folder, "L_mean");
  g_autofree double *a = g_new (double, want_w->n_values);
  g_autofree double *b = g_new (double, want_h->n_values);
  g_autofree double *w = g_new0 (double, want_w->n_values);
  g_autofree double *h = g_new0 (double, want_h->n_values);

  plt_plain_bld_margins (problem, s, a, b);
  plt_bld_add_means (problem, a, b, w, h);
  for (size_t i = 0; i < want_h->n_values; i++)
    h[i] /= intensities->values[i % intensities->n_values];
  plt_assert_close ("W", w, want_w->values, want_w->n_values, tolerances[PLT_FLOAT64].step_1);
  plt_assert_close ("H", h, want_h->values, want_h->n_values, tolerances[PLT_FLOAT64].step_1);
}

START_TEST (means_match_reference)
{
  const char *folder = references[_i].folder;
  g_autoptr (PltBldProblem) problem = plt_bld_reference_new (folder);
  g_autofree double *s = plt_bld_reference_fibres (folder, "S_50", &problem->x);

  assert_means (folder, problem, s);
}
END_TEST

START_TEST (matches_reference)
{
  const char *folder = references[_i / 2].folder;
  g_autoptr (PltBldProblem) problem = plt_bld_reference_new (folder);
  g_autofree double *s_0 = plt_bld_reference_fibres (folder, "S0", &problem->x);
  g_autofree double *s_1 = plt_bld_reference_fibres (folder, "S_1", &problem->x);
  g_autofree double *s_50 = plt_bld_reference_fibres (folder, "S_50", &problem->x);
  const PltTestArray *trace = plt_test_array (folder, "trace");

  problem->method = references[_i / 2].method;
  problem->start = s_0;

  g_autoptr (Fixture) fixture = fixture_new (plt_test_device (), _i % 2, problem);

  run_until (fixture, 1);
  plt_assert_close ("S_1", fixture->s, s_1, fixture->n_entries, tolerances[_i % 2].step_1);
  run_until (fixture, 50);

  /* Shares that die out fall below the range of float32. */
  plt_assert_close_above ("S_50", fixture->s, s_50, fixture->n_entries, tolerances[_i % 2].step_50,
                          _i % 2 == PLT_FLOAT32 ? 1e-20 : 0);
  ck_assert_uint_eq (fixture->n_points, trace->n_values);
  for (size_t i = 0; i < fixture->n_points; i++)
    plt_assert_close ("trace", &fixture->trace[i], &trace->values[i], 1, tolerances[_i % 2].scalar);
}
END_TEST

START_TEST (refuses_what_would_diverge)
{
  const PltBldOps *ops = plt_test_device ()->solvers[_i]->bld;
  g_autoptr (PltBldProblem) sparse_prior = plt_bld_reference_new ("nmf/bld_mult_goes_negative");
  g_autoptr (PltBldProblem) one_row = plt_bld_synthetic_new (1, 5, 2, 1);
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (ops->create (plt_test_device (), sparse_prior, &error));
  plt_assert_contains (error->message, "beta is below 1");
  g_clear_error (&error);
  ck_assert_ptr_null (ops->create (plt_test_device (), one_row, &error));
  plt_assert_contains (error->message, "two rows");
}
END_TEST

static void
assert_gamma (const char *name, const double *x, const double *got, double tolerance)
{
  const PltTestArray *want = plt_test_array ("nmf/digamma", name);

  for (size_t i = 0; i < want->n_values; i++)
    ck_assert_msg (fabs (got[i] - want->values[i]) <= tolerance * fmax (1, fabs (want->values[i])),
                   "%s (%g): got %.17g, want %.17g", name, x[i], got[i], want->values[i]);
}

START_TEST (gamma_matches_reference)
{
  const PltTestArray *x = plt_test_array ("nmf/digamma", "x");
  g_autofree double *digamma = g_new (double, x->n_values);
  g_autofree double *log_gamma = g_new (double, x->n_values);
  g_autoptr (GError) error = NULL;

  plt_test_device ()->solvers[_i]->bld->evaluate_gamma (plt_test_device (), x->values, x->n_values,
                                                        digamma, log_gamma, &error);
  plt_assert_no_error (error);
  assert_gamma ("digamma", x->values, digamma, tolerances[_i].gamma);
  assert_gamma ("lgamma", x->values, log_gamma, tolerances[_i].gamma);
}
END_TEST

/* Between them these have every width of a GPU's lane group, a rank too long for its registers,
 * column bands too wide for its shared memory, and several bands and runs on the CPU. */
static const struct
{
  size_t n_rows, n_columns, rank;
  double density;
} shapes[] = {
  { 2, 1, 1, 1 },     { 33, 17, 3, 0.7 },    { 1025, 5, 7, 0.9 }, { 5, 1025, 9, 0.3 },
  { 47, 67, 17, 1 },  { 19, 13, 33, 1 },     { 9, 11, 65, 0.8 },  { 7, 9, 131, 0.8 },
  { 5, 6, 301, 0.8 }, { 300, 290, 5, 0.01 },
};

static void
assert_posterior (const Fixture *fixture, const PltBldProblem *problem, double *s,
                  PltPrecision precision)
{
  const size_t rank = problem->rank, n_a = problem->x.n_rows * rank;
  const size_t n_b = problem->x.n_columns * rank;
  g_autofree double *a = g_new (double, n_a);
  g_autofree double *b = g_new (double, n_b);

  for (size_t fibre = 0; fibre < plt_bld_n_fibres (&problem->x); fibre++)
    {
      double total = 0;

      for (size_t k = 0; k < rank; k++)
        total += s[fibre * rank + k];
      for (size_t k = 0; k < rank; k++)
        s[fibre * rank + k] *= problem->x.values[fibre] / total;
    }

  const double objective = plt_plain_bld_objective (problem, s);

  plt_plain_bld_margins (problem, s, a, b);
  plt_assert_close ("A", fixture->posterior.a, a, n_a, tolerances[precision].step_1);
  plt_assert_close ("B", fixture->posterior.b, b, n_b, tolerances[precision].step_1);
  plt_assert_close ("rescaled objective", &fixture->posterior.objective, &objective, 1,
                    tolerances[precision].scalar);
}

START_TEST (matches_plain_loops)
{
  const size_t shape = _i / 2 / N_METHODS;
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (
      shapes[shape].n_rows, shapes[shape].n_columns, shapes[shape].rank, shapes[shape].density);

  problem->method = _i / 2 % N_METHODS;
  problem->stopping.last_iteration = 2;

  g_autoptr (Fixture) fixture = fixture_new (plt_test_device (), _i % 2, problem);
  g_autofree double *s = g_memdup2 (fixture->s, fixture->n_entries * sizeof (double));
  double trace[2] = { plt_plain_bld_objective (problem, s) };

  for (int64_t iteration = 1; iteration <= 2; iteration++)
    {
      plt_plain_bld_step (problem, s, problem->x.n_rows);
      run_until (fixture, iteration);
      plt_assert_close ("S", fixture->s, s, fixture->n_entries, tolerances[_i % 2].step_1);
    }
  trace[1] = plt_plain_bld_objective (problem, s);
  ck_assert_uint_eq (fixture->n_points, 2);
  plt_assert_close ("trace", fixture->trace, trace, 2, tolerances[_i % 2].scalar);
  assert_posterior (fixture, problem, s, _i % 2);
}
END_TEST

START_TEST (start_depends_on_the_seed_alone)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (70, 45, 5, 0.5);
  g_autoptr (PltDevice) cpu = plt_cpu_open (PLT_ISA_BASELINE, 1);
  g_autoptr (Fixture) want = fixture_new (cpu, PLT_FLOAT64, problem);
  g_autoptr (Fixture) got = fixture_new (plt_test_device (), _i, problem);

  plt_assert_close ("S", got->s, want->s, got->n_entries, tolerances[_i].step_1);
  problem->seed++;

  g_autoptr (Fixture) other = fixture_new (plt_test_device (), _i, problem);

  ck_assert_double_ne (other->s[0], got->s[0]);
}
END_TEST

START_TEST (advances_leave_no_trace)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (40, 21, 6, 0.6);

  problem->method = _i / 2;

  g_autoptr (Fixture) whole = fixture_new (plt_test_device (), _i % 2, problem);
  g_autoptr (Fixture) cut = fixture_new (plt_test_device (), _i % 2, problem);

  run_until (whole, 21);
  for (int64_t iteration = 1, step = 2; iteration <= 21; iteration += step++)
    run_until (cut, iteration);
  assert_same_bits (cut, whole);
}
END_TEST

START_TEST (threads_leave_no_trace)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (600, 40, 5, 0.6);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);

  problem->method = _i / 2;

  g_autoptr (Fixture) alone = fixture_new (one, _i % 2, problem);
  g_autoptr (Fixture) shared = fixture_new (three, _i % 2, problem);

  run_until (alone, 10);
  run_until (shared, 10);
  assert_same_bits (shared, alone);
}
END_TEST

START_TEST (climbs_and_then_stays_halted)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (15, 12, 3, 1);

  problem->method = _i / 2;
  problem->stopping.tolerance = 1e-4;

  g_autoptr (Fixture) fixture = fixture_new (plt_test_device (), _i % 2, problem);

  while (fixture->halt == PLT_HALT_NONE && fixture->iteration < MAX_ITERATIONS)
    run_until (fixture, fixture->iteration + 25);
  ck_assert_int_eq (fixture->halt, PLT_HALT_CONVERGED);
  ck_assert_int_eq (fixture->iteration, 10 * (fixture->n_points - 1));
  for (size_t i = 1; i < fixture->n_points; i++)
    ck_assert_double_ge (fixture->trace[i],
                         fixture->trace[i - 1] - 1e-6 * fabs (fixture->trace[i]));

  problem->stopping.tolerance = 0;

  g_autoptr (Fixture) unhalted = fixture_new (plt_test_device (), _i % 2, problem);

  run_until (unhalted, fixture->iteration);
  run_until (fixture, fixture->iteration + 15);
  assert_same_bits (fixture, unhalted);
}
END_TEST

/* Counts from a thousandth to a billion, under priors that drive most entries to 0. */
START_TEST (extremes_stay_finite)
{
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (14, 9, 4, 0.7);

  problem->method = _i / 2;
  for (size_t i = 0; i < plt_bld_n_fibres (&problem->x); i++)
    ((double *) problem->x.values)[i] = pow (10, (double) (i % 13) - 3);
  for (size_t i = 0; i < problem->x.n_rows; i++)
    ((double *) problem->prior.alpha)[i] = 1e-4;
  for (size_t k = 0; k < problem->rank; k++)
    ((double *) problem->prior.beta)[k] = problem->method == PLT_BLD_MULT ? 1 : 1e-4;

  g_autoptr (Fixture) fixture = fixture_new (plt_test_device (), _i % 2, problem);

  run_until (fixture, 100);
  ck_assert_int_eq (fixture->halt, PLT_HALT_NONE);
  for (size_t i = 0; i < fixture->n_entries; i++)
    ck_assert (fixture->s[i] >= 0 && isfinite (fixture->s[i]));
  assert_posterior (fixture, problem, fixture->s, _i % 2);
}
END_TEST

START_TEST (elbo_bounds_the_evidence)
{
  g_autoptr (PltBldProblem) problem = plt_bld_reference_new ("nmf/bld_exact");
  JsonObject *exact = plt_test_case ("nmf/bld_exact");

  problem->method = PLT_BLD_VB;

  g_autoptr (Fixture) fixture = fixture_new (plt_test_device (), _i, problem);

  run_until (fixture, 20);
  ck_assert_double_lt (fixture->trace[20], json_object_get_double_member (exact, "log_evidence"));
  ck_assert_double_gt (fixture->trace[20],
                       json_object_get_double_member (exact, "best_log_marginal"));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (means_match_reference, G_N_ELEMENTS (references));
  plt_test_add_on_devices (matches_reference, 2 * G_N_ELEMENTS (references));
  plt_test_add_on_devices (refuses_what_would_diverge, 2);
  plt_test_add_on_devices (gamma_matches_reference, 2);
  plt_test_add_on_devices (matches_plain_loops, 2 * N_METHODS * G_N_ELEMENTS (shapes));
  plt_test_add_on_devices (start_depends_on_the_seed_alone, 2);
  plt_test_add_on_devices (advances_leave_no_trace, 2 * N_METHODS);
  plt_test_add (threads_leave_no_trace, 2 * N_METHODS);
  plt_test_add_on_devices (climbs_and_then_stays_halted, 2 * N_METHODS);
  plt_test_add_on_devices (extremes_stay_finite, 2 * N_METHODS);
  plt_test_add_on_devices (elbo_bounds_the_evidence, 2);
}
