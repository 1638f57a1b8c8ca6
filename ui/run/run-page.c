#include "run/run-page.h"

#include "explore/explore-page.h"
#include "explore/gallery.h"
#include "history/run-links.h"
#include "run/adjust-bar.h"
#include "run/headline.h"
#include "run/run-details.h"
#include "run/run-summary.h"
#include "widgets/spread-box.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltRunPage
{
  GtkBox parent_instance;

  GtkLabel *name, *status;
  GtkButton *star;
  GtkProgressBar *progress;
  AdwViewStack *stack;
  AdwBin *headline, *explore, *figures, *details;

  PltAdjustBar *adjust_bar;

  PltRunStore *store;
  PltRunEntry *entry;
  PltExploration *exploration;
  GSignalGroup *entry_signals;
};

G_DEFINE_FINAL_TYPE (PltRunPage, plt_run_page, GTK_TYPE_BOX)

static guint leaving_signal, arrived_signal;

static void
show_status (PltRunPage *self)
{
  const PltRecord *record = plt_run_entry_get_record (self->entry);
  const PltProgress *progress = &record->progress;
  g_autofree char *status = plt_record_status_line (record);

  gtk_label_set_text (self->name, record->name);
  gtk_label_set_text (self->status, status);
  gtk_button_set_icon_name (self->star,
                            record->starred ? "starred-symbolic" : "non-starred-symbolic");
  plt_label_icon_button (GTK_WIDGET (self->star),
                         record->starred ? _ ("Remove Star") : _ ("Add Star"));
  gtk_widget_set_child_visible (GTK_WIDGET (self->progress),
                                record->status == PLT_STATUS_RUNNING && !progress->is_following);
  gtk_progress_bar_set_fraction (
      self->progress, progress->total > 0 ? (double) progress->done / (double) progress->total : 0);
}

static void
on_adjusted (PltRunPage *self, const char *const *setting)
{
  plt_adjust_bar_set (self->adjust_bar, setting[0], setting[1]);
}

static PltFigureSource *
source_new (PltRunPage *self, PltFigureScope scope)
{
  PltFigureSource *source = plt_run_figures_new (self->exploration, scope);

  plt_connect (source, "adjusted", on_adjusted, self);
  return source;
}

static GtkWidget *
explore_page_new (PltRunPage *self)
{
  g_autoptr (PltFigureSource) source = source_new (self, PLT_FIGURES_OF_PICKS);

  self->adjust_bar = plt_adjust_bar_new (self->store, self->entry);
  return plt_explore_page_new (self->exploration, source, plt_run_summary_new (self->entry),
                               GTK_WIDGET (self->adjust_bar));
}

static GtkWidget *
details_page_new (PltRunPage *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *details = plt_run_details_new (self->entry);

  gtk_widget_set_vexpand (details, TRUE);
  gtk_box_append (GTK_BOX (box), plt_run_links_new (self->store, self->entry));
  gtk_box_append (GTK_BOX (box), details);
  return box;
}

/* The other pages wait until they are turned to, so that a run opens quickly. */
static void
fill_turned_page (PltRunPage *self)
{
  AdwBin *bin = ADW_BIN (adw_view_stack_get_visible_child (self->stack));

  if (self->entry == NULL || adw_bin_get_child (bin) != NULL)
    return;

  g_autoptr (PltFigureSource) source = source_new (self, PLT_FIGURES_AS_WRITTEN);
  adw_bin_set_child (bin, bin == self->figures ? plt_gallery_new (self->exploration, source)
                                               : details_page_new (self));
}

static void
on_page_turned (PltRunPage *self)
{
  fill_turned_page (self);
  g_signal_emit (self, arrived_signal, 0);
}

static void
on_leaving (PltRunPage *self)
{
  g_signal_emit (self, leaving_signal, 0);
}

/* A link leads to the plots of what it picked. */
static void
on_link_followed (PltRunPage *self)
{
  adw_view_stack_set_visible_child (self->stack, GTK_WIDGET (self->explore));
  g_signal_emit (self, arrived_signal, 0);
}

static void
toggle_star (PltRunPage *self)
{
  const PltRecord *record = plt_run_entry_get_record (self->entry);

  plt_run_entry_annotate (self->entry, record->name, record->notes, !record->starred);
}

void
plt_run_page_set_store (PltRunPage *self, PltRunStore *store)
{
  self->store = store;
}

void
plt_run_page_set_entry (PltRunPage *self, PltRunEntry *entry)
{
  if (entry == self->entry)
    return;
  if (self->exploration != NULL)
    plt_exploration_save (self->exploration);
  adw_bin_set_child (self->headline, NULL);
  adw_bin_set_child (self->explore, NULL);
  adw_bin_set_child (self->figures, NULL);
  adw_bin_set_child (self->details, NULL);
  g_clear_object (&self->exploration);
  g_clear_pointer (&self->entry, plt_run_entry_release);
  g_signal_group_set_target (self->entry_signals, entry);
  if (entry == NULL)
    return;
  self->entry = plt_run_entry_hold (entry);
  self->exploration = plt_exploration_new (entry);
  plt_connect (self->exploration, "leaving", on_leaving, self);
  plt_connect (self->exploration, "arrived", on_link_followed, self);
  adw_bin_set_child (self->headline, plt_headline_new (self->exploration));
  adw_bin_set_child (self->explore, explore_page_new (self));
  fill_turned_page (self);
  show_status (self);
}

PltRunEntry *
plt_run_page_get_entry (PltRunPage *self)
{
  return self->entry;
}

AdwViewStack *
plt_run_page_get_stack (PltRunPage *self)
{
  return self->stack;
}

PltExploration *
plt_run_page_get_exploration (PltRunPage *self)
{
  return self->exploration;
}

bool
plt_run_page_focus_search (PltRunPage *self)
{
  if (self->entry == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return false;
  adw_view_stack_set_visible_child (self->stack, GTK_WIDGET (self->explore));
  return plt_explore_page_focus_search (PLT_EXPLORE_PAGE (adw_bin_get_child (self->explore)));
}

static void
plt_run_page_dispose (GObject *object)
{
  PltRunPage *self = PLT_RUN_PAGE (object);

  g_clear_object (&self->entry_signals);
  g_clear_object (&self->exploration);
  g_clear_pointer (&self->entry, plt_run_entry_release);
  G_OBJECT_CLASS (plt_run_page_parent_class)->dispose (object);
}

static void
plt_run_page_class_init (PltRunPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_run_page_dispose;
  leaving_signal = plt_signal_new (klass, "leaving");
  arrived_signal = plt_signal_new (klass, "arrived");

  g_type_ensure (PLT_TYPE_SPREAD_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("run-page"));
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, name);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, status);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, star);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, progress);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, headline);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, explore);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, figures);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, details);
  gtk_widget_class_bind_template_callback (widget_class, toggle_star);
}

static void
plt_run_page_init (PltRunPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->entry_signals = g_signal_group_new (PLT_TYPE_RUN_ENTRY);
  g_signal_group_connect_swapped (self->entry_signals, "changed", G_CALLBACK (show_status), self);
  plt_connect (self->stack, "notify::visible-child", on_page_turned, self);
}
