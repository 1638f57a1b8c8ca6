/* Autocorrelations and the summary table, in float64. */
#include "bench/workload.h"
#include "mcmc/plain.h"

#define MAX_CHAINS 4
#define CORRELATION 0.9
#define ACF_TOLERANCE 1e-10

/* Variables are windows on one series, at most this far apart: making every draw afresh would take
 * longer than the whole benchmark. */
#define MAX_STRIDE ((size_t) 40000)

/* Plain loops would take many seconds over the summary of a longer variable. */
#define MAX_CHECKED_DRAWS 1000000

typedef struct
{
  size_t n_variables, n_chains, length;
  size_t n_lags; /* 0 for the summary. */
  PltMcmcNeeds needs;
} Setting;

typedef struct
{
  Setting setting;
  const size_t *lengths;
  const PltMcmcOps *ops;
  PltMcmc *mcmc;
  const double **rows;
  size_t n_loaded; /* Variables on the device. */
  double *summaries;
} Workload;

/* Draws stay on a device that takes them as one block; other devices load each in its turn. */
static bool
run_pass (void *data, GError **error)
{
  Workload *self = data;
  const Setting *setting = &self->setting;
  bool ok = true;

  for (size_t first = 0; ok && first < setting->n_variables; first += self->n_loaded)
    {
      if (self->n_loaded < setting->n_variables)
        {
          self->n_loaded = MIN (self->mcmc->block_size, setting->n_variables - first);
          ok = self->ops->load (self->mcmc, self->rows + first * setting->n_chains, self->n_loaded,
                                error);
        }
      if (setting->n_lags > 0)
        ok = ok && self->ops->autocorrelate (self->mcmc, error);
      else
        ok = ok
             && self->ops->summarise (self->mcmc, self->summaries + first * PLT_N_SUMMARY_COLUMNS,
                                      error);
    }
  return ok;
}

static bool
fail (GError **error)
{
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE,
                       "The result differs from that of plain loops.");
  return false;
}

/* Each check is of the last variable. */
static bool
check_autocorrelations (const Workload *self, GError **error)
{
  const Setting *setting = &self->setting;
  const size_t n_rows = self->n_loaded * setting->n_chains, n_lags = setting->n_lags;
  const double *last_row = self->rows[setting->n_variables * setting->n_chains - 1];
  g_autofree double *got = g_new (double, n_rows *n_lags);

  if (!self->ops->read_autocorrelations (self->mcmc, 1, got, error))
    return false;
  for (size_t lag = n_lags - 1; lag > 0; lag /= 3)
    if (!(fabs (got[(n_rows - 1) * n_lags + lag]
                - plt_plain_autocorrelation (last_row, setting->length, lag))
          <= ACF_TOLERANCE))
      return fail (error);
  return true;
}

static bool
check_summary (const Workload *self, GError **error)
{
  const size_t last = self->setting.n_variables - 1, n_chains = self->setting.n_chains;
  double want[PLT_N_SUMMARY_COLUMNS];

  if (n_chains * self->setting.length > MAX_CHECKED_DRAWS)
    return fabs (self->summaries[last * PLT_N_SUMMARY_COLUMNS + PLT_SUMMARY_RHAT] - 1) < 0.01
           || fail (error);
  plt_plain_summary (self->rows[last * n_chains], self->lengths, n_chains, want);
  return plt_summary_mismatch (self->summaries + last * PLT_N_SUMMARY_COLUMNS, want,
                               PLT_N_SUMMARY_COLUMNS)
             < 0
         || fail (error);
}

static bool
measure (const PltBench *bench, Setting setting, double *milliseconds, GError **error)
{
  if (bench->toy)
    setting = (Setting){ 4, setting.n_chains, 1000, MIN (setting.n_lags, 26), setting.needs };

  const size_t n_draws = setting.n_chains * setting.length, stride = MIN (n_draws, MAX_STRIDE);
  const size_t n_values = (setting.n_variables - 1) * stride + n_draws;
  const size_t lengths[MAX_CHAINS] = { setting.length, setting.length, setting.length,
                                       setting.length };
  const PltMcmcShape shape = { setting.n_variables, setting.n_chains, lengths,
                               setting.n_lags,      setting.needs,    NULL };
  g_autofree double *series = g_new (double, n_values);
  g_autofree const double **rows = g_new (const double *, setting.n_variables *setting.n_chains);
  g_autofree double *summaries = g_new (double, setting.n_variables *PLT_N_SUMMARY_COLUMNS);
  Workload self = { .setting = setting,
                    .lengths = lengths,
                    .ops = bench->device->solvers[PLT_FLOAT64]->mcmc,
                    .rows = rows,
                    .summaries = summaries };

  plt_fill_autoregression (series, n_values, CORRELATION, 0);
  for (size_t row = 0; row < setting.n_variables * setting.n_chains; row++)
    rows[row] = series + row / setting.n_chains * stride + row % setting.n_chains * setting.length;
  self.mcmc = self.ops->create (bench->device, &shape, error);
  if (self.mcmc == NULL)
    return false;

  const bool ok = plt_bench_time (run_pass, &self, milliseconds, error)
                  && (setting.n_lags > 0 ? check_autocorrelations : check_summary) (&self, error);

  self.ops->free (self.mcmc);
  return ok;
}

static bool
measure_c1 (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ 200, 1, 1000000, 25001, PLT_MCMC_PLAIN }, milliseconds, error);
}

static bool
measure_c1x (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ 200, 1, 1000000, 25001, PLT_MCMC_LIBRARY_FFT }, milliseconds,
                  error);
}

static bool
measure_c2 (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ 200, 4, 250000, 0, PLT_MCMC_SORTED }, milliseconds, error);
}

static bool
measure_c3 (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ 100, 4, 10000, 0, PLT_MCMC_SORTED }, milliseconds, error);
}

static bool
measure_sized (const PltBench *bench, double *milliseconds, GError **error)
{
  const Setting setting = { bench->sizes[0], MAX_CHAINS, bench->sizes[1],
                            MIN (bench->sizes[2], bench->sizes[1]),
                            bench->sizes[2] > 0 ? PLT_MCMC_PLAIN : PLT_MCMC_SORTED };

  return measure (bench, setting, milliseconds, error);
}

const PltWorkload plt_mcmc_workloads[] = {
  { "C1", "Autocorrelation to lag 25,000: 200 variables x 1,000,000 draws", measure_c1 },
  { "C1x", "C1 through cuFFT; the CPU uses FFTW for both", measure_c1x },
  { "C2", "Summary table: 200 variables x 4 chains x 250,000 draws", measure_c2 },
  { "C3", "Summary table: 100 variables x 4 chains x 10,000 draws", measure_c3 },
  { "summary:VARIABLES,LENGTH", "Summary table of 4 chains", measure_sized },
  { "acf:VARIABLES,LENGTH,LAGS", "Autocorrelation of 4 chains", measure_sized },
  { NULL },
};
