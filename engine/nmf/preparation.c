#include "nmf/preparation.h"

#include "base/format.h"
#include "io/matrix/keep-rows.h"
#include "nmf/blocks.h"
#include "nmf/census.h"
#include "nmf/labels.h"

#include <glib/gi18n.h>

/* A row whose standard deviation is less than this share of its mean differs only by rounding. */
#define CONSTANT_ROW 1e-6

typedef struct
{
  const PltDevice *cpu;
  PltArray *array;
  double unlisted;
  const char *name;
  const PltReading *reading;
} Work;

static PltNmfMatrix
view (const Work *work)
{
  PltNmfMatrix x = plt_nmf_view (work->array);

  x.unlisted = work->unlisted;
  return x;
}

static void
for_rows (const Work *work, PltNmfBlockTask task, void *data)
{
  const PltNmfMatrix x = view (work);

  plt_nmf_for_blocks (work->cpu, x.n_rows, plt_nmf_count_blocks (&x, 0), task, data);
}

/* Of a row's entries that are not missing. */
typedef struct
{
  double n, n_positive, sum, variance;
} Row;

typedef struct
{
  PltNmfMatrix x;
  const double *by_column; /* Factors for the entries, or NULL. */
  Row *rows;
} Measuring;

static double
weigh_entry (const Measuring *measuring, size_t i, size_t index)
{
  const double value = plt_nmf_value (&measuring->x, index);

  return measuring->by_column != NULL
             ? value * measuring->by_column[plt_nmf_column_at (&measuring->x, i, index)]
             : value;
}

static Row
measure_row (const Measuring *measuring, size_t i)
{
  const PltNmfMatrix *x = &measuring->x;
  const size_t first = plt_nmf_row_start (x, i), end = plt_nmf_row_start (x, i + 1);
  const double n_unlisted = isnan (x->unlisted) ? 0 : (double) (x->n_columns - (end - first));
  Row row = { .n = n_unlisted };

  for (size_t index = first; index < end; index++)
    {
      const double value = weigh_entry (measuring, i, index);

      row.n += !isnan (value);
      row.n_positive += value > 0;
      row.sum += isnan (value) ? 0 : value;
    }
  if (row.n < 2)
    return row;

  const double mean = row.sum / row.n;
  double squares = n_unlisted * mean * mean;

  for (size_t index = first; index < end; index++)
    {
      const double deviation = weigh_entry (measuring, i, index) - mean;

      squares += isnan (deviation) ? 0 : deviation * deviation;
    }
  row.variance = squares / (row.n - 1);
  return row;
}

static void
measure_block (void *data, size_t block, PltShare rows)
{
  const Measuring *measuring = data;

  for (size_t i = rows.first; i < rows.end; i++)
    measuring->rows[i] = measure_row (measuring, i);
}

/* Returns: (transfer full): the measures of each row. */
static Row *
measure_rows (const Work *work, const double *by_column)
{
  Measuring measuring = { view (work), by_column, g_new0 (Row, work->array->n_rows) };

  for_rows (work, measure_block, &measuring);
  return measuring.rows;
}

/* What is done to each stored entry, in this order. */
typedef struct
{
  const double *by_row, *by_column; /* Factors, or NULL. */
  double floor;
  bool takes_logarithm;
  PltArray *array;
} Change;

static void
change_block (void *data, size_t block, PltShare rows)
{
  const Change change = *(const Change *) data;
  const PltNmfMatrix x = plt_nmf_view (change.array);

  for (size_t i = rows.first; i < rows.end; i++)
    for (size_t index = plt_nmf_row_start (&x, i); index < plt_nmf_row_start (&x, i + 1); index++)
      {
        double value = plt_nmf_value (&x, index);

        if (change.by_row != NULL)
          value *= change.by_row[i];
        if (change.by_column != NULL)
          value *= change.by_column[plt_nmf_column_at (&x, i, index)];
        if (value < change.floor)
          value = change.floor;
        plt_nmf_set_value (&x, change.array->values, index,
                           change.takes_logarithm ? log1p (value) : value);
      }
}

