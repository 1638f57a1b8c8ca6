#include "plot/document-figure.h"

#include "plot/montage-layout.h"

#define MOST_NARROW_PANELS 4
#define MOST_NARROW_NAMES 20 /* Along x. */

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

PltDocumentFigure *
plt_document_figure_new (const PltFigure *figure, const PltFigureStyle *style)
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
  const bool is_corner = plot->n_frames < plot->figure->n_cells;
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
  measure (figure, width);
  figure->usual = (figure->least + figure->usual) / 2; /* A plot that wide has height to spare. */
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
  return figure->n_cells == 1 || (figure->n_columns == 1 && figure->n_cells <= MOST_NARROW_PANELS);
}

bool
plt_document_figure_fit_narrow (PltDocumentFigure *figure, double width)
{
  const bool may_fit = figure->own != NULL ? is_simple (plt_montage_plot (figure->own, 0)->figure)
                                           : plt_montage_size (figure->montage).x <= width;

  return may_fit && measure (figure, width);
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
