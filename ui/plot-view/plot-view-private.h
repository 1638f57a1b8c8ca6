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
