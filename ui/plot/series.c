#include "plot/series.h"

#include "plot/figure-private.h"
#include "plot/text.h"

/* A column of pixels costs its whole blocks and two broken ones; this balances the two for ten
 * million samples. */
#define BLOCK_LENGTH 128

static inline void
include (PltExtent *extent, double value)
{
  if (!isfinite (value))
    {
      extent->n_not_finite++;
      return;
    }
  plt_range_include (&extent->finite, value);
  if (value > 0)
    plt_range_include (&extent->positive, value);
  else
    extent->n_not_positive++;
}

static inline void
join (PltExtent *extent, const PltExtent *other)
{
  extent->finite = plt_range_join (extent->finite, other->finite);
  extent->positive = plt_range_join (extent->positive, other->positive);
  extent->n_not_positive += other->n_not_positive;
  extent->n_not_finite += other->n_not_finite;
}

static PltExtent
scan_values (const PltSeries *series, size_t first, size_t end)
{
  PltExtent extent = PLT_EMPTY_EXTENT;

  for (size_t i = first; i < end; i++)
    include (&extent, plt_series_end (series, i));
  return extent;
}

PltExtent
plt_series_extent (const PltSeries *series, size_t first, size_t end)
{
  const size_t first_block = (first + BLOCK_LENGTH - 1) / BLOCK_LENGTH;
  const size_t end_block = end / BLOCK_LENGTH;

  if (first_block >= end_block)
    return scan_values (series, first, end);

  PltExtent extent = scan_values (series, first, first_block * BLOCK_LENGTH);
  const PltExtent tail = scan_values (series, end_block * BLOCK_LENGTH, end);

  for (size_t i = first_block; i < end_block; i++)
    join (&extent, &series->blocks[i]);
  join (&extent, &tail);
  return extent;
}

static void
survey_positions (PltSeries *series)
{
  PltExtent extent = PLT_EMPTY_EXTENT;
  bool is_ordered = true;

  for (size_t i = 0; i < series->n_points; i++)
    {
      const double at = plt_sample (&series->at, i);

      is_ordered &= at >= extent.finite.high;
      include (&extent, at);
    }
  extent.finite.low += series->shift - series->width / 2;
  extent.finite.high += series->shift + series->width / 2;
  series->extent[series->at_axis] = extent;
  series->is_ordered = is_ordered && extent.n_not_finite == 0;
}

static void
survey_values (PltSeries *series)
{
  PltExtent *extent = &series->extent[plt_other_axis (series->at_axis)];

  for (size_t i = 0; i < series->n_points / BLOCK_LENGTH; i++)
    series->blocks[i] = scan_values (series, i * BLOCK_LENGTH, (i + 1) * BLOCK_LENGTH);
  *extent = plt_series_extent (series, 0, series->n_points);

  /* A base below a logarithmic axis is cut off, not left out. */
  const size_t n_not_positive = extent->n_not_positive;
  for (size_t i = 0; plt_series_has_base (series) && i < series->n_points; i++)
    include (extent, plt_sample (&series->base, i));
  extent->n_not_positive = n_not_positive;
}

/* Returns: false if memory is short. */
static bool
take_copy (PltSamples *samples, size_t n)
{
  if (samples->values == NULL)
    return true;

  double *copy = g_try_new (double, MAX (n, 1));
  const size_t stride = MAX (samples->stride, 1);

  for (size_t i = 0; copy != NULL && i < n; i++)
    copy[i] = samples->values[i * stride];
  *samples = (PltSamples){ .values = copy };
  return copy != NULL;
}

PltSeries *
plt_series_new (const PltSeries *model)
{
  PltSeries *series = g_atomic_rc_box_new (PltSeries);
  PltSamples *const columns[] = { &series->at, &series->value, &series->base };

  *series = *model;
  series->owner = NULL;
  series->name = plt_copy_text (model->name);
  series->subject = plt_copy_text (model->subject);
  series->blocks = g_try_new (PltExtent, model->n_points / BLOCK_LENGTH + 1);

  bool is_whole = series->blocks != NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (columns); i++)
    is_whole &= take_copy (columns[i], model->n_points);
  if (!is_whole)
    {
      plt_series_unref (series);
      return NULL;
    }
  survey_positions (series);
  survey_values (series);
  return series;
}

PltSeries *
plt_series_borrow (PltSeries *series)
{
  PltSeries *copy = g_atomic_rc_box_dup (sizeof *series, series);

  copy->name = g_strdup (series->name);
  copy->subject = g_strdup (series->subject);
  copy->owner = plt_series_ref (series);
  return copy;
}

PltSeries *
plt_series_ref (PltSeries *series)
{
  return g_atomic_rc_box_acquire (series);
}

static void
clear_series (void *data)
{
  PltSeries *series = data;

  g_free (series->name);
  g_free (series->subject);
  if (series->owner != NULL)
    {
      plt_series_unref (series->owner);
      return;
    }
  g_free ((double *) series->at.values);
  g_free ((double *) series->value.values);
  g_free ((double *) series->base.values);
  g_free (series->blocks);
}

void
plt_series_unref (void *series)
{
  g_atomic_rc_box_release_full (series, clear_series);
}

char *
plt_series_full_name (const PltSeries *series)
{
  if (series->subject == NULL || g_strcmp0 (series->name, series->subject) == 0)
    return g_strdup (series->name != NULL ? series->name : "");
  return series->name != NULL ? g_strconcat (series->name, ": ", series->subject, NULL)
                              : g_strdup (series->subject);
}

size_t
plt_series_find (const PltSeries *series, double position)
{
  size_t first = 0, end = series->n_points;

  while (first < end)
    {
      const size_t middle = first + (end - first) / 2;

      if (plt_sample (&series->at, middle) < position)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

/* A sum that keeps what rounding drops (Neumaier), since a loss may fall by twenty powers of ten
 * and its first values pass through the window. */
typedef struct
{
  double sum, dropped;
  int64_t count;
} Window;

static inline void
change_window (Window *window, double value, int32_t sign)
{
  if (!isfinite (value))
    return;

  const double term = sign * value, sum = window->sum + term;

  window->dropped +=
      fabs (window->sum) >= fabs (term) ? (window->sum - sum) + term : (term - sum) + window->sum;
  window->sum = sum;
  window->count += sign;
}

PltSeries *
plt_series_smooth (const PltSeries *series, size_t window)
{
  const size_t n = series->n_points;
  g_autofree double *means = g_try_new0 (double, MAX (n, 1));
  Window held = { 0 };
  size_t first = 0, end = 0;

  if (means == NULL)
    return NULL;
  for (size_t i = 0; i < n; i++)
    {
      /* The window narrows towards the ends and stays centred, so a trend is not bent there. */
      const size_t reach = MIN (window / 2, MIN (i, n - 1 - i));

      for (; end <= i + reach; end++)
        change_window (&held, plt_sample (&series->value, end), 1);
      for (; first < i - reach; first++)
        change_window (&held, plt_sample (&series->value, first), -1);
      means[i] = isfinite (plt_sample (&series->value, i))
                     ? (held.sum + held.dropped) / (double) held.count
                     : NAN;
    }

  PltSeries model = *series;
  model.value = (PltSamples){ .values = means };
  return plt_series_new (&model);
}
