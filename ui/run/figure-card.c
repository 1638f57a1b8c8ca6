#include "run/figure-card.h"

#include "base/format.h"
#include "plot-view/actions.h"
#include "plot-view/plot-view.h"
#include "run/exporting.h"
#include "run/figure-request.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEPS_PER_PAGE 10
#define DRAG_STOPS 100

struct _PltFigureCard
{
  GtkBox parent_instance;

  PltPlotView *view;
  GtkRange *slider; /* NULL unless the figure has steps. */
  GPtrArray *entries;
  const PltFigureSpec *spec;
  PltItemList *items;
  PltFigureSubject shown;
};

G_DEFINE_FINAL_TYPE (PltFigureCard, plt_figure_card, GTK_TYPE_BOX)

static guint built_signal, outdated_signal;

/* The revision is 0 until every run is in memory. */
static PltFigureSubject
current_subject (PltFigureCard *self)
{
  PltFigureSubject subject = {
    .item = self->spec->per_item ? plt_item_list_get_selected_item (self->items) : 0,
    .step = self->slider != NULL ? (size_t) lround (gtk_range_get_value (self->slider)) - 1 : 0,
  };

  for (guint i = 0; i < self->entries->len; i++)
    {
      if (plt_run_entry_get_run (self->entries->pdata[i]) == NULL)
        return (PltFigureSubject){ 0 };
      subject.revision += plt_run_entry_get_revision (self->entries->pdata[i]);
    }
  return subject;
}

static void
on_built (void *card, void *data, void *figure, const GError *error)
{
  PltFigureCard *self = card;
  const PltFigureRequest *request = data;
  bool is_live = false;

  for (guint i = 0; i < self->entries->len; i++)
    is_live |= !plt_status_is_over (request->runs[i]->record->status);
  self->shown = request->subject;
  if (request->n_steps > 0)
    gtk_range_set_range (self->slider, 1, (double) request->n_steps);
  gtk_widget_set_visible (GTK_WIDGET (self), figure != NULL);
  plt_plot_view_set_figure (self->view, figure, is_live);
  g_signal_emit (self, built_signal, 0);
}

void
plt_figure_card_build (PltFigureCard *self)
{
  plt_in_background (self, plt_figure_request_build, on_built,
                     plt_figure_request_new (self->entries, self->spec, current_subject (self)),
                     plt_figure_request_free);
}

bool
plt_figure_card_is_outdated (PltFigureCard *self)
{
  const PltFigureSubject wanted = current_subject (self);

  return wanted.revision != 0
         && (wanted.revision != self->shown.revision || wanted.item != self->shown.item
             || wanted.step != self->shown.step);
}

void
plt_figure_card_export (PltFigureCard *self)
{
  g_autofree char *owner = self->entries->len > 1
                               ? g_strdup (_ ("comparison"))
                               : plt_run_entry_dup_file_stem (self->entries->pdata[0]);
  g_autofree char *stem = g_strconcat (owner, "-", self->spec->key, NULL);

  plt_export_plot (self->view, self->entries, stem);
}

/* The view leaves its top right corner free for these. */
static GtkWidget *
buttons_new (PltFigureCard *self)
{
  g_autofree char *label = g_strdup_printf (_ ("Export “%s”"), _ (self->spec->label));
  GtkWidget *export = plt_icon_button_new ("document-save-symbolic", label);
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);

  plt_connect (export, "clicked", plt_figure_card_export, self);
  gtk_widget_add_css_class (box, "corner");
  gtk_box_append (GTK_BOX (box), export);
  gtk_box_append (GTK_BOX (box), plt_plot_view_new_menu_button (self->view));
  return box;
}

static void
on_step_changed (PltFigureCard *self)
{
  g_signal_emit (self, outdated_signal, 0);
}

static void
add_slider (PltFigureCard *self)
{
  GtkWidget *slider =
      g_object_new (GTK_TYPE_SCALE, "adjustment",
                    gtk_adjustment_new (1, 1, 1, 1, STEPS_PER_PAGE, 0), "round-digits", 0, NULL);

  self->slider = GTK_RANGE (slider);
  plt_set_accessible_label (slider, _ ("Step"));
  plt_connect (slider, "value-changed", on_step_changed, self);
  gtk_box_append (GTK_BOX (self), slider);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
}

static void
on_span_dragged (PltFigureCard *self, double fraction)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "run.adjust", "(ss)", self->spec->dragged_param,
                              plt_format_exact (round (fraction * DRAG_STOPS) / DRAG_STOPS).text);
}

PltFigureCard *
plt_figure_card_new (GPtrArray *entries, const PltFigureSpec *spec, PltItemList *items)
{
  PltFigureCard *self = g_object_new (PLT_TYPE_FIGURE_CARD, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "visible", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  GtkWidget *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", self->view, "vexpand", TRUE, NULL);

  self->entries = g_ptr_array_ref (entries);
  self->spec = spec;
  g_set_object (&self->items, items);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), buttons_new (self));
  gtk_box_append (GTK_BOX (self), overlay);
  if (spec->build_step != NULL && entries->len == 1)
    add_slider (self);
  if (spec->dragged_param != NULL && entries->len == 1)
    plt_connect (self->view, "span-dragged", on_span_dragged, self);
  return self;
}

static void
plt_figure_card_dispose (GObject *object)
{
  PltFigureCard *self = PLT_FIGURE_CARD (object);

  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_clear_object (&self->items);
  G_OBJECT_CLASS (plt_figure_card_parent_class)->dispose (object);
}

static void
plt_figure_card_class_init (PltFigureCardClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_figure_card_dispose;
  built_signal = plt_signal_new (klass, "built");
  outdated_signal = plt_signal_new (klass, "outdated");
}

static void
plt_figure_card_init (PltFigureCard *self)
{
  self->view = PLT_PLOT_VIEW (plt_plot_view_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  gtk_widget_add_css_class (GTK_WIDGET (self), "figure");
}
