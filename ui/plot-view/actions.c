#include "plot-view/actions.h"

#include "plot-view/plot-view-private.h"

#include "plot-view/state.h"
#include "plot/export-private.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.5
#define PAN_STEP 0.1   /* Of the frame. */
#define SPAN_STEP 0.05 /* Of the data. */
#define N_LEGEND_KEYS 9

static const int32_t smoothing_windows[] = { 0, 5, 25, 101, 1001 };

static PltXY
centre_of (const PltFrame *frame)
{
  return (PltXY){ (frame->box.left + frame->box.right) / 2,
                  (frame->box.top + frame->box.bottom) / 2 };
}

static void
zoom (GSimpleAction *action, GVariant *direction, void *view)
{
  PltPlotView *self = view;
  const PltFrame *frame = plt_plot_view_get_active_frame (self);

  if (frame != NULL)
    plt_layout_zoom (self->layout, frame, centre_of (frame),
                     pow (ZOOM_STEP, g_variant_get_int32 (direction)));
  plt_plot_view_refresh (self);
}

static void
reset_zoom (GSimpleAction *action, GVariant *unused, void *view)
{
  plt_view_state_reset_zoom (PLT_PLOT_VIEW (view)->state);
  plt_plot_view_refresh (view);
}

static void
pan (GSimpleAction *action, GVariant *direction, void *view)
{
  PltPlotView *self = view;
  const PltFrame *frame = plt_plot_view_get_active_frame (self);
  int32_t right, down;

  g_variant_get (direction, "(ii)", &right, &down);
  if (frame != NULL)
    plt_layout_pan (self->layout, frame,
                    (PltXY){ -right * PAN_STEP * (frame->box.right - frame->box.left),
                             -down * PAN_STEP * (frame->box.bottom - frame->box.top) });
  plt_plot_view_refresh (self);
}

static void
swap_logarithmic (GSimpleAction *action, GVariant *unused, void *view)
{
  const bool is_x = g_str_equal (g_action_get_name (G_ACTION (action)), "log-x");

  PLT_PLOT_VIEW (view)->state->swaps_logarithmic[is_x ? PLT_AXIS_X : PLT_AXIS_Y] ^= true;
  plt_plot_view_refresh (view);
}

static void
smooth (GSimpleAction *action, GVariant *window, void *view)
{
  plt_view_state_set_smoothing (PLT_PLOT_VIEW (view)->state,
                                (size_t) MAX (g_variant_get_int32 (window), 0));
  plt_plot_view_refresh (view);
}

static void
smooth_more (GSimpleAction *action, GVariant *unused, void *view)
{
  PltViewState *state = PLT_PLOT_VIEW (view)->state;
  size_t next = 0;

  while (next < G_N_ELEMENTS (smoothing_windows)
         && (size_t) smoothing_windows[next] <= state->smoothing)
    next++;
  plt_view_state_set_smoothing (
      state, (size_t) smoothing_windows[next % G_N_ELEMENTS (smoothing_windows)]);
  plt_plot_view_refresh (view);
}

static void
toggle_series (GSimpleAction *action, GVariant *place, void *view)
{
  PltPlotView *self = view;
  const PltLayout *layout = plt_plot_view_get_layout (self);
  const guint index = (guint) g_variant_get_int32 (place);

  if (layout == NULL || index >= layout->legend.entries->len)
    return;
  plt_view_state_toggle (self->state,
                         g_array_index (layout->legend.entries, PltLegendEntry, index).name);
  plt_plot_view_refresh (self);
}

