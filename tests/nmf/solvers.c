/* HALS and multiplicative updates on every device: against scikit-learn's answers, and against
 * plain loops at sizes that reach every kernel. */
#include "cpu/device.h"
#include "nmf/arrays.h"
#include "nmf/fixture.h"
#include "nmf/held-out.h"

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))

static const char *const references[] = {
  "nmf/hals",     "nmf/hals_l1",       "nmf/hals_l2",   "nmf/hals_l1l2",
  "nmf/mu_beta2", "nmf/mu_beta2_l1l2", "nmf/mu_beta1",  "nmf/mu_beta1_l1l2",
  "nmf/mu_beta0", "nmf/mu_beta0_l1l2", "nmf/mu_beta05", "nmf/mu_beta05_l1l2",
};

static const char *const masked_references[] = { "nmf/masked_hals", "nmf/masked_mu_beta1",
                                                 "nmf/masked_mu_beta2" };

static double
member_of (JsonObject *object, const char *group, const char *key)
{
  return json_object_get_double_member (json_object_get_object_member (object, group), key);
}

static PlainNmf
reference_problem (const char *folder)
{
  JsonObject *facts = plt_test_case (folder);
  const PltTestArray *x = plt_test_array (folder, "X"), *w = plt_test_array (folder, "W0");
  const bool is_hals = g_str_equal (json_object_get_string_member (facts, "algorithm"), "hals");

  return (PlainNmf){
    .x = { .n_rows = x->shape[0], .n_columns = x->shape[1], .values = x->values },
    .rank = w->shape[1],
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
assert_reference_step (const Fixture *fixture, const char *folder, PltPrecision precision,
                       const char *step)
{
  g_autofree char *w = g_strconcat ("W_", step, NULL), *h = g_strconcat ("H_", step, NULL);
  g_autofree char *key = g_strconcat ("step_", step, NULL);
  const double tolerance = reference_tolerance (folder, precision, key);
  const double scalar_tolerance = reference_tolerance (folder, precision, "scalar");
  const double divergence = member_of (plt_test_case (folder), "divergence", step);
  const bool is_masked = !json_object_has_member (plt_test_case (folder), "objective");
  const double objective =
      is_masked ? divergence : member_of (plt_test_case (folder), "objective", step);
  const PltPoint last = nth_point (fixture, fixture->points->len - 1);

  plt_assert_close (w, fixture->w, plt_test_array (folder, w)->values, fixture->n_w, tolerance);
  plt_assert_close (h, fixture->h, plt_test_array (folder, h)->values, fixture->n_h, tolerance);
  plt_assert_close ("divergence", &fixture->score.divergence, &divergence, 1, scalar_tolerance);
  plt_assert_close ("objective", &last.objective, &objective, 1, scalar_tolerance);
  ck_assert_int_eq (last.iteration, fixture->iteration);
  ck_assert_double_eq (last.objective, fixture->score.objective);
}

static double
held_out_divergence (const Fixture *fixture, const char *folder, const PlainNmf *problem)
{
  const double *truth = plt_test_array (folder, "X_held_out")->values;
  const size_t n = problem->x.n_columns;
  g_auto (PltNmfMask) mask = { .x = problem->x,
                               .hidden = g_array_new (false, false, sizeof (PltNmfEntry)) };

  for (size_t i = 0; i < problem->x.n_rows * n; i++)
    if (!isnan (truth[i]))
      g_array_append_vals (mask.hidden, &((PltNmfEntry){ i / n, i % n, truth[i] }), 1);
  return mask.hidden->len
         * plt_nmf_held_out_error (NULL, &mask, fixture->w, fixture->h, problem->rank,
                                   problem->settings.beta, 1, 1);
}

/* Each precision, from a dense X and from a sparse one. */
#define N_FORMS (2 * PLT_N_PRECISIONS)

static void
assert_reference (const char *folder, int32_t form)
{
  const PltPrecision precision = form % PLT_N_PRECISIONS;
  const double tolerance = reference_tolerance (folder, precision, "scalar");
  JsonObject *facts = plt_test_case (folder);
  const bool is_masked = json_object_has_member (facts, "held_out_divergence");
  PlainNmf problem = reference_problem (folder);
  g_autoptr (PltArray) sparse = list_entries (&problem.x, 0);

  if (form >= PLT_N_PRECISIONS)
    problem.x = plt_nmf_view (sparse);
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), precision, &problem);

  advance_fixture (&fixture, 1);
  assert_reference_step (&fixture, folder, precision, "1");
  ck_assert_double_eq_tol (nth_point (&fixture, 0).objective
                               / member_of (facts, is_masked ? "divergence" : "objective", "0"),
                           1, tolerance);
  advance_fixture (&fixture, 49);
  assert_reference_step (&fixture, folder, precision, "50");
  ck_assert_uint_eq (fixture.points->len, 15);
  if (is_masked)
    ck_assert_double_eq_tol (held_out_divergence (&fixture, folder, &problem)
                                 / member_of (facts, "held_out_divergence", "50"),
                             1, tolerance);
}

