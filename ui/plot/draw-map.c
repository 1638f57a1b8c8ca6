#include "plot/draw-map.h"

#include <string.h>

#define N_SHADES 256
#define OPAQUE 0xff000000u
#define LARGEST_IMAGE 8192

/* Some viewers smooth an image that asks them not to. With this many pixels that hardly shows. */
#define ENOUGH_PDF_PIXELS 400

#define VALUE_SCALE 0.9

/* The cells under one row or column of pixels. */
typedef struct
{
  size_t first, end;
} Cells;

typedef struct
{
  const PltHeatMap *map;
  PltRange range;
  uint32_t shades[N_SHADES];
} Painter;

/* A PDF scales its images, so whole cells need only a few pixels each. */
static int32_t
count_pixels (const PltCanvas *canvas, const PltScale *scale, double length)
{
  const double n_printed = CLAMP (round (length * canvas->resolution), 1, LARGEST_IMAGE);
  const double n_cells = plt_range_length (scale->range);
  const bool has_whole_cells =
      n_cells == rint (n_cells) && fabs (fmod (scale->range.low, 1)) == 0.5;
  const bool is_pdf =
      cairo_surface_get_type (cairo_get_target (canvas->cr)) == CAIRO_SURFACE_TYPE_PDF;

  return (int32_t) (is_pdf && has_whole_cells && n_cells >= 1
                        ? fmin (n_printed, n_cells * ceil (ENOUGH_PDF_PIXELS / n_cells))
                        : n_printed);
}

/* Returns: (transfer full): for each pixel, the cells whose centres it holds, or else the cell that
 * holds its own centre. */
static Cells *
find_cells (const PltScale *scale, int32_t n_pixels, size_t n_cells)
{
  Cells *cells = g_new (Cells, (size_t) n_pixels);
  const double step = plt_range_length (scale->range) / n_pixels;

  for (int32_t i = 0; i < n_pixels; i++)
    {
      const double low = scale->range.low + i * step;
      const double first = step > 1 ? ceil (low) : floor (low + step / 2 + 0.5);
      const double end = step > 1 ? ceil (low + step) : first + 1;

      cells[i] = (Cells){ (size_t) CLAMP (first, 0, (double) n_cells),
                          (size_t) CLAMP (end, 0, (double) n_cells) };
    }
  return cells;
}

/* Returns: the index of a shade, or -1 if no value is finite. */
static int32_t
find_shade (const Painter *painter, Cells rows, Cells columns, size_t channel)
{
  const PltRaster *grid = &painter->map->grid;
  const size_t n_channels = plt_map_n_channels (painter->map);
  double sum = 0, count = 0;

  for (size_t row = rows.first; row < rows.end; row++)
    for (size_t column = columns.first; column < columns.end; column++)
      {
        const double value = grid->values[(row * grid->n_columns + column) * n_channels + channel];

        sum += isfinite (value) ? value : 0;
        count += isfinite (value) ? 1 : 0;
      }
  if (count == 0)
    return -1;

  const double share = (sum / count - painter->range.low) / plt_range_length (painter->range);
  return (int32_t) (CLAMP (share, 0, 1) * (N_SHADES - 0.5));
}

static uint32_t
find_colour (const Painter *painter, Cells rows, Cells columns)
{
  uint32_t rgb = 0;

  for (size_t channel = 0; channel < plt_map_n_channels (painter->map); channel++)
    {
      const int32_t shade = find_shade (painter, rows, columns, channel);

      if (shade < 0)
        return 0;
      rgb = rgb << 8 | painter->shades[shade];
    }
  return OPAQUE | rgb;
}

static bool
repeats (const Cells *cells, int32_t i)
{
  return i > 0 && cells[i].first == cells[i - 1].first && cells[i].end == cells[i - 1].end;
}

static bool
is_dark (uint32_t rgb)
{
  return 0.3 * (rgb >> 16 & 0xff) + 0.59 * (rgb >> 8 & 0xff) + 0.11 * (rgb & 0xff) < 128;
}

