#include "nmf/entries.h"

#include "io/bytes/reading.h"
#include "nmf/blocks.h"

#include <float.h>

#define VALUES_PER_TASK ((size_t) 1 << 18)

static void
for_values (const PltDevice *cpu, size_t n_values, PltNmfBlockTask task, void *data)
{
  plt_nmf_for_blocks (cpu, n_values, 1 + n_values / VALUES_PER_TASK, task, data);
}

typedef struct
{
  PltNmfMatrix x;
  PltNmfEntryCounts *by_task;
} Counting;

/* One body for both types, so that either is vector code. */
#define COUNT_SHARE(Type, largest)                                                                 \
  _Pragma ("omp simd reduction(+ : n_zeros, n_missing, n_refused)") for (size_t i = share.first;   \
                                                                         i < share.end; i++)       \
  {                                                                                                \
    const Type value = ((const Type *) counting->x.values)[i];                                     \
                                                                                                   \
    n_zeros += value == 0;                                                                         \
    n_missing += value != value;                                                                   \
    n_refused += (value < 0) | (value > (largest));                                                \
  }

static void
count_share (void *data, size_t task, PltShare share)
{
  const Counting *counting = data;
  int32_t n_zeros = 0, n_missing = 0, n_refused = 0;

  if (counting->x.is_single)
    {
      COUNT_SHARE (float, FLT_MAX)
    }
  else
    {
      COUNT_SHARE (double, DBL_MAX)
    }
  counting->by_task[task] =
      (PltNmfEntryCounts){ (double) (share.end - share.first), n_zeros, n_missing, n_refused };
}

bool
plt_nmf_count_entries (const PltDevice *cpu, const PltArray *array, PltTeam *processes,
                       PltNmfEntryCounts *counts, GError **error)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_tasks = 1 + plt_nmf_n_values (&x) / VALUES_PER_TASK;
  const size_t n_sums = sizeof *counts / sizeof (double);
  g_autofree PltNmfEntryCounts *by_task = g_new (PltNmfEntryCounts, n_tasks);

  plt_nmf_for_blocks (cpu, plt_nmf_n_values (&x), n_tasks, count_share, &(Counting){ x, by_task });
  plt_nmf_add_blocks ((double *) by_task, n_tasks, n_sums);
  *counts = *by_task;
  return plt_team_sum (processes, counts, n_sums, PLT_FLOAT64, error);
}

typedef struct
{
  PltNmfMatrix x;
  _Atomic bool has_fraction;
} FractionSearch;

/* Adding @big rounds away any fraction, and no number from there on has one. Unlike floor(), that
 * is vector code on every processor. */
#define COUNT_FRACTIONS(Type, big)                                                                 \
  _Pragma ("omp simd reduction(+ : n_fractions)") for (size_t i = share.first; i < share.end; i++) \
  {                                                                                                \
    const Type value = ((const Type *) x.values)[i];                                               \
                                                                                                   \
    n_fractions += (value < (big)) & ((value + (big)) - (big) != value);                           \
  }

static void
seek_fraction (void *data, size_t task, PltShare share)
{
  FractionSearch *search = data;
  const PltNmfMatrix x = search->x;
  int32_t n_fractions = 0;

  if (search->has_fraction)
    return;
  if (x.is_single)
    {
      COUNT_FRACTIONS (float, 0x1p23F)
    }
  else
    {
      COUNT_FRACTIONS (double, 0x1p52)
    }
  if (n_fractions > 0)
    search->has_fraction = true;
}

bool
plt_nmf_check_whole_numbers (const PltDevice *cpu, const PltArray *array, PltTeam *processes,
                             bool *are_whole, GError **error)
{
  FractionSearch search = { .x = plt_nmf_view (array) };

  for_values (cpu, plt_nmf_n_values (&search.x), seek_fraction, &search);

  double n_with_fractions = search.has_fraction;
  const bool ok = plt_team_sum (processes, &n_with_fractions, 1, PLT_FLOAT64, error);

  *are_whole = n_with_fractions == 0;
  return ok;
}

typedef struct
{
  PltArray *array;
  double mark, least, blank;
} Marking;

static void
mark_share (void *data, size_t task, PltShare share)
{
  const Marking marking = *(const Marking *) data;
  const PltNmfMatrix x = plt_nmf_view (marking.array);

  for (size_t i = share.first; i < share.end; i++)
    {
      const double value = plt_nmf_value (&x, i);

      if (isnan (value) || value == marking.mark || value < marking.least)
        plt_nmf_set_value (&x, marking.array->values, i, marking.blank);
    }
}

void
plt_nmf_mark_entries (const PltDevice *cpu, PltArray *array, double mark, double least,
                      double blank)
{
  const PltNmfMatrix x = plt_nmf_view (array);

  for_values (cpu, plt_nmf_n_values (&x), mark_share,
              &(Marking){ array, x.is_single ? (float) mark : mark, least, blank });
}

static void
shrink_values (PltArray *array)
{
  const PltNmfMatrix x = plt_nmf_view (array);

  array->values =
      g_realloc_n (array->values, MAX (plt_nmf_n_values (&x), 1), plt_nmf_value_bytes (&x));
}

