#include "plot-view/pointer.h"

#include "plot-view/plot-view-private.h"

#include "plot-view/actions.h"
#include "plot-view/state.h"
#include "plot/playhead.h"
#include "widgets/widgets.h"

#define HANDLE_REACH 8 /* Pixels. */
#define LINK_REACH 12
#define LEAST_DRAG 10
#define ZOOM_PER_NOTCH 1.25

/* Makes the frame at @point the active one. Returns: that frame, or NULL. */
static const PltFrame *
pick_frame (PltPlotView *self, PltXY point)
{
  const PltLayout *layout = plt_plot_view_get_layout (self);
  const PltFrame *frame =
      layout != NULL ? plt_layout_find_frame (layout, point, HANDLE_REACH) : NULL;

  if (frame != NULL)
    self->active_frame = (size_t) (frame - layout->frames);
  return frame;
}

static bool
is_on_handle (const PltFrame *frame, PltXY point)
{
  const PltMark *span = frame != NULL ? plt_frame_draggable_span (frame) : NULL;

  if (span == NULL)
    return false;

  const double edge = plt_scale_position (&frame->axes[PLT_AXIS_X].scale, span->range.high);
  return fabs (point.x - MAX (edge, frame->box.left)) <= HANDLE_REACH;
}

static bool
is_on_playhead (PltPlotView *self, PltXY point)
{
  const PltLayout *layout = self->playhead >= 0 ? plt_plot_view_get_layout (self) : NULL;

  return layout != NULL
         && plt_playhead_is_at (layout, (size_t) self->playhead, point, HANDLE_REACH);
}

/* Returns: false if there is no step at @point. */
static bool
scrub (PltPlotView *self, PltXY point)
{
  const PltLayout *layout = self->playhead >= 0 ? plt_plot_view_get_layout (self) : NULL;
  const ptrdiff_t step = layout != NULL ? plt_playhead_find (layout, point) : -1;

  if (step >= 0)
    g_signal_emit_by_name (self, "scrubbed", (guint) step);
  return step >= 0;
}

static const char *
find_legend_entry (PltPlotView *self, PltXY point)
{
  const PltLayout *layout = plt_plot_view_get_layout (self);

  return layout != NULL ? plt_legend_find (&layout->legend, point) : NULL;
}

static void
show_readout (PltPlotView *self, PltReadout readout)
{
  if (readout.is_set || self->readout.is_set)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->readout = readout;
}

/* Returns: the sample that a click on @point would open, if there is one. */
static PltReadout
find_link (PltPlotView *self, PltXY point)
{
  const PltLayout *layout = self->offers_links ? plt_plot_view_get_layout (self) : NULL;
  const PltReadout nearest = layout != NULL ? plt_readout_find (layout, point) : (PltReadout){ 0 };

  return nearest.is_set && plt_readout_is_at (layout, nearest, point, LINK_REACH)
             ? nearest
             : (PltReadout){ 0 };
}

static void
on_motion (PltPlotView *self, double x, double y)
{
  const PltLayout *layout = plt_plot_view_get_layout (self);

  /* GTK repeats the last motion after a redraw, which would undo what the keys have chosen. */
  if (layout == NULL || self->drag != PLT_DRAG_NONE
      || (x == self->pointer.x && y == self->pointer.y))
    return;
  self->pointer = (PltXY){ x, y };

  const bool grabs = is_on_handle (pick_frame (self, self->pointer), self->pointer);
  const bool toggles =
      find_legend_entry (self, self->pointer) != NULL || find_link (self, self->pointer).is_set;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), grabs ? "col-resize"
                                                      : is_on_playhead (self, self->pointer)
                                                          ? "grab"
                                                      : toggles ? "pointer"
                                                                : NULL);
  show_readout (self, grabs ? (PltReadout){ 0 } : plt_readout_find (layout, self->pointer));
}

static void
on_leave (PltPlotView *self)
{
  show_readout (self, (PltReadout){ 0 });
}

static void
on_pressed (PltPlotView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const PltXY point = { x, y };
  const guint button = gtk_gesture_single_get_current_button (gesture);
  const char *name = find_legend_entry (self, point);

  pick_frame (self, point);
  if (button == GDK_BUTTON_SECONDARY)
    plt_plot_view_show_menu (self, point);
  if (button != GDK_BUTTON_PRIMARY || (name == NULL && n_presses != 2))
    return;

  if (name != NULL)
    plt_view_state_toggle (self->state, name);
  else
    plt_view_state_reset_zoom (self->state);
  plt_plot_view_refresh (self);
}

/* On release, since taking the focus may scroll the page from under a drag. */
static void
on_released (PltPlotView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const PltXY point = { x, y };
  const PltLayout *layout = plt_plot_view_get_layout (self);

  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_presses > 1 || layout == NULL
      || hypot (x - self->drag_start.x, y - self->drag_start.y) > LEAST_DRAG)
    return;
  if (!scrub (self, point))
    plt_plot_view_follow (self, find_link (self, point));
}

static PltDragKind
choose_drag (PltPlotView *self, GtkGestureSingle *gesture)
{
  const PltFrame *frame = pick_frame (self, self->drag_start);
  const guint button = gtk_gesture_single_get_current_button (gesture);
  const bool is_touch = gtk_gesture_single_get_current_sequence (gesture) != NULL;

  if (frame == NULL || button == GDK_BUTTON_SECONDARY)
    return PLT_DRAG_NONE;
  if (is_on_handle (frame, self->drag_start))
    return PLT_DRAG_SPAN;
  if (button == GDK_BUTTON_PRIMARY && is_on_playhead (self, self->drag_start))
    return PLT_DRAG_PLAYHEAD;
  if (is_touch)
    return plt_view_state_is_zoomed (self->state) ? PLT_DRAG_PAN : PLT_DRAG_NONE;
  if (button == GDK_BUTTON_MIDDLE
      || (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
          & GDK_SHIFT_MASK))
    return PLT_DRAG_PAN;
  return PLT_DRAG_ZOOM;
}

