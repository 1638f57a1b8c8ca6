#include "plot/ink.h"

#define SAMPLES_ACROSS 2 /* In a pixel, to smooth steep strokes. */
#define STEPS_PER_LAYER 16
#define N_STEPS (16 * STEPS_PER_LAYER)

struct PltInk
{
  PltBox box;
  double resolution, half_width; /* The second in pixels. */
  size_t n_columns, n_rows;
  float *changes; /* Of the cover from each row to the next; two rows more than the image. */
};

PltInk *
plt_ink_new (const PltCanvas *canvas, PltBox box, double width)
{
  const size_t n_columns = (size_t) fmax (round ((box.right - box.left) * canvas->resolution), 1);
  const size_t n_rows = (size_t) fmax (round ((box.bottom - box.top) * canvas->resolution), 1);
  const PltInk ink = { box,
                       canvas->resolution,
                       MAX (width * canvas->resolution, 1) / 2,
                       n_columns,
                       n_rows,
                       g_new0 (float, n_columns *(n_rows + 2)) };

  return g_memdup2 (&ink, sizeof ink);
}

void
plt_ink_free (PltInk *ink)
{
  g_free (ink->changes);
  g_free (ink);
}

/* A change between two rows is shared by them. */
static inline void
change_cover (PltInk *ink, size_t column, double y, double amount)
{
  const double within = CLAMP (y, 0, (double) ink->n_rows);
  const int64_t row = (int64_t) within;
  const double below = within - (double) row;
  float *change = &ink->changes[(size_t) row * ink->n_columns + column];

  change[0] += (float) (amount * (1 - below));
  change[ink->n_columns] += (float) (amount * below);
}

static PltXY
to_pixels (const PltInk *ink, PltXY point)
{
  return (PltXY){ (point.x - ink->box.left) * ink->resolution,
                  (point.y - ink->box.top) * ink->resolution };
}

void
plt_ink_add (PltInk *ink, PltXY from, PltXY to)
{
  const PltXY a = to_pixels (ink, from.x <= to.x ? from : to),
              b = to_pixels (ink, from.x <= to.x ? to : from);
  const double half = ink->half_width, n_samples = (double) ink->n_columns * SAMPLES_ACROSS;
  const double slope = b.x > a.x ? (b.y - a.y) / (b.x - a.x) : 0;
  const int64_t first = (int64_t) CLAMP ((a.x - half) * SAMPLES_ACROSS + 0.5, 0, n_samples);
  const int64_t end = (int64_t) CLAMP ((b.x + half) * SAMPLES_ACROSS + 0.5, 0, n_samples);

  for (int64_t sample = first; sample < end; sample++)
    {
      const double x = ((double) sample + 0.5) / SAMPLES_ACROSS;
      const PltRange y = plt_range_between (a.y + slope * MAX (x - half - a.x, 0),
                                            b.y - slope * MAX (b.x - x - half, 0));

      change_cover (ink, (size_t) sample / SAMPLES_ACROSS, y.low - half, 1.0 / SAMPLES_ACROSS);
      change_cover (ink, (size_t) sample / SAMPLES_ACROSS, y.high + half, -1.0 / SAMPLES_ACROSS);
    }
}

void
plt_ink_paint (const PltInk *ink, PltCanvas *canvas, uint32_t rgb, double opacity, bool builds_up)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) ink->n_columns, (int) ink->n_rows);
  uint32_t *pixel = (uint32_t *) cairo_image_surface_get_data (image);
  g_autofree float *covers = g_new0 (float, ink->n_columns);
  const float *change = ink->changes;
  uint32_t shades[N_STEPS];

  for (int32_t i = 0; i < N_STEPS; i++)
    {
      const double layers = (double) i / STEPS_PER_LAYER;
      const double alpha =
          builds_up && layers > 1 ? 1 - pow (1 - opacity, layers) : opacity * MIN (layers, 1);

      shades[i] = (uint32_t) lround (255 * alpha) << 24 | plt_mix_colours (0, rgb, alpha);
    }
  for (size_t row = 0; pixel != NULL && row < ink->n_rows; row++)
    for (size_t column = 0; column < ink->n_columns; column++)
      {
        const int32_t step = (int32_t) ((covers[column] += *change++) * STEPS_PER_LAYER + 0.5F);

        *pixel++ = shades[CLAMP (step, 0, N_STEPS - 1)];
      }
  plt_canvas_paint (canvas, image, ink->box);
}
