#include "mcmc/density.h"

#include "mcmc/bin-range.h"
#include "mcmc/ranked.h"
#include "mcmc/smoothing.h"

#define N_LINE_BINS 512
#define N_PLANE_BINS 96
#define N_LEVEL_BINS 2048
#define MAX_TRIES 16

/* Gaps and tails are found among this many quantiles, of about this many evenly spaced draws. */
#define N_QUANTILES 2000
#define MAX_SURVEYED 3000
#define MIN_MODE_QUANTILES (N_QUANTILES / 200)
#define MAX_MODES 5 /* A gap is over 1 / MAX_MODES of the range. */

#define WIDTH_FACTOR 1.25
#define MIN_WIDTH_IN_BINS 1.5
#define MIN_INDEPENDENT 4

/* Draws under this share of the mean weight, as in the prior of nested samples, widen no grid. */
#define SLIGHT_WEIGHT 1e-4

/* A spike or a line is widened to this share of its axis, so that a plot can show it. */
#define MIN_SPIKE_WIDTH 0.004
#define MIN_RIDGE_WIDTH 0.006

/* A bound shapes the density if this share of the draws is within this many sds of it. */
#define PRESSING_SHARE 0.004
#define PRESSING_SDS 0.25

/* Levels are sought among the fourth roots of heights, down to this share of the peak's. */
#define LEAST_ROOT 0.005

/* The stretch of an axis that holds one mode. */
typedef struct
{
  PltInterval room; /* Up to the bounds, or the middles of the gaps. */
  PltInterval kept; /* Of the draws in it, without far tails. */
} Segment;

typedef struct
{
  size_t n_segments;
  Segment segments[MAX_MODES];
} Axis;

/* The draws of one patch, in the coordinates t of its frame. */
typedef struct
{
  double at[2], weight;
  size_t half;
} Point;

typedef struct
{
  double weight, mean[2], sd[2], covariance;
  PltInterval extent[2];
} Spread;

static double
length (PltInterval range)
{
  return range.high - range.low;
}

static bool
holds (PltInterval range, double value)
{
  return value >= range.low && value <= range.high;
}

static double
weight_of (const PltDensitySpec *spec, size_t draw)
{
  if (isnan (spec->values[0][draw]) || isnan (spec->values[spec->n_axes - 1][draw]))
    return 0;
  return spec->weights != NULL ? spec->weights[draw] : 1;
}

static PltInterval
find_extent (const double *values, size_t n, PltInterval within)
{
  PltInterval extent = { INFINITY, -INFINITY };

  for (size_t i = 0; i < n; i++)
    if (isfinite (values[i]) && holds (within, values[i]))
      extent = (PltInterval){ MIN (extent.low, values[i]), MAX (extent.high, values[i]) };
  return extent;
}

/* Returns: false if none of the surveyed draws is finite. */
static bool
survey (const PltDensitySpec *spec, const double *values, PltInterval extent, double *quantiles)
{
  const size_t step = spec->weights != NULL ? 1 : (spec->n_draws / MAX_SURVEYED) | 1;
  g_autoptr (PltRanked) ranked = plt_ranked_new (extent, false);
  bool has_any = false;

  for (size_t i = 0; i < spec->n_draws; i += step)
    if (isfinite (values[i]) && weight_of (spec, i) > 0)
      {
        plt_ranked_add (ranked, values + i, spec->weights != NULL ? spec->weights + i : NULL, 1);
        has_any = true;
      }
  if (!has_any)
    return false;
  plt_ranked_sort (ranked);
  for (size_t i = 0; i < N_QUANTILES; i++)
    quantiles[i] = plt_ranked_quantile (ranked, ((double) i + 0.5) / N_QUANTILES);
  return true;
}

/* Quantiles between two draws are interpolated, so a gap may span several. Returns: the last one
 * before the next gap from @first on, and sets @next to the first after it. */
