/* Every operation of every back end against plain loops, at the sizes where their paths change. */
#include "cpu/device.h"
#include "cpu/mcmc/score-table.h"
#include "mcmc/plain.h"
#include "support/test.h"

#define MAX_CHAINS 4
#define ACF_TOLERANCE 1e-10

typedef struct
{
  size_t n_variables, lengths[MAX_CHAINS], n_lags;
  double correlation;
} Size;

/* Made-up draws, loaded as one block. */
typedef struct
{
  const PltMcmcOps *ops;
  PltMcmc *mcmc;
  PltMcmcShape shape;
  size_t n_draws, starts[MAX_CHAINS];
  double *values, *weights;
  const double **rows;
} Block;

static void
clear_block (Block *block)
{
  block->ops->free (block->mcmc);
  g_free (block->values);
  g_free (block->weights);
  g_free (block->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Block, clear_block)

static double *
variable_of (const Block *block, size_t variable)
{
  return block->values + variable * block->n_draws;
}

/* The second variable of every three has many ties, and the third lies far from 0. */
static Block
make_block (const Size *size, PltMcmcNeeds needs)
{
  Block block = { .shape = { size->n_variables, 0, size->lengths, size->n_lags, needs, NULL } };
  size_t n_chains = 0;

  for (; n_chains < MAX_CHAINS && size->lengths[n_chains] > 0; n_chains++)
    {
      block.starts[n_chains] = block.n_draws;
      block.n_draws += size->lengths[n_chains];
    }
  block.shape.n_chains = n_chains;
  block.values = g_new (double, size->n_variables *block.n_draws);
  block.rows = g_new (const double *, size->n_variables *n_chains);
  for (size_t variable = 0; variable < size->n_variables; variable++)
    {
      double *x = variable_of (&block, variable);

      plt_fill_autoregression (x, block.n_draws, size->correlation, variable);
      for (size_t i = 0; i < block.n_draws; i++)
        x[i] = variable % 3 == 1 ? round (4 * x[i]) : x[i] + (variable % 3 == 2 ? 1000 : 0);
      for (size_t chain = 0; chain < n_chains; chain++)
        block.rows[variable * n_chains + chain] = x + block.starts[chain];
    }
  return block;
}

static void
load_block (Block *block, PltDevice *device)
{
  g_autoptr (GError) error = NULL;

  block->ops = device->solvers[PLT_FLOAT64]->mcmc;
  block->shape.weights = block->weights;
  block->mcmc = block->ops->create (device, &block->shape, &error);
  plt_assert_no_error (error);
  ck_assert_uint_eq (block->mcmc->block_size, block->shape.n_variables);
  block->ops->load (block->mcmc, block->rows, block->shape.n_variables, &error);
  plt_assert_no_error (error);
}

/* Eighths from 1 to 3, which add up exactly. */
static void
add_weights (Block *block)
{
  block->weights = g_new (double, block->n_draws);
  for (size_t i = 0; i < block->n_draws; i++)
    block->weights[i] = (double) (1 + i * i % 7 % 3) / 8;
}

static double
weight_of (const Block *block, size_t draw)
{
  return block->weights != NULL ? block->weights[draw] : 1;
}

static double *
summarise (const Block *block)
{
  double *summaries = g_new (double, block->shape.n_variables *PLT_N_SUMMARY_COLUMNS);
  g_autoptr (GError) error = NULL;

  block->ops->summarise (block->mcmc, summaries, &error);
  plt_assert_no_error (error);
  return summaries;
}

static void
assert_summary (const double *got, const double *want, size_t n_columns, size_t variable)
{
  const ptrdiff_t column = plt_summary_mismatch (got, want, n_columns);

  if (column >= 0)
    ck_abort_msg ("variable %zu, column %td: got %.17g, want %.17g", variable, column, got[column],
                  want[column]);
}

static const Size summary_sizes[] = {
  { 3, { 13 }, 0, 0 },
  { 7, { 33, 33, 33 }, 0, -0.5 },
  { 3, { 1025, 300, 777, 301 }, 0, 0.9 },
  { 300, { 20, 20 }, 0, 0.3 },
  { 2, { 9001 }, 0, 0.995 },
  { 3, { 1280, 1281 }, 0, 0.96 },
};

START_TEST (summary_matches_plain_loops)
{
  g_auto (Block) block = make_block (&summary_sizes[_i], PLT_MCMC_SORTED);
  double want[PLT_N_SUMMARY_COLUMNS];

  load_block (&block, plt_test_device ());

  g_autofree double *got = summarise (&block);
  for (size_t i = 0; i < block.shape.n_variables; i++)
    {
      plt_plain_summary (variable_of (&block, i), block.shape.lengths, block.shape.n_chains, want);
      assert_summary (got + i * PLT_N_SUMMARY_COLUMNS, want, PLT_N_SUMMARY_COLUMNS, i);
    }
}
END_TEST

START_TEST (rhat_of_every_draw_matches_plain_loops)
{
  g_auto (Block) block =
      make_block (&summary_sizes[_i], PLT_MCMC_SORTED | PLT_MCMC_EVERY_DRAW | PLT_MCMC_ONLY_RHAT);

  load_block (&block, plt_test_device ());

  g_autofree double *got = summarise (&block);
  for (size_t i = 0; i < block.shape.n_variables; i++)
    {
      const double *summary = got + i * PLT_N_SUMMARY_COLUMNS;

      ck_assert_double_eq_tol (summary[PLT_SUMMARY_RHAT],
                               plt_plain_rhat_of_every_draw (variable_of (&block, i),
                                                             block.shape.lengths,
                                                             block.shape.n_chains),
                               1e-9);
      ck_assert_double_gt (summary[PLT_SUMMARY_ESS_BULK], 0);
      ck_assert_double_gt (summary[PLT_SUMMARY_TAU_WITHIN], 0);
    }
}
END_TEST

/* Clusters within clusters, which agree in ever more of their leading bits. */
START_TEST (draws_of_very_different_scales_are_ranked)
{
  static const Size size = { 1, { 2500, 2500 }, 0, 0 };
  static const double scales[] = { 1e100, 1, 1e-4, 1e-9, 1e-14 };
  double want[PLT_N_SUMMARY_COLUMNS];
  g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED);

  for (size_t i = 0; i < block.n_draws; i++)
    block.values[i] = 1 + block.values[i] * scales[i % G_N_ELEMENTS (scales)];
  load_block (&block, plt_test_device ());
  plt_plain_summary (block.values, size.lengths, 2, want);

  g_autofree double *got = summarise (&block);
  assert_summary (got, want, PLT_N_SUMMARY_COLUMNS, 0);
}
END_TEST

