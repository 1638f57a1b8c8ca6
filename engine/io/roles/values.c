#include "io/roles/values.h"

#include <math.h>

#define STEP_TOLERANCE 0.02
#define MAX_STEP_CHANGE 0.3
#define SIZE_SAMPLE 256
#define N_SMALL_NUMBERS 4096

bool
plt_values_are_whole (const double *values, size_t n)
{
  bool has_any = false;

  for (size_t i = 0; i < n; i++)
    {
      if (values[i] > floor (values[i]) || isinf (values[i]))
        return false;
      has_any |= !isnan (values[i]);
    }
  return has_any;
}

bool
plt_values_lie_within (const double *values, size_t n, double least, double most)
{
  bool has_any = false;

  for (size_t i = 0; i < n; i++)
    {
      if (values[i] < least || values[i] > most)
        return false;
      has_any |= !isnan (values[i]);
    }
  return has_any;
}

bool
plt_values_are_monotone (const double *values, size_t n)
{
  for (size_t i = 1; i < n; i++)
    if (!(values[1] > values[0] ? values[i] > values[i - 1] : values[i] < values[i - 1]))
      return false;
  return n > 1;
}

bool
plt_values_are_evenly_spaced (const double *values, size_t n)
{
  const double step = n > 1 ? (values[n - 1] - values[0]) / (double) (n - 1) : 0;

  for (size_t i = 1; i < n; i++)
    if (!(fabs (values[i] - values[i - 1] - step) <= STEP_TOLERANCE * fabs (step)))
      return false;
  return step != 0 && isfinite (step);
}

bool
plt_values_are_smooth (const double *values, size_t n)
{
  for (size_t i = 2; i < n; i++)
    if (!(fabs ((values[i] - values[i - 1]) / (values[i - 1] - values[i - 2]) - 1)
          < MAX_STEP_CHANGE))
      return false;
  return n > 2;
}

bool
plt_values_are_row_numbers (const double *values, size_t n)
{
  g_autofree bool *is_seen = NULL;

  for (size_t i = 0; i < n; i++)
    {
      if (!(values[i] >= 0 && values[i] <= (double) n && values[i] == floor (values[i])))
        return false;
      is_seen = is_seen ?: g_new0 (bool, n + 1);
      if (is_seen[(size_t) values[i]])
        return false;
      is_seen[(size_t) values[i]] = true;
    }
  return n > 0 && !(is_seen[0] && is_seen[n]);
}

double
plt_values_typical_size (const double *values, size_t n)
{
  const size_t n_samples = MIN (n, SIZE_SAMPLE);
  double sum = 0, count = 0;

  for (size_t i = 0; i < n_samples; i++)
    if (isnormal (values[i * n / n_samples]))
      {
        sum += log (fabs (values[i * n / n_samples]));
        count++;
      }
  return count > 0 ? exp (sum / count) : NAN;
}

static int
compare_values (const void *a, const void *b)
{
  const double first = *(const double *) a, second = *(const double *) b;

  return (first > second) - (first < second);
}

void
plt_values_sort (double *values, size_t n)
{
  if (n > 1)
    qsort (values, n, sizeof *values, compare_values);
}

PltPartition *
plt_partition_new_whole (size_t n_rows)
{
  PltPartition *partition = g_new (PltPartition, 1);

  *partition = (PltPartition){ g_new0 (uint32_t, n_rows), n_rows, 1, 1 };
  return partition;
}

/* Returns: (transfer full): text that is the same for rows of one part. */
static char *
make_key (const PltColumnViews *views, size_t row, size_t column, uint32_t outer)
{
  const double number = views->columns[column].numbers[row];
  g_autofree char *word = isnan (number) ? plt_column_views_text (views, row, column) : NULL;

  return word != NULL ? g_strdup_printf ("%x:%s", outer, word)
                      : g_strdup_printf ("%x=%a", outer, number + 0.0);
}

PltPartition *
plt_partition_new (const PltColumnViews *views, size_t column, const PltPartition *within)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  PltPartition *partition = plt_partition_new_whole (views->n_rows);
  const double *numbers = views->columns[column].numbers;
  uint32_t *parts = partition->parts;

  /* One more than the last row that had each small number, which spares most rows their key. */
  g_autofree size_t *last_rows = g_new0 (size_t, N_SMALL_NUMBERS);

  for (size_t row = 0; row < views->n_rows; row++)
    {
      const uint32_t outer = within != NULL ? within->parts[row] : 0;
      void *part = GUINT_TO_POINTER (g_hash_table_size (seen));
      const bool is_small = numbers[row] >= 0 && numbers[row] < N_SMALL_NUMBERS;
      const size_t like = is_small ? last_rows[(size_t) numbers[row]] : row;

      if (is_small)
        last_rows[(size_t) numbers[row]] = row + 1;
      if (like > 0 && numbers[row] == numbers[like - 1]
          && (within == NULL || outer == within->parts[like - 1]))
        {
          parts[row] = parts[like - 1];
          partition->n_runs += parts[row] != parts[row - 1];
          continue;
        }

      g_autofree char *key = make_key (views, row, column, outer);
      if (!g_hash_table_lookup_extended (seen, key, NULL, &part))
        g_hash_table_insert (seen, g_steal_pointer (&key),
                             part = GUINT_TO_POINTER (g_hash_table_size (seen)));
      parts[row] = GPOINTER_TO_UINT (part);
      partition->n_runs += row > 0 && parts[row] != parts[row - 1];
    }
  partition->n_parts = MAX (g_hash_table_size (seen), 1);
  return partition;
}

void
plt_partition_free (PltPartition *partition)
{
  g_free (partition->parts);
  g_free (partition);
}

bool
plt_partition_takes_turns (const PltPartition *partition)
{
  for (size_t row = 0; row < partition->n_rows; row++)
    if (partition->parts[row] != row % partition->n_parts)
      return false;
  return partition->n_parts > 1 && partition->n_rows >= 2 * partition->n_parts;
}

bool
plt_partition_is_balanced (const PltPartition *partition, double ratio)
{
  g_autofree size_t *sizes = g_new0 (size_t, partition->n_parts);
  size_t least = SIZE_MAX, most = 0;

  for (size_t row = 0; row < partition->n_rows; row++)
    sizes[partition->parts[row]]++;
  for (size_t part = 0; part < partition->n_parts; part++)
    {
      least = MIN (least, sizes[part]);
      most = MAX (most, sizes[part]);
    }
  return (double) most <= ratio * (double) least;
}

size_t
plt_count_distinct (const PltColumnViews *views, size_t column)
{
  g_autoptr (PltPartition) partition = plt_partition_new (views, column, NULL);

  return partition->n_parts;
}