static size_t
find_gap (const double *quantiles, size_t first, size_t n_draws, size_t *next)
{
  const size_t span = N_QUANTILES / n_draws + 2, least = MAX (MIN_MODE_QUANTILES, 5 * span);
  const double range =
      quantiles[N_QUANTILES - 1 - MIN_MODE_QUANTILES / 2] - quantiles[MIN_MODE_QUANTILES / 2];

  for (size_t last = first + least; last + span + least < N_QUANTILES; last++)
    if (quantiles[last + span] - quantiles[last] > range / MAX_MODES)
      {
        *next = MIN (last + 2 * span, N_QUANTILES - 1);
        return last;
      }
  *next = N_QUANTILES;
  return N_QUANTILES - 1;
}

static bool
cut_at_gaps (const PltDensitySpec *spec, size_t index, Axis *axis)
{
  const double *values = spec->values[index];
  const PltInterval extent = find_extent (values, spec->n_draws, spec->supports[index]);
  double quantiles[N_QUANTILES] = { 0 }, low = spec->supports[index].low;

  axis->n_segments = 0;
  if (!isnormal (length (extent)) || !survey (spec, values, extent, quantiles))
    return false;
  for (size_t first = 0, next = 0; first < N_QUANTILES && axis->n_segments < MAX_MODES;
       first = next)
    {
      const size_t last = find_gap (quantiles, first, spec->n_draws, &next);
      const size_t tail = (last - first) / 20;
      const PltInterval room = { low, next < N_QUANTILES ? quantiles[last] / 2 + quantiles[next] / 2
                                                         : spec->supports[index].high };
      const PltInterval own = find_extent (values, spec->n_draws, room);
      const double margin = length (own) > 0 ? 0 : MIN_SPIKE_WIDTH * length (extent);
      const PltInterval kept = margin > 0
                                   ? (PltInterval){ own.low - margin, own.high + margin }
                                   : plt_histogram_range ((const double[PLT_N_SUMMARY_COLUMNS]){
                                       [PLT_SUMMARY_LOWEST] = own.low,
                                       [PLT_SUMMARY_Q5] = quantiles[first + tail],
                                       [PLT_SUMMARY_Q95] = quantiles[last - tail],
                                       [PLT_SUMMARY_HIGHEST] = own.high });

      if (length (kept) > 0)
        axis->segments[axis->n_segments++] = (Segment){ room, kept };
      low = room.high;
    }
  return axis->n_segments > 0;
}

static size_t
gather_points (const PltDensitySpec *spec, const PltPatch *patch, Point *points)
{
  const PltInterval across = patch->frame[0], up = patch->frame[1];
  const double scales[2] = { 1 / length (across), 1 / length (up) };
  size_t n = 0, half = 0, turn = spec->stretch > 0 ? spec->stretch : SIZE_MAX;

  for (size_t draw = 0; draw < spec->n_draws; draw++)
    {
      const double x = spec->values[0][draw], y = spec->n_axes == 2 ? spec->values[1][draw] : 0;
      const double weight = spec->weights != NULL ? spec->weights[draw] : 1;

      if (draw == turn)
        {
          half = 1 - half;
          turn += spec->stretch;
        }
      if (holds (across, x) && holds (up, y) && weight > 0)
        points[n++] =
            (Point){ { (x - across.low) * scales[0], (y - up.low) * scales[1] }, weight, half };
    }
  return n;
}