static double
reshape_draw (double x, size_t i, int32_t kind)
{
  if (kind == 0)
    return exp (8 * x); /* Nearly all in one cell. */
  if (kind == 1)
    return i % 1000 == 1 ? x : 5; /* No range for cells. */
  return i % 9999 == 1 ? copysign (INFINITY, x) : round (300 * x) * 1e-300;
}

/* So many draws are dealt into buckets before they are sorted, or else cut into fine cells. The
 * bulk ESS takes every rank. */
START_TEST (many_awkward_draws_are_ranked)
{
  const size_t n = _i < 3 ? 140000 : 20000;
  const Size size = { 1, { n / 2, n / 2 }, 0, 0 };
  g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED);

  for (size_t i = 0; i < n; i++)
    block.values[i] = reshape_draw (block.values[i], i, _i % 3);

  g_autofree double *finite = g_new (double, n);
  for (size_t i = 0; i < n; i++)
    finite[i] = CLAMP (block.values[i], -1e300, 1e300);

  g_autofree double *ranks = plt_plain_ranks (finite, n);
  double want[PLT_N_SUMMARY_COLUMNS];
  plt_plain_summary (ranks, size.lengths, 2, want);
  load_block (&block, plt_test_device ());

  g_autofree double *got = summarise (&block);
  ck_assert_double_eq_tol (got[PLT_SUMMARY_ESS_BULK] / want[PLT_SUMMARY_ESS_BULK], 1, 1e-10);
}
END_TEST

/* Halves that differ keep every pair of lags positive, so the sum for the ESS runs to their end,
 * past the lags that are tried first. The plain loops take too long to run more than once. */
START_TEST (unmixed_chain_uses_every_lag)
{
  static const Size size = { 1, { 8400 }, 0, 0.5 };
  static double want[PLT_N_SUMMARY_COLUMNS];
  g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED);

  for (size_t i = 0; i < block.n_draws / 2; i++)
    block.values[i] += 3;
  load_block (&block, plt_test_device ());
  if (want[PLT_SUMMARY_RHAT] == 0)
    plt_plain_summary (block.values, size.lengths, 1, want);

  g_autofree double *got = summarise (&block);
  assert_summary (got, want, PLT_N_SUMMARY_COLUMNS, 0);
  ck_assert_double_lt (got[PLT_SUMMARY_ESS_BULK], 2);
}
END_TEST

