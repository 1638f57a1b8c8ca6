#include "mcmc/sample.h"

#include "mcmc/bin-range.h"
#include "mcmc/pass.h"
#include "mcmc/sampler.h"

#define MAX_VALUES ((size_t) 8 * 1000 * 1000)
#define MAX_DRAWS ((size_t) 20000)
#define DRAWS_PER_DIVERGENCE 4

/* Between looks at whether to stop. */
#define VALUES_AT_ONCE ((size_t) 1 << 19)

/* Draws within this many of each other come from a scratch file in one read. */
#define MAX_SPAN ((size_t) 2048)

/* The codes below N_STEPS are equal parts of the range, a whole number of them to a bin. */
enum
{
  N_STEPS = 936 * PLT_N_BINS,
  BELOW = N_STEPS,
  ABOVE,
  NOT_A_NUMBER,
};

typedef struct
{
  const PltVariableBlock *block;
  const GArray *draws; /* Of PltDrawRange, one draw long. */
  uint8_t *records;    /* Of the shard's own variables. */
} Sampling;

static size_t
record_size (size_t n_draws)
{
  return sizeof (PltInterval) + n_draws * sizeof (uint16_t);
}

static uint16_t
encode (double value, PltInterval range)
{
  const int32_t step = plt_bin (value, range, N_STEPS);

  if (step < N_STEPS)
    return (uint16_t) step;
  return isnan (value) ? NOT_A_NUMBER : value < range.low ? BELOW : ABOVE;
}

static double
decode (uint16_t code, PltInterval range)
{
  if (code < N_STEPS)
    return range.low + (range.high - range.low) * ((code + 0.5) / N_STEPS);
  return code == BELOW ? -INFINITY : code == ABOVE ? INFINITY : NAN;
}

static size_t
count_sampled (const PltStudy *study)
{
  return MIN (CLAMP (MAX_VALUES / study->n_variables, 2, MAX_DRAWS), study->n_kept);
}

size_t
plt_study_count_sample_bytes (const PltStudy *study)
{
  if (!plt_study_has_whole_traces (study))
    return study->n_variables * record_size (count_sampled (study));
  return plt_study_is_weighted (study) ? study->n_kept * sizeof (double) : 0;
}

/* Systematic sampling: with the draws laid end to end, each as long as its weight, takes the one in
 * the middle of each of @n_wanted equal stretches. */
static GArray *
space_evenly (const PltStudy *study, size_t n_wanted)
{
  GArray *draws = g_array_new (false, false, sizeof (PltDrawRange));
  const double *weights = study->weights;
  const double spacing =
      (weights != NULL ? study->weighted_size : (double) study->n_kept) / (double) n_wanted;
  size_t chain = 0, chain_start = 0, place = 0;
  double before = 0;

  for (size_t i = 0; i < n_wanted; i++)
    {
      const double middle = ((double) i + 0.5) * spacing;

      if (weights == NULL)
        place = (size_t) middle;
      while (weights != NULL && place + 1 < study->n_kept && before + weights[place] <= middle)
        before += weights[place++];
      while (place >= chain_start + study->kept[chain].length)
        chain_start += study->kept[chain++].length;
      g_array_append_vals (
          draws, &(PltDrawRange){ chain, study->kept[chain].first + place - chain_start, 1 }, 1);
    }
  return draws;
}

static bool
is_in_span (PltDrawRange draw, PltDrawRange first)
{
  return draw.chain == first.chain && draw.first >= first.first
         && draw.first < first.first + MAX_SPAN;
}

static bool
read_values (const PltDraws *source, size_t variable, const GArray *list, double *values,
             GError **error)
{
  const PltDrawRange *draws = (const void *) list->data;
  double copy[MAX_SPAN];

  for (size_t first = 0, end = 0; first < list->len; first = end)
    {
      PltDrawRange span = draws[first];

      for (; end < list->len && is_in_span (draws[end], span); end++)
        span.length = MAX (span.length, draws[end].first - span.first + 1);

      const double *in_place =
          plt_stored_column_peek (plt_draws_column (source, variable, span.chain),
                                  plt_draws_place (source, span), span.length);
      if (in_place == NULL && !plt_draws_read (source, variable, span, copy, error))
        return false;
      for (size_t i = first; i < end; i++)
        values[i] = (in_place ?: copy)[draws[i].first - span.first];
    }
  return true;
}

static bool
sample_variable (void *data, size_t own, int32_t thread, GError **error)
{
  const Sampling *sampling = data;
  const PltStudy *study = sampling->block->study;
  const size_t variable = sampling->block->own[own], n_draws = sampling->draws->len;
  g_autofree double *values = g_new0 (double, n_draws);
  g_autofree PltInterval *range = plt_histogram_ranges (study, &variable, 1);
  uint8_t *record = sampling->records + own * record_size (n_draws);
  uint16_t *codes = (void *) (record + sizeof *range);

  if (!read_values (study->draws, variable, sampling->draws, values, error))
    return false;
  if (!isfinite (range->high - range->low))
    *range = plt_histogram_range_of (values, n_draws);
  memcpy (record, range, sizeof *range);
  for (size_t i = 0; i < n_draws; i++)
    codes[i] = encode (values[i], *range);
  return true;
}

