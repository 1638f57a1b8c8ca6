/* Every variable meets every other, so here it is the draws that are taken a part at a time. The
 * kept draws, of the chains laid end to end, are cut into slabs, and the shards take them in turn.
 * Draws that are all on one GPU need no slabs. */
#include "mcmc/correlation.h"

#include "io/bytes/reading.h"
#include "mcmc/pass.h"

/* A slab may be on the device, in a shard's buffer, and on its way from other processes. */
#define SLAB_COPIES 3

typedef struct
{
  PltStudy *study;
  size_t n_variables;
  const size_t *variables;
  double *means, *products, *sums;

  PltShare slab;
  double *room;        /* For its draws of the variables that this process has, */
  GArray *held;        /* which are these. */
  GBytes *gathered;    /* Among processes, for those of all. */
  const double **rows; /* Its draws of each variable. */

  const PltMcmcOps *ops;
  PltMcmc *mcmc; /* For slabs of this length. */
  size_t length;
} Correlator;

static PltShare
nth_slab (const PltStudy *study, size_t n, size_t length)
{
  return (PltShare){ MIN (n * length, study->n_kept), MIN ((n + 1) * length, study->n_kept) };
}

static bool
read_row (void *data, size_t row, int32_t thread, GError **error)
{
  const Correlator *self = data;
  const PltStudy *study = self->study;
  const PltShare slab = self->slab;
  double *values = self->room + row * (slab.end - slab.first);
  bool ok = true;

  for (size_t chain = 0, start = 0; ok && start < slab.end; start += study->kept[chain++].length)
    {
      const PltDrawRange kept = study->kept[chain];
      const size_t from = MAX (slab.first, start), to = MIN (slab.end, start + kept.length);

      if (from < to)
        ok = plt_draws_read (study->draws, plt_index_at (self->held, row),
                             (PltDrawRange){ chain, kept.first + from - start, to - from },
                             values + from - slab.first, error);
    }
  return ok;
}

static bool
read_slab (Correlator *self, PltShare slab, GError **error)
{
  self->slab = slab;
  return plt_study_run (self->study, self->held->len, read_row, self, error);
}

/* Each process has some variables' rows, and sends every other process their part of its slab. The
 * rows arrive in the order of the processes. */
static bool
exchange_slabs (Correlator *self, size_t first_slab, size_t length, GError **error)
{
  PltTeam *team = self->study->team;

  for (int32_t to = 0; to < team->n_shards; to++)
    {
      const PltShare slab = nth_slab (self->study, first_slab + to, length);
      const size_t n_bytes = self->held->len * (slab.end - slab.first) * sizeof (double);
      g_autoptr (GBytes) gathered = read_slab (self, slab, error)
                                        ? plt_team_gather (team, to, self->room, n_bytes, error)
                                        : NULL;

      if (gathered == NULL)
        return false;
      if (to == team->shard)
        self->gathered = g_steal_pointer (&gathered);
    }

  const double *next = g_bytes_get_data (self->gathered, NULL);
  self->slab = nth_slab (self->study, first_slab + team->shard, length);
  for (int32_t from = 0; next != NULL && from < team->n_shards; from++)
    for (size_t i = 0; i < self->n_variables; i++)
      if (plt_draws_owner (self->study->draws, self->variables[i], team->n_shards) == from)
        {
          self->rows[i] = next;
          next += self->slab.end - self->slab.first;
        }
  return true;
}

static bool
fetch_slab (Correlator *self, size_t first_slab, size_t length, GError **error)
{
  const PltStudy *study = self->study;
  const PltShare slab = nth_slab (study, first_slab + plt_team_shard (study->team), length);

  g_clear_pointer (&self->gathered, g_bytes_unref);
  if (plt_study_is_among_processes (study))
    return exchange_slabs (self, first_slab, length, error);
  for (size_t i = 0; i < self->n_variables; i++)
    self->rows[i] = self->room + i * (slab.end - slab.first);
  return read_slab (self, slab, error);
}

static bool
ensure_analysis (Correlator *self, size_t length, GError **error)
{
  const double *weights = self->study->weights;
  const PltMcmcShape shape = { .n_variables = self->n_variables,
                               .n_chains = 1,
                               .lengths = &length,
                               .needs = PLT_MCMC_JOINT,
                               .weights = weights != NULL ? weights + self->slab.first : NULL };

  if (length == self->length && weights == NULL)
    return true;
  g_clear_pointer (&self->mcmc, self->ops->free);
  self->mcmc = self->ops->create (self->study->device, &shape, error);
  self->length = length;
  return self->mcmc != NULL;
}