static const Size acf_sizes[] = {
  { 3, { 1, 2, 33 }, 1, 0.5 },
  { 3, { 33, 1025 }, 128, 0.5 },
  { 4, { 40, 1025, 2049 }, 129, -0.5 },
  { 1, { 100 }, 5000, 0.5 }, /* More lags than draws. */
  { 3, { 4096, 8193 }, 4096, 0.99 },
  { 2, { 30001, 9000 }, 4097, 0.99 },
  { 1, { 90001 }, 25001, 0.999 },
  { 1, { 70001, 500 }, 65537, 0.999 },
  { 700, { 9, 8, 7 }, 5, 0 },
  { 3, { 200001, 70000 }, 3, 0.5 },             /* Several uploads. */
  { 1, { 600001, 9000, 300000 }, 4096, 0.999 }, /* Several shares of a sum. */
  { 1, { 540000 }, 8000, 0.999 },
};

static void
assert_autocorrelations (const double *got, const double *x, size_t n, size_t n_lags, size_t row)
{
  for (size_t step = 0; step < MIN (n_lags, 50); step++)
    {
      const size_t lag = n_lags <= 50 || step < 3 ? step : (n_lags - 1) * step / 49;
      const double want = plt_plain_autocorrelation (x, n, lag);

      if (isnan (want) ? !isnan (got[lag]) : !(fabs (got[lag] - want) <= ACF_TOLERANCE))
        ck_abort_msg ("row %zu, lag %zu: got %.17g, want %.17g", row, lag, got[lag], want);
    }
}

START_TEST (transforms_agree_with_direct_sums)
{
  g_auto (Block) block = make_block (&acf_sizes[_i], PLT_MCMC_PLAIN);
  const PltMcmcShape *shape = &block.shape;
  const size_t n_rows = shape->n_variables * shape->n_chains;
  g_autofree double *got = g_new0 (double, n_rows * shape->n_lags);
  g_autoptr (GError) error = NULL;

  load_block (&block, plt_test_device ());
  if (block.ops->autocorrelate (block.mcmc, &error))
    block.ops->read_autocorrelations (block.mcmc, 1, got, &error);
  plt_assert_no_error (error);
  for (size_t row = 0; row < n_rows; row++)
    assert_autocorrelations (got + row * shape->n_lags, block.rows[row],
                             shape->lengths[row % shape->n_chains], shape->n_lags, row);
}
END_TEST

START_TEST (thinned_lags_are_those_of_the_library_transform)
{
  static const Size size = { 3, { 700, 90 }, 101, 0.9 };
  g_auto (Block) block = make_block (&size, PLT_MCMC_LIBRARY_FFT);
  double got[3 * 2][15] = { { 0 } };
  g_autoptr (GError) error = NULL;

  load_block (&block, plt_test_device ());
  if (block.ops->autocorrelate (block.mcmc, &error))
    block.ops->read_autocorrelations (block.mcmc, 7, got[0], &error);
  plt_assert_no_error (error);
  for (size_t row = 0; row < G_N_ELEMENTS (got); row++)
    for (size_t i = 0; i < G_N_ELEMENTS (got[0]); i++)
      if (7 * i < size.lengths[row % 2])
        ck_assert_double_eq_tol (
            got[row][i], plt_plain_autocorrelation (block.rows[row], size.lengths[row % 2], 7 * i),
            ACF_TOLERANCE);
      else
        ck_assert_double_nan (got[row][i]);
}
END_TEST

static const Size spectrum_sizes[] = {
  { 3, { 20, 20 }, 0, 0.5 },
  { 100, { 33, 33, 33 }, 0, -0.5 }, /* Several batches. */
  { 3, { 1009 }, 0, 0.9 },          /* A prime. */
};

static double
plain_power (const double *x, size_t n, size_t frequency)
{
  const double mean = plt_plain_mean (x, n);
  double real_part = 0, imaginary_part = 0;

  for (size_t i = 0; i < n; i++)
    {
      real_part += (x[i] - mean) * cos (2 * M_PI * (double) (i * frequency % n) / (double) n);
      imaginary_part += (x[i] - mean) * sin (2 * M_PI * (double) (i * frequency % n) / (double) n);
    }
  return real_part * real_part + imaginary_part * imaginary_part;
}

