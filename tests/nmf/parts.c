/* What surrounds the solvers: the starts, consensus, the held-out masks and the choice of rank. */
#include "cpu/bld/variates.h"
#include "cpu/device.h"
#include "nmf/consensus.h"
#include "nmf/fixture.h"
#include "nmf/held-out.h"
#include "nmf/jobs.h"
#include "nmf/start.h"
#include "nmf/structure.h"
#include "nmf/svd.h"
#include "nmf/verdict.h"

START_TEST (nndsvd_matches_references)
{
  const char *folder = "nmf/nndsvd";
  const PltTestArray *x = plt_test_array (folder, "X"), *w = plt_test_array (folder, "W"),
                     *h = plt_test_array (folder, "H");
  const PltNmfMatrix dense = { .n_rows = x->shape[0],
                               .n_columns = x->shape[1],
                               .values = x->values };
  g_autoptr (PltArray) sparse = list_entries (&dense, 0);
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 2);
  g_autofree double *got_w = g_new (double, w->n_values), *got_h = g_new (double, h->n_values);
  g_auto (PltNmfSvd) svd = { 0 };
  const PltNmfBeginning start = { { cpu,
                                    _i == 0 ? dense : plt_nmf_view (sparse),
                                    { .n_rows = dense.n_rows },
                                    plt_nmf_census (&dense).mean,
                                    NULL },
                                  w->shape[1],
                                  got_w,
                                  got_h };

  ck_assert (plt_nmf_start_from_svd (&start, NULL));
  plt_assert_close ("W", got_w, w->values, w->n_values, 1e-8);
  plt_assert_close ("H", got_h, h->values, h->n_values, 1e-8);
  ck_assert (plt_nmf_svd (&start.data, start.rank, &svd, NULL));
  plt_assert_close ("singular values", svd.s, plt_test_array (folder, "singular_values")->values,
                    start.rank, 1e-8);
}
END_TEST

/* The reference has the mean of X where NNDSVD has a zero, and holds for the other entries. */
START_TEST (nndsvda_fills_zeros_from_the_means)
{
  const PltTestArray *x = plt_test_array ("nmf/nndsvda", "X"),
                     *w = plt_test_array ("nmf/nndsvda", "W"),
                     *h = plt_test_array ("nmf/nndsvda", "H");
  const size_t m = x->shape[0], n = x->shape[1], rank = w->shape[1];
  const PltNmfMatrix dense = { .n_rows = m, .n_columns = n, .values = x->values };
  const double mean = plt_nmf_census (&dense).mean;
  const double *svd_h = plt_test_array ("nmf/nndsvd", "H")->values;
  g_autofree double *squares = g_new0 (double, rank), *shares = g_new0 (double, rank);
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 2);
  g_autofree double *got_w = g_new (double, w->n_values), *got_h = g_new (double, h->n_values);
  g_autofree double *by_row = g_new0 (double, m), *by_column = g_new0 (double, n);
  const PltNmfBeginning start = { { cpu, dense, { .n_rows = m }, mean, NULL }, rank, got_w, got_h };
  g_auto (PltNmfMeans) means = { 0 };

  ck_assert (plt_nmf_start_from_svd (&start, NULL)
             && plt_nmf_find_means (cpu, &dense, start.data.split, &means, NULL));
  plt_nmf_start_fill_zeros (&start, &means);
  for (size_t i = 0; i < rank * n; i++)
    squares[i / n] += svd_h[i] * svd_h[i];
  for (size_t k = 0; k < rank; k++)
    shares[k] = 0.1 * sqrt (fmin (1 / (double) rank, squares[k] / squares[0]) / mean);
  for (size_t i = 0; i < m * n; i++)
    {
      by_row[i / n] += x->values[i] / (double) n;
      by_column[i % n] += x->values[i] / (double) m;
    }
  for (size_t i = 0; i < w->n_values; i++)
    ck_assert_double_eq_tol (
        got_w[i],
        fabs (w->values[i] - mean) < 1e-12 ? shares[i % rank] * by_row[i / rank] : w->values[i],
        1e-8);
  for (size_t i = 0; i < h->n_values; i++)
    ck_assert_double_eq_tol (
        got_h[i],
        fabs (h->values[i] - mean) < 1e-12 ? shares[i / n] * by_column[i % n] : h->values[i], 1e-8);
}
END_TEST

