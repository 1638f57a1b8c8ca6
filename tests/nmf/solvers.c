/* HALS and multiplicative updates on every device: against scikit-learn's answers, and against
 * plain loops at sizes that reach every kernel. */
#include "cpu/device.h"
#include "math/random.h"
#include "nmf/plain.h"
#include "support/test.h"

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))

/* A solver, and all that it has reported. */
typedef struct
{
  const PltNmfOps *ops;
  void *solver;
  size_t n_w, n_h;
  double *w, *h;
  PltNmfScore score;
  GArray *points;
  int64_t iteration;
  PltHalt halt;
} Trial;

static Trial
start_trial (PltDevice *device, PltPrecision precision, const PltNmfProblem *problem)
{
  g_autoptr (GError) error = NULL;
  Trial trial = { .ops = device->solvers[precision]->nmf,
                  .n_w = problem->n_rows * problem->rank,
                  .n_h = problem->rank * problem->n_columns,
                  .points = g_array_new (false, false, sizeof (PltPoint)) };

  trial.solver = trial.ops->create (device, problem, &error);
  plt_assert_no_error (error);
  trial.w = g_new (double, trial.n_w);
  trial.h = g_new (double, trial.n_h);
  return trial;
}

static void
clear_trial (Trial *trial)
{
  trial->ops->free (trial->solver);
  g_array_unref (trial->points);
  g_free (trial->w);
  g_free (trial->h);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, clear_trial)

static void
advance_trial (Trial *trial, int64_t n_iterations)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  PltAdvance advance = { .max_iterations = n_iterations, .points = points };
  const bool ok = trial->ops->advance (trial->solver, &advance, &error)
                  && trial->ops->score (trial->solver, &trial->score, &error)
                  && trial->ops->read_factors (trial->solver, trial->w, trial->h, &error);

  ck_assert_msg (ok, "%s", error->message);
  g_array_append_vals (trial->points, points, advance.n_points);
  trial->iteration = advance.iteration;
  trial->halt = advance.halt;
}

static PltPoint
nth_point (const Trial *trial, size_t index)
{
  ck_assert_uint_lt (index, trial->points->len);
  return g_array_index (trial->points, PltPoint, index);
}

static void
assert_same_bits (const Trial *got, const Trial *want)
{
  ck_assert_int_eq (got->iteration, want->iteration);
  ck_assert_int_eq (got->halt, want->halt);
  plt_assert_close ("W", got->w, want->w, want->n_w, 0);
  plt_assert_close ("H", got->h, want->h, want->n_h, 0);
  ck_assert_uint_eq (got->points->len, want->points->len);
  ck_assert_mem_eq (got->points->data, want->points->data, want->points->len * sizeof (PltPoint));
}

static const char *const references[] = {
  "nmf/hals",     "nmf/hals_l1",       "nmf/hals_l2",   "nmf/hals_l1l2",
  "nmf/mu_beta2", "nmf/mu_beta2_l1l2", "nmf/mu_beta1",  "nmf/mu_beta1_l1l2",
  "nmf/mu_beta0", "nmf/mu_beta0_l1l2", "nmf/mu_beta05", "nmf/mu_beta05_l1l2",
};

static double
member_of (JsonObject *object, const char *group, const char *key)
{
  return json_object_get_double_member (json_object_get_object_member (object, group), key);
}

static PltNmfProblem
reference_problem (const char *folder)
{
  JsonObject *facts = plt_test_case (folder);
  const PltTestArray *x = plt_test_array (folder, "X"), *w = plt_test_array (folder, "W0");
  const bool is_hals = g_str_equal (json_object_get_string_member (facts, "algorithm"), "hals");

  return (PltNmfProblem){
    .n_rows = x->shape[0],
    .n_columns = x->shape[1],
    .rank = w->shape[1],
    .x = x->values,
    .w = w->values,
    .h = plt_test_array (folder, "H0")->values,
    .settings = { .method = is_hals ? PLT_NMF_HALS : PLT_NMF_MU,
                  .beta = json_object_get_double_member (facts, "beta"),
                  .penalties = { { json_object_get_double_member (facts, "l1_W"),
                                   json_object_get_double_member (facts, "l2_W") },
                                 { json_object_get_double_member (facts, "l1_H"),
                                   json_object_get_double_member (facts, "l2_H") } } },
  };
}

static double
reference_tolerance (const char *folder, PltPrecision precision, const char *key)
{
  return member_of (json_object_get_object_member (plt_test_case (folder), "tolerance"),
                    precision == PLT_FLOAT32 ? "float32" : "float64", key);
}