START_TEST (steps_match_scikit_learn) { assert_reference (references[_i / N_FORMS], _i % N_FORMS); }
END_TEST

START_TEST (masked_steps_match_references)
{
  assert_reference (masked_references[_i / N_FORMS], _i % N_FORMS);
}
END_TEST

START_TEST (converges_to_what_scikit_learn_does)
{
  const double divergence = member_of (plt_test_case (references[_i]), "stop", "divergence");
  PlainNmf problem = reference_problem (references[_i]);

  problem.settings.tolerance = 1e-4;
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT64, &problem);

  advance_fixture (&fixture, 5000);
  ck_assert_int_eq (fixture.halt, PLT_HALT_CONVERGED);
  ck_assert_double_le (fixture.score.divergence, 1.002 * divergence);
}
END_TEST

static const Shape shapes[] = {
  { 1, 1, 1 },     { 1, 33, 2 },    { 257, 3, 3 },   { 33, 1100, 7 }, { 1025, 19, 9 },
  { 259, 67, 32 }, { 37, 131, 33 }, { 70, 35, 100 }, { 19, 37, 129 }, { 18, 21, PLT_NMF_MAX_RANK },
  { 131, 70, 16 }, { 67, 290, 21 }, { 21, 66, 64 },  { 35, 18, 90 },  { 17, 34, 256 },
  { 11, 9, 300 },  { 18, 35, 192 },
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

static void
assert_plain_iteration (Shape shape, Storage storage, PltNmfSettings settings)
{
  const double tolerances[] = { [PLT_FLOAT32] = 1e-4, [PLT_FLOAT64] = 1e-11 };
  g_auto (Sample) start = draw_sample (shape, storage, settings, 0),
                  want = draw_sample (shape, storage, settings, 0);
  const double first = plain_nmf_score (&start.problem).objective;

  plain_nmf_iterate (&want.problem, want.w, want.h);
  const double objectives[] = { first, plain_nmf_score (&want.problem).objective };

  for (PltPrecision precision = 0; precision < PLT_N_PRECISIONS; precision++)
    {
      g_auto (Fixture) fixture = start_fixture (plt_test_device (), precision, &start.problem);

      advance_fixture (&fixture, 1);
      const double got[] = { nth_point (&fixture, 0).objective, nth_point (&fixture, 1).objective };

      plt_assert_close ("W", fixture.w, want.w, fixture.n_w, tolerances[precision]);
      plt_assert_close ("H", fixture.h, want.h, fixture.n_h, tolerances[precision]);

      /* One step fits a single row or column exactly, which leaves an objective of rounding alone.
       */
      const double rounding = tolerances[precision] * objectives[0];
      plt_assert_close_above ("objectives", got, objectives, 2, tolerances[precision],
                              objectives[1] < rounding ? rounding : 0);
    }
}

START_TEST (awkward_sizes_match_plain_loops)
{
  assert_plain_iteration (shapes[_i / N_CASES (methods)], DENSE, methods[_i % N_CASES (methods)]);
}
END_TEST

/* HALS and the two betas that have shortcuts, and one that has none. */
static PltNmfSettings
nth_route (int32_t index)
{
  return methods[index < 3 ? index : 4];
}

#define N_ROUTES 4

START_TEST (sparse_sizes_match_plain_loops)
{
  assert_plain_iteration (shapes[_i / N_ROUTES], SPARSE, nth_route (_i % N_ROUTES));
}
END_TEST

/* Every shape meets every route, and the ways of storing gaps take turns. */
START_TEST (masked_sizes_match_plain_loops)
{
  assert_plain_iteration (shapes[_i / N_ROUTES], DENSE_WITH_GAPS + _i % 3,
                          nth_route (_i % N_ROUTES));
}
END_TEST

#define MAX_TF32_RANK 256

/* Whether a step that is asked for TF32 products must use them. Visits to a sparse X's listed
 * entries and HALS with missing entries multiply no matrices. */
static bool
must_use_tf32 (size_t rank, Storage storage, PltNmfSettings settings)
{
  const bool skips_zeros = storage == SPARSE && (settings.beta == 1 || settings.beta == 2);
  const bool is_masked_hals = storage >= DENSE_WITH_GAPS && settings.method == PLT_NMF_HALS;

  return plt_test_device ()->has_tf32 && rank <= MAX_TF32_RANK && !skips_zeros && !is_masked_hals;
}

/* Fails unless a step uses TF32 products just where it must, which nearness to the plain loops
 * cannot show. W H starts as 1 throughout, and X is 1 + 2^-12, which TF32 rounds to 1. So each row
 * of W sums to 1 after a step in TF32, and to X's value after one in float32. */
static void
assert_choice_of_products (size_t rank, Storage storage, PltNmfSettings route, size_t n_starts)
{
  enum
  {
    N_ROWS = 19,
    N_COLUMNS = 21,
    MAX_STARTS = 2
  };
  const double entry = 1 + 0x1p-12, want = must_use_tf32 (rank, storage, route) ? 1 : entry;
  double x[N_ROWS * N_COLUMNS];
  g_autofree double *w = g_new0 (double, N_ROWS *rank), *h = g_new (double, N_COLUMNS *rank);
  PlainNmf problem = { .x = { .n_rows = N_ROWS, .n_columns = N_COLUMNS, .values = x },
                       .rank = rank,
                       .w = w,
                       .h = h,
                       .settings = { .method = route.method, .beta = route.beta },
                       .products = PLT_PRODUCTS_TF32 };
  Fixture batch[MAX_STARTS];

  for (size_t i = 0; i < G_N_ELEMENTS (x); i++)
    x[i] = i == 0 && storage >= DENSE_WITH_GAPS ? NAN : entry;
  for (size_t i = 0; i < N_ROWS; i++)
    w[i * rank + rank - 1] = 1;
  for (size_t i = 0; i < N_COLUMNS * rank; i++)
    h[i] = 1;

  const double unlisted = storage == SPARSE_ALL_GAPS ? NAN : 0;
  g_autoptr (PltArray) listed = list_entries (&problem.x, unlisted);
  if (storage != DENSE && storage != DENSE_WITH_GAPS)
    {
      problem.x = plt_nmf_view (listed);
      problem.x.unlisted = unlisted;
    }

  start_fixtures (batch, plt_test_device (), PLT_FLOAT32,
                  (PlainNmf[MAX_STARTS]){ problem, problem }, n_starts);
  advance_fixtures (batch, n_starts, 1);
  for (size_t start = n_starts; start-- > 0; clear_fixture (&batch[start]))
    for (size_t i = 0; i < N_ROWS; i++)
      {
        double sum = 0;

        for (size_t k = 0; k < rank; k++)
          sum += batch[start].w[i * rank + k];
        ck_assert_double_eq_tol (sum, want, 0x1p-15);
      }
}

static const size_t tf32_ranks[] = { 1, 33, 100, MAX_TF32_RANK, MAX_TF32_RANK + 1 };

START_TEST (tf32_is_used_just_where_it_must_be)
{
  if (g_strcmp0 (g_getenv ("PLATEAU_CUDA_PLAIN"), "1") == 0)
    ck_assert (!plt_test_device ()->has_tf32);
  assert_choice_of_products (tf32_ranks[_i / N_ROUTES / N_STORAGES], _i / N_ROUTES % N_STORAGES,
                             nth_route (_i % N_ROUTES), 1);
}
END_TEST

/* TF32 keeps 11 bits of a factor. HALS subtracts sums that are nearly equal, and so loses more. */
START_TEST (tf32_steps_are_near_plain_loops)
{
  const PltNmfSettings settings = nth_route (_i % N_ROUTES);
  const Shape shape = shapes[_i / N_ROUTES % N_CASES (shapes)];
  const Storage storage = _i < N_CASES (shapes) * N_ROUTES ? DENSE : DENSE_WITH_GAPS + _i % 3;
  const double tolerance = settings.method == PLT_NMF_HALS ? 1e-2 : 3e-3;
  g_auto (Sample) start = draw_sample (shape, storage, settings, 0),
                  want = draw_sample (shape, storage, settings, 0);
  const double first = plain_nmf_score (&start.problem).objective;

  assert_choice_of_products (shape.rank, storage, settings, 1);
  start.problem.products = PLT_PRODUCTS_TF32;
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT32, &start.problem);

  advance_fixture (&fixture, 1);
  plain_nmf_iterate (&want.problem, want.w, want.h);
  plt_assert_close ("W", fixture.w, want.w, fixture.n_w, tolerance);
  plt_assert_close ("H", fixture.h, want.h, fixture.n_h, tolerance);
  ck_assert_double_eq_tol (nth_point (&fixture, 0).objective / first, 1, tolerance);
}
END_TEST