/* The first variable is so large that it would swamp any other that shared its transform. */
START_TEST (powers_match_plain_loops)
{
  const size_t n = spectrum_sizes[_i].lengths[0];
  const PltFrequencyBins bins = plt_frequency_bins (n);
  g_auto (Block) block = make_block (&spectrum_sizes[_i], PLT_MCMC_PLAIN);
  const size_t n_rows = block.shape.n_variables * block.shape.n_chains;
  g_autofree double *got = g_new (double, n_rows *PLT_N_FREQUENCIES);
  g_autoptr (GError) error = NULL;

  for (size_t i = 0; i < block.n_draws; i++)
    block.values[i] *= 1e30;
  load_block (&block, plt_test_device ());
  block.ops->sum_powers (block.mcmc, got, &error);
  plt_assert_no_error (error);
  ck_assert_uint_eq (bins.edges[0], 1);
  ck_assert_uint_eq (bins.edges[PLT_N_FREQUENCIES], n / 2 + 1);
  for (size_t row = 0; row < n_rows; row++)
    {
      double want[PLT_N_FREQUENCIES] = { 0 };

      for (size_t bin = 0; bin < PLT_N_FREQUENCIES; bin++)
        for (size_t j = bins.edges[bin]; j < bins.edges[bin + 1]; j++)
          want[bin] += plain_power (block.rows[row], n, j);
      plt_assert_close ("powers", got + row * PLT_N_FREQUENCIES, want, PLT_N_FREQUENCIES, 1e-10);
    }
}
END_TEST

static const Size scanned_size = { 4, { 1500, 1101, 1301 }, 0, 0.8 };
static const PltRowSpan stretches[][3] = {
  { { 0, 700 }, { 0, 700 }, { 0, 700 } },
  { { 100, 1400 }, { 50, 777 }, { 301, 1000 } },
  { { 1480, 20 }, { 7, 13 }, { 0, 14 } },
  { { 0, 1500 }, { 0, 1101 }, { 0, 1301 } },
};

static PltEffectiveSizes
plain_sizes (const Block *block, size_t variable, const PltRowSpan *spans)
{
  g_autofree double *x = g_new (double, block->n_draws);
  double summary[PLT_N_SUMMARY_COLUMNS];
  size_t lengths[MAX_CHAINS], n = 0;

  for (size_t chain = 0; chain < block->shape.n_chains; n += lengths[chain++])
    {
      lengths[chain] = spans[chain].length;
      memcpy (x + n, variable_of (block, variable) + block->starts[chain] + spans[chain].start,
              lengths[chain] * sizeof *x);
    }
  plt_plain_summary (x, lengths, block->shape.n_chains, summary);
  return (PltEffectiveSizes){ summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL] };
}

static void
assert_size (double got, double want)
{
  if (isnan (want))
    ck_assert_double_nan (got);
  else
    ck_assert_double_eq_tol (got, want, 1e-8 * want);
}

/* The last variable has a NaN, which spoils only the stretches that hold it. One thread has enough
 * variables to list the ranks' scores. */
START_TEST (stretches_match_plain_loops)
{
  const PltMcmcNeeds only = _i % 2 == 0 ? PLT_MCMC_ONLY_ESS : PLT_MCMC_ONLY_BULK;
  g_autoptr (PltDevice) one_thread = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_auto (Block) block = make_block (&scanned_size, PLT_MCMC_SORTED | PLT_MCMC_SCANNED);
  g_autoptr (GError) error = NULL;
  PltEffectiveSizes got[4];

  variable_of (&block, 3)[99] = NAN;
  load_block (&block, _i < 2 ? plt_test_device () : one_thread);
  for (size_t trial = 0; trial < G_N_ELEMENTS (stretches); trial++)
    {
      block.ops->measure_stretches (block.mcmc, stretches[trial], only, got, &error);
      plt_assert_no_error (error);
      for (size_t i = 0; i < G_N_ELEMENTS (got); i++)
        {
          const PltEffectiveSizes want = i == 3 && stretches[trial][0].start == 0
                                             ? (PltEffectiveSizes){ NAN, NAN }
                                             : plain_sizes (&block, i, stretches[trial]);

          assert_size (got[i].bulk, want.bulk);
          assert_size (got[i].tail, only == PLT_MCMC_ONLY_ESS ? want.tail : NAN);
        }
    }

  /* Other draws need another sort. */
  if (block.ops->load (block.mcmc, block.rows + 3, 1, &error))
    block.ops->measure_stretches (block.mcmc, stretches[1], only, got, &error);
  plt_assert_no_error (error);
  assert_size (got[0].bulk, plain_sizes (&block, 1, stretches[1]).bulk);
}
END_TEST

