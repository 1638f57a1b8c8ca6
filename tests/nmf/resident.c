/* Products with an X that stays on a device, and solvers that share it. */
#include "nmf/fixture.h"

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))

static const PltNmfSettings methods[] = {
  { .method = PLT_NMF_HALS, .beta = 2 },
  { .method = PLT_NMF_MU, .beta = 1 },
};

/* The rank is the width of the product. */
static const Shape products[] = {
  { 1, 1, 1 },
  { 257, 3, 3 },
  { 33, 1100, 19 },
  { 3001, 70, 26 },
  { 259, 67, 48 },
  { 9, 4000, 36 },
  { 18, 21, PLT_NMF_MAX_RANK },
};

/* Returns: (transfer full): the values of @x, which becomes a view of them in @precision. */
static void *
round_values (PltNmfMatrix *x, PltPrecision precision)
{
  const PltNmfMatrix exact = *x;
  void *values = g_new (double, plt_nmf_n_values (x));

  x->values = values;
  x->is_single = precision == PLT_FLOAT32;
  for (size_t i = 0; i < plt_nmf_n_values (x); i++)
    plt_nmf_set_value (x, values, i, plt_nmf_value (&exact, i));
  return values;
}

static void
assert_plain_products (Shape shape, Storage storage, PltPrecision precision)
{
  const PltNmfOps *ops = plt_test_device ()->solvers[precision]->nmf;
  const size_t m = shape.n_rows, n = shape.n_columns, width = shape.rank;
  g_auto (Sample) sample = draw_sample (shape, storage, methods[0], 0);
  PltNmfMatrix x = sample.problem.x;
  g_autofree void *values = round_values (&x, precision);
  g_autofree double *got = g_new (double, (m + n) * width),
                    *want = g_new0 (double, (m + n) * width);
  g_autoptr (GError) error = NULL;
  void *resident = ops->place (plt_test_device (), &x, &error);

  plt_assert_no_error (error);
  for (size_t i = 0; i < m; i++)
    for (size_t index = plt_nmf_row_start (&x, i); index < plt_nmf_row_start (&x, i + 1); index++)
      for (size_t k = 0, j = plt_nmf_column_at (&x, i, index); k < width; k++)
        {
          want[i * width + k] += plt_nmf_value (&x, index) * sample.h[j * width + k];
          want[(m + j) * width + k] += plt_nmf_value (&x, index) * sample.w[i * width + k];
        }
  if (ops->multiply (resident, PLT_NMF_W, sample.h, width, got, &error))
    ops->multiply (resident, PLT_NMF_H, sample.w, width, got + m * width, &error);
  plt_assert_no_error (error);
  ops->free_resident (resident);
  plt_assert_close ("products", got, want, (m + n) * width,
                    precision == PLT_FLOAT32 ? 1e-5 : 1e-13);
}

START_TEST (resident_products_match_plain_loops)
{
  assert_plain_products (products[_i / 4], _i / 2 % 2 ? SPARSE : DENSE, _i % 2);
}
END_TEST

/* Its values take over 32 MiB, and so cross on several threads. */
START_TEST (a_large_x_reaches_the_card_whole)
{
  assert_plain_products ((Shape){ 2503, 2201, 2 }, _i ? SPARSE : DENSE, PLT_FLOAT64);
}
END_TEST

/* On a GPU the one sorts a sparse X into columns there, and the other on the host. */
START_TEST (a_resident_x_changes_no_bit)
{
  const PltNmfOps *ops = plt_test_device ()->solvers[PLT_FLOAT64]->nmf;
  g_auto (Sample) sample = draw_sample ((Shape){ 700, 300, 5 }, _i / N_CASES (methods),
                                        methods[_i % N_CASES (methods)], 0);
  g_auto (Fixture) own = start_fixture (plt_test_device (), PLT_FLOAT64, &sample.problem);
  void *resident = ops->place (plt_test_device (), &sample.problem.x, NULL);

  ck_assert_ptr_nonnull (resident);
  sample.problem.resident = resident;

  Fixture shared = start_fixture (plt_test_device (), PLT_FLOAT64, &sample.problem);

  advance_fixture (&own, 2);
  advance_fixture (&shared, 2);
  assert_same_bits (&shared, &own);
  clear_fixture (&shared);
  ops->free_resident (resident);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (resident_products_match_plain_loops, 4 * N_CASES (products));
  plt_test_add_on_gpu (a_large_x_reaches_the_card_whole, 2);
  plt_test_add_on_devices (a_resident_x_changes_no_bit, N_STORAGES * N_CASES (methods));
}
