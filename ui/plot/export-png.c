/* Cairo's own writer leaves out the resolution, from which a journal takes the physical size. It
 * and gdk-pixbuf's also try every filter on every row, which takes far longer than the drawing. */
#include "plot/export-private.h"

#include <png.h>

#define METRES_PER_INCH 0.0254
#define COMPRESSION_LEVEL 2

static void
write_bytes (png_struct *png, png_byte *bytes, size_t n_bytes)
{
  plt_draft_write (png_get_io_ptr (png), bytes, n_bytes);
}

static void
skip_flush (png_struct *png)
{
}

static void
encode (png_struct *png, png_info *info, cairo_surface_t *image, double dpi)
{
  const uint32_t height = (uint32_t) cairo_image_surface_get_height (image);
  const size_t stride = (size_t) cairo_image_surface_get_stride (image);
  const uint32_t per_metre = (uint32_t) (dpi / METRES_PER_INCH);

  png_set_IHDR (png, info, (uint32_t) cairo_image_surface_get_width (image), height, 8,
                PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs (png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
  png_set_filter (png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
  png_set_compression_level (png, COMPRESSION_LEVEL);
  png_write_info (png, info);

  /* Cairo's pixels are ARGB words, and so little-endian BGRA. */
  png_set_bgr (png);
  png_set_filler (png, 0, PNG_FILLER_AFTER);
  for (uint32_t row = 0; row < height; row++)
    png_write_row (png, cairo_image_surface_get_data (image) + row * stride);
  png_write_end (png, NULL);
}

void
plt_write_png (cairo_surface_t *image, double dpi, PltDraft *draft)
{
  /* With no jump set, libpng aborts as GLib does when memory runs out. It has no other failure. */
  png_struct *png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_info *info = png_create_info_struct (png);

  png_set_write_fn (png, draft, write_bytes, skip_flush);
  encode (png, info, image, dpi);
  png_destroy_write_struct (&png, &info);
}
