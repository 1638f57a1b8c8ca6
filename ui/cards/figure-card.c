#include "cards/figure-card.h"

#include "base/format.h"
#include "editor/adding.h"
#include "editor/export-dialog.h"
#include "io/bytes/json.h"
#include "plot-view/actions.h"
#include "recipe/capture.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEPS_PER_PAGE 10
#define DRAG_STOPS 100

struct _PltFigureCard
{
  GtkBox parent_instance;

  PltPlotView *view;
  GtkRange *slider;
  PltFigureSource *source;
  const PltFigureSpec *spec;

  PltStamp shown, requested;
  size_t shown_step;
  bool is_live, is_building;
  bool is_painting; /* The figure that was built last. */
};

G_DEFINE_FINAL_TYPE (PltFigureCard, plt_figure_card, GTK_TYPE_BOX)

static guint built_signal, outdated_signal;

static const PltFigureSourceClass *
methods_of (PltFigureCard *self)
{
  return PLT_FIGURE_SOURCE_GET_CLASS (self->source);
}

static size_t
wanted_step (PltFigureCard *self)
{
  return (size_t) lround (gtk_range_get_value (self->slider));
}

static JsonObject *
get_memory (PltFigureCard *self)
{
  return methods_of (self)->get_memory != NULL
             ? methods_of (self)->get_memory (self->source, self->spec)
             : NULL;
}

static void
remember (PltFigureCard *self)
{
  JsonObject *memory = get_memory (self);

  if (memory == NULL || plt_plot_view_get_figure (self->view) == NULL)
    return;
  plt_plot_view_remember (self->view, memory);
  if (gtk_widget_get_visible (GTK_WIDGET (self->slider)))
    json_object_set_int_member (memory, "step", (int64_t) wanted_step (self));
  methods_of (self)->remembered (self->source);
}

static void
recall_step (PltFigureCard *self)
{
  JsonObject *memory = get_memory (self);
  const double step =
      memory != NULL ? plt_json_number (json_object_get_member (memory, "step"), 0) : 0;
  GtkAdjustment *steps = gtk_range_get_adjustment (self->slider);

  if (step <= 0 || step > G_MAXINT32)
    return;
  gtk_adjustment_set_upper (steps, MAX (gtk_adjustment_get_upper (steps), step));
  gtk_adjustment_set_value (steps, step);
}

/* Another card may have shown this figure meanwhile. */
static void
recall (PltFigureCard *self)
{
  if (plt_plot_view_get_figure (self->view) != NULL && get_memory (self) != NULL)
    plt_plot_view_recall (self->view, get_memory (self));
}

static void
on_mapped (PltFigureCard *self)
{
  if (self->shown.data == 0 || self->is_painting)
    return;
  recall_step (self);
  recall (self);
}

static void
on_painted (PltFigureCard *self)
{
  if (!self->is_painting)
    return;
  self->is_painting = false;
  g_signal_emit (self, built_signal, 0);
}

static void *
build_figure (void *request, GError **error)
{
  return ((PltFigureRequest *) request)->build (request);
}

static void
on_built (void *card, void *data, void *figure, const GError *error)
{
  PltFigureCard *self = card;
  const PltFigureRequest *request = data;

  self->is_building = false;
  self->shown = self->requested;
  self->shown_step = request->step;
  self->is_live = false;
  for (guint i = 0; i < request->entries->len; i++)
    self->is_live |= !plt_status_is_over (request->runs[i]->record->status);
  if (gtk_widget_get_parent (card) == NULL)
    {
      plt_figure_free (figure);
      return;
    }
  gtk_widget_set_visible (GTK_WIDGET (self->slider), request->n_steps > 1);
  gtk_range_set_range (self->slider, 0, (double) MAX (request->n_steps, 1) - 1);
  plt_plot_view_set_figure (self->view, figure, self->is_live);
  recall (self);
  self->is_painting = true;
  gtk_widget_set_visible (card, figure != NULL);
  g_signal_emit (self, outdated_signal, 0);
  if (!gtk_widget_get_mapped (card) || !plt_figure_card_is_in_sight (self, 0))
    on_painted (self);
}

void
plt_figure_card_build (PltFigureCard *self)
{
  if (self->shown.data == 0)
    recall_step (self);
  self->is_building = true;
  self->requested = methods_of (self)->stamp (self->source, self->spec);

  PltFigureRequest *request = methods_of (self)->request (self->source, self->spec);
  request->step = wanted_step (self);
  plt_in_background (self, build_figure, on_built, request,
                     (GDestroyNotify) plt_figure_request_free);
}

PltCardState
plt_figure_card_get_state (PltFigureCard *self)
{
  if (self->is_building || self->is_painting)
    return PLT_CARD_BUILDING;

  const PltStamp wanted = methods_of (self)->stamp (self->source, self->spec);
  if (wanted.data == 0)
    return PLT_CARD_WAITING;
  if (self->shown.data == 0 || wanted.choice != self->shown.choice
      || wanted_step (self) != self->shown_step)
    return PLT_CARD_IS_OUTDATED;
  if (wanted.data == self->shown.data)
    return PLT_CARD_CURRENT;

  const bool is_over = plt_run_entries_are_over (methods_of (self)->get_entries (self->source));
  return is_over || plt_plot_view_get_figure (self->view) == NULL ? PLT_CARD_IS_OUTDATED
                                                                  : PLT_CARD_HAS_GROWN;
}

