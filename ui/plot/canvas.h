/* What a figure is measured for and drawn on. Lengths are pixels on a screen and points on paper,
 * and the layout derives all of them from the size of the text. */
#pragma once

#include "plot/theme.h"

#include <math.h>
#include <pango/pangocairo.h>

typedef struct PltTypesetter PltTypesetter;

typedef struct
{
  cairo_t *cr; /* Borrowed; may be NULL while only measuring. */
  const PltTheme *theme;
  double line_weight; /* A factor on the width of every line of data. */
  double em;          /* The size of the text. */
  double line_height; /* Of one line of it. */
  double resolution;  /* Output pixels in a unit of length, nominal for vector formats. */
  double hairline;    /* The width of axes and grid lines. */
  bool has_pixels;    /* Straight lines are moved onto whole pixels. */
  bool is_screen;     /* Handles are shown, and hidden series stay in the legend. */
  PangoFontDescription *font;
  PltTypesetter *typesetter;
} PltCanvas;

#define PLT_POINTS_PER_INCH 72.0
#define PLT_POINTS_PER_MM (72 / 25.4)
#define PLT_PRINT_RESOLUTION (300 / 72.0)

PltCanvas *plt_canvas_new_for_screen (const PltTheme *theme, const char *family, double em,
                                      double resolution);
PltCanvas *plt_canvas_new_for_paper (void);

/* For paper, with the font, the lines and the resolution of @style, which may be NULL. */
PltCanvas *plt_canvas_new_in_style (const PltFigureStyle *style);

/* Has a canvas for paper draw an image, with @resolution pixels to a point. */
void plt_canvas_use_pixels (PltCanvas *canvas, double resolution);

/* Returns: (transfer full): a clear image of @size, which is in error if that is too large. */
cairo_surface_t *plt_canvas_new_image (const PltCanvas *canvas, PltXY size);

/* Between these, canvas->cr draws on the whole of @surface, which has a background unless the
 * canvas is a screen. */
void plt_canvas_begin (PltCanvas *canvas, cairo_surface_t *surface);
void plt_canvas_end (PltCanvas *canvas);

/* Fails on a machine with no font, where cairo would abort. */
bool plt_canvas_require_font (GError **error);

/* Returns: (transfer full): the names of this machine's families of fonts, in order. */
GStrv plt_canvas_list_fonts (void);

void plt_canvas_free (PltCanvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltCanvas, plt_canvas_free)

/* All zero is one line of ordinary text, drawn from its top left corner. */
typedef struct
{
  double scale; /* Of the size; 0 means 1. */
  bool bold;
  bool upright;      /* Turned to read upwards. */
  double max_width;  /* 0 means any. */
  int32_t max_lines; /* Text wraps to so many, or stays on one, and is then shortened. */
  PltXY anchor;      /* The point of the unturned text, from 0 to 1, that is put in place. */
} PltTextStyle;

/* Returns: the width and height of @text before it is turned; zero for NULL. */
PltXY plt_canvas_measure (PltCanvas *canvas, const char *text, PltTextStyle style);

/* In the current colour. @text may be NULL. */
void plt_canvas_write (PltCanvas *canvas, const char *text, PltXY place, PltTextStyle style);

void plt_canvas_set_colour (PltCanvas *canvas, uint32_t rgb, double opacity);

/* Returns: the nearest edge between pixels. */
static inline double
plt_canvas_snap (const PltCanvas *canvas, double position)
{
  return canvas->has_pixels ? round (position * canvas->resolution) / canvas->resolution : position;
}

/* Adds to the path. */
void plt_canvas_add_box (PltCanvas *canvas, PltBox box);

/* Draws a sharp horizontal or vertical hairline. */
void plt_canvas_rule (PltCanvas *canvas, PltXY from, PltXY to);

/* Takes @image, whose pixels have been written directly, and fills @box with it unblurred. */
void plt_canvas_paint (PltCanvas *canvas, cairo_surface_t *image, PltBox box);
