#include "mcmc/traces.h"

#define DRAWS_AT_ONCE ((size_t) 1 << 15)

/* A row is cut into parts, so that all threads share even one. */
typedef struct
{
  const PltVariableBlock *block;
  size_t bucket, n_points;
  size_t part_points, n_parts;
  double *points; /* A row for each chain of each of the shard's own variables. */
} Traces;

/* Keeps the extremes in the order they came, so that a thinned trace looks like the whole one.
 * NaNs are passed over; if there is nothing else, @pair is left as it is. */
static void
keep_extremes (const double *draws, size_t n, double pair[2])
{
  double least = INFINITY, greatest = -INFINITY;

  for (size_t i = 0; i < n; i++)
    {
      least = draws[i] < least ? draws[i] : least;
      greatest = draws[i] > greatest ? draws[i] : greatest;
    }
  for (size_t i = 0; i < n; i++)
    if (draws[i] <= least || draws[i] >= greatest)
      {
        pair[0] = draws[i];
        pair[1] = draws[i] == least ? greatest : least;
        return;
      }
}

static bool
trace_part (void *data, size_t task, int32_t thread, GError **error)
{
  const Traces *traces = data;
  const PltStudy *study = traces->block->study;
  const size_t row = task / traces->n_parts, bucket = traces->bucket;
  const size_t variable = traces->block->own[row / study->n_chains], chain = row % study->n_chains;
  const size_t first_point = task % traces->n_parts * traces->part_points;
  const size_t n_points = MIN (traces->part_points, traces->n_points - first_point);
  const size_t first = bucket == 1 ? first_point : first_point / 2 * bucket;
  const size_t end = MIN (first + (bucket == 1 ? n_points : n_points / 2 * bucket),
                          plt_draws_chain (study->draws, chain)->n_draws);
  double *points = traces->points + row * traces->n_points + first_point;

  for (size_t i = 0; i < n_points; i++)
    points[i] = NAN;
  if (first >= end)
    return true;

  const PltDrawRange window = { chain, first, end - first };
  if (bucket == 1)
    return plt_draws_read (study->draws, variable, window, points, error);

  const PltStoredColumn *column = plt_draws_column (study->draws, variable, chain);
  const size_t place = plt_draws_place (study->draws, window);
  const double *in_place = plt_stored_column_peek (column, place, window.length);
  g_autofree double *copy =
      in_place == NULL ? plt_stored_column_copy (column, place, window.length, error) : NULL;
  const double *draws = in_place ?: copy;
  for (size_t i = 0; draws != NULL && i < window.length; i += bucket, points += 2)
    keep_extremes (draws + i, MIN (bucket, window.length - i), points);
  return draws != NULL;
}

PltMatrix *
plt_block_trace (const PltVariableBlock *block, size_t bucket, size_t n_points, GError **error)
{
  const size_t n_chains = block->study->n_chains;
  const size_t part_points = 2 * MAX (DRAWS_AT_ONCE / bucket, 1);
  const size_t n_parts = (n_points - 1) / part_points + 1;
  g_autofree double *own = g_new (double, MAX (block->n_own, 1) * n_chains * n_points);

  if (!plt_study_run (block->study, block->n_own * n_chains * n_parts, trace_part,
                      &(Traces){ block, bucket, n_points, part_points, n_parts, own }, error))
    return NULL;

  double *points =
      plt_block_share (block, g_steal_pointer (&own), n_chains * n_points * sizeof (double), error);
  if (points == NULL)
    return NULL;

  PltMatrix *traces = plt_matrix_new (n_points, NULL, NULL);
  traces->values = points;
  traces->n_rows = traces->row_capacity = block->n_variables * n_chains;
  return traces;
}