static Spread
measure (const Point *points, size_t n)
{
  Spread spread = { .extent = { { INFINITY, -INFINITY }, { INFINITY, -INFINITY } } };

  for (const Point *point = points; point < points + n; point++)
    {
      spread.weight += point->weight;
      for (size_t i = 0; i < 2; i++)
        spread.mean[i] += point->weight * point->at[i];
    }
  for (size_t i = 0; i < 2; i++)
    spread.mean[i] /= spread.weight;
  for (const Point *point = points; point < points + n; point++)
    {
      const double x = point->at[0] - spread.mean[0], y = point->at[1] - spread.mean[1];

      spread.sd[0] += point->weight * x * x;
      spread.sd[1] += point->weight * y * y;
      spread.covariance += point->weight * x * y;
      for (size_t i = 0; i < 2 && point->weight * (double) n > SLIGHT_WEIGHT * spread.weight; i++)
        spread.extent[i] = (PltInterval){ MIN (spread.extent[i].low, point->at[i]),
                                          MAX (spread.extent[i].high, point->at[i]) };
    }
  spread.covariance /= spread.weight;
  for (size_t i = 0; i < 2; i++)
    spread.sd[i] = fmax (sqrt (spread.sd[i] / spread.weight), MIN_RIDGE_WIDTH);
  return spread;
}

static bool
presses_on (const Point *points, size_t n, const Spread *spread, size_t axis, PltInterval bounds)
{
  const double reach = PRESSING_SDS * spread->sd[axis];
  double near = 0;

  for (const Point *point = points; point < points + n; point++)
    if (point->at[axis] < bounds.low + reach || point->at[axis] > bounds.high - reach)
      near += point->weight;
  return near > PRESSING_SHARE * spread->weight;
}

/* Takes the correlation out of a pair, so that the kernel follows it. The edge at a bound must stay
 * along the grid, so the other variable gives way. Returns: the axis that was sheared, or -1. */
static int32_t
shear (PltPatch *patch, Point *points, size_t n, const Spread *spread, const PltInterval bounds[2])
{
  const int32_t axis = !presses_on (points, n, spread, 1, bounds[1])   ? 1
                       : !presses_on (points, n, spread, 0, bounds[0]) ? 0
                                                                       : -1;

  if (axis < 0)
    return axis;
  patch->shear[axis] = spread->covariance / (spread->sd[1 - axis] * spread->sd[1 - axis]);
  for (Point *point = points; point < points + n; point++)
    point->at[axis] -= patch->shear[axis] * point->at[1 - axis];
  return axis;
}

/* Returns: the draws' extent and one sd more, within @bounds. */
static PltInterval
pad (const Spread *spread, size_t axis, PltInterval bounds)
{
  const double margin = fmax (spread->sd[axis], 4 * MIN_RIDGE_WIDTH);

  return (PltInterval){ fmax (spread->extent[axis].low - margin, bounds.low),
                        fmin (spread->extent[axis].high + margin, bounds.high) };
}

/* Returns: the bin whose centre is below @position, and sets @part to the share of the next. */
static inline size_t
find_bin (double position, const PltSmoothedAxis *axis, double *part)
{
  const double last = (int32_t) axis->n_bins - 1, place = CLAMP (position - 0.5, 0, last);
  const int32_t bin = (int32_t) MIN (place, last - 1);

  *part = place - bin;
  return (size_t) bin;
}

/* Each draw is shared among the nearest bins, or a thin ridge would break into beads. */
static void
fill_heights (PltPatch *patch, const Point *points, size_t n, const PltSmoothedAxis axes[2],
              double share, double n_independent)
{
  const size_t n_cells = axes[0].n_bins * axes[1].n_bins;
  const size_t next_row = axes[1].n_bins > 1 ? axes[0].n_bins : 0;
  g_autofree double *counts = g_new0 (double, 2 * n_cells);
  const double scales[2] = { (double) axes[0].n_bins / length (patch->grid[0]),
                             (double) axes[1].n_bins / length (patch->grid[1]) };
  double area = 1;

  for (const Point *point = points; point < points + n; point++)
    {
      double across = 0, up = 0;
      double *corner =
          counts + point->half * n_cells
          + find_bin ((point->at[0] - patch->grid[0].low) * scales[0], &axes[0], &across);

      if (next_row > 0)
        {
          corner +=
              next_row * find_bin ((point->at[1] - patch->grid[1].low) * scales[1], &axes[1], &up);
          corner[next_row] += point->weight * (1 - across) * up;
          corner[next_row + 1] += point->weight * across * up;
        }
      corner[0] += point->weight * (1 - across) * (1 - up);
      corner[1] += point->weight * across * (1 - up);
    }
  patch->heights = plt_smooth_histogram ((const double *const[]){ counts, counts + n_cells }, axes,
                                         n_independent);
  for (size_t i = 0; i < 2; i++)
    {
      patch->n_bins[i] = axes[i].n_bins;
      area *= length (patch->frame[i]) * length (patch->grid[i]) / (double) axes[i].n_bins;
    }
  for (size_t cell = 0; cell < n_cells; cell++)
    patch->heights[cell] *= share / area;
}