START_TEST (the_randomised_svd_finds_the_leading_triplets)
{
  enum
  {
    RANK = 4
  };
  g_autoptr (PltMatrix) counts = _i ? plant_counts (140, 600, RANK) : plant_counts (600, 140, RANK);
  const PltNmfMatrix x = { .n_rows = counts->n_rows,
                           .n_columns = counts->n_columns,
                           .values = counts->values };
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 2);
  const PltNmfOperand operand = { .cpu = cpu, .x = x, .split.n_rows = x.n_rows };
  g_auto (PltNmfSvd) sketched = { 0 }, exact = { 0 };

  ck_assert (plt_nmf_svd (&operand, RANK, &sketched, NULL)
             && plt_nmf_svd (&operand, 140, &exact, NULL));
  ck_assert_uint_lt (sketched.width, exact.width);
  plt_assert_close ("singular values", sketched.s, exact.s, RANK, 1e-10);
  for (size_t k = 0; k < RANK; k++)
    {
      double cosine = 0;

      for (size_t i = 0; i < x.n_rows; i++)
        cosine += sketched.u[i * sketched.width + k] * exact.u[i * exact.width + k];
      ck_assert_double_eq_tol (fabs (cosine), 1, 1e-10);
    }
}
END_TEST

START_TEST (consensus_matches_scipy)
{
  const PltTestArray *labels = plt_test_array ("nmf/consensus", "labels");
  JsonObject *facts = plt_test_case ("nmf/consensus");
  const size_t n = labels->shape[1];
  g_auto (PltNmfConsensus) got = plt_nmf_consensus (labels->values, labels->shape[0], n);
  size_t n_changes = 0, seen = 0;

  plt_assert_close ("C", got.shares, plt_test_array ("nmf/consensus", "consensus")->values, n * n,
                    1e-10);
  ck_assert_double_eq_tol (got.cophenetic, json_object_get_double_member (facts, "cophenetic"),
                           1e-10);
  ck_assert_double_eq_tol (got.dispersion, json_object_get_double_member (facts, "dispersion"),
                           1e-10);

  /* The case deals its columns into three groups in turn. */
  for (size_t i = 0; i < n; i++)
    {
      seen |= (size_t) 1 << got.order[i];
      n_changes += i > 0 && got.order[i] % 3 != got.order[i - 1] % 3;
    }
  ck_assert_uint_eq (seen, ((size_t) 1 << n) - 1);
  ck_assert_uint_eq (n_changes, 2);
}
END_TEST

START_TEST (one_group_has_no_cophenetic_coefficient)
{
  g_auto (PltNmfConsensus) got = plt_nmf_consensus ((double[]){ 0, 0, 0, 0, 0, 0 }, 2, 1 + _i);

  ck_assert_double_nan (got.cophenetic);
  ck_assert_double_eq (got.dispersion, 1);
}
END_TEST

START_TEST (a_mask_hides_a_tenth_in_either_storage)
{
  g_autoptr (PltMatrix) counts = plant_counts (200, 100, 2);
  const PltNmfMatrix dense = { .n_rows = 200, .n_columns = 100, .values = counts->values };
  g_autoptr (PltArray) listed = list_entries (&dense, 0);
  const PltNmfMatrix sparse = plt_nmf_view (listed);
  g_auto (PltNmfMask) mask = plt_nmf_mask (NULL, &dense, 1), same = plt_nmf_mask (NULL, &sparse, 1);
  const PltNmfCensus before = plt_nmf_census (&dense), after = plt_nmf_census (&mask.x);
  double hidden_sum = 0;

  ck_assert_double_eq_tol (mask.hidden->len, 2000, 4 * sqrt (2000 * 0.9));
  ck_assert_uint_eq (after.n_missing, mask.hidden->len);
  ck_assert_uint_lt (after.n_zeros, before.n_zeros);
  for (size_t i = 0; i < mask.hidden->len; i++)
    hidden_sum += g_array_index (mask.hidden, PltNmfEntry, i).value;
  ck_assert_double_eq (after.sum + hidden_sum, before.sum);

  ck_assert_ptr_nonnull (same.x.row_starts);
  for (size_t i = 0; i < dense.n_rows; i++)
    for (size_t j = 0, cursor = same.x.row_starts[i]; j < dense.n_columns; j++)
      {
        const double got = plt_nmf_entry_at (&same.x, i, j, &cursor),
                     want = mask.storage->values[i * 100 + j];

        ck_assert (isnan (want) ? isnan (got) : got == want);
      }
}
END_TEST

START_TEST (a_mask_leaves_every_row_an_entry)
{
  g_autoptr (PltMatrix) counts = plant_counts (2000, 2, 1);
  g_auto (PltNmfMask) mask = plt_nmf_mask (
      NULL, &(PltNmfMatrix){ .n_rows = 2000, .n_columns = 2, .values = counts->values }, 1);

  ck_assert_uint_gt (mask.hidden->len, 300);
  for (size_t i = 0; i < 2000; i++)
    ck_assert (!isnan (mask.storage->values[2 * i]) || !isnan (mask.storage->values[2 * i + 1]));
}
END_TEST

