/* The fields of PltPlotView, for the files of this folder. */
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
  PLT_DRAG_PLAYHEAD,
} PltDragKind;

struct _PltPlotView
{
  GtkWidget parent_instance;

  PltFigure *figure;
  PltViewState *state;

  /* Each is made when it is needed, and dropped when it is out of date. */
  PltCanvas *canvas;
  PltLayout *layout;
  int measured_width, measured_height;

  /* The last painting stays on the screen until the next is done. */
  GdkTexture *texture;
  graphene_rect_t texture_bounds;
  bool needs_painting, is_painting;
  int width, height; /* As last allocated. */

  bool takes_any_height, offers_links;
  ptrdiff_t playhead; /* Or -1. */

  size_t active_frame; /* What the keys and the menu act on. */
  PltReadout readout;
  PltXY pointer;
  PltDragKind drag;
  PltXY drag_start, drag_end;

  GSimpleActionGroup *actions;
  GtkWidget *context_menu;
};