static void
on_drag_begin (PltPlotView *self, double x, double y, GtkGestureSingle *gesture)
{
  self->drag_start = self->drag_end = (PltXY){ x, y };
  self->drag = choose_drag (self, gesture);
  if (self->drag == PLT_DRAG_NONE)
    gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_DENIED);
  show_readout (self, (PltReadout){ 0 });
}

static void
on_drag_update (PltPlotView *self, double dx, double dy, GtkGesture *gesture)
{
  const PltXY point = { self->drag_start.x + dx, self->drag_start.y + dy };
  const PltFrame *frame = plt_plot_view_get_active_frame (self);

  if (hypot (dx, dy) > LEAST_DRAG)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (self->drag == PLT_DRAG_PAN && frame != NULL)
    {
      plt_layout_pan (self->layout, frame,
                      (PltXY){ point.x - self->drag_end.x, point.y - self->drag_end.y });
      plt_plot_view_refresh (self);
    }
  if (self->drag == PLT_DRAG_PLAYHEAD && frame != NULL)
    scrub (self, (PltXY){ CLAMP (point.x, frame->box.left, frame->box.right),
                          CLAMP (point.y, frame->box.top, frame->box.bottom) });
  self->drag_end = point;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

PltBox
plt_plot_view_get_selection (PltPlotView *self, const PltFrame *frame)
{
  const PltRange x = plt_range_between (self->drag_start.x, self->drag_end.x);
  const PltRange y = plt_range_between (self->drag_start.y, self->drag_end.y);
  const bool has_width = plt_range_length (x) >= LEAST_DRAG;
  const bool has_height = plt_range_length (y) >= 2 * LEAST_DRAG;
  const PltBox all = frame->box;

  if (!has_width && !has_height)
    return (PltBox){ x.low, y.low, x.low, y.low };
  return (PltBox){ has_width ? MAX (x.low, all.left) : all.left,
                   has_height ? MAX (y.low, all.top) : all.top,
                   has_width ? MIN (x.high, all.right) : all.right,
                   has_height ? MIN (y.high, all.bottom) : all.bottom };
}

static void
zoom_to_selection (PltPlotView *self, const PltFrame *frame)
{
  const PltBox box = plt_plot_view_get_selection (self, frame);

  if (box.left >= box.right || box.top >= box.bottom)
    return;
  plt_layout_zoom_between (self->layout, frame, PLT_AXIS_X, box.left, box.right);
  if (box.top > frame->box.top || box.bottom < frame->box.bottom)
    plt_layout_zoom_between (self->layout, frame, PLT_AXIS_Y, box.top, box.bottom);
  plt_plot_view_refresh (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_drag_end (PltPlotView *self)
{
  const PltFrame *frame = plt_plot_view_get_active_frame (self);
  const PltDragKind drag = self->drag;

  self->drag = PLT_DRAG_NONE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (frame != NULL && drag == PLT_DRAG_ZOOM)
    zoom_to_selection (self, frame);
  else if (frame != NULL && drag == PLT_DRAG_SPAN && self->drag_end.x != self->drag_start.x)
    {
      const PltScale data = plt_frame_data_scale (frame);
      const double edge = plt_scale_value (&frame->axes[PLT_AXIS_X].scale, self->drag_end.x);

      plt_plot_view_move_span (self, plt_scale_position (&data, edge));
    }
}

static void
on_drag_cancel (PltPlotView *self)
{
  self->drag = PLT_DRAG_NONE;
}

static gboolean
on_scroll (PltPlotView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType held =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  const PltFrame *frame = held & GDK_CONTROL_MASK ? pick_frame (self, self->pointer) : NULL;
  const bool is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  if (frame == NULL)
    return GDK_EVENT_PROPAGATE;
  plt_layout_zoom (self->layout, frame, self->pointer,
                   pow (ZOOM_PER_NOTCH, is_wheel ? -dy : -dy / 20));
  plt_plot_view_refresh (self);
  return GDK_EVENT_STOP;
}

static void *
attach (PltPlotView *self, void *controller)
{
  if (GTK_IS_GESTURE_SINGLE (controller))
    gtk_gesture_single_set_button (controller, 0);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
plt_plot_view_init_pointer (PltPlotView *self)
{
  GtkEventController *motion = attach (self, gtk_event_controller_motion_new ());
  GtkEventController *scroll =
      attach (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL));
  GtkGesture *click = attach (self, gtk_gesture_click_new ());
  GtkGesture *drag = attach (self, gtk_gesture_drag_new ());

  plt_connect (motion, "motion", on_motion, self);
  plt_connect (motion, "leave", on_leave, self);
  plt_connect (scroll, "scroll", on_scroll, self);
  plt_connect (click, "pressed", on_pressed, self);
  plt_connect (click, "released", on_released, self);
  plt_connect (drag, "drag-begin", on_drag_begin, self);
  plt_connect (drag, "drag-update", on_drag_update, self);
  plt_connect (drag, "drag-end", on_drag_end, self);
  plt_connect (drag, "cancel", on_drag_cancel, self);
}
