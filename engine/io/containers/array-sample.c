#include "io/containers/array-sample.h"

#include <math.h>

#define N_AXES 3

/* The places that are taken on an axis. They come as evenly spaced pairs of neighbours. */
#define PLACES_ON_LONGEST 128
#define PLACES_ON_OTHERS 16

#define MIN_PLACES 16 /* A shorter axis shows nothing of a series. */
#define MAX_STEP_RATIO 0.6

/* The variance of the series' mean ranks, as a share of that of all ranks. */
#define MIN_SPREAD 0.1
#define MIN_SPREAD_RATIO 5
#define VARIANCE_OF_RANKS (1.0 / 12)

struct PltArraySample
{
  size_t lengths[N_AXES], strides[N_AXES], n_values;
  double *ranks; /* From 0 to 1, in the order of the file. */
};

static size_t
nth_place (size_t n, size_t n_places, size_t length)
{
  return n_places == length ? n : n / 2 * length / (n_places / 2) + n % 2;
}

static bool
read_values (PltArraySample *sample, const PltNpy *npy, PltStream *stream, GError **error)
{
  const size_t shape[] = { npy->shape[0], npy->shape[1],
                           npy->n_dimensions > 2 ? npy->shape[2] : 1 };
  const size_t longest = MAX (MAX (shape[0], shape[1]), shape[2]);
  size_t file_strides[N_AXES];
  bool has_longest = false;

  sample->n_values = 1;
  for (size_t i = 0, stride = 1; i < N_AXES; i++)
    {
      const size_t axis = npy->is_fortran_order ? i : N_AXES - 1 - i;
      const bool is_longest = shape[axis] == longest && !has_longest;

      sample->lengths[axis] = MIN (shape[axis], is_longest ? PLACES_ON_LONGEST : PLACES_ON_OTHERS);
      g_assert (sample->lengths[axis] > 0);
      has_longest |= is_longest;
      sample->strides[axis] = sample->n_values;
      sample->n_values *= sample->lengths[axis];
      file_strides[axis] = stride;
      stride *= shape[axis];
    }
  sample->ranks = g_new (double, sample->n_values);
  for (size_t i = 0, next = 0; i < sample->n_values; i++)
    {
      size_t place = 0;

      for (size_t axis = 0; axis < N_AXES; axis++)
        place += file_strides[axis]
                 * nth_place (i / sample->strides[axis] % sample->lengths[axis],
                              sample->lengths[axis], shape[axis]);
      if (!plt_stream_skip (stream, (place - next) * npy->item_bytes, error)
          || !plt_npy_read (npy, stream, &sample->ranks[i], 1, error))
        return false;
      if (isnan (sample->ranks[i]))
        sample->ranks[i] = INFINITY;
      next = place + 1;
    }
  return true;
}

static int
compare_pointed (const void *a, const void *b)
{
  const double first = **(double *const *) a, second = **(double *const *) b;

  return (first > second) - (first < second);
}

void
plt_replace_by_ranks (double *values, size_t n_values)
{
  g_autofree double **sorted = g_new (double *, n_values);

  for (size_t i = 0; i < n_values; i++)
    sorted[i] = &values[i];
  qsort (sorted, n_values, sizeof *sorted, compare_pointed);
  for (size_t first = 0, end = 0; first < n_values; first = end)
    {
      while (end < n_values && *sorted[end] == *sorted[first])
        end++;
      for (size_t tied = first; tied < end; tied++)
        *sorted[tied] = (double) (first + end) / (double) (2 * n_values);
    }
}

PltArraySample *
plt_array_sample_new (PltChosenArray *array, GError **error)
{
  g_autoptr (PltStream) stream = plt_chosen_array_open (array, 0, error);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;
  g_autoptr (PltArraySample) sample = g_new0 (PltArraySample, 1);

  if (npy == NULL || !read_values (sample, npy, stream, error))
    return NULL;
  plt_replace_by_ranks (sample->ranks, sample->n_values);
  return g_steal_pointer (&sample);
}

void
plt_array_sample_free (PltArraySample *sample)
{
  g_free (sample->ranks);
  g_free (sample);
}

/* Returns: the mean squared difference of neighbours. */
static double
measure_steps (const PltArraySample *sample, size_t axis)
{
  const size_t stride = sample->strides[axis];
  double sum = 0, n_steps = 0;

  for (size_t i = 0; i < sample->n_values; i++)
    if (i / stride % sample->lengths[axis] % 2 == 1)
      {
        sum += pow (sample->ranks[i] - sample->ranks[i - stride], 2);
        n_steps++;
      }
  return sum / fmax (n_steps, 1);
}

bool
plt_array_sample_walks_along (const PltArraySample *sample, size_t axis, size_t other)
{
  const double steps = measure_steps (sample, axis);

  return sample->lengths[axis] >= MIN_PLACES && steps > 0
         && steps < MAX_STEP_RATIO * measure_steps (sample, other);
}

/* Folded about their middle, ranks show the scale. */
static double
mean_of_series (const PltArraySample *sample, size_t axis, size_t first, bool is_folded)
{
  double sum = 0;

  for (size_t i = 0; i < sample->lengths[axis]; i++)
    {
      const double rank = sample->ranks[first + i * sample->strides[axis]];

      sum += is_folded ? fabs (2 * rank - 1) : rank;
    }
  return sum / (double) sample->lengths[axis];
}

/* Returns: how much the series along @axis differ @across another, as MIN_SPREAD is measured. */
static double
measure_spread (const PltArraySample *sample, size_t axis, size_t across)
{
  const size_t last = N_AXES - axis - across;
  const double n = (double) sample->lengths[across];
  double variances[2] = { 0 };

  for (size_t is_folded = 0; is_folded < 2; is_folded++)
    for (size_t j = 0; n > 1 && j < sample->lengths[last]; j++)
      {
        double sum = 0, squares = 0;

        for (size_t i = 0; i < sample->lengths[across]; i++)
          {
            const double mean = mean_of_series (
                sample, axis, i * sample->strides[across] + j * sample->strides[last], is_folded);

            sum += mean;
            squares += mean * mean;
          }
        variances[is_folded] += (squares - sum * sum / n) / (n - 1);
      }
  return fmax (variances[0], variances[1]) / (double) sample->lengths[last] / VARIANCE_OF_RANKS;
}

bool
plt_array_sample_is_uniform (const PltArraySample *sample, size_t axis)
{
  return measure_spread (sample, axis, (axis + 1) % N_AXES) < MIN_SPREAD
         && measure_spread (sample, axis, (axis + 2) % N_AXES) < MIN_SPREAD;
}

size_t
plt_array_sample_find_varied (const PltArraySample *sample, size_t axis)
{
  const size_t others[] = { (axis + 1) % N_AXES, (axis + 2) % N_AXES };
  const double spreads[] = { measure_spread (sample, axis, others[0]),
                             measure_spread (sample, axis, others[1]) };

  for (size_t i = 0; i < 2 && sample->lengths[axis] >= MIN_PLACES; i++)
    if (spreads[i] > fmax (MIN_SPREAD, MIN_SPREAD_RATIO * spreads[1 - i]))
      return others[i];
  return PLT_NO_AXIS;
}