/* The first step starts from the middle of the active frame. */
static void
step_readout (PltPlotView *self, int32_t n_samples, int32_t n_layers)
{
  const PltFrame *frame = plt_plot_view_get_active_frame (self);

  if (frame == NULL)
    return;
  self->readout = plt_readout_step (self->layout, self->readout, n_samples, n_layers);
  if (!self->readout.is_set)
    self->readout = plt_readout_find (self->layout, centre_of (frame));

  g_autofree char *text = plt_readout_describe (self->layout, self->readout);
  if (text != NULL)
    plt_plot_view_describe (self, text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
read_value (GSimpleAction *action, GVariant *steps, void *view)
{
  int32_t n_samples, n_layers;

  g_variant_get (steps, "(ii)", &n_samples, &n_layers);
  step_readout (view, n_samples, n_layers);
}

static void
next_panel (GSimpleAction *action, GVariant *unused, void *view)
{
  PltPlotView *self = view;

  self->active_frame++;
  self->readout.is_set = false;
  step_readout (self, 0, 0);
}

/* Return does to the sample that is read out what a click would. */
static void
open_sample (GSimpleAction *action, GVariant *unused, void *view)
{
  plt_plot_view_follow (view, PLT_PLOT_VIEW (view)->readout);
}

static void
move_span (GSimpleAction *action, GVariant *direction, void *view)
{
  const PltFrame *frame = plt_plot_view_get_active_frame (view);
  const PltMark *span = frame != NULL ? plt_frame_draggable_span (frame) : NULL;

  if (span == NULL)
    return;

  const PltScale data = plt_frame_data_scale (frame);
  const double steps = round (MAX (plt_scale_position (&data, span->range.high), 0) / SPAN_STEP);
  plt_plot_view_move_span (view, (steps + g_variant_get_int32 (direction)) * SPAN_STEP);
}

static void
copy_image (GSimpleAction *action, GVariant *unused, void *view)
{
  PltPlotView *self = view;
  g_autoptr (PltViewState) state = plt_view_state_copy_for_paper (self->state);
  g_autoptr (GdkTexture) texture = plt_texture_new_for_image (
      plt_figure_paint (self->figure, state, PLT_TWO_COLUMNS_MM, PLT_PRINT_RESOLUTION));

  if (texture == NULL)
    return;
  gdk_clipboard_set_texture (gtk_widget_get_clipboard (view), texture);
  plt_show_toast (view, _ ("Plot copied"));
}

static void
open_menu (GSimpleAction *action, GVariant *unused, void *view)
{
  const PltFrame *frame = plt_plot_view_get_active_frame (view);

  if (frame != NULL)
    plt_plot_view_show_menu (view, centre_of (frame));
}

static const GActionEntry actions[] = {
  { .name = "zoom", .activate = zoom, .parameter_type = "i" },
  { .name = "reset-zoom", .activate = reset_zoom },
  { .name = "pan", .activate = pan, .parameter_type = "(ii)" },
  { .name = "log-x", .activate = swap_logarithmic, .state = "false" },
  { .name = "log-y", .activate = swap_logarithmic, .state = "false" },
  { .name = "smooth", .activate = smooth, .parameter_type = "i", .state = "0" },
  { .name = "smooth-more", .activate = smooth_more },
  { .name = "toggle-series", .activate = toggle_series, .parameter_type = "i" },
  { .name = "read-value", .activate = read_value, .parameter_type = "(ii)" },
  { .name = "next-panel", .activate = next_panel },
  { .name = "open-sample", .activate = open_sample },
  { .name = "move-span", .activate = move_span, .parameter_type = "i" },
  { .name = "copy", .activate = copy_image },
  { .name = "menu", .activate = open_menu },
};

static const char *const keys[][2] = {
  { "plus|equal|KP_Add", "plot.zoom(1)" },
  { "minus|KP_Subtract", "plot.zoom(-1)" },
  { "0|KP_0", "plot.reset-zoom" },
  { "Left", "plot.pan((-1, 0))" },
  { "Right", "plot.pan((1, 0))" },
  { "Up", "plot.pan((0, -1))" },
  { "Down", "plot.pan((0, 1))" },
  { "l", "plot.log-y" },
  { "<Shift>l", "plot.log-x" },
  { "s", "plot.smooth-more" },
  { "comma", "plot.read-value((-1, 0))" },
  { "period", "plot.read-value((1, 0))" },
  { "less", "plot.read-value((-50, 0))" },
  { "greater", "plot.read-value((50, 0))" },
  { "n", "plot.read-value((0, 1))" },
  { "<Shift>n", "plot.read-value((0, -1))" },
  { "p", "plot.next-panel" },
  { "Return|KP_Enter", "plot.open-sample" },
  { "bracketleft", "plot.move-span(-1)" },
  { "bracketright", "plot.move-span(1)" },
  { "<Control>c", "plot.copy" },
  { "Menu|<Shift>F10", "plot.menu" },
};

static void
add_key (GtkShortcutController *controller, const char *trigger, const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_action_parse_detailed_name (detailed_action, &name, &target, NULL);

  GtkShortcut *shortcut =
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger), gtk_named_action_new (name));
  gtk_shortcut_set_arguments (shortcut, target);
  gtk_shortcut_controller_add_shortcut (controller, shortcut);
}