/* Gives the rows of a dense @x sizes from 2^@top down to 2^-40 of that, and its zeros a sign. */
static void
spread_rows (PltArray *x, int32_t top)
{
  for (size_t i = 0; i < x->n_rows * x->n_columns; i++)
    x->values[i] =
        x->values[i] == 0 ? -0.0 : ldexp (x->values[i], top - 5 * (int32_t) (i / x->n_columns % 9));
}

static Fixture
start_within (uint64_t room_bytes, PltPrecision precision, const PlainNmf *problem)
{
  PltDevice *device = plt_test_device ();
  const uint64_t memory_bytes = device->memory_bytes;

  device->memory_bytes = room_bytes;
  const Fixture fixture = start_fixture (device, precision, problem);
  device->memory_bytes = memory_bytes;
  return fixture;
}

/* Returns: a fixture with room for all of a dense X on the card, and less than a quarter more. */
static Fixture
start_in_least_room (const PlainNmf *problem)
{
  const uint64_t x_bytes = plt_nmf_n_values (&problem->x) * sizeof (float);

  for (uint64_t room = x_bytes;; room += x_bytes / 4)
    {
      Fixture fixture = start_within (room, PLT_FLOAT32, problem);

      if (fixture.ops->count_bands (fixture.solver) == 1)
        return fixture;
      clear_fixture (&fixture);
    }
}

