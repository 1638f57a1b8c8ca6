#include "plot-view/painter.h"

#include "plot-view/plot-view-private.h"

#include "plot-view/state.h"
#include "plot/draw.h"
#include "widgets/background.h"
#include "widgets/widgets.h"

typedef struct
{
  PltFigure *figure;
  PltViewState *state;
  const PltTheme *theme;
  char *family;
  double em, resolution;
  int width, height;
} Painting;

static void
free_painting (void *data)
{
  g_autofree Painting *painting = data;

  plt_figure_free (painting->figure);
  plt_view_state_free (painting->state);
  g_free (painting->family);
}

/* A canvas belongs to the thread that made it, as its fonts do. */
static void *
paint (void *data, GError **error)
{
  const Painting *painting = data;
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_screen (painting->theme, painting->family,
                                                            painting->em, painting->resolution);
  g_autoptr (PltLayout) layout =
      plt_layout_new (painting->figure, painting->state, canvas, painting->width, painting->height);

  return plt_layout_paint (layout, canvas);
}

static void
on_painted (void *view, void *data, void *image, const GError *error)
{
  PltPlotView *self = view;
  const Painting *painting = data;

  self->is_painting = false;
  g_clear_object (&self->texture);
  self->texture = plt_texture_new_for_image (image);
  self->texture_bounds =
      GRAPHENE_RECT_INIT (0, 0, (float) painting->width, (float) painting->height);
  gtk_widget_queue_draw (view);
  if (painting->figure == self->figure)
    g_signal_emit_by_name (self, "painted");
  plt_plot_view_paint (self);
}

void
plt_plot_view_paint (PltPlotView *self)
{
  const int width = gtk_widget_get_width (GTK_WIDGET (self));
  const int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (!self->needs_painting || self->is_painting || self->figure == NULL || width <= 0
      || height <= 0 || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  const PltCanvas *canvas = plt_plot_view_get_canvas (self);
  const Painting painting = { plt_figure_ref (self->figure),
                              plt_view_state_copy_for_paper (self->state),
                              canvas->theme,
                              g_strdup (pango_font_description_get_family (canvas->font)),
                              canvas->em,
                              canvas->resolution,
                              width,
                              height };

  painting.state->is_live = self->state->is_live;
  self->needs_painting = false;
  self->is_painting = true;
  plt_in_background (self, paint, on_painted, g_memdup2 (&painting, sizeof painting),
                     free_painting);
}