typedef enum
{
  POISSON,
  SPARSE_POISSON,
  OVERDISPERSED,
  GAUSSIAN,
  WITH_GAPS,
  N_NOISES
} Noise;

/* Rows and columns of very different sizes. In every other row and column, the mean is @contrast
 * times what rank 1 would give. */
static bool
finds_structure (Shape shape, Noise noise, double contrast, uint64_t seed)
{
  const PltRandom random = { seed, PLT_RANDOM_TEST };
  const size_t m = shape.n_rows, n = shape.n_columns;
  g_autofree double *x = g_new (double, m *n);
  PltRandomStream stream = plt_stream (random, 1);

  for (size_t i = 0; i < m * n; i++)
    {
      const double normal = plt_random_normal (random, m + n + i);
      double mean =
          exp (plt_random_normal (random, i / n) + plt_random_normal (random, m + i % n) / 2);

      mean *=
          (noise == SPARSE_POISSON ? 1 : 20) * (i / n % 2 == 0 && i % n % 2 == 0 ? contrast : 1);
      mean *= noise == OVERDISPERSED ? exp (normal / 2) : 1;
      x[i] = noise == GAUSSIAN ? fmax (mean + normal / 4, 0)
                               : plt_draw_binomial (&stream, 1e9, mean / 1e9);
      if (noise == WITH_GAPS && normal > 1)
        x[i] = NAN;
    }
  return plt_nmf_has_structure (NULL, &(PltNmfMatrix){ .n_rows = m, .n_columns = n, .values = x },
                                seed);
}

START_TEST (structure_is_told_from_noise)
{
  static const Shape shapes[] = { { 60, 30, 1 }, { 200, 8, 1 }, { 12, 150, 1 } };
  int32_t n_in_noise = 0, n_in_signal = 0;

  for (uint64_t seed = 1; seed <= 21; seed++)
    {
      n_in_noise += finds_structure (shapes[seed % 3], _i, 1, seed);
      n_in_signal += finds_structure (shapes[seed % 3], _i, 4, seed);
    }
  ck_assert_int_le (n_in_noise, 1);
  ck_assert_int_ge (n_in_signal, 20);
}
END_TEST

static const struct
{
  PltNmfCriterion criterion;
  PltNmfRankColumn column;
  double values[4];
  ptrdiff_t recommended;
} choices[] = {
  { PLT_NMF_BY_CONSENSUS, PLT_NMF_COPHENETIC, { 1, 1, 0.995, 0.96 }, 2 },
  { PLT_NMF_BY_CONSENSUS, PLT_NMF_COPHENETIC, { NAN, 0.9, 0.99, NAN }, 2 },
  { PLT_NMF_BY_CONSENSUS, PLT_NMF_COPHENETIC, { NAN, NAN, NAN, NAN }, -1 },
  { PLT_NMF_BY_HELD_OUT, PLT_NMF_HELD_OUT, { 9, 5.4, 5, 6 }, 1 },
  { PLT_NMF_BY_HELD_OUT, PLT_NMF_HELD_OUT, { 9, 5.6, 5, NAN }, 2 },
  { PLT_NMF_BY_ELBO, PLT_NMF_ELBO, { -9, -5, -6, -7 }, 1 },
};

START_TEST (each_criterion_follows_its_rule)
{
  g_autoptr (PltMatrix) ranks = plt_nmf_ranks_new ();

  for (size_t i = 0; i < G_N_ELEMENTS (choices[_i].values); i++)
    {
      double *row = plt_matrix_add_row (ranks, "");

      row[choices[_i].column] = choices[_i].values[i];
      row[PLT_NMF_HELD_OUT_ERROR] = 0.5;
    }
  ck_assert_int_eq (plt_nmf_recommend (ranks, choices[_i].criterion), choices[_i].recommended);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (nndsvd_matches_references, 2);
  plt_test_add (nndsvda_fills_zeros_from_the_means, 1);
  plt_test_add (the_randomised_svd_finds_the_leading_triplets, 2);
  plt_test_add (consensus_matches_scipy, 1);
  plt_test_add (one_group_has_no_cophenetic_coefficient, 3);
  plt_test_add (a_mask_hides_a_tenth_in_either_storage, 1);
  plt_test_add (a_mask_leaves_every_row_an_entry, 1);
  plt_test_add (structure_is_told_from_noise, N_NOISES);
  plt_test_add (each_criterion_follows_its_rule, N_CASES (choices));
}