/* Returns: (transfer full): the block's draws on the device, or NULL if it keeps none. */
static PltResidentDraws *
make_resident (Block *block, PltDevice *device)
{
  const PltMcmcOps *ops = device->solvers[PLT_FLOAT64]->mcmc;
  const size_t n = block->shape.n_variables * block->n_draws, stage_size = 9999;

  if (ops->reserve_draws == NULL)
    return NULL;

  PltResidentDraws *resident = ops->reserve_draws (device, n, stage_size, NULL);
  ck_assert_ptr_nonnull (resident);
  for (size_t first = 0; first < n; first += stage_size)
    {
      memcpy (resident->stage, block->values + first,
              MIN (stage_size, n - first) * sizeof (double));
      ck_assert (ops->send_draws (resident, first, MIN (stage_size, n - first), NULL));
    }
  for (size_t row = 0; row < block->shape.n_variables * block->shape.n_chains; row++)
    block->rows[row] = resident->values + (block->rows[row] - block->values);
  block->shape.needs |= PLT_MCMC_RESIDENT;
  return resident;
}

/* The first is long enough for several shares of a sum, one of which starts within a half. */
START_TEST (long_resident_draws_match_plain_loops)
{
  static const Size sizes[] = { { 1, { 180001, 180001, 180001 }, 0, 0.5 },
                                { 3, { 40000, 300, 777 }, 0, 0.5 } };
  g_auto (Block) block = make_block (&sizes[_i], PLT_MCMC_SORTED);
  PltResidentDraws *resident = make_resident (&block, plt_test_device ());
  double want[PLT_N_SUMMARY_COLUMNS];

  load_block (&block, plt_test_device ());

  g_autofree double *got = summarise (&block);
  for (size_t i = 0; i < block.shape.n_variables; i++)
    {
      plt_plain_summary (variable_of (&block, i), block.shape.lengths, block.shape.n_chains, want);
      assert_summary (got + i * PLT_N_SUMMARY_COLUMNS, want, PLT_N_SUMMARY_COLUMNS, i);
    }
  g_clear_pointer (&resident, block.ops->free_draws);
}
END_TEST

START_TEST (summary_is_the_same_in_any_block)
{
  static const Size size = { 5, { 301, 400 }, 0, 0.8 };
  g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED);
  g_autoptr (GError) error = NULL;

  variable_of (&block, 2)[7] = NAN;
  load_block (&block, plt_test_device ());

  g_autofree double *together = summarise (&block);
  block.ops->load (block.mcmc, block.rows + 3 * block.shape.n_chains, 1, &error);
  plt_assert_no_error (error);

  g_autofree double *alone = summarise (&block);
  ck_assert_double_finite (alone[PLT_SUMMARY_RHAT]);
  ck_assert_mem_eq (alone, together + (size_t) 3 * PLT_N_SUMMARY_COLUMNS,
                    PLT_N_SUMMARY_COLUMNS * sizeof *alone);
  for (size_t column = 0; column < PLT_N_SUMMARY_COLUMNS; column++)
    ck_assert_double_nan (together[(size_t) 2 * PLT_N_SUMMARY_COLUMNS + column]);
}
END_TEST

static double
weight_between (const Block *block, const double *x, double low, double high)
{
  double sum = 0;

  for (size_t i = 0; i < block->n_draws; i++)
    sum += x[i] >= low && x[i] <= high ? weight_of (block, i) : 0;
  return sum;
}

/* The least draw that, with those from @low up to it, has @share of the weight; or infinity. */
static double
reach_share (const Block *block, const double *x, double low, double share)
{
  const double needed = share * weight_between (block, x, -INFINITY, INFINITY);
  double least = INFINITY;

  for (size_t i = 0; i < block->n_draws; i++)
    if (x[i] < least && weight_between (block, x, low, x[i]) >= needed)
      least = x[i];
  return least;
}

