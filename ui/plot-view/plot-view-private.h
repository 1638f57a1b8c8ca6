#pragma once

#include "plot-view/plot-view.h"
#include "plot/navigate.h"
#include "plot/readout.h"

typedef enum
{
  PLT_DRAG_NONE,
  PLT_DRAG_ZOOM,
  PLT_DRAG_PAN,
  PLT_DRAG_SPAN,
} PltDragKind;

struct _PltPlotView
{
  GtkWidget parent_instance;

  PltFigure *figure;
  PltViewState *state;

  /* Each is made when it is needed, and dropped when it is out of date. */
  PltCanvas *canvas;
  PltLayout *layout;
  GdkTexture *texture;
  int measured_width, measured_height;

  bool has_appeared;
  guint appearing_source;

  size_t active_frame; /* What the keys and the menu act on. */
  PltReadout readout;
  PltXY pointer;
  PltDragKind drag;
  PltXY drag_start, drag_end;

  GSimpleActionGroup *actions;
  GtkWidget *context_menu;
};

/* Returns: the layout for the present size, or NULL if there is nothing to show. */
const PltLayout *plt_plot_view_get_layout (PltPlotView *self);

/* Returns: NULL if there are no frames. */
const PltFrame *plt_plot_view_get_active_frame (PltPlotView *self);

/* To be called after a change to the view state. */
void plt_plot_view_refresh (PltPlotView *self);

void plt_plot_view_move_span (PltPlotView *self, double share);
void plt_plot_view_describe (PltPlotView *self, const char *description);

/* Returns: what a drag would zoom to. A flat drag takes the whole height, a narrow one the width.
 */
PltBox plt_plot_view_get_selection (PltPlotView *self, const PltFrame *frame);

void plt_plot_view_init_pointer (PltPlotView *self);
void plt_plot_view_init_actions (PltPlotView *self);
void plt_plot_view_update_actions (PltPlotView *self);
void plt_plot_view_show_menu (PltPlotView *self, PltXY place);

/* Takes @image. */
GdkTexture *plt_texture_new_for_image (cairo_surface_t *image);
