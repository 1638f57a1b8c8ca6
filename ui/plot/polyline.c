#include "plot/polyline.h"

#define TOLERANCE_PIXELS 0.25
#define MAX_SKIPPED 24 /* Bounds the work for each point. */

static double
squared_distance (PltXY point, PltXY from, PltXY to)
{
  const PltXY along = { to.x - from.x, to.y - from.y },
              out = { point.x - from.x, point.y - from.y };
  const double length = along.x * along.x + along.y * along.y;
  const double share = length > 0 ? (out.x * along.x + out.y * along.y) / length : 0;
  const double within = CLAMP (share, 0, 1);
  const PltXY miss = { out.x - within * along.x, out.y - within * along.y };

  return miss.x * miss.x + miss.y * miss.y;
}

static bool
is_straight (const PltXY *first, const PltXY *last, double tolerance)
{
  for (const PltXY *point = first + 1; point < last; point++)
    if (squared_distance (*point, *first, *last) > tolerance * tolerance)
      return false;
  return true;
}

void
plt_add_polyline (PltCanvas *canvas, const PltXY *points, size_t n_points)
{
  const double tolerance = TOLERANCE_PIXELS / canvas->resolution;

  cairo_new_sub_path (canvas->cr);
  for (size_t i = 0, kept = 0; i < n_points; i++)
    if (canvas->is_screen || i == 0 || i + 1 == n_points || i - kept > MAX_SKIPPED
        || !is_straight (&points[kept], &points[i + 1], tolerance))
      {
        cairo_line_to (canvas->cr, points[i].x, points[i].y);
        kept = i;
      }
}