static void
assert_reference_step (const Trial *trial, const char *folder, PltPrecision precision,
                       const char *step)
{
  g_autofree char *w = g_strconcat ("W_", step, NULL), *h = g_strconcat ("H_", step, NULL);
  g_autofree char *key = g_strconcat ("step_", step, NULL);
  const double tolerance = reference_tolerance (folder, precision, key);
  const double scalar_tolerance = reference_tolerance (folder, precision, "scalar");
  const double divergence = member_of (plt_test_case (folder), "divergence", step);
  const double objective = member_of (plt_test_case (folder), "objective", step);
  const PltPoint last = nth_point (trial, trial->points->len - 1);

  plt_assert_close (w, trial->w, plt_test_array (folder, w)->values, trial->n_w, tolerance);
  plt_assert_close (h, trial->h, plt_test_array (folder, h)->values, trial->n_h, tolerance);
  plt_assert_close ("divergence", &trial->score.divergence, &divergence, 1, scalar_tolerance);
  plt_assert_close ("objective", &last.objective, &objective, 1, scalar_tolerance);
  ck_assert_int_eq (last.iteration, trial->iteration);
  ck_assert_double_eq (last.objective, trial->score.objective);
}

START_TEST (steps_match_scikit_learn)
{
  const char *folder = references[_i / PLT_N_PRECISIONS];
  const PltPrecision precision = _i % PLT_N_PRECISIONS;
  const PltNmfProblem problem = reference_problem (folder);
  const double first = member_of (plt_test_case (folder), "objective", "0");
  g_auto (Trial) trial = start_trial (plt_test_device (), precision, &problem);

  advance_trial (&trial, 1);
  assert_reference_step (&trial, folder, precision, "1");
  ck_assert_double_eq_tol (nth_point (&trial, 0).objective / first, 1,
                           reference_tolerance (folder, precision, "scalar"));
  advance_trial (&trial, 49);
  assert_reference_step (&trial, folder, precision, "50");
  ck_assert_uint_eq (trial.points->len, 15);
}
END_TEST

START_TEST (stops_where_scikit_learn_does)
{
  const char *folder = references[_i];
  JsonObject *facts = plt_test_case (folder);
  const int64_t n_iterations = (int64_t) member_of (facts, "stop", "iterations");
  const double divergence = member_of (facts, "stop", "divergence");
  PltNmfProblem problem = reference_problem (folder);

  problem.settings.tolerance = member_of (facts, "stop", "tol");
  g_auto (Trial) trial = start_trial (plt_test_device (), PLT_FLOAT64, &problem);

  advance_trial (&trial, n_iterations + 25);
  advance_trial (&trial, 5);
  ck_assert_int_eq (trial.halt, PLT_HALT_CONVERGED);
  ck_assert_int_eq (trial.iteration, n_iterations);
  plt_assert_close ("divergence", &trial.score.divergence, &divergence, 1,
                    reference_tolerance (folder, PLT_FLOAT64, "scalar"));
}
END_TEST

typedef struct
{
  size_t n_rows, n_columns, rank;
} Shape;

static const Shape shapes[] = {
  { 1, 1, 1 },     { 1, 33, 2 },    { 257, 3, 3 },   { 33, 1100, 7 }, { 1025, 19, 9 },
  { 259, 67, 32 }, { 37, 131, 33 }, { 70, 35, 100 }, { 19, 37, 129 }, { 18, 21, PLT_NMF_MAX_RANK },
};

static const PltNmfSettings methods[] = {
  { .method = PLT_NMF_HALS, .beta = 2, .penalties = { { 0.01, 0.3 }, { 0.02, 0.2 } } },
  { .method = PLT_NMF_MU, .beta = 2 },
  { .method = PLT_NMF_MU, .beta = 1 },
  { .method = PLT_NMF_MU, .beta = 0 },
  { .method = PLT_NMF_MU, .beta = 1.5, .penalties = { { 0.01, 0.3 }, { 0.02, 0.2 } } },
  { .method = PLT_NMF_MU, .beta = 3 },
  { .method = PLT_NMF_MU, .beta = -0.5 },
};

typedef struct
{
  PltNmfProblem problem;
  double *x, *w, *h;
} Sample;

static double *
draw (uint64_t seed, size_t n, double size)
{
  double *values = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    values[i] = size * (0.1 + plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, i));
  return values;
}

static Sample
draw_sample (Shape shape, PltNmfSettings settings)
{
  double *x = draw (1, shape.n_rows * shape.n_columns, 4);
  double *w = draw (2, shape.n_rows * shape.rank, 2 / sqrt ((double) shape.rank));
  double *h = draw (3, shape.rank * shape.n_columns, 2 / sqrt ((double) shape.rank));

  for (size_t i = 5; settings.beta > 0 && i < shape.n_rows * shape.n_columns; i += 11)
    x[i] = 0;
  return (Sample){ { shape.n_rows, shape.n_columns, shape.rank, x, w, h, settings }, x, w, h };
}

