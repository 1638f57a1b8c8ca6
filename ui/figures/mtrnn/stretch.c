#include "figures/mtrnn/stretch.h"

#include <math.h>

GHashTable *
plt_stretches_new (const PltMatrix *steps)
{
  GHashTable *stretches = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (size_t row = 0, end = 0; steps != NULL && row < steps->n_rows; row = end)
    {
      const char *name = plt_matrix_label (steps, row);

      while (end < steps->n_rows && g_str_equal (plt_matrix_label (steps, end), name))
        end++;

      const PltStretch stretch = { plt_matrix_row (steps, row), end - row, steps->n_columns, 0 };
      g_hash_table_insert (stretches, (char *) name, g_memdup2 (&stretch, sizeof stretch));
    }
  return stretches;
}

PltStretch
plt_stretches_find (GHashTable *stretches, const char *sequence)
{
  const PltStretch *stretch = g_hash_table_lookup (stretches, sequence);

  return stretch != NULL ? *stretch : (PltStretch){ 0 };
}

static double
project_y (PltStretch stretch, const PltProjection *projection, size_t row)
{
  const double *value = stretch.values + row * stretch.n_columns + projection->y;

  if (projection->y_is_change)
    return row > 0 ? *value - *(value - stretch.n_columns) : NAN;
  return projection->scale != 0 ? *value * projection->scale + projection->offset : *value;
}

void
plt_stretch_draw (PltStretch stretch, const PltProjection *projection, PltLineSpec line,
                  PltPanel *panel)
{
  if (stretch.n_steps == 0)
    return;

  /* The playhead and a click take a path's point i for step i, so gaps pad a late start. */
  const size_t n_gaps = projection->is_over_time ? 0 : stretch.first;
  const size_t n_points = n_gaps + stretch.n_steps;
  g_autofree double *points = g_malloc_n (n_points, 2 * sizeof (double));

  for (size_t i = 0; i < 2 * n_gaps; i++)
    points[i] = NAN;
  for (size_t row = 0; row < stretch.n_steps; row++)
    {
      double *point = points + 2 * (n_gaps + row);

      point[0] = projection->is_over_time ? (double) (stretch.first + row)
                                          : stretch.values[row * stretch.n_columns + projection->x];
      point[1] = project_y (stretch, projection, row);
    }
  line.n_points = n_points;
  line.x = (PltSamples){ .values = points, .stride = 2 };
  line.y = (PltSamples){ .values = points + 1, .stride = 2 };
  line.is_played = projection->is_played;
  plt_panel_add_line (panel, &line);
}

void
plt_stretch_mark_start (PltStretch stretch, const PltProjection *projection, PltLineSpec marker,
                        PltPanel *panel)
{
  if (stretch.n_steps == 0)
    return;
  marker.n_points = 1;
  marker.x.first = stretch.values[projection->x];
  marker.y.first = stretch.values[projection->y];
  plt_panel_add_points (panel, &marker);
}
