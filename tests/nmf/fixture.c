#include "nmf/fixture.h"

#include "math/random.h"
#include "nmf/census.h"

void
start_fixtures (Fixture *fixtures, PltDevice *device, PltPrecision precision,
                const PlainNmf *problems, size_t n)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltNmfStart *starts = g_new (PltNmfStart, n);
  PltNmfProblem batch = { .x = problems->x,
                          .rank = problems->rank,
                          .starts = starts,
                          .n_starts = n,
                          .settings = problems->settings,
                          .has_missing = plt_nmf_census (&problems->x).n_missing > 0,
                          .products = problems->products,
                          .resident = problems->resident };
  const size_t n_w = batch.x.n_rows * batch.rank, n_h = batch.rank * batch.x.n_columns;

  for (size_t i = 0; i < n; i++)
    {
      starts[i] = (PltNmfStart){ problems[i].w, problems[i].h };
      fixtures[i] = (Fixture){ .ops = device->solvers[precision]->nmf,
                               .n_w = n_w,
                               .n_h = n_h,
                               .w = g_new (double, n_w),
                               .h = g_new (double, n_h),
                               .points = g_array_new (false, false, sizeof (PltPoint)) };
    }
  if (precision == PLT_FLOAT32)
    {
      batch.x.values = fixtures->singles = g_new (float, plt_nmf_n_values (&batch.x));
      batch.x.is_single = true;
      for (size_t i = 0; i < plt_nmf_n_values (&batch.x); i++)
        fixtures->singles[i] = (float) plt_nmf_value (&problems->x, i);
    }
  fixtures->solver = fixtures->ops->create (device, &batch, &error);
  plt_assert_no_error (error);
}

void
advance_fixtures (Fixture *fixtures, size_t n, int64_t n_iterations)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n * (n_iterations + 1));
  g_autofree PltAdvance *advances = g_new (PltAdvance, n);

  for (size_t i = 0; i < n; i++)
    advances[i] =
        (PltAdvance){ .max_iterations = n_iterations, .points = points + i * (n_iterations + 1) };
  fixtures->ops->advance (fixtures->solver, advances, &error);
  plt_assert_no_error (error);
  for (size_t i = 0; i < n; i++)
    {
      Fixture *fixture = &fixtures[i];

      if (fixture->ops->score (fixtures->solver, i, &fixture->score, &error))
        fixture->ops->read_factors (fixtures->solver, i, fixture->w, fixture->h, &error);
      plt_assert_no_error (error);
      g_array_append_vals (fixture->points, advances[i].points, advances[i].n_points);
      fixture->iteration = advances[i].iteration;
      fixture->halt = advances[i].halt;
    }
}

Fixture
start_fixture (PltDevice *device, PltPrecision precision, const PlainNmf *problem)
{
  Fixture fixture;

  start_fixtures (&fixture, device, precision, problem, 1);
  return fixture;
}

void
advance_fixture (Fixture *fixture, int64_t n_iterations)
{
  advance_fixtures (fixture, 1, n_iterations);
}

void
clear_fixture (Fixture *fixture)
{
  if (fixture->solver != NULL)
    fixture->ops->free (fixture->solver);
  g_array_unref (fixture->points);
  g_free (fixture->singles);
  g_free (fixture->w);
  g_free (fixture->h);
}

PltPoint
nth_point (const Fixture *fixture, size_t index)
{
  ck_assert_uint_lt (index, fixture->points->len);
  return g_array_index (fixture->points, PltPoint, index);
}

void
assert_same_bits (const Fixture *got, const Fixture *want)
{
  ck_assert_int_eq (got->iteration, want->iteration);
  ck_assert_int_eq (got->halt, want->halt);
  plt_assert_close ("W", got->w, want->w, want->n_w, 0);
  plt_assert_close ("H", got->h, want->h, want->n_h, 0);
  ck_assert_uint_eq (got->points->len, want->points->len);
  ck_assert_mem_eq (got->points->data, want->points->data, want->points->len * sizeof (PltPoint));
}

PltArray *
list_entries (const PltNmfMatrix *x, double unlisted)
{
  PltArray *listed = g_new (PltArray, 1);
  size_t n = 0;

  *listed = (PltArray){ .n_rows = x->n_rows,
                        .n_columns = x->n_columns,
                        .values = g_new (double, plt_nmf_n_values (x)),
                        .row_starts = g_new0 (size_t, x->n_rows + 1),
                        .columns = g_new (uint32_t, plt_nmf_n_values (x)) };
  for (size_t i = 0; i < x->n_rows; listed->row_starts[++i] = n)
    for (size_t j = 0; j < x->n_columns; j++)
      {
        const double value = plt_nmf_value (x, i * x->n_columns + j);

        if (isnan (unlisted) ? isnan (value) : value == unlisted)
          continue;
        listed->values[n] = value;
        listed->columns[n++] = j;
      }
  return listed;
}

static double *
draw (uint64_t seed, size_t n, double size)
{
  double *values = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    values[i] = size * (0.1 + plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, i));
  return values;
}

Sample
draw_sample (Shape shape, Storage storage, PltNmfSettings settings, uint64_t seed)
{
  const size_t n = shape.n_rows * shape.n_columns;
  const double unlisted = storage == SPARSE_ALL_GAPS ? NAN : 0;
  g_autofree double *chances = draw (0, n, 1);
  g_autoptr (PltArray) dense = g_new (PltArray, 1);
  Sample sample = {
    .w = draw (2 * seed + 2, shape.n_rows * shape.rank, 2 / sqrt ((double) shape.rank)),
    .h = draw (2 * seed + 3, shape.rank * shape.n_columns, 2 / sqrt ((double) shape.rank))
  };

  *dense =
      (PltArray){ .n_rows = shape.n_rows, .n_columns = shape.n_columns, .values = draw (1, n, 4) };
  for (size_t i = 1; i < n; i++)
    if (storage >= DENSE_WITH_GAPS && chances[i] > 0.9)
      dense->values[i] = NAN;
    else if (settings.beta > 0 && chances[i] < 0.3)
      dense->values[i] = 0;

  const PltNmfMatrix whole = plt_nmf_view (dense);
  sample.x = storage == DENSE || storage == DENSE_WITH_GAPS ? g_steal_pointer (&dense)
                                                            : list_entries (&whole, unlisted);
  sample.problem = (PlainNmf){ plt_nmf_view (sample.x), shape.rank, sample.w, sample.h, settings,
                               PLT_PRODUCTS_EXACT,      NULL };
  sample.problem.x.unlisted = unlisted;
  return sample;
}

void
clear_sample (Sample *sample)
{
  plt_array_free (sample->x);
  g_free (sample->w);
  g_free (sample->h);
}
