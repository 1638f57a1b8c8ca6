#include "mcmc/spectrum.h"

#include "mcmc/pass.h"

/* On a GPU a transform of an awkward length can take this many times a chain, and short chains are
 * transformed together as if they were one of this length. */
#define TRANSFORM_COPIES 64
#define LEAST_TRANSFORMED ((size_t) 1 << 22)

typedef struct
{
  PltMatrix *table;
  const size_t *variables; /* Those of its rows. */
} Spectra;

/* Fills a frequency and a power for each bin that is not empty. */
static void
average_in_bins (const double *sums, const PltFrequencyBins *bins, size_t n, double *pairs)
{
  for (size_t bin = 0; bin < PLT_N_FREQUENCIES && bins->edges[bin] < bins->edges[bin + 1]; bin++)
    {
      const size_t first = bins->edges[bin], last = bins->edges[bin + 1] - 1;

      pairs[2 * bin] = (double) (first + last) / 2 / (double) n;
      pairs[2 * bin + 1] = sums[bin] / (double) (last - first + 1) / (double) n;
    }
}

static bool
visit_chains (const PltVariableBlock *block, void *data, GError **error)
{
  const Spectra *spectra = data;
  const PltPass *pass = block->pass;
  const size_t length = pass->windows[0].length, n_before = block->variables - spectra->variables;
  const PltFrequencyBins bins = plt_frequency_bins (length);
  g_autofree double *sums = plt_block_sum_powers (block, error);

  for (size_t i = 0; sums != NULL && i < block->n_variables * pass->n_windows; i++)
    {
      const size_t row = (n_before + i / pass->n_windows) * block->study->n_chains
                         + pass->windows[i % pass->n_windows].chain;

      average_in_bins (sums + i * PLT_N_FREQUENCIES, &bins, length,
                       spectra->table->values + row * spectra->table->n_columns + 1);
    }
  return sums != NULL;
}

static int
compare_lengths (const void *first, const void *second)
{
  const PltDrawRange *a = first, *b = second;

  return (a->length > b->length) - (a->length < b->length)
             ?: (a->chain > b->chain) - (a->chain < b->chain);
}

/* The chains of one length share a pass, and so the plan of their transform. */
bool
plt_study_spectra (PltStudy *study, const GArray *variables, GError **error)
{
  const size_t n_chains = study->n_chains;
  g_autofree PltDrawRange *windows = g_memdup2 (study->kept, n_chains * sizeof *windows);
  g_autoptr (PltMatrix) table = plt_mcmc_table_new (PLT_MCMC_SPECTRA, PLT_N_FREQUENCIES);
  Spectra spectra = { table, (const void *) variables->data };
  bool ok = true;

  for (size_t row = 0; row < variables->len * n_chains; row++)
    plt_details_add (table, plt_index_at (variables, row / n_chains));
  qsort (windows, n_chains, sizeof *windows, compare_lengths);
  for (size_t first = 0, end = 0; ok && first < n_chains; first = end)
    {
      const size_t length = windows[first].length;

      while (end < n_chains && windows[end].length == length)
        end++;

      const PltPass pass = {
        .variables = variables,
        .windows = windows + first,
        .n_windows = end - first,
        .is_on_cpu = TRANSFORM_COPIES * MAX (length, LEAST_TRANSFORMED) * sizeof (double)
                     > study->device->memory_bytes,
        .visit = visit_chains,
        .data = &spectra,
      };
      ok = plt_study_pass (study, &pass, error);
    }
  if (ok)
    plt_job_add_rows (study->job, PLT_MCMC_SPECTRA, g_steal_pointer (&table), PLT_ROWS_REPLACE);
  return ok;
}
