#include "plot-view/plot-view-private.h"

#include "plot-view/actions.h"
#include "plot-view/painter.h"
#include "plot-view/pointer.h"
#include "plot-view/state.h"
#include "plot/math-text.h"
#include "plot/playhead.h"
#include "plot/view-state-json.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH 240
#define USUAL_WIDTH 560
#define LEAST_HEIGHT 60

G_DEFINE_FINAL_TYPE (PltPlotView, plt_plot_view, GTK_TYPE_WIDGET)

static void
start_afresh (PltPlotView *self)
{
  self->measured_width = 0;
  plt_plot_view_redraw (self);
  if (!self->takes_any_height)
    gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
restyle (PltPlotView *self)
{
  g_clear_pointer (&self->canvas, plt_canvas_free);
  start_afresh (self);
}

static void
draw_drag (PltPlotView *self, PltCanvas *canvas, const PltFrame *frame)
{
  PltBox box = frame->box;

  if (self->drag == PLT_DRAG_ZOOM)
    box = plt_plot_view_get_selection (self, frame);
  else
    box.right = CLAMP (self->drag_end.x, box.left, box.right);
  plt_canvas_add_box (canvas, box);
  plt_canvas_set_colour (canvas, plt_theme_colour (canvas->theme, 0), 0.15);
  cairo_fill_preserve (canvas->cr);
  plt_canvas_set_colour (canvas, plt_theme_colour (canvas->theme, 0), 1);
  cairo_set_line_width (canvas->cr, canvas->hairline);
  cairo_stroke (canvas->cr);
}

/* The figure is kept as a texture, so that the pointer and the playhead draw only what follows
 * them. */
static void
plt_plot_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PltPlotView *self = PLT_PLOT_VIEW (widget);
  const bool shows_drag = self->drag == PLT_DRAG_ZOOM || self->drag == PLT_DRAG_SPAN;

  plt_plot_view_paint (self);
  if (self->figure == NULL || self->texture == NULL)
    return;
  gtk_snapshot_append_texture (snapshot, self->texture, &self->texture_bounds);

  const bool shows_playhead = self->playhead >= 0 && plt_figure_has_playhead (self->figure);
  const PltFrame *frame = shows_drag || shows_playhead || self->readout.is_set
                              ? plt_plot_view_get_active_frame (self)
                              : NULL;
  if (frame == NULL)
    return;

  PltCanvas *canvas = plt_plot_view_get_canvas (self);
  canvas->cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) self->width, (float) self->height));
  if (shows_playhead)
    plt_playhead_draw (self->layout, canvas, (size_t) self->playhead);
  if (shows_drag)
    draw_drag (self, canvas, frame);
  else
    plt_readout_draw (self->layout, canvas, self->readout);
  g_clear_pointer (&canvas->cr, cairo_destroy);
}

static int
height_for_width (PltPlotView *self, int width)
{
  if (self->figure == NULL || self->takes_any_height)
    return LEAST_HEIGHT;
  if (self->measured_width != width)
    {
      g_autoptr (PltLayout) layout =
          plt_layout_new (self->figure, self->state, plt_plot_view_get_canvas (self), width, 0);

      self->measured_width = width;
      self->measured_height = MAX ((int) layout->height, LEAST_HEIGHT);
    }
  return self->measured_height;
}

static void
plt_plot_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = LEAST_WIDTH;
      *natural = USUAL_WIDTH;
    }
  else
    *minimum = *natural =
        for_size > 0 ? height_for_width (PLT_PLOT_VIEW (widget), for_size) : LEAST_HEIGHT;
}

static GtkSizeRequestMode
plt_plot_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
plt_plot_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PltPlotView *self = PLT_PLOT_VIEW (widget);

  if (self->width != width || self->height != height)
    plt_plot_view_drop_drawing (self);
  self->width = width;
  self->height = height;
  if (self->context_menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->context_menu));
}

static void
plt_plot_view_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (plt_plot_view_parent_class)->system_setting_changed (widget, setting);
  restyle (PLT_PLOT_VIEW (widget));
}