bool
plt_figure_card_is_in_sight (PltFigureCard *self, float margin_px)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);
  graphene_rect_t bounds;

  return scroller == NULL
         || (gtk_widget_compute_bounds (GTK_WIDGET (self), scroller, &bounds)
             && bounds.origin.y + bounds.size.height > -margin_px
             && bounds.origin.y < (float) gtk_widget_get_height (scroller) + margin_px);
}

/* Returns: (transfer full): the panel of a recipe, or NULL while there is no figure. */
static JsonNode *
capture (PltFigureCard *self)
{
  const bool has_steps = gtk_widget_get_visible (GTK_WIDGET (self->slider));

  if (plt_plot_view_get_figure (self->view) == NULL
      || methods_of (self)->stamp (self->source, self->spec).data == 0)
    return NULL;
  return methods_of (self)->capture (self->source, self->spec,
                                     has_steps ? (ptrdiff_t) self->shown_step : -1);
}

void
plt_figure_card_export (PltFigureCard *self)
{
  const GPtrArray *entries = methods_of (self)->get_entries (self->source);
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (entries);
  g_autofree char *owner = entries->len > 1 ? g_strdup (_ ("comparison"))
                                            : plt_run_entry_dup_file_stem (entries->pdata[0]);
  g_autofree char *stem = g_strconcat (owner, "-", self->spec->key, NULL);
  g_autoptr (JsonNode) panel = capture (self);
  const PltShownPlot plot = { .figure = plt_plot_view_get_figure (self->view),
                              .state = plt_plot_view_get_state (self->view),
                              .panel = panel,
                              .records = records,
                              .stem = stem,
                              .memory = get_memory (self) };
  GtkWidget *dialog = panel != NULL ? plt_export_dialog_new (GTK_WIDGET (self), &plot) : NULL;

  if (dialog == NULL)
    return;
  if (plot.memory != NULL)
    plt_connect (dialog, "remembered", methods_of (self)->remembered, self->source);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
plt_figure_card_add_to_figure (PltFigureCard *self)
{
  g_autoptr (JsonNode) panel = capture (self);

  if (panel == NULL)
    return;
  plt_capture_view (panel, plt_plot_view_get_figure (self->view),
                    plt_plot_view_get_state (self->view));
  plt_add_to_figure (GTK_WIDGET (self), panel);
}

static void
add_to_figure (GtkWidget *card, const char *action, GVariant *parameter)
{
  plt_figure_card_add_to_figure (PLT_FIGURE_CARD (card));
}

PltFigureSource *
plt_figure_card_get_source (PltFigureCard *self)
{
  return self->source;
}

const PltFigureSpec *
plt_figure_card_get_spec (PltFigureCard *self)
{
  return self->spec;
}

/* The window enlarges the card that has the focus. */
static gboolean
enlarge (GtkWidget *card, GVariant *arguments, void *data)
{
  gtk_widget_grab_focus (GTK_WIDGET (PLT_FIGURE_CARD (card)->view));
  return gtk_widget_activate_action (card, "win.enlarge-plot", NULL);
}

static void
on_enlarge_clicked (GtkWidget *card)
{
  enlarge (card, NULL, NULL);
}

static void
add_button (PltFigureCard *self, GtkWidget *box, const char *icon, const char *format,
            GCallback on_clicked)
{
  g_autofree char *label = g_strdup_printf (format, _ (self->spec->label));
  GtkWidget *button = plt_icon_button_new (icon, label);

  plt_connect (button, "clicked", on_clicked, self);
  gtk_box_append (GTK_BOX (box), button);
}

/* The view leaves its top right corner free for these. */
static GtkWidget *
buttons_new (PltFigureCard *self, bool is_enlarged)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);

  gtk_widget_add_css_class (box, "corner");
  if (!is_enlarged)
    add_button (self, box, "view-fullscreen-symbolic", _ ("Enlarge “%s”"),
                G_CALLBACK (on_enlarge_clicked));
  add_button (self, box, "document-save-symbolic", _ ("Export “%s”"),
              G_CALLBACK (plt_figure_card_export));
  gtk_box_append (GTK_BOX (box), plt_plot_view_new_menu_button (self->view));
  return box;
}

static void
on_step_changed (PltFigureCard *self)
{
  remember (self);
  g_signal_emit (self, outdated_signal, 0);
}

static void
on_span_dragged (PltFigureCard *self, double fraction)
{
  methods_of (self)->adjust (self->source, self->spec->dragged_param,
                             plt_format_exact (round (fraction * DRAG_STOPS) / DRAG_STOPS).text);
}

static void
on_followed (PltFigureCard *self, const PltHit *hit)
{
  g_autoptr (PltFigureSource) source = g_object_ref (self->source);

  methods_of (self)->follow (source, self->spec, hit);
}