static const int32_t top_exponents[] = { -70, 0, 40 };

/* With room to spare, a GPU reads X as 16-bit codes. */
START_TEST (tf32_is_the_same_from_codes_as_from_x)
{
  const Shape shape = { 2001, 1030, _i % 2 == 0 ? 5 : 40 };
  g_auto (Sample) sample = draw_sample (shape, DENSE, nth_route (1), 0);

  assert_choice_of_products (shape.rank, DENSE, nth_route (1), 1);
  spread_rows (sample.x, top_exponents[_i / 2]);
  sample.problem.products = PLT_PRODUCTS_TF32;
  g_auto (Fixture) roomy = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);
  g_auto (Fixture) tight = start_in_least_room (&sample.problem);

  advance_fixture (&roomy, 2);
  advance_fixture (&tight, 2);
  assert_same_bits (&roomy, &tight);
}
END_TEST

static const size_t wide_ranks[] = { 17, 64, 100, 256 };

/* A GPU may work these on its tensor cores, and read counts as codes. One entry with a fraction is
 * too rare to be met by a sample of X. Rounding it, or any factor, to TF32 would err by 2e-4. */
START_TEST (float32_steps_keep_all_their_bits)
{
  const Shape shape = { _i < 4 ? 2001 : 101, _i < 4 ? 1030 : 203, wide_ranks[_i / 4] };
  const bool has_fraction = _i % 2 == 1;
  const PltNmfSettings settings = { .method = PLT_NMF_MU, .beta = 1 + _i / 2 % 2 };
  g_auto (Sample) sample = draw_sample (shape, DENSE, settings, 0);

  for (size_t i = 0; i < shape.n_rows * shape.n_columns; i++)
    sample.x->values[i] = i < shape.n_columns ? 0 : ceil (100 * sample.x->values[i]);
  sample.x->values[1] = has_fraction ? 65536 + 15.5 : 100;
  g_auto (Fixture) roomy = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);

  advance_fixture (&roomy, 1);
  if (shape.rank == wide_ranks[0] && settings.beta == 2)
    {
      g_auto (Fixture) without_codes = start_in_least_room (&sample.problem);

      advance_fixture (&without_codes, 1);
      assert_same_bits (&roomy, &without_codes);
    }
  plain_nmf_iterate (&sample.problem, sample.w, sample.h);
  plt_assert_close ("W's first row", roomy.w, sample.w, shape.rank, 2e-6);
  plt_assert_close ("W", roomy.w, sample.w, roomy.n_w, 2e-6);
  plt_assert_close ("H", roomy.h, sample.h, roomy.n_h, 2e-6);
}
END_TEST

