#include "plot-view/state.h"

#include "plot-view/plot-view-private.h"

#include <adwaita.h>

#define TEXT_SCALE 0.86 /* Of the interface font. */

PltCanvas *
plt_plot_view_get_canvas (PltPlotView *self)
{
  if (self->canvas != NULL)
    return self->canvas;

  AdwStyleManager *style = adw_style_manager_get_default ();
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  const PangoFontDescription *font = pango_context_get_font_description (context);
  const double dpi = pango_cairo_context_get_resolution (context);
  double size = pango_units_to_double (pango_font_description_get_size (font));

  if (!pango_font_description_get_size_is_absolute (font))
    size *= (dpi > 0 ? dpi : 96) / 72;
  self->canvas = plt_canvas_new_for_screen (
      plt_theme_get (adw_style_manager_get_dark (style),
                     adw_style_manager_get_high_contrast (style)),
      pango_font_description_get_family (font), round (TEXT_SCALE * size),
      gtk_widget_get_scale_factor (GTK_WIDGET (self)));
  return self->canvas;
}

const PltLayout *
plt_plot_view_get_layout (PltPlotView *self)
{
  const int width = gtk_widget_get_width (GTK_WIDGET (self));
  const int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (self->layout == NULL && self->figure != NULL && width > 0 && height > 0)
    self->layout =
        plt_layout_new (self->figure, self->state, plt_plot_view_get_canvas (self), width, height);
  return self->layout;
}

const PltFrame *
plt_plot_view_get_active_frame (PltPlotView *self)
{
  const PltLayout *layout = plt_plot_view_get_layout (self);

  if (layout == NULL || layout->n_frames == 0)
    return NULL;
  return &layout->frames[self->active_frame % layout->n_frames];
}

void
plt_plot_view_drop_drawing (PltPlotView *self)
{
  g_clear_pointer (&self->layout, plt_layout_free);
  self->needs_painting = true;
}

/* @state may be NULL. */
static void
update_action (PltPlotView *self, const char *name, bool is_enabled, GVariant *state)
{
  GSimpleAction *action =
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));

  g_simple_action_set_enabled (action, is_enabled);
  if (state != NULL)
    g_simple_action_set_state (action, state);
}

static void
update_logarithmic (PltPlotView *self, const char *name, PltAxisId axis)
{
  const PltPanel *first = NULL;

  for (size_t i = 0; self->figure != NULL && first == NULL && i < self->figure->panels->len; i++)
    if (plt_panel_can_be_logarithmic (plt_figure_panel (self->figure, i), axis))
      first = plt_figure_panel (self->figure, i);
  update_action (self, name, first != NULL,
                 g_variant_new_boolean (
                     first != NULL && plt_view_state_is_logarithmic (self->state, first, axis)));
}

void
plt_plot_view_update_actions (PltPlotView *self)
{
  const bool is_zoomed = plt_view_state_is_zoomed (self->state);
  const bool can_smooth = self->figure != NULL && plt_figure_can_be_smoothed (self->figure);

  update_action (self, "reset-zoom", is_zoomed, NULL);
  update_action (self, "pan", is_zoomed, NULL);
  update_action (self, "copy", self->figure != NULL, NULL);
  update_action (self, "smooth-more", can_smooth, NULL);
  update_action (self, "smooth", can_smooth,
                 g_variant_new_int32 ((int32_t) self->state->smoothing));
  update_logarithmic (self, "log-x", PLT_AXIS_X);
  update_logarithmic (self, "log-y", PLT_AXIS_Y);
}

void
plt_plot_view_redraw (PltPlotView *self)
{
  plt_plot_view_drop_drawing (self);
  plt_plot_view_update_actions (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
plt_plot_view_refresh (PltPlotView *self)
{
  plt_plot_view_redraw (self);
  g_signal_emit_by_name (self, "explored");
}

void
plt_plot_view_describe (PltPlotView *self, const char *description)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
}

void
plt_plot_view_move_span (PltPlotView *self, double share)
{
  g_signal_emit_by_name (self, "span-dragged", CLAMP (share, 0.0, 1.0));
}

void
plt_plot_view_follow (PltPlotView *self, PltReadout readout)
{
  const PltLayout *layout = plt_plot_view_get_layout (self);
  PltHit hit;

  if (!self->offers_links || layout == NULL || !plt_readout_to_hit (layout, readout, &hit))
    return;

  g_autoptr (PltFigure) owner_of_names = plt_figure_ref (self->figure);
  g_signal_emit_by_name (self, "followed", &hit);
}