/* Collective. Copies the block's records to their place among @all. */
static bool
sample_block (const PltVariableBlock *block, const GArray *draws, uint8_t *all, GError **error)
{
  const size_t size = record_size (draws->len);
  g_autofree uint8_t *own = g_malloc_n (MAX (block->n_own, 1), size);

  if (!plt_study_run (block->study, block->n_own, sample_variable, &(Sampling){ block, draws, own },
                      error))
    return false;

  g_autofree uint8_t *records = plt_block_share (block, g_steal_pointer (&own), size, error);
  if (records != NULL)
    memcpy (all + block->variables[0] * size, records, block->n_variables * size);
  return records != NULL;
}

static bool
report_values (PltStudy *study, const GArray *draws, GError **error)
{
  const size_t n_bytes = study->n_variables * record_size (draws->len);
  const size_t n_each = MAX (VALUES_AT_ONCE / draws->len, 1);
  g_autofree uint8_t *all = g_malloc (n_bytes);
  g_autofree size_t *own = g_new (size_t, n_each);
  PltVariableBlock block = { .study = study, .pass = &(PltPass){ 0 }, .own = own };

  while (plt_block_advance (&block, study->every_variable, n_each))
    if (!plt_study_check_stop (study, error) || !sample_block (&block, draws, all, error))
      return false;
  plt_job_set_file (study->job, PLT_MCMC_SAMPLE,
                    g_bytes_new_take (g_steal_pointer (&all), n_bytes));
  return true;
}

static void
report_weights (const PltStudy *study)
{
  PltMatrix *weights = plt_mcmc_table_new (PLT_MCMC_WEIGHTS, 0);

  weights->values = g_memdup2 (study->weights, study->n_kept * sizeof (double));
  weights->n_rows = weights->row_capacity = study->n_kept;
  plt_job_add_rows (study->job, PLT_MCMC_WEIGHTS, weights, PLT_ROWS_REPLACE);
}

static void
report_places (const PltStudy *study, const GArray *draws, size_t n_sampled)
{
  PltMatrix *places = plt_mcmc_table_new (PLT_MCMC_SAMPLED, 0);

  for (size_t i = 0; i < draws->len; i++)
    {
      const PltDrawRange draw = g_array_index (draws, PltDrawRange, i);

      memcpy (plt_matrix_add_row (places, NULL),
              (double[]){ (double) draw.chain, (double) draw.first, i >= n_sampled },
              places->n_columns * sizeof (double));
    }
  plt_job_add_rows (study->job, PLT_MCMC_SAMPLED, places, PLT_ROWS_REPLACE);
}

bool
plt_study_sample (PltStudy *study, GError **error)
{
  const bool is_needed = !plt_study_has_whole_traces (study);
  const size_t n_sampled = is_needed ? count_sampled (study) : 0;
  const size_t most_divergent =
      MIN (is_needed ? n_sampled / DRAWS_PER_DIVERGENCE : SIZE_MAX, PLT_MAX_MARKED_DIVERGENCES);
  g_autoptr (GArray) divergent = plt_study_find_divergences (study, most_divergent, error);
  g_autoptr (GArray) draws = space_evenly (study, n_sampled);

  if (divergent == NULL)
    return false;
  g_array_append_vals (draws, divergent->data, divergent->len);
  if (is_needed && !report_values (study, draws, error))
    return false;
  if (!is_needed && study->weights != NULL)
    report_weights (study);
  if (draws->len > 0)
    report_places (study, draws, n_sampled);
  return true;
}

/* Sets @range. Returns: (transfer none): the variable's record, or NULL. */
static const uint8_t *
find_record (const PltRun *run, size_t variable, PltInterval *range)
{
  const PltMatrix *sampled = plt_run_matrix (run, PLT_MCMC_SAMPLED);
  GBytes *file = plt_run_file (run, PLT_MCMC_SAMPLE);

  if (sampled == NULL || file == NULL)
    return NULL;

  const size_t size = record_size (sampled->n_rows);
  const uint8_t *record = g_bytes_get_region (file, size, variable * size, 1);
  if (record != NULL)
    memcpy (range, record, sizeof *range);
  return record;
}

double
plt_sample_step (const PltRun *run, size_t variable)
{
  PltInterval range = { NAN, NAN };

  find_record (run, variable, &range);
  return (range.high - range.low) / N_STEPS;
}

bool
plt_sample_read (const PltRun *run, size_t variable, double *values, PltInterval *range)
{
  const PltMatrix *sampled = plt_run_matrix (run, PLT_MCMC_SAMPLED);
  const uint8_t *record = find_record (run, variable, range);

  if (record == NULL)
    return false;
  for (size_t i = 0; i < sampled->n_rows; i++)
    {
      uint16_t code;

      memcpy (&code, record + sizeof *range + i * sizeof code, sizeof code);
      values[i] = decode (code, *range);
    }
  return true;
}