static void
write_values (PltCanvas *canvas, const PltFrame *frame, const Painter *painter)
{
  const PltRaster *grid = &painter->map->grid;
  const PltTextStyle style = { .scale = VALUE_SCALE, .anchor = { 0.5, 0.5 } };
  const PltXY size = plt_canvas_measure (canvas, "−0.00 ", style);
  const PltXY first = plt_frame_point (frame, PLT_AXIS_X, 0, 0);
  const PltXY next = plt_frame_point (frame, PLT_AXIS_X, 1, 1);

  if (fabs (next.x - first.x) < size.x || fabs (next.y - first.y) < size.y)
    return;
  for (size_t row = 0; row < grid->n_rows; row++)
    for (size_t column = 0; column < grid->n_columns; column++)
      {
        const double value = grid->values[row * grid->n_columns + column];
        const PltXY centre = plt_frame_point (frame, PLT_AXIS_X, (double) column, (double) row);

        if (!isfinite (value) || !plt_box_holds (plt_box_grow (frame->box, -size.y / 2), centre))
          continue;

        g_autofree char *text = plt_format_decimal (round (100 * value) / 100, 2);
        const uint32_t ground =
            find_colour (painter, (Cells){ row, row + 1 }, (Cells){ column, column + 1 });

        plt_canvas_set_colour (canvas, is_dark (ground) ? 0xffffff : 0, 1);
        plt_canvas_write (canvas, text, centre, style);
      }
}

void
plt_draw_map (PltCanvas *canvas, const PltFrame *frame)
{
  const PltHeatMap *map = &frame->panel->map;
  const int32_t width =
      count_pixels (canvas, &frame->axes[PLT_AXIS_X].scale, frame->box.right - frame->box.left);
  const int32_t height =
      count_pixels (canvas, &frame->axes[PLT_AXIS_Y].scale, frame->box.bottom - frame->box.top);
  g_autofree Cells *columns =
      find_cells (&frame->axes[PLT_AXIS_X].scale, width, map->grid.n_columns);
  g_autofree Cells *rows = find_cells (&frame->axes[PLT_AXIS_Y].scale, height, map->grid.n_rows);
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  uint32_t *pixels = (uint32_t *) cairo_image_surface_get_data (image);
  Painter painter = { .map = map, .range = frame->map_range };

  for (uint32_t i = 0; i < N_SHADES; i++)
    painter.shades[i] =
        map->colours == PLT_MAP_HEAT
            ? plt_heat_colour (frame->colour_map, painter.range, i / (N_SHADES - 1.0))
        : map->colours == PLT_MAP_GREY ? i * 0x010101
                                       : i;

  for (int32_t y = 0; pixels != NULL && y < height; y++, pixels += width)
    if (repeats (rows, y))
      memcpy (pixels, pixels - width, (size_t) width * sizeof *pixels);
    else
      for (int32_t x = 0; x < width; x++)
        pixels[x] =
            repeats (columns, x) ? pixels[x - 1] : find_colour (&painter, rows[y], columns[x]);
  plt_canvas_paint (canvas, image, frame->box);
  if (map->shows_values)
    write_values (canvas, frame, &painter);
}

void
plt_draw_colour_scale (PltCanvas *canvas, PltColourMap map, PltRange range, PltBox box)
{
  cairo_pattern_t *gradient = cairo_pattern_create_linear (0, box.bottom, 0, box.top);

  for (int32_t i = 0; i < PLT_N_HEAT_STOPS; i++)
    {
      const double share = i / (PLT_N_HEAT_STOPS - 1.0);
      const uint32_t rgb = plt_heat_colour (map, range, share);

      cairo_pattern_add_color_stop_rgb (gradient, share, (rgb >> 16) / 255.0,
                                        (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0);
    }
  cairo_set_source (canvas->cr, gradient);
  plt_canvas_add_box (canvas, box);
  cairo_fill (canvas->cr);
  cairo_pattern_destroy (gradient);
}