static void
on_scrubbed (PltFigureCard *self, guint step)
{
  methods_of (self)->set_playhead (self->source, step);
}

static void
follow_playhead (PltFigureCard *self)
{
  plt_plot_view_set_playhead (self->view, methods_of (self)->get_playhead (self->source));
}

static void
connect_source (PltFigureCard *self)
{
  const PltFigureSourceClass *methods = methods_of (self);

  if (self->spec->dragged_param != NULL && methods->adjust != NULL)
    plt_connect (self->view, "span-dragged", on_span_dragged, self);
  if (methods->has_links != NULL && methods->has_links (self->source, self->spec))
    {
      plt_plot_view_offer_links (self->view);
      plt_connect (self->view, "followed", on_followed, self);
    }
  if (methods->get_playhead == NULL)
    return;
  plt_connect (self->view, "scrubbed", on_scrubbed, self);
  plt_connect (self->source, "changed", follow_playhead, self);
  follow_playhead (self);
}

PltFigureCard *
plt_figure_card_new (PltFigureSource *source, const PltFigureSpec *spec, PltCardSizing sizing)
{
  PltFigureCard *self = g_object_new (PLT_TYPE_FIGURE_CARD, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "visible", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  GtkWidget *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", self->view, "vexpand", TRUE, NULL);

  self->source = g_object_ref (source);
  self->spec = spec;
  if (sizing != PLT_CARD_FLOWS)
    plt_plot_view_take_any_height (self->view);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), buttons_new (self, sizing == PLT_CARD_ENLARGED));
  gtk_box_prepend (GTK_BOX (self), overlay);
  connect_source (self);
  return self;
}

/* Returns: the first card under @widget, itself included, that @is_wanted. */
static PltFigureCard *
find_card (GtkWidget *widget, bool (*is_wanted) (PltFigureCard *card))
{
  if (PLT_IS_FIGURE_CARD (widget))
    return is_wanted (PLT_FIGURE_CARD (widget)) ? PLT_FIGURE_CARD (widget) : NULL;

  PltFigureCard *found = NULL;
  for (GtkWidget *child = gtk_widget_get_mapped (widget) ? gtk_widget_get_first_child (widget)
                                                         : NULL;
       child != NULL && found == NULL; child = gtk_widget_get_next_sibling (child))
    found = find_card (child, is_wanted);
  return found;
}

static bool
is_mapped (PltFigureCard *card)
{
  return gtk_widget_get_mapped (GTK_WIDGET (card));
}

static bool
is_seen (PltFigureCard *card)
{
  return is_mapped (card) && plt_figure_card_is_in_sight (card, 0);
}

static bool
is_seen_with_focus (PltFigureCard *card)
{
  return is_seen (card) && gtk_widget_get_focus_child (GTK_WIDGET (card)) != NULL;
}

PltFigureCard *
plt_find_current_card (GtkWidget *root)
{
  return find_card (root, is_seen_with_focus) ?: find_card (root, is_seen) ?: find_card (root, is_mapped);
}

static bool
is_busy (PltFigureCard *card)
{
  const PltCardState state = plt_figure_card_get_state (card);

  return (state == PLT_CARD_BUILDING || state == PLT_CARD_IS_OUTDATED)
         && gtk_widget_get_child_visible (GTK_WIDGET (card))
         && (!gtk_widget_get_visible (GTK_WIDGET (card)) || is_seen (card));
}

bool
plt_cards_are_busy (GtkWidget *root)
{
  return find_card (root, is_busy) != NULL;
}

static void
plt_figure_card_finalize (GObject *object)
{
  g_clear_object (&PLT_FIGURE_CARD (object)->source);
  G_OBJECT_CLASS (plt_figure_card_parent_class)->finalize (object);
}

static void
plt_figure_card_class_init (PltFigureCardClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_figure_card_finalize;
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_f, 0, enlarge, NULL);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "card.add-to-figure", NULL,
                                   add_to_figure);
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_a, 0, "card.add-to-figure",
                                       NULL);
  built_signal = plt_signal_new (klass, "built");
  outdated_signal = plt_signal_new (klass, "outdated");
}

static void
plt_figure_card_init (PltFigureCard *self)
{
  self->view = PLT_PLOT_VIEW (plt_plot_view_new ());
  self->slider = g_object_new (GTK_TYPE_SCALE, "adjustment",
                               gtk_adjustment_new (0, 0, 0, 1, STEPS_PER_PAGE, 0), "round-digits",
                               0, "visible", FALSE, NULL);
  plt_set_accessible_label (self->slider, _ ("Step"));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->slider));
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  gtk_widget_add_css_class (GTK_WIDGET (self), "figure");
  plt_connect (self->slider, "value-changed", on_step_changed, self);
  plt_connect (self->view, "explored", remember, self);
  plt_connect (self->view, "painted", on_painted, self);
  g_signal_connect (self, "map", G_CALLBACK (on_mapped), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (on_painted), NULL);
}