/* From factors of ones, a step sets W to the one column of X, as the products saw it. */
START_TEST (tf32_codes_span_64_powers_of_two)
{
  static const double column[] = { 1 + 0x1p-12, 0x1p-63, 0x1p-65 }, ones[] = { 1, 1, 1 };
  static const double decoded[] = { 1, 0x1p-63, 0 };
  const PlainNmf problem = { .x = { .n_rows = 3, .n_columns = 1, .values = column },
                             .rank = 1,
                             .w = ones,
                             .h = ones,
                             .settings = nth_route (1),
                             .products = PLT_PRODUCTS_TF32 };
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT32, &problem);

  const double *want = must_use_tf32 (problem.rank, DENSE, problem.settings) ? decoded : column;

  advance_fixture (&fixture, 1);
  plt_assert_close ("W", fixture.w, want, fixture.n_w, 0);
}
END_TEST

/* The long sides fill a card without chunks, so that their pass takes the step itself. */
static const Shape batch_shapes[] = { { 97, 203, 1 },  { 30, 13001, 3 }, { 13001, 17, 10 },
                                      { 190, 33, 13 }, { 5, 13001, 16 }, { 1, 1, 8 } };

START_TEST (batches_of_kl_starts_match_plain_loops)
{
  enum
  {
    N_STARTS = 17
  };
  const PltNmfSettings settings = { .method = PLT_NMF_MU,
                                    .beta = 1,
                                    .penalties = { { 0.5, 0.25 }, { 0.1, 2 } } };
  Sample samples[N_STARTS];
  PlainNmf problems[N_STARTS];
  Fixture batch[N_STARTS];

  for (size_t i = 0; i < N_STARTS; i++)
    {
      samples[i] = draw_sample (batch_shapes[_i], DENSE, settings, i);
      problems[i] = samples[i].problem;
    }
  start_fixtures (batch, plt_test_device (), PLT_FLOAT32, problems, N_STARTS);
  advance_fixtures (batch, N_STARTS, 1);
  for (size_t i = N_STARTS; i-- > 0;)
    {
      plain_nmf_iterate (&problems[i], samples[i].w, samples[i].h);
      plt_assert_close ("W", batch[i].w, samples[i].w, batch[i].n_w, 1e-5);
      plt_assert_close ("H", batch[i].h, samples[i].h, batch[i].n_h, 1e-5);
      clear_fixture (&batch[i]);
      clear_sample (&samples[i]);
    }
}
END_TEST

START_TEST (tf32_starts_share_the_codes)
{
  const Shape shape = { 19, 8201, 3 };
  g_auto (Sample) first = draw_sample (shape, DENSE, nth_route (1), 0),
                  second = draw_sample (shape, DENSE, nth_route (1), 1);
  Fixture batch[2];

  assert_choice_of_products (shape.rank, DENSE, nth_route (1), 2);
  first.problem.products = PLT_PRODUCTS_TF32;
  start_fixtures (batch, plt_test_device (), PLT_FLOAT32,
                  (PlainNmf[]){ first.problem, second.problem }, 2);
  advance_fixtures (batch, 2, 1);
  plain_nmf_iterate (&second.problem, second.w, second.h);
  plt_assert_close ("W", batch[1].w, second.w, batch[1].n_w, 3e-3);
  plt_assert_close ("H", batch[1].h, second.h, batch[1].n_h, 3e-3);
  clear_fixture (&batch[1]);
  clear_fixture (&batch[0]);
}
END_TEST