static void
add_patch (PltDensity *density, const PltDensitySpec *spec, const Segment segments[2], double total)
{
  const PltInterval unit = { 0, 1 }, everywhere = { -INFINITY, INFINITY };
  PltPatch patch = { .frame = { segments[0].kept, segments[1].kept }, .grid = { unit, unit } };
  g_autofree Point *points = g_new (Point, spec->n_draws);
  const size_t n = gather_points (spec, &patch, points);
  PltSmoothedAxis axes[2] = { { 0 }, { .n_bins = 1, .width = 1 } };
  PltInterval bounds[2] = { everywhere, everywhere };

  if (n == 0)
    return;

  Spread spread = measure (points, n);
  for (size_t i = 0; i < spec->n_axes; i++)
    {
      const PltInterval room = segments[i].room, padded = pad (&spread, i, everywhere);
      const double low = patch.frame[i].low, scale = length (patch.frame[i]);

      bounds[i] = (PltInterval){ (room.low - low) / scale, (room.high - low) / scale };
      patch.box[i] = (PltInterval){ fmax (low + padded.low * scale, room.low),
                                    fmin (low + padded.high * scale, room.high) };
    }

  const int32_t sheared = spec->n_axes == 2 ? shear (&patch, points, n, &spread, bounds) : -1;
  if (sheared >= 0)
    {
      bounds[sheared] = everywhere;
      spread = measure (points, n);
    }

  const double share = spread.weight / total;
  const double n_independent = fmax (spec->n_independent * share, MIN_INDEPENDENT);
  const double factor = WIDTH_FACTOR * pow (n_independent, -1 / (8 + (double) spec->n_axes));
  for (size_t i = 0; i < spec->n_axes; i++)
    {
      const size_t n_bins = spec->n_axes == 1 ? N_LINE_BINS : N_PLANE_BINS;

      patch.grid[i] = pad (&spread, i, bounds[i]);

      const double bin = length (patch.grid[i]) / (double) n_bins;
      const double least = fmax (fmax (spec->bin_widths[i] / length (patch.frame[i]),
                                       (int32_t) i == sheared ? MIN_RIDGE_WIDTH : 0)
                                     / bin,
                                 MIN_WIDTH_IN_BINS);
      axes[i] = (PltSmoothedAxis){ n_bins, fmax (factor * spread.sd[i] / bin, least), least,
                                   patch.grid[i].low == bounds[i].low
                                       || patch.grid[i].high == bounds[i].high };
    }
  fill_heights (&patch, points, n, axes, share, n_independent);
  density->outside -= share;
  g_array_append_val (density->patches, patch);
}

