#include "plot/document-figure.h"

#include "plot/montage-layout.h"

#include <glib/gi18n.h>

#define MOST_NARROW_PANELS 4
#define SMALL_CORNER_SHARE 0.6 /* Of the width. */
#define TALLEST_UNSPLIT 1.2    /* In pages. */
#define MOST_NARROW_NAMES 20   /* Along x. */

/* Factors on the height of the frames. */
#define FLATTEST 0.65
#define FLATTEST_LIST 0.9
#define TALLEST 1.25
#define LOWEST_FRAME 5 /* In ems. */

PltDocumentFigure *
plt_document_figure_new_fixed (const PltMontage *montage)
{
  return g_memdup2 (&(PltDocumentFigure){ .montage = montage }, sizeof (PltDocumentFigure));
}

static PltDocumentFigure *
new_own (const PltFigure *figure, const PltFigureStyle *style)
{
  PltMontage *montage = plt_montage_new_of_plot (figure, NULL, style);
  PltDocumentFigure *placed = plt_document_figure_new_fixed (montage);

  placed->own = montage;
  return placed;
}

void
plt_document_figure_free (PltDocumentFigure *figure)
{
  g_clear_pointer (&figure->own, plt_montage_free);
  g_free (figure);
}

/* As a corner plot has. */
static bool
has_empty_cells (const PltFigure *figure)
{
  return figure->panels->len < figure->n_cells;
}

/* Only frames give way. Names need their lines, and a picture gains nothing by growing. */
static void
find_range (PltDocumentFigure *figure, const PltLayout *plot, double em)
{
  double flattest = FLATTEST, tallest = TALLEST, frame_height = 0;

  for (const PltFrame *frame = plot->frames; frame < plot->frames + plot->n_frames; frame++)
    {
      const GPtrArray *names = frame->panel->axes[PLT_AXIS_Y].labels;

      frame_height = MAX (frame_height, frame->box.bottom - frame->box.top);
      if (names != NULL)
        flattest = MAX (flattest, MIN (1.25 * em * names->len / frame_height, FLATTEST_LIST));
      if (frame->panel->keep_aspect && plt_panel_has_map (frame->panel))
        tallest = 1;
    }
  if (plot->n_frames == 0)
    return;

  const double flexible = frame_height * (double) (plot->frames[plot->n_frames - 1].row + 1);
  const bool is_corner = has_empty_cells (plot->figure);
  flattest = MAX (flattest, MIN (LOWEST_FRAME * em / frame_height, 1));
  figure->least -= (1 - (is_corner ? FLATTEST_LIST : flattest)) * flexible;
  figure->most += (is_corner ? 0 : tallest - 1) * flexible;
}

/* Returns: whether it fits. */
static bool
measure (PltDocumentFigure *figure, double width)
{
  g_autoptr (PltCanvas) canvas = plt_canvas_new_in_style (&figure->montage->style);
  const PltXY size = figure->own != NULL ? (PltXY){ width, 0 } : plt_montage_size (figure->montage);
  g_autoptr (PltMontageLayout) layout = plt_montage_layout_new (figure->montage, canvas, size);

  figure->width = width;
  figure->least = figure->usual = figure->most = layout->size.y * MIN (width / size.x, 1);
  if (figure->own != NULL)
    find_range (figure, layout->plots[0], canvas->em);
  return !layout->is_cramped[PLT_AXIS_X];
}

void
plt_document_figure_fit_wide (PltDocumentFigure *figure, double width)
{
  const PltFigure *plot = plt_montage_plot (figure->montage, 0)->figure;
  const bool is_small_corner =
      figure->own != NULL && has_empty_cells (plot) && plot->n_cells <= MOST_NARROW_PANELS;

  measure (figure, is_small_corner ? SMALL_CORNER_SHARE * width : width);
  figure->usual = (figure->least + figure->usual) / 2; /* A plot that wide has height to spare. */
}

/* Returns: (transfer full): @figure with only its panels from @first to before @end. */
static PltFigure *
copy_part (const PltFigure *figure, guint first, guint end)
{
  PltFigure *part = plt_figure_copy (figure);

  g_ptr_array_set_size (part->panels, (int) end);
  g_ptr_array_remove_range (part->panels, 0, first);
  part->n_cells = part->panels->len;
  for (size_t i = 0; i < part->n_cells; i++)
    plt_figure_panel (part, i)->cell = i;
  if (first > 0 && figure->title != NULL)
    {
      g_free (part->title);
      part->title = g_strdup_printf (_ ("%s (continued)"), figure->title);
    }
  return part;
}

void
plt_document_figures_add (GPtrArray *figures, const PltFigure *figure, const PltFigureStyle *style,
                          PltXY room)
{
  PltDocumentFigure *whole = new_own (figure, style);
  const size_t n_rows = (figure->n_cells + figure->n_columns - 1) / figure->n_columns;

  if (n_rows > 1 && !has_empty_cells (figure))
    measure (whole, room.x);
  if (whole->least <= TALLEST_UNSPLIT * room.y)
    {
      g_ptr_array_add (figures, whole);
      return;
    }

  const size_t n_parts = MIN ((size_t) ceil (whole->least / room.y), n_rows);
  for (size_t i = 0; i < n_parts; i++)
    {
      const size_t first = i * n_rows / n_parts * figure->n_columns;
      const size_t end = MIN ((i + 1) * n_rows / n_parts * figure->n_columns, figure->n_cells);
      g_autoptr (PltFigure) part = copy_part (figure, (guint) first, (guint) end);
      PltDocumentFigure *added = new_own (part, style);

      added->is_part = true;
      g_ptr_array_add (figures, added);
    }
  plt_document_figure_free (whole);
}

static bool
is_simple (const PltFigure *figure)
{
  for (size_t i = 0; i < figure->panels->len; i++)
    {
      const GPtrArray *names = plt_figure_panel (figure, i)->axes[PLT_AXIS_X].labels;

      if (names != NULL && names->len > MOST_NARROW_NAMES)
        return false;
    }
  return figure->n_cells <= MOST_NARROW_PANELS
         && (figure->n_columns == 1 || figure->n_cells == 1 || has_empty_cells (figure));
}

bool
plt_document_figure_fit_narrow (PltDocumentFigure *figure, double width)
{
  const bool may_fit = figure->own != NULL ? is_simple (plt_montage_plot (figure->own, 0)->figure)
                                           : plt_montage_size (figure->montage).x <= width;

  return may_fit && !figure->is_part && measure (figure, width);
}

void
plt_document_figure_draw (const PltDocumentFigure *figure, cairo_t *cr, PltXY corner, double height)
{
  g_autoptr (PltCanvas) canvas = plt_canvas_new_in_style (&figure->montage->style);
  double scale = MIN (height / figure->least, 1);

  /* One that can grow at all is as tall as the one beside it. */
  const double most = figure->most > figure->usual ? MAX (figure->most, height) : figure->most;
  const PltXY size = figure->own != NULL
                         ? (PltXY){ figure->width / scale, CLAMP (height, figure->least, most) }
                         : plt_montage_size (figure->montage);
  g_autoptr (PltMontageLayout) layout = plt_montage_layout_new (figure->montage, canvas, size);

  scale = MIN (MIN (figure->width / layout->size.x, height / layout->size.y), 1);
  canvas->cr = cr;
  cairo_save (cr);
  cairo_translate (cr, corner.x + (figure->width - scale * layout->size.x) / 2, corner.y);
  cairo_scale (cr, scale, scale);
  plt_montage_layout_draw (layout, canvas);
  cairo_restore (cr);
}