static void
change_entries (const Work *work, Change change)
{
  change.array = work->array;
  for_rows (work, change_block, &change);
}

void
plt_nmf_clip_negative (const PltDevice *cpu, PltArray *array)
{
  change_entries (&(Work){ .cpu = cpu, .array = array }, (Change){ .floor = 0 });
}

/* @setting is the parameter that asks for it, as a message names it. @which tells of the rows kept.
 */
static bool
filter (const Work *work, const bool *is_kept, const char *setting, const char *which,
        GError **error)
{
  const size_t n_before = work->array->n_rows;
  g_autofree size_t *kept = g_new (size_t, n_before);
  size_t n_kept = 0;

  for (size_t i = 0; i < n_before; i++)
    if (is_kept[i])
      kept[n_kept++] = i;
  if (n_kept == 0)
    return plt_refuse_input (error, _ ("%s: %s leaves none of the %s features. Lower it."),
                             work->name, setting, plt_format_count (n_before).text);

  /* Labels now, so that a row is still known by its place in the file. */
  if (n_kept < n_before && work->array->row_labels == NULL)
    work->array->row_labels = plt_nmf_make_up_labels ("row", n_before);
  if (n_kept < n_before)
    plt_array_keep_rows (work->array, kept, n_kept);
  plt_reading_notice (work->reading, _ ("Kept %s of %s features: %s."),
                      plt_format_count (n_kept).text, plt_format_count (n_before).text, which);
  return true;
}

/* By each row's sum, or else by its number of positive entries. */
static bool
filter_rare (const Work *work, bool by_sum, double least, GError **error)
{
  g_autofree Row *rows = measure_rows (work, NULL);
  g_autofree bool *is_kept = g_new0 (bool, work->array->n_rows);
  g_autofree char *which =
      g_strdup_printf (by_sum ? _ ("those with a total of %s or more")
                              : _ ("those that are above zero in %s or more samples"),
                       plt_format_exact (least).text);

  for (size_t i = 0; i < work->array->n_rows; i++)
    is_kept[i] = (by_sum ? rows[i].sum : rows[i].n_positive) >= least;
  return filter (work, is_kept, by_sum ? "⟦--min-count⟧" : "⟦--min-samples⟧", which, error);
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Goes by the means, so that a missing entry makes a column no shallower. Gives the median total of
 * the columns that are not empty. Returns: (transfer full): what brings each column to it. */
static double *
find_depth_factors (const Work *work, double *total)
{
  const PltNmfMatrix x = view (work);
  g_auto (PltNmfMeans) means = { 0 };
  g_autofree double *sorted = g_new0 (double, x.n_columns);
  double *factors = g_new (double, x.n_columns);
  size_t n = 0;

  plt_nmf_find_means (work->cpu, &x, (PltNmfSplit){ .n_rows = x.n_rows }, &means, NULL);
  for (size_t j = 0; j < x.n_columns; j++)
    if (means.by_column[j] > 0)
      sorted[n++] = means.by_column[j];
  qsort (sorted, n, sizeof *sorted, compare_doubles);

  const double median = n > 0 ? (sorted[(n - 1) / 2] + sorted[n / 2]) / 2 : 0;
  for (size_t j = 0; j < x.n_columns; j++)
    factors[j] = means.by_column[j] > 0 ? median / means.by_column[j] : 1;
  *total = median * (double) x.n_rows;
  return factors;
}

static double
dispersion_of (const Row *row)
{
  return row->sum > 0 ? row->variance * row->n / row->sum : -1;
}

static int
compare_dispersions (const void *a, const void *b, void *data)
{
  const Row *rows = data;
  const double first = dispersion_of (&rows[*(const size_t *) a]);
  const double second = dispersion_of (&rows[*(const size_t *) b]);

  return (first < second) - (first > second);
}

static bool
filter_steady (const Work *work, size_t n_wanted, GError **error)
{
  const size_t n_rows = work->array->n_rows;
  double total = 0;
  g_autofree double *factors = find_depth_factors (work, &total);
  g_autofree Row *rows = measure_rows (work, factors);
  g_autofree size_t *order = g_new (size_t, n_rows);
  g_autofree bool *is_kept = g_new0 (bool, n_rows);

  for (size_t i = 0; i < n_rows; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) n_rows, sizeof *order, compare_dispersions, rows); /* Stable. */
  for (size_t i = 0; i < MIN (n_wanted, n_rows); i++)
    is_kept[order[i]] = true;
  return filter (work, is_kept, "⟦--top-features⟧", _ ("the most variable"), error);
}