void
plt_plot_view_init_actions (PltPlotView *self)
{
  GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "plot", G_ACTION_GROUP (self->actions));
  plt_plot_view_update_actions (self);

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    add_key (controller, keys[i][0], keys[i][1]);
  for (int32_t i = 0; i < N_LEGEND_KEYS; i++)
    {
      g_autofree char *action = g_strdup_printf ("plot.toggle-series(%d)", i);

      add_key (controller, (char[]){ (char) ('1' + i), '\0' }, action);
    }
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (controller));
}

static void
add_item (GMenu *menu, const char *label, const char *action, const char *key)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  g_menu_item_set_attribute (item, "accel", "s", key);
  g_menu_append_item (menu, item);
}

/* Returns: (transfer none): a new section of @menu. */
static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static GMenuModel *
new_menu (void)
{
  GMenu *menu = g_menu_new ();
  GMenu *zooms = add_section (menu), *looks = add_section (menu);
  g_autoptr (GMenu) smoothing = g_menu_new ();

  add_item (zooms, _ ("Zoom _In"), "plot.zoom(1)", "plus");
  add_item (zooms, _ ("Zoom _Out"), "plot.zoom(-1)", "minus");
  add_item (zooms, _ ("Show _Everything"), "plot.reset-zoom", "0");
  add_item (looks, _ ("Logarithmic _Y Axis"), "plot.log-y", "l");
  add_item (looks, _ ("Logarithmic _X Axis"), "plot.log-x", "<Shift>l");
  g_menu_append_submenu (looks, _ ("_Smoothing"), G_MENU_MODEL (smoothing));
  for (size_t i = 0; i < G_N_ELEMENTS (smoothing_windows); i++)
    {
      g_autofree char *label = g_strdup_printf (_ ("Mean of %d Points"), smoothing_windows[i]);
      g_autofree char *action = g_strdup_printf ("plot.smooth(%d)", smoothing_windows[i]);

      g_menu_append (smoothing, i == 0 ? _ ("None") : label, action);
    }

  GMenu *uses = add_section (menu);
  add_item (uses, _ ("_Add to Figure…"), "card.add-to-figure", "a");
  add_item (uses, _ ("_Copy Image"), "plot.copy", "<Control>c");
  return G_MENU_MODEL (menu);
}

void
plt_plot_view_show_menu (PltPlotView *self, PltXY place)
{
  if (self->context_menu == NULL)
    {
      g_autoptr (GMenuModel) menu = new_menu ();

      self->context_menu = gtk_popover_menu_new_from_model (menu);
      gtk_popover_set_has_arrow (GTK_POPOVER (self->context_menu), FALSE);
      gtk_widget_set_halign (self->context_menu, GTK_ALIGN_START);
      gtk_widget_set_parent (self->context_menu, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->context_menu),
                               &(GdkRectangle){ (int) place.x, (int) place.y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->context_menu));
}

/* A menu takes longer to make than the plot's widget, and most are never opened. */
static void
give_menu (GtkMenuButton *button, void *data)
{
  g_autoptr (GMenuModel) menu =
      gtk_menu_button_get_menu_model (button) == NULL ? new_menu () : NULL;

  if (menu != NULL)
    gtk_menu_button_set_menu_model (button, menu);
}

GtkWidget *
plt_plot_view_new_menu_button (PltPlotView *self)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Plot Options"), NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), give_menu, NULL, NULL);
  plt_set_accessible_label (button, _ ("Plot Options"));
  gtk_widget_insert_action_group (button, "plot", G_ACTION_GROUP (self->actions));
  return button;
}