static void
summarise_weighted (const Block *block, const double *x, double *want)
{
  const double total = weight_between (block, x, -INFINITY, INFINITY);
  const double last_start = reach_share (block, x, -INFINITY, 0.11);
  double mean = 0, squares = 0, low = 0, high = INFINITY;

  for (size_t i = 0; i < block->n_draws; i++)
    mean += block->weights[i] * x[i] / total;
  for (size_t i = 0; i < block->n_draws; i++)
    {
      const double end = x[i] <= last_start ? reach_share (block, x, x[i], 0.9) : INFINITY;

      squares += block->weights[i] * (x[i] - mean) * (x[i] - mean);
      if (end - x[i] < high - low || (end - x[i] == high - low && x[i] < low))
        {
          low = x[i];
          high = end;
        }
    }
  want[PLT_SUMMARY_MEAN] = mean;
  want[PLT_SUMMARY_SD] = sqrt (squares / (total - 1));
  want[PLT_SUMMARY_Q5] = reach_share (block, x, -INFINITY, 0.05);
  want[PLT_SUMMARY_MEDIAN] = reach_share (block, x, -INFINITY, 0.5);
  want[PLT_SUMMARY_Q95] = reach_share (block, x, -INFINITY, 0.95);
  want[PLT_SUMMARY_HDI_LOW] = low;
  want[PLT_SUMMARY_HDI_HIGH] = high;
  for (size_t column = PLT_SUMMARY_MCSE; column <= PLT_SUMMARY_RHAT; column++)
    want[column] = NAN;
}

START_TEST (weights_enter_the_summary)
{
  static const Size size = { 3, { 300, 1, 34 }, 0, 0.5 };
  g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED);
  double want[PLT_N_SUMMARY_COLUMNS];

  add_weights (&block);
  block.weights[0] += 1.0 / 64; /* No share is then reached exactly, where rounding would decide. */
  load_block (&block, plt_test_device ());

  g_autofree double *got = summarise (&block);
  for (size_t i = 0; i < size.n_variables; i++)
    {
      summarise_weighted (&block, variable_of (&block, i), want);
      assert_summary (got + i * PLT_N_SUMMARY_COLUMNS, want, PLT_SUMMARY_RHAT + 1, i);
    }
}
END_TEST

/* The tests below run without weights, and then with them. */
static const Size joint_size = { 4, { 33000, 1, 1025 }, 0, 0.5 };
static const PltInterval ranges[] = { { -2, 1 }, { -8.1, 8 }, { 990, 1010 }, { 0, 0.7 } };

static Block
load_joint_block (bool has_weights)
{
  Block block = make_block (&joint_size, PLT_MCMC_SORTED | PLT_MCMC_JOINT);

  if (has_weights)
    add_weights (&block);
  load_block (&block, plt_test_device ());
  return block;
}

START_TEST (chains_are_measured_apart)
{
  g_auto (Block) block = load_joint_block (_i);
  PltMoments got[4 * 3];
  g_autoptr (GError) error = NULL;

  block.ops->measure (block.mcmc, got, &error);
  plt_assert_no_error (error);
  for (size_t row = 0; row < G_N_ELEMENTS (got); row++)
    {
      const double mean = plt_moments_mean_from (got[row], 0);
      double count = 0, balance = 0, squares = 0;

      for (size_t i = 0; i < joint_size.lengths[row % 3]; i++)
        {
          const double weight = weight_of (&block, block.starts[row % 3] + i);

          count += weight;
          balance += weight * (block.rows[row][i] - mean);
          squares += weight * pow (block.rows[row][i] - mean, 2);
        }
      ck_assert_double_eq (got[row].count, count);
      ck_assert_double_le (fabs (balance / count), 1e-12);
      plt_assert_close ("squares", &got[row].squares, &squares, 1, 1e-12);
    }
}
END_TEST

static size_t
plain_bin (double x, PltInterval range, size_t n_bins)
{
  if (x < range.low || x > range.high)
    return n_bins;
  return MIN ((size_t) ((x - range.low) / (range.high - range.low) * (double) n_bins), n_bins - 1);
}

static void
assert_histogram (const Block *block, const PltMass *got, const double *want, size_t n)
{
  const double total = weight_between (block, block->values, -INFINITY, INFINITY);
  g_autofree double *weights = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    weights[i] = (double) got[i] * (block->weights != NULL ? total / PLT_TOTAL_MASS : 1);
  plt_assert_close ("histogram", weights, want, n, 1e-12);
}