/* Bilinear between the bins' centres, and carried on over the outer half bins. */
static double
patch_at (const PltPatch *patch, double x, double y)
{
  const double t[2] = { (x - patch->frame[0].low) / length (patch->frame[0]),
                        (y - patch->frame[1].low) / length (patch->frame[1]) };
  const size_t n_axes = patch->n_bins[1] > 1 ? 2 : 1, next_row = (n_axes - 1) * patch->n_bins[0];
  const double *corner = patch->heights;
  double parts[2] = { 0 };

  for (size_t i = 0; i < n_axes; i++)
    {
      const double n = (double) patch->n_bins[i], u = t[i] - patch->shear[i] * t[1 - i];
      const double place = (u - patch->grid[i].low) / length (patch->grid[i]) * n - 0.5;

      if (!(place > -1 && place < n))
        return 0;

      const int32_t bin = (int32_t) CLAMP (place, 0, n - 2);
      parts[i] = place - bin;
      corner += (size_t) bin * (i == 0 ? 1 : next_row);
    }

  const double below = corner[0] + parts[0] * (corner[1] - corner[0]);
  const double above = corner[next_row] + parts[0] * (corner[next_row + 1] - corner[next_row]);
  const double height = below + parts[1] * (above - below);
  return MAX (height, 0);
}

double
plt_density_at (const PltDensity *density, double x, double y)
{
  for (size_t i = 0; i < density->patches->len; i++)
    {
      const PltPatch *patch = &g_array_index (density->patches, PltPatch, i);

      if (holds (patch->box[0], x) && (density->n_axes == 1 || holds (patch->box[1], y)))
        return patch_at (patch, x, density->n_axes == 1 ? 0 : y);
    }
  return 0;
}

/* Fourth roots of the density, each with the weight of the draws that have it. */
typedef struct
{
  size_t n;
  double *roots, *weights;
} Heights;

static void
add_height (Heights *heights, double height, double weight)
{
  heights->roots[heights->n] = sqrt (sqrt (height));
  heights->weights[heights->n] = weight;
  heights->n += weight > 0;
}

static void
list_heights_of_draws (Heights *heights, const PltDensity *density, const PltDensitySpec *spec)
{
  for (size_t draw = 0; draw < spec->n_draws; draw++)
    add_height (
        heights,
        plt_density_at (density, spec->values[0][draw], spec->values[spec->n_axes - 1][draw]),
        weight_of (spec, draw));
}

/* Many draws on a line with one mode are counted in fine bins, which is several times quicker. */
static void
list_heights_of_bins (Heights *heights, const PltPatch *patch, const PltDensitySpec *spec)
{
  const PltInterval box = patch->box[0];
  const double scale = N_LEVEL_BINS / length (box);
  double weights[N_LEVEL_BINS] = { 0 }, outside = 0;

  for (size_t draw = 0; draw < spec->n_draws; draw++)
    {
      const double x = spec->values[0][draw];

      if (holds (box, x))
        weights[MIN ((int32_t) ((x - box.low) * scale), N_LEVEL_BINS - 1)] +=
            weight_of (spec, draw);
      else
        outside += weight_of (spec, draw);
    }
  add_height (heights, 0, outside);
  for (size_t bin = 0; bin < N_LEVEL_BINS; bin++)
    add_height (heights, patch_at (patch, box.low + ((double) bin + 0.5) / scale, 0), weights[bin]);
}

/* By the draws and not by the density, so smoothing changes a region's shape and not its mass. */
static void
find_levels (PltDensity *density, const PltDensitySpec *spec)
{
  const bool bins =
      spec->n_axes == 1 && density->patches->len == 1 && spec->n_draws / 2 > N_LEVEL_BINS;
  const size_t room = bins ? N_LEVEL_BINS + 1 : spec->n_draws;
  g_autofree double *roots = g_new0 (double, room), *weights = g_new (double, room);
  Heights heights = { 0, roots, weights };
  double peak = 0;

  if (bins)
    list_heights_of_bins (&heights, &g_array_index (density->patches, PltPatch, 0), spec);
  else
    list_heights_of_draws (&heights, density, spec);
  for (size_t i = 0; i < heights.n; i++)
    peak = MAX (peak, roots[i]);

  g_autoptr (PltRanked) ranked = plt_ranked_new ((PltInterval){ 0, peak }, !bins);
  plt_ranked_add (ranked, roots, weights, heights.n);
  plt_ranked_sort (ranked);
  for (size_t i = 0; i < spec->masses.n; i++)
    {
      const double root = plt_ranked_quantile (ranked, 1 - spec->masses.values[i]);

      density->levels[i] = pow (fmax (root - peak / PLT_N_RANKED_BINS, LEAST_ROOT * peak), 4);
    }
}