/* A GPU then takes X in bands, and the CPU reads it where it lies. */
START_TEST (little_memory_changes_no_result)
{
  const Storage storage = _i / N_ROUTES % (DENSE_WITH_GAPS + 1);
  const PltPrecision precision = _i / N_ROUTES / (DENSE_WITH_GAPS + 1);
  const PltNmfSettings settings =
      storage == DENSE_WITH_GAPS ? methods[1 + _i % N_ROUTES] : nth_route (_i % N_ROUTES);
  const double tolerance = precision == PLT_FLOAT32 ? 1e-3 : 1e-9;
  g_auto (Sample) sample = draw_sample ((Shape){ 1501, 203, 5 }, storage, settings, 0);
  g_auto (Fixture) roomy = start_fixture (plt_test_device (), precision, &sample.problem);

  g_auto (Fixture) tight = start_within (1000000, precision, &sample.problem);

  advance_fixture (&roomy, 3);
  advance_fixture (&tight, 3);
  if (tight.ops->count_bands != NULL)
    ck_assert_uint_gt (tight.ops->count_bands (tight.solver), 1);
  else
    assert_same_bits (&tight, &roomy);
  plt_assert_close ("W", tight.w, roomy.w, roomy.n_w, tolerance);
  plt_assert_close ("H", tight.h, roomy.h, roomy.n_h, tolerance);
  ck_assert_double_eq_tol (tight.score.objective / roomy.score.objective, 1, tolerance / 10);
}
END_TEST

/* Bands take turns in two rooms, so here the last and the first have the same one. */
START_TEST (an_odd_number_of_bands_changes_no_result)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 1025, 4000, 2 }, DENSE, nth_route (2), 0);
  g_auto (Fixture) roomy = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);

  g_auto (Fixture) tight = start_within (1400000, PLT_FLOAT32, &sample.problem);

  advance_fixture (&roomy, 3);
  advance_fixture (&tight, 3);
  ck_assert_uint_eq (tight.ops->count_bands (tight.solver), 61);
  plt_assert_close ("W", tight.w, roomy.w, roomy.n_w, 1e-4);
  plt_assert_close ("H", tight.h, roomy.h, roomy.n_h, 1e-4);
}
END_TEST

START_TEST (fixed_w_stays)
{
  PltNmfSettings settings = nth_route (_i % N_ROUTES);

  settings.fixes_w = true;
  assert_plain_iteration ((Shape){ 45, 70, 5 }, _i / N_ROUTES, settings);
}
END_TEST

/* A loose tolerance, so that the starts halt soon, and at different times. */
START_TEST (batch_agrees_with_single_starts)
{
  enum
  {
    N_STARTS = 3,
    N_ITERATIONS = 30
  };
  PltNmfSettings settings = nth_route (_i % N_ROUTES);
  Sample samples[N_STARTS];
  PlainNmf problems[N_STARTS];
  Fixture batch[N_STARTS];

  settings.tolerance = settings.method == PLT_NMF_HALS ? 0.03 : 0.02;
  for (size_t i = 0; i < N_STARTS; i++)
    {
      samples[i] = draw_sample ((Shape){ 300, 21, 5 }, _i / N_ROUTES, settings, i);
      problems[i] = samples[i].problem;
    }
  start_fixtures (batch, plt_test_device (), PLT_FLOAT64, problems, N_STARTS);
  advance_fixtures (batch, N_STARTS, 7);
  advance_fixtures (batch, N_STARTS, N_ITERATIONS - 7);
  for (size_t i = 0; i < N_STARTS; i++)
    {
      g_auto (Fixture) alone = start_fixture (plt_test_device (), PLT_FLOAT64, &problems[i]);

      advance_fixture (&alone, N_ITERATIONS);
      ck_assert_int_eq (batch[i].iteration, alone.iteration);
      ck_assert_int_eq (batch[i].halt, alone.halt);
      ck_assert_uint_eq (batch[i].points->len, alone.points->len);
      for (size_t point = 0; point < alone.points->len; point++)
        ck_assert_double_eq_tol (
            nth_point (&batch[i], point).objective / nth_point (&alone, point).objective, 1, 1e-10);
      plt_assert_close ("W", batch[i].w, alone.w, alone.n_w, 1e-9);
      plt_assert_close ("H", batch[i].h, alone.h, alone.n_h, 1e-9);
      clear_fixture (&batch[i]);
      clear_sample (&samples[i]);
    }
}
END_TEST