static void
clear_sample (Sample *sample)
{
  g_free (sample->x);
  g_free (sample->w);
  g_free (sample->h);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, clear_sample)

static void
assert_plain_iteration (Shape shape, PltNmfSettings settings)
{
  const double tolerances[] = { [PLT_FLOAT32] = 1e-4, [PLT_FLOAT64] = 1e-11 };
  g_auto (Sample) start = draw_sample (shape, settings), want = draw_sample (shape, settings);
  const double first = plain_nmf_score (&start.problem).objective;

  plain_nmf_iterate (&want.problem, want.w, want.h);
  const double objectives[] = { first, plain_nmf_score (&want.problem).objective };

  for (PltPrecision precision = 0; precision < PLT_N_PRECISIONS; precision++)
    {
      g_auto (Trial) trial = start_trial (plt_test_device (), precision, &start.problem);

      advance_trial (&trial, 1);
      const double got[] = { nth_point (&trial, 0).objective, nth_point (&trial, 1).objective };

      plt_assert_close ("W", trial.w, want.w, trial.n_w, tolerances[precision]);
      plt_assert_close ("H", trial.h, want.h, trial.n_h, tolerances[precision]);
      plt_assert_close ("objectives", got, objectives, 2, tolerances[precision]);
    }
}

START_TEST (awkward_sizes_match_plain_loops)
{
  assert_plain_iteration (shapes[_i / N_CASES (methods)], methods[_i % N_CASES (methods)]);
}
END_TEST

/* Enough rows that a GPU's blocks go round their loops, and that the CPU uses its threads. */
START_TEST (long_matrices_match_plain_loops)
{
  assert_plain_iteration ((Shape){ 9001, 150, 2 }, methods[_i]);
}
END_TEST

START_TEST (cutting_a_run_changes_no_bit)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 45, 70, 5 }, methods[_i]);
  g_auto (Trial) whole = start_trial (plt_test_device (), PLT_FLOAT32, &sample.problem);
  g_auto (Trial) cut = start_trial (plt_test_device (), PLT_FLOAT32, &sample.problem);

  advance_trial (&whole, 45);
  for (int64_t n = 1; n <= 9; n++)
    advance_trial (&cut, n);
  assert_same_bits (&cut, &whole);
}
END_TEST

START_TEST (thread_count_changes_no_bit)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 3000, 90, 40 }, methods[_i]);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);
  g_auto (Trial) serial = start_trial (one, PLT_FLOAT32, &sample.problem);
  g_auto (Trial) threaded = start_trial (three, PLT_FLOAT32, &sample.problem);

  advance_trial (&serial, 3);
  advance_trial (&threaded, 3);
  assert_same_bits (&threaded, &serial);
}
END_TEST

START_TEST (stalls_only_with_a_tolerance)
{
  PltNmfProblem problem = reference_problem ("nmf/hals");
  g_auto (Trial) endless = start_trial (plt_test_device (), PLT_FLOAT32, &problem);

  problem.settings.tolerance = 1e-30;
  g_auto (Trial) demanding = start_trial (plt_test_device (), PLT_FLOAT32, &problem);

  while (demanding.halt == PLT_HALT_NONE && demanding.iteration < 5000)
    advance_trial (&demanding, 100);
  ck_assert_int_eq (demanding.halt, PLT_HALT_STALLED);
  ck_assert_double_le (demanding.score.divergence,
                       member_of (plt_test_case ("nmf/hals"), "stop", "divergence") * (1 + 1e-6));

  advance_trial (&endless, demanding.iteration + 10);
  ck_assert_int_eq (endless.halt, PLT_HALT_NONE);
}
END_TEST

START_TEST (overflow_halts)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 9, 8, 2 }, methods[_i]);

  sample.x[3] = 1e39;
  g_auto (Trial) trial = start_trial (plt_test_device (), PLT_FLOAT32, &sample.problem);

  advance_trial (&trial, 20);
  ck_assert_int_eq (trial.halt, PLT_HALT_NOT_FINITE);
  ck_assert_int_eq (trial.iteration, 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (steps_match_scikit_learn, N_CASES (references) * PLT_N_PRECISIONS);
  plt_test_add_on_devices (stops_where_scikit_learn_does, N_CASES (references));
  plt_test_add_on_devices (awkward_sizes_match_plain_loops, N_CASES (shapes) * N_CASES (methods));
  plt_test_add_on_devices (long_matrices_match_plain_loops, 4);
  plt_test_add_on_devices (cutting_a_run_changes_no_bit, 4);
  plt_test_add (thread_count_changes_no_bit, 4);
  plt_test_add_on_devices (stalls_only_with_a_tolerance, 1);
  plt_test_add_on_devices (overflow_halts, 3);
}