static void
clear_patch (void *patch)
{
  g_free (((PltPatch *) patch)->heights);
}

PltDensity *
plt_density_new (const PltDensitySpec *spec)
{
  Axis axes[2] = { 0 };
  double total = 0;

  if (spec->n_axes == 1)
    axes[1].segments[axes[1].n_segments++].kept = (PltInterval){ 0, 1 };
  for (size_t i = 0; i < spec->n_axes; i++)
    if (!cut_at_gaps (spec, i, &axes[i]))
      return NULL;
  for (size_t draw = 0; draw < spec->n_draws; draw++)
    total += weight_of (spec, draw);

  g_autoptr (PltDensity) density = g_new (PltDensity, 1);
  *density =
      (PltDensity){ spec->n_axes, g_array_new (false, false, sizeof (PltPatch)), .outside = 1 };
  g_array_set_clear_func (density->patches, clear_patch);
  for (size_t y = 0; y < axes[1].n_segments; y++)
    for (size_t x = 0; x < axes[0].n_segments; x++)
      add_patch (density, spec, (const Segment[]){ axes[0].segments[x], axes[1].segments[y] },
                 total);
  if (density->patches->len == 0)
    return NULL;
  if (spec->masses.n > 0)
    find_levels (density, spec);
  return g_steal_pointer (&density);
}

void
plt_density_free (PltDensity *density)
{
  g_array_unref (density->patches);
  g_free (density);
}

/* The bins of one axis that a patch reaches, and how many places to try in each. */
typedef struct
{
  size_t first, end, n_tries;
  double low, step;
} Cover;

static Cover
cover (PltInterval patch, PltInterval box, size_t n_bins)
{
  const double n = (double) n_bins, step = length (box) / n;

  return (Cover){ (size_t) fmin (fmax ((patch.low - box.low) / step, 0), n),
                  (size_t) fmin (fmax (ceil ((patch.high - box.low) / step), 0), n),
                  (size_t) fmin (fmax (N_PLANE_BINS * step / length (patch), 1), MAX_TRIES),
                  box.low, step };
}

static double
try_place (const Cover *cover, size_t bin, size_t try)
{
  return cover->low + cover->step * ((double) bin + ((double) try + 0.5) / (double) cover->n_tries);
}

static double
find_highest (const PltPatch *patch, const Cover covers[2], size_t column, size_t row)
{
  double highest = 0;

  for (size_t i = 0; i < covers[0].n_tries; i++)
    for (size_t j = 0; j < covers[1].n_tries; j++)
      {
        const double x = try_place (&covers[0], column, i), y = try_place (&covers[1], row, j);

        if (holds (patch->box[0], x) && holds (patch->box[1], y))
          highest = fmax (highest, patch_at (patch, x, y));
      }
  return highest;
}

double *
plt_density_sample (const PltDensity *density, const PltInterval box[2], size_t n_bins)
{
  double *heights = g_new0 (double, n_bins *n_bins);

  for (size_t i = 0; i < density->patches->len; i++)
    {
      const PltPatch *patch = &g_array_index (density->patches, PltPatch, i);
      const Cover covers[2] = { cover (patch->box[0], box[0], n_bins),
                                cover (patch->box[1], box[1], n_bins) };

      for (size_t row = covers[1].first; row < covers[1].end; row++)
        for (size_t column = covers[0].first; column < covers[0].end; column++)
          heights[row * n_bins + column] += find_highest (patch, covers, column, row);
    }
  return heights;
}