/* Enough rows that a GPU's blocks go round their loops, and that the CPU uses its threads. */
START_TEST (long_matrices_match_plain_loops)
{
  assert_plain_iteration ((Shape){ 9001, 50, 2 }, _i / N_ROUTES, nth_route (_i % N_ROUTES));
}
END_TEST

/* A GPU pads such rows further than short ones. */
START_TEST (wide_matrices_match_plain_loops)
{
  assert_plain_iteration ((Shape){ 19, 8201, 2 }, DENSE, nth_route (_i));
}
END_TEST

START_TEST (cutting_a_run_changes_no_bit)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 45, 70, 5 }, DENSE, methods[_i], 0);
  g_auto (Fixture) whole = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);
  g_auto (Fixture) cut = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);

  advance_fixture (&whole, 45);
  for (int64_t n = 1; n <= 9; n++)
    advance_fixture (&cut, n);
  assert_same_bits (&cut, &whole);
}
END_TEST

START_TEST (thread_count_changes_no_bit)
{
  g_auto (Sample) sample =
      draw_sample ((Shape){ 2000, 90, 30 }, _i / N_ROUTES, nth_route (_i % N_ROUTES), 0);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);
  g_auto (Fixture) serial = start_fixture (one, PLT_FLOAT32, &sample.problem);
  g_auto (Fixture) threaded = start_fixture (three, PLT_FLOAT32, &sample.problem);

  advance_fixture (&serial, 3);
  advance_fixture (&threaded, 3);
  assert_same_bits (&threaded, &serial);
}
END_TEST

/* Sizes, storage, method and penalties all come from the seed. */
static Sample
draw_any_sample (uint32_t seed, int32_t longest_side)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Shape shape;

  shape.n_rows = g_rand_int_range (random, 2, longest_side);
  shape.n_columns = g_rand_int_range (random, 2, longest_side);
  shape.rank = g_rand_int_range (random, 1, 20);

  PltNmfSettings settings = methods[g_rand_int_range (random, 0, N_CASES (methods))];
  const Storage storage = g_rand_int_range (random, 0, N_STORAGES);

  /* Only for HALS is a step with an L2 penalty sure not to overshoot. */
  for (PltNmfSide side = 0; side < PLT_NMF_N_SIDES; side++)
    {
      settings.penalties[side].l1 = g_rand_int_range (random, 0, 2) * 0.1;
      settings.penalties[side].l2 *= settings.method == PLT_NMF_HALS;
    }
  return draw_sample (shape, storage, settings, seed);
}

START_TEST (no_step_raises_the_objective)
{
  g_auto (Sample) sample = draw_any_sample (_i, 60);
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT64, &sample.problem);

  advance_fixture (&fixture, 40);
  ck_assert_uint_eq (fixture.points->len, 14);
  for (size_t i = 1; i < fixture.points->len; i++)
    ck_assert_double_le (nth_point (&fixture, i).objective,
                         nth_point (&fixture, i - 1).objective
                             + 1e-12 * nth_point (&fixture, 0).objective);
}
END_TEST

START_TEST (any_thread_count_gives_the_same_bits)
{
  g_auto (Sample) sample = draw_any_sample (_i, 800);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) several = plt_cpu_open (plt_cpu_best_isa (), 2 + _i % 6);
  g_auto (Fixture) serial = start_fixture (one, _i % PLT_N_PRECISIONS, &sample.problem);
  g_auto (Fixture) threaded = start_fixture (several, _i % PLT_N_PRECISIONS, &sample.problem);

  advance_fixture (&serial, 2);
  advance_fixture (&threaded, 2);
  assert_same_bits (&threaded, &serial);
}
END_TEST