static void
plt_plot_view_dispose (GObject *object)
{
  PltPlotView *self = PLT_PLOT_VIEW (object);

  g_clear_pointer (&self->context_menu, gtk_widget_unparent);
  G_OBJECT_CLASS (plt_plot_view_parent_class)->dispose (object);
}

static void
plt_plot_view_finalize (GObject *object)
{
  PltPlotView *self = PLT_PLOT_VIEW (object);

  plt_plot_view_drop_drawing (self);
  g_clear_object (&self->texture);
  g_clear_pointer (&self->canvas, plt_canvas_free);
  plt_figure_free (self->figure);
  plt_view_state_free (self->state);
  g_object_unref (self->actions);
  G_OBJECT_CLASS (plt_plot_view_parent_class)->finalize (object);
}

static void
plt_plot_view_class_init (PltPlotViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_plot_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = plt_plot_view_finalize;
  widget_class->get_request_mode = plt_plot_view_get_request_mode;
  widget_class->measure = plt_plot_view_measure;
  widget_class->size_allocate = plt_plot_view_size_allocate;
  widget_class->snapshot = plt_plot_view_snapshot;
  widget_class->system_setting_changed = plt_plot_view_system_setting_changed;
  gtk_widget_class_set_css_name (widget_class, "plot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  plt_signal_new (klass, "painted");
  plt_signal_new (klass, "explored");
  plt_signal_new_with (klass, "span-dragged", G_TYPE_DOUBLE);
  plt_signal_new_with (klass, "followed", G_TYPE_POINTER);
  plt_signal_new_with (klass, "scrubbed", G_TYPE_UINT);
}

static void
plt_plot_view_init (PltPlotView *self)
{
  self->state = plt_view_state_new ();
  self->playhead = -1;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  plt_plot_view_init_actions (self);
  plt_plot_view_init_pointer (self);
  plt_connect (adw_style_manager_get_default (), "notify::dark", restyle, self);
  plt_connect (adw_style_manager_get_default (), "notify::high-contrast", restyle, self);
  plt_connect (self, "notify::scale-factor", restyle, self);
  plt_connect (self, "realize", restyle, self);
}

GtkWidget *
plt_plot_view_new (void)
{
  return g_object_new (PLT_TYPE_PLOT_VIEW, NULL);
}

void
plt_plot_view_set_figure (PltPlotView *self, PltFigure *figure, bool is_live)
{
  g_autoptr (PltFigure) previous = self->figure;
  g_autofree char *description = figure != NULL ? plt_figure_describe (figure) : g_strdup ("");
  g_autofree char *title = figure != NULL ? plt_math_to_plain (figure->title) : NULL;

  self->figure = figure;
  if (figure == NULL)
    g_clear_object (&self->texture);
  self->state->is_live = is_live;
  plt_view_state_carry_over (self->state, previous, figure);
  plt_set_accessible_label (self, title != NULL ? title : _ ("Plot"));
  plt_plot_view_describe (self, description);
  start_afresh (self);
}

PltFigure *
plt_plot_view_get_figure (PltPlotView *self)
{
  return self->figure;
}

void
plt_plot_view_take_any_height (PltPlotView *self)
{
  self->takes_any_height = true;
}

void
plt_plot_view_offer_links (PltPlotView *self)
{
  self->offers_links = true;
}

void
plt_plot_view_set_playhead (PltPlotView *self, ptrdiff_t step)
{
  if (step != self->playhead && self->figure != NULL && plt_figure_has_playhead (self->figure))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->playhead = step;
}

const PltViewState *
plt_plot_view_get_state (PltPlotView *self)
{
  return self->state;
}

void
plt_plot_view_remember (PltPlotView *self, JsonObject *memory)
{
  plt_view_state_remember (self->state, self->figure, memory);
}

void
plt_plot_view_recall (PltPlotView *self, JsonObject *memory)
{
  plt_view_state_recall (self->state, self->figure, memory);
  plt_plot_view_redraw (self);
}