START_TEST (values_are_counted)
{
  g_auto (Block) block = load_joint_block (_i);
  PltMass got[4 * 3][PLT_N_BINS + 1];
  g_autoptr (GError) error = NULL;

  block.ops->count_values (block.mcmc, ranges, got[0], &error);
  plt_assert_no_error (error);
  for (size_t row = 0; row < G_N_ELEMENTS (got); row++)
    {
      double want[PLT_N_BINS + 1] = { 0 };

      for (size_t i = 0; i < joint_size.lengths[row % 3]; i++)
        want[plain_bin (block.rows[row][i], ranges[row / 3], PLT_N_BINS)] +=
            weight_of (&block, block.starts[row % 3] + i);
      assert_histogram (&block, got[row], want, PLT_N_BINS + 1);
    }
}
END_TEST

START_TEST (ranks_are_counted)
{
  static const Size few_draws = { 4, { 5, 1, 7 }, 0, 0.5 }; /* Fewer than there are bins. */
  g_auto (Block) block = make_block (_i == 0 ? &joint_size : &few_draws, PLT_MCMC_SORTED);
  PltRankEdges edges[4];
  const PltInterval all_ranks = { 0.5, (double) block.n_draws + 0.5 };
  PltMass got[4 * 3][PLT_N_RANK_BINS + 1];
  g_autoptr (GError) error = NULL;

  for (size_t i = 0; i < block.n_draws; i++) /* Ties fill several bins at the top. */
    variable_of (&block, 3)[i] = fmin (variable_of (&block, 3)[i], 0);
  load_block (&block, plt_test_device ());
  g_free (summarise (&block));
  if (block.ops->read_rank_edges (block.mcmc, edges, &error))
    block.ops->count_ranks (block.mcmc, edges, got[0], &error);
  plt_assert_no_error (error);
  for (size_t variable = 0; variable < 4; variable++)
    {
      g_autofree double *ranks = plt_plain_ranks (variable_of (&block, variable), block.n_draws);

      for (size_t chain = 0; chain < 3; chain++)
        {
          double want[PLT_N_RANK_BINS + 1] = { 0 };

          for (size_t i = 0; i < block.shape.lengths[chain]; i++)
            want[plain_bin (ranks[block.starts[chain] + i], all_ranks, PLT_N_RANK_BINS)]++;
          assert_histogram (&block, got[variable * 3 + chain], want, PLT_N_RANK_BINS + 1);
        }
    }
}
END_TEST

START_TEST (pairs_are_counted)
{
  g_auto (Block) block = load_joint_block (_i);
  g_autofree PltMass *got = g_new (PltMass, 6 * (PLT_N_CELLS + 1));
  g_autoptr (GError) error = NULL;
  size_t n_checked = 0;

  block.ops->count_pairs (block.mcmc, ranges, got, &error);
  plt_assert_no_error (error);
  for (size_t y = 1; y < 4; y++)
    for (size_t x = 0; x < y; x++)
      {
        double want[PLT_N_CELLS + 1] = { 0 };

        for (size_t i = 0; i < block.n_draws; i++)
          {
            const size_t column = plain_bin (variable_of (&block, x)[i], ranges[x], PLT_N_BINS);
            const size_t row = plain_bin (variable_of (&block, y)[i], ranges[y], PLT_N_BINS);

            want[MAX (row, column) < PLT_N_BINS ? row * PLT_N_BINS + column : PLT_N_CELLS] +=
                weight_of (&block, i);
          }
        assert_histogram (&block, got + n_checked++ * (PLT_N_CELLS + 1), want, PLT_N_CELLS + 1);
      }
}
END_TEST

START_TEST (products_are_summed)
{
  static const double means[] = { 0.1, -1, 1000, 0 };
  g_auto (Block) block = load_joint_block (_i);
  double got[4][4];
  g_autoptr (GError) error = NULL;

  block.ops->sum_products (block.mcmc, means, got[0], &error);
  plt_assert_no_error (error);
  for (size_t y = 0; y < 4; y++)
    {
      double want[4] = { 0 };

      for (size_t x = 0; x <= y; x++)
        for (size_t i = 0; i < block.n_draws; i++)
          want[x] += weight_of (&block, i) * (variable_of (&block, x)[i] - means[x])
                     * (variable_of (&block, y)[i] - means[y]);
      plt_assert_close ("products", got[y], want, y + 1, 1e-12);
    }
}
END_TEST

