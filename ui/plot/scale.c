#include "plot/scale.h"

#define LARGEST 1e300 /* Leaves room for differences and padding. */
#define SMALLEST 1e-290
#define FINEST 1e-13 /* The least length of a range, as a share of its values. */
#define FAR_AWAY 1e9 /* In lengths of the scale. */

static double
straighten (const PltScale *scale, double value)
{
  return scale->logarithmic ? log10 (MAX (value, 0)) : value;
}

double
plt_scale_position (const PltScale *scale, double value)
{
  const double low = straighten (scale, scale->range.low);
  const double share =
      (straighten (scale, value) - low) / (straighten (scale, scale->range.high) - low);

  return scale->start + CLAMP (share, -FAR_AWAY, FAR_AWAY) * (scale->end - scale->start);
}

static double
value_at_share (const PltScale *scale, double share)
{
  const double low = straighten (scale, scale->range.low);
  const double straight = low + share * (straighten (scale, scale->range.high) - low);

  if (share == 0 || share == 1)
    return share == 0 ? scale->range.low : scale->range.high;
  return scale->logarithmic ? pow (10, straight) : straight;
}

double
plt_scale_value (const PltScale *scale, double position)
{
  return value_at_share (scale, plt_scale_share (scale, position));
}

static bool
is_divisible (PltRange range, bool logarithmic)
{
  const double magnitude = MAX (fabs (range.low), fabs (range.high));

  /* A logarithm has up to three digits before its point. */
  return plt_range_length (range) > MAX (magnitude * FINEST * (logarithmic ? 1e3 : 1), SMALLEST);
}

static PltRange
confine (PltRange range, bool logarithmic)
{
  const double least = logarithmic ? SMALLEST : -LARGEST;

  return (PltRange){ CLAMP (range.low, least, LARGEST), CLAMP (range.high, least, LARGEST) };
}

PltRange
plt_scale_part (const PltScale *scale, double from, double to)
{
  const PltRange part =
      confine (plt_range_between (value_at_share (scale, from), value_at_share (scale, to)),
               scale->logarithmic);

  return is_divisible (part, scale->logarithmic) ? part : scale->range;
}

PltRange
plt_usable_range (PltRange extent, bool logarithmic)
{
  if (plt_range_is_empty (extent))
    return logarithmic ? (PltRange){ 1, 10 } : (PltRange){ 0, 1 };

  extent = confine (extent, logarithmic);
  if (is_divisible (extent, logarithmic))
    return extent;
  if (logarithmic)
    return (PltRange){ extent.low / 2, extent.high * 2 };

  const double margin = fabs (extent.low) > 100 * SMALLEST ? fabs (extent.low) / 10 : 1;
  return (PltRange){ extent.low - margin, extent.high + margin };
}