static bool
add_slab (Correlator *self, GError **error)
{
  const size_t n = self->n_variables;

  if (self->slab.first == self->slab.end)
    return true;
  if (!ensure_analysis (self, self->slab.end - self->slab.first, error)
      || !self->ops->load (self->mcmc, self->rows, n, error)
      || !self->ops->sum_products (self->mcmc, self->means, self->products, error))
    return false;
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j <= i; j++)
      self->sums[i * n + j] += self->products[i * n + j];
  return true;
}

static bool
add_slabs (Correlator *self, GError **error)
{
  PltStudy *study = self->study;
  const size_t n_shards = (size_t) plt_team_size (study->team), n = self->n_variables;
  const double n_bytes = fmin (study->work_bytes, (double) study->device->memory_bytes);
  double n_values = fmin ((double) study->max_fetched, n_bytes / SLAB_COPIES / sizeof (double));
  bool ok = plt_team_least (study->team, &n_values, error);
  const size_t length = CLAMP ((size_t) n_values / n, 1, (study->n_kept - 1) / n_shards + 1);

  self->room =
      ok ? plt_study_reserve_buffer (study, MAX (self->held->len, 1) * length, error) : NULL;
  ok = self->room != NULL;
  for (size_t slab = 0; ok && slab * length < study->n_kept; slab += n_shards)
    ok = plt_study_check_stop (study, error) && fetch_slab (self, slab, length, error)
         && add_slab (self, error);
  g_clear_pointer (&self->gathered, g_bytes_unref);
  g_clear_pointer (&self->mcmc, self->ops->free);
  return ok && plt_team_sum (study->team, self->sums, n * n, PLT_FLOAT64, error);
}

static bool
sum_resident_products (const PltVariableBlock *block, void *data, GError **error)
{
  const Correlator *self = data;

  return block->ops->sum_products (block->mcmc, self->means, self->sums, error);
}

/* Fills the lower triangle of @sums, which start at 0. */
static bool
sum_products (PltStudy *study, const GArray *variables, double *sums, GError **error)
{
  const size_t n = variables->len;
  g_autofree double *means = g_new (double, n);
  g_autofree double *products = g_new (double, n *n);
  g_autofree const double **rows = g_new (const double *, n);
  g_autoptr (GArray) held = plt_indices_new ();
  Correlator self = { .study = study,
                      .n_variables = n,
                      .variables = (const void *) variables->data,
                      .means = means,
                      .products = products,
                      .sums = sums,
                      .held = held,
                      .rows = rows,
                      .ops = study->device->solvers[PLT_FLOAT64]->mcmc };
  const PltPass at_once = { .variables = variables,
                            .windows = study->kept,
                            .n_windows = study->n_chains,
                            .needs = PLT_MCMC_JOINT,
                            .visit = sum_resident_products,
                            .data = &self };

  for (size_t i = 0; i < n; i++)
    {
      means[i] = plt_matrix_row (study->summary, self.variables[i])[PLT_SUMMARY_MEAN];
      if (plt_draws_column (study->draws, self.variables[i], 0) != NULL)
        g_array_append_val (held, self.variables[i]);
    }
  return plt_pass_is_resident (study, &at_once) ? plt_study_pass (study, &at_once, error)
                                                : add_slabs (&self, error);
}

bool
plt_study_correlate (PltStudy *study, const GArray *variables, GError **error)
{
  const size_t n = variables->len;
  g_autofree double *sums = g_new0 (double, n *n);

  if (!sum_products (study, variables, sums, error))
    return false;

  PltMatrix *correlation = plt_mcmc_table_new (PLT_MCMC_CORRELATION, n);
  for (size_t i = 0; i < n; i++)
    {
      double *row = plt_details_add (correlation, plt_index_at (variables, i));

      for (size_t j = 0; j < n; j++)
        {
          const double r =
              sums[MAX (i, j) * n + MIN (i, j)] / (sqrt (sums[i * n + i]) * sqrt (sums[j * n + j]));

          row[j] = i == j ? 1 : CLAMP (r, -1, 1);
        }
    }
  plt_job_add_rows (study->job, PLT_MCMC_CORRELATION, correlation, PLT_ROWS_REPLACE);
  return true;
}