START_TEST (stalls_only_with_a_tolerance)
{
  PlainNmf problem = reference_problem ("nmf/hals");
  g_auto (Fixture) endless = start_fixture (plt_test_device (), PLT_FLOAT32, &problem);

  problem.settings.tolerance = 1e-30;
  g_auto (Fixture) demanding = start_fixture (plt_test_device (), PLT_FLOAT32, &problem);

  while (demanding.halt == PLT_HALT_NONE && demanding.iteration < 5000)
    advance_fixture (&demanding, 100);
  ck_assert_int_eq (demanding.halt, PLT_HALT_STALLED);
  ck_assert_double_le (demanding.score.divergence,
                       member_of (plt_test_case ("nmf/hals"), "stop", "divergence") * (1 + 1e-6));

  advance_fixture (&endless, demanding.iteration + 10);
  ck_assert_int_eq (endless.halt, PLT_HALT_NONE);
}
END_TEST

START_TEST (overflow_halts)
{
  g_auto (Sample) sample = draw_sample ((Shape){ 9, 8, 2 }, DENSE, methods[_i], 0);

  sample.x->values[3] = 1e39;
  g_auto (Fixture) fixture = start_fixture (plt_test_device (), PLT_FLOAT32, &sample.problem);

  advance_fixture (&fixture, 20);
  ck_assert_int_eq (fixture.halt, PLT_HALT_NOT_FINITE);
  ck_assert_int_eq (fixture.iteration, 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (steps_match_scikit_learn, N_CASES (references) * N_FORMS);
  plt_test_add_on_devices (masked_steps_match_references, N_CASES (masked_references) * N_FORMS);
  plt_test_add_on_devices (converges_to_what_scikit_learn_does, N_CASES (references));
  plt_test_add_on_devices (awkward_sizes_match_plain_loops, N_CASES (shapes) * N_CASES (methods));
  plt_test_add_on_devices (sparse_sizes_match_plain_loops, N_CASES (shapes) * N_ROUTES);
  plt_test_add_on_devices (masked_sizes_match_plain_loops, N_CASES (shapes) * N_ROUTES);
  plt_test_add_on_devices (tf32_is_used_just_where_it_must_be,
                           N_CASES (tf32_ranks) * N_STORAGES * N_ROUTES);
  plt_test_add_on_gpu (tf32_steps_are_near_plain_loops, 2 * N_CASES (shapes) * N_ROUTES);
  plt_test_add_on_gpu (tf32_is_the_same_from_codes_as_from_x, 2 * N_CASES (top_exponents));
  plt_test_add_on_gpu (float32_steps_keep_all_their_bits, 4 * N_CASES (wide_ranks));
  plt_test_add_on_devices (batches_of_kl_starts_match_plain_loops, N_CASES (batch_shapes));
  plt_test_add_on_gpu (tf32_codes_span_64_powers_of_two, 1);
  plt_test_add_on_gpu (tf32_starts_share_the_codes, 1);
  plt_test_add_on_devices (little_memory_changes_no_result,
                           PLT_N_PRECISIONS * (DENSE_WITH_GAPS + 1) * N_ROUTES);
  plt_test_add_on_gpu (an_odd_number_of_bands_changes_no_result, 1);
  plt_test_add_on_devices (fixed_w_stays, (DENSE_WITH_GAPS + 1) * N_ROUTES);
  plt_test_add_on_devices (batch_agrees_with_single_starts, (DENSE_WITH_GAPS + 1) * N_ROUTES);
  plt_test_add_on_devices (long_matrices_match_plain_loops, (DENSE_WITH_GAPS + 1) * N_ROUTES);
  plt_test_add_on_devices (wide_matrices_match_plain_loops, N_ROUTES);
  plt_test_add_on_devices (cutting_a_run_changes_no_bit, 4);
  plt_test_add (thread_count_changes_no_bit, (DENSE_WITH_GAPS + 1) * N_ROUTES);
  plt_test_add_on_devices (no_step_raises_the_objective, 40);
  plt_test_add (any_thread_count_gives_the_same_bits, 12);
  plt_test_add_on_devices (stalls_only_with_a_tolerance, 1);
  plt_test_add_on_devices (overflow_halts, 3);
}