START_TEST (products_of_many_variables_are_summed)
{
  static const Size size = { 70, { 1500, 601 }, 0, 0.5 };
  g_auto (Block) block = make_block (&size, PLT_MCMC_JOINT);
  double means[70], got[70][70];

  for (size_t i = 0; i < size.n_variables; i++)
    means[i] = variable_of (&block, i)[0] + 10;
  load_block (&block, plt_test_device ());
  ck_assert (block.ops->sum_products (block.mcmc, means, got[0], NULL));
  for (size_t y = 0; y < size.n_variables; y++)
    {
      double want[70] = { 0 };

      for (size_t x = 0; x <= y; x++)
        for (size_t i = 0; i < block.n_draws; i++)
          want[x] +=
              (variable_of (&block, x)[i] - means[x]) * (variable_of (&block, y)[i] - means[y]);
      plt_assert_close ("products", got[y], want, y + 1, 1e-12);
    }
}
END_TEST

START_TEST (threads_do_not_change_the_bits)
{
  static const Size size = { 5, { 5000, 4000 }, 0, 0.9 };
  static const double means[5] = { 0 };
  double results[2][5 * PLT_N_SUMMARY_COLUMNS + 5 * 5];

  for (int32_t i = 0; i < 2; i++)
    {
      g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 1 + 2 * i);
      g_auto (Block) block = make_block (&size, PLT_MCMC_SORTED | PLT_MCMC_JOINT);

      load_block (&block, cpu);
      ck_assert (block.ops->sum_products (block.mcmc, means, results[i], NULL));
      ck_assert (block.ops->summarise (block.mcmc, &results[i][(size_t) 5 * 5], NULL));
    }
  ck_assert_mem_eq (results[0], results[1], sizeof results[0]);
}
END_TEST

static const size_t table_sizes[] = { 1, 1025, 4099, 300001 };

START_TEST (scores_from_the_series_match_solved_ones)
{
  const size_t n = table_sizes[_i];
  const size_t n_ranks = 2 * n - 1; /* They go in halves. */
  g_autofree double *got = g_new (double, n_ranks), *want = g_new (double, n_ranks);
  g_autofree PltScoreAnchor *table = g_new (PltScoreAnchor, plt_score_table_size (n));

  for (size_t i = 0; i < n_ranks; i++)
    {
      got[i] = 1 + 0.5 * (double) i;
      want[i] = i < n - 1 ? plt_score_table_entry (i, n) : i == n - 1 ? 0 : -want[n_ranks - 1 - i];
    }
  plt_score_table_fill (table, n);
  plt_score_ranks (table, n, got, n_ranks);
  plt_assert_close ("scores", got, want, n_ranks, 1e-15);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (rhat_of_every_draw_matches_plain_loops, G_N_ELEMENTS (summary_sizes));
  plt_test_add_on_devices (summary_matches_plain_loops, G_N_ELEMENTS (summary_sizes));
  plt_test_add_on_devices (draws_of_very_different_scales_are_ranked, 1);
  plt_test_add_on_devices (many_awkward_draws_are_ranked, 6);
  plt_test_add_on_devices (unmixed_chain_uses_every_lag, 1);
  plt_test_add_on_devices (transforms_agree_with_direct_sums, G_N_ELEMENTS (acf_sizes));
  plt_test_add_on_devices (summary_is_the_same_in_any_block, 1);
  plt_test_add_on_devices (weights_enter_the_summary, 1);
  plt_test_add_on_devices (chains_are_measured_apart, 2);
  plt_test_add_on_devices (values_are_counted, 2);
  plt_test_add_on_devices (ranks_are_counted, 2);
  plt_test_add_on_devices (pairs_are_counted, 2);
  plt_test_add_on_devices (products_are_summed, 2);
  plt_test_add_on_devices (products_of_many_variables_are_summed, 1);
  plt_test_add_on_devices (thinned_lags_are_those_of_the_library_transform, 1);
  plt_test_add_on_devices (powers_match_plain_loops, G_N_ELEMENTS (spectrum_sizes));
  plt_test_add_on_devices (stretches_match_plain_loops, 4);
  plt_test_add_on_devices (long_resident_draws_match_plain_loops, 2);
  plt_test_add (scores_from_the_series_match_solved_ones, G_N_ELEMENTS (table_sizes));
  plt_test_add (threads_do_not_change_the_bits, 1);
}