static void
normalise (const Work *work)
{
  double total = 0;
  g_autofree double *factors = find_depth_factors (work, &total);

  change_entries (work, (Change){ .by_column = factors });
  plt_reading_notice (work->reading, _ ("Normalising leaves every sample with a total of %s."),
                      plt_format_rounded (total, 6).text);
}

static double
weigh_rarity (const Row *row)
{
  return row->n_positive > 0 ? 1 + log (row->n / row->n_positive) : 1;
}

static double
invert_deviation (const Row *row)
{
  const double deviation = sqrt (row->variance);

  return deviation * row->n > CONSTANT_ROW * row->sum ? 1 / deviation : 1;
}

/* @notice takes the least and the greatest factor. */
static void
weigh_rows (const Work *work, double (*weigh) (const Row *row), const char *notice)
{
  g_autofree Row *rows = measure_rows (work, NULL);
  g_autofree double *factors = g_new (double, work->array->n_rows);
  double least = INFINITY, greatest = 0;

  for (size_t i = 0; i < work->array->n_rows; i++)
    {
      factors[i] = weigh (&rows[i]);
      least = fmin (least, factors[i]);
      greatest = fmax (greatest, factors[i]);
    }
  change_entries (work, (Change){ .by_row = factors });
  plt_reading_notice (work->reading, notice, plt_format_rounded (least, 3).text,
                      plt_format_rounded (greatest, 3).text);
}

static bool
raise_to_floor (const Work *work, double least, GError **error)
{
  if (least > 0 && work->array->row_starts != NULL && work->unlisted == 0)
    return plt_refuse_input (error,
                             _ ("%s is sparse, and a floor above 0 would fill in all its zeros. "
                                "Use ⟦--floor 0⟧, or ignore the zeros with ⟦--missing zero⟧."),
                             work->name);
  change_entries (work, (Change){ .floor = least });
  plt_reading_notice (work->reading, _ ("The floor leaves no entry below %s."),
                      plt_format_exact (least).text);
  return true;
}

bool
plt_nmf_prepare (const PltDevice *cpu, PltArray *array, double unlisted, const char *name,
                 const PltReading *reading, GError **error)
{
  const PltNmfPreparation asked = PLT_OPTIONS (PltNmfPreparation, reading->params);
  const Work work = { cpu, array, unlisted, name, reading };

  if ((asked.min_count > 0 && !filter_rare (&work, true, asked.min_count, error))
      || (asked.min_samples > 0 && !filter_rare (&work, false, (double) asked.min_samples, error))
      || (asked.n_top_features > 0 && !filter_steady (&work, asked.n_top_features, error)))
    return false;
  if (asked.normalisation == PLT_NMF_NORMALISED_BY_TOTAL)
    normalise (&work);
  if (asked.weighs_by_rarity)
    weigh_rows (&work, weigh_rarity, _ ("TF-IDF multiplies the features by %s to %s."));
  if (!isnan (asked.floor) && !raise_to_floor (&work, asked.floor, error))
    return false;
  if (asked.takes_logarithm)
    {
      change_entries (&work, (Change){ .takes_logarithm = true });
      plt_reading_notice (reading, _ ("The logarithm leaves ln(1 + x) for each entry x."));
    }
  if (asked.scales)
    weigh_rows (&work, invert_deviation,
                _ ("Scaling multiplies the features by %s to %s, for a standard deviation of 1."));
  return true;
}