typedef struct
{
  PltArray *array;
  double scale;
  size_t first; /* Of the values that are shared out. */
} Scaling;

static void
scale_share (void *data, size_t task, PltShare share)
{
  const Scaling scaling = *(const Scaling *) data;
  double *values = scaling.array->values;
  float *singles = scaling.array->singles;

  if (scaling.array->is_single)
#pragma omp simd
    for (size_t i = share.first; i < share.end; i++)
      singles[i] = (float) (scaling.scale * singles[i]);
  else
#pragma omp simd
    for (size_t i = share.first; i < share.end; i++)
      values[i] *= scaling.scale;
}

/* Through memcpy(), which alone may put one type where another is still to be read. */
static void
narrow_share (void *data, size_t task, PltShare share)
{
  const Scaling scaling = *(const Scaling *) data;
  double *values = scaling.array->values;

  for (size_t i = scaling.first + share.first; i < scaling.first + share.end; i++)
    memcpy ((char *) values + i * sizeof (float), &(float){ (float) (scaling.scale * values[i]) },
            sizeof (float));
}

void
plt_nmf_rescale (const PltDevice *cpu, PltArray *array, double scale, bool to_single)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_values = plt_nmf_n_values (&x);

  if (x.is_single || !to_single)
    {
      for_values (cpu, scale != 1 ? n_values : 0, scale_share, &(Scaling){ array, scale, 0 });
      return;
    }

  /* The floats from n to 2 n go where the doubles below n were, so those must be done first. */
  for (size_t first = 0, end = 1; first < n_values; first = end, end = MIN (2 * end, n_values))
    for_values (cpu, end - first, narrow_share, &(Scaling){ array, scale, first });
  array->is_single = true;
  shrink_values (array);
}

typedef struct
{
  PltArray *array;
  size_t *row_starts; /* Of the list. */
  uint32_t *columns;
} Listing;

static void
count_positive (void *data, size_t block, PltShare rows)
{
  const Listing *listing = data;
  const PltNmfMatrix x = plt_nmf_view (listing->array);

  for (size_t i = rows.first; i < rows.end; i++)
    {
      const size_t end = plt_nmf_row_start (&x, i + 1);
      uint32_t count = 0;

      if (x.is_single)
#pragma omp simd reduction(+ : count)
        for (size_t index = plt_nmf_row_start (&x, i); index < end; index++)
          count += ((const float *) x.values)[index] > 0;
      else
        for (size_t index = plt_nmf_row_start (&x, i); index < end; index++)
          count += ((const double *) x.values)[index] > 0;
      listing->row_starts[i + 1] = count;
    }
}

/* Gives the positive entries their columns, and moves their values to the start of the block. Each
 * entry is written and only the positive ones are kept, as a branch would be hard to predict. */
static void
gather_positive (void *data, size_t block, PltShare rows)
{
  const Listing listing = *(const Listing *) data;
  const PltNmfMatrix x = plt_nmf_view (listing.array);
  const size_t shift = plt_nmf_row_start (&x, rows.first) - listing.row_starts[rows.first];
  void *values = listing.array->values;

  for (size_t i = rows.first; i < rows.end; i++)
    for (size_t from = plt_nmf_row_start (&x, i), to = listing.row_starts[i],
                end = listing.row_starts[i + 1];
         to < end; from++)
      {
        const double value = plt_nmf_value (&x, from);

        listing.columns[to] = (uint32_t) plt_nmf_column_at (&x, i, from);
        plt_nmf_set_value (&x, values, to + shift, value);
        to += value > 0;
      }
}

static void
close_gap (void *data, size_t block, PltShare rows)
{
  const Listing *listing = data;
  const PltNmfMatrix x = plt_nmf_view (listing->array);
  const size_t value_bytes = plt_nmf_value_bytes (&x), first = listing->row_starts[rows.first];
  char *values = (char *) listing->array->values;

  memmove (values + first * value_bytes, values + plt_nmf_row_start (&x, rows.first) * value_bytes,
           (listing->row_starts[rows.end] - first) * value_bytes);
}

bool
plt_nmf_list_positive (const PltDevice *cpu, PltArray *array, GError **error)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_blocks = plt_nmf_count_blocks (&x, 0);
  g_autofree size_t *row_starts = g_new0 (size_t, x.n_rows + 1);
  Listing listing = { .array = array, .row_starts = row_starts };

  plt_nmf_for_blocks (cpu, x.n_rows, n_blocks, count_positive, &listing);
  for (size_t i = 0; i < x.n_rows; i++)
    row_starts[i + 1] += row_starts[i];
  listing.columns =
      plt_input_realloc (NULL, MAX (row_starts[x.n_rows], 1), sizeof (uint32_t), error);
  if (listing.columns == NULL)
    return false;
  plt_nmf_for_blocks (cpu, x.n_rows, n_blocks, gather_positive, &listing);

  /* In order, since a block's values move to where those of earlier ones were. */
  plt_nmf_for_blocks (NULL, x.n_rows, n_blocks, close_gap, &listing);
  g_free (array->row_starts);
  g_free (array->columns);
  array->row_starts = g_steal_pointer (&row_starts);
  array->columns = listing.columns;
  shrink_values (array);
  return true;
}
