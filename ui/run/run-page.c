#include "run/run-page.h"

#include "run/adjust-bar.h"
#include "run/run-details.h"
#include "run/run-summary.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltRunPage
{
  GtkBox parent_instance;

  GtkLabel *name, *status;
  GtkButton *star;
  GtkProgressBar *progress;
  AdwViewStack *stack;
  AdwBin *overview, *results, *details;

  PltAdjustBar *adjust_bar;

  PltRunStore *store;
  PltRunEntry *entry;
  PltItemList *items; /* Or NULL. */
  GSignalGroup *entry_signals;
};

G_DEFINE_FINAL_TYPE (PltRunPage, plt_run_page, GTK_TYPE_BOX)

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

static GtkWidget *
overview_new (PltRunPage *self)
{
  PltFigurePage *overview = plt_figure_page_new (self->entry, PLT_PAGE_OVERVIEW, self->items);

  self->adjust_bar = plt_adjust_bar_new (self->store, self->entry);
  plt_figure_page_prepend (overview, GTK_WIDGET (self->adjust_bar));
  plt_figure_page_prepend (overview, plt_run_summary_new (self->entry));
  return GTK_WIDGET (overview);
}

/* The other pages wait until they are turned to, so that a run opens quickly. */
static void
fill_turned_page (PltRunPage *self)
{
  AdwBin *bin = ADW_BIN (adw_view_stack_get_visible_child (self->stack));

  if (self->entry == NULL || adw_bin_get_child (bin) != NULL)
    return;
  if (bin == self->results)
    adw_bin_set_child (
        bin, GTK_WIDGET (plt_figure_page_new (self->entry, PLT_PAGE_RESULTS, self->items)));
  else
    adw_bin_set_child (bin, plt_run_details_new (self->entry));
}

static void
adjust (GtkWidget *page, const char *action, GVariant *setting)
{
  const char *key = NULL, *text = NULL;

  g_variant_get (setting, "(&s&s)", &key, &text);
  plt_adjust_bar_set (PLT_RUN_PAGE (page)->adjust_bar, key, text);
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
  adw_bin_set_child (self->overview, NULL);
  adw_bin_set_child (self->results, NULL);
  adw_bin_set_child (self->details, NULL);
  g_clear_object (&self->items);
  g_clear_pointer (&self->entry, plt_run_entry_release);
  g_signal_group_set_target (self->entry_signals, entry);
  if (entry == NULL)
    return;
  self->entry = plt_run_entry_hold (entry);
  self->items = plt_item_list_new (entry);
  adw_bin_set_child (self->overview, overview_new (self));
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

PltFigurePage *
plt_run_page_get_figures (PltRunPage *self)
{
  GtkWidget *page = adw_bin_get_child (ADW_BIN (adw_view_stack_get_visible_child (self->stack)));

  return PLT_IS_FIGURE_PAGE (page) ? PLT_FIGURE_PAGE (page) : NULL;
}

static void
plt_run_page_dispose (GObject *object)
{
  PltRunPage *self = PLT_RUN_PAGE (object);

  g_clear_object (&self->entry_signals);
  g_clear_object (&self->items);
  g_clear_pointer (&self->entry, plt_run_entry_release);
  G_OBJECT_CLASS (plt_run_page_parent_class)->dispose (object);
}

static void
plt_run_page_class_init (PltRunPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_run_page_dispose;
  gtk_widget_class_install_action (widget_class, "run.adjust", "(ss)", adjust);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("run-page"));
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, name);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, status);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, star);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, progress);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, overview);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, results);
  gtk_widget_class_bind_template_child (widget_class, PltRunPage, details);
  gtk_widget_class_bind_template_callback (widget_class, toggle_star);
}

static void
plt_run_page_init (PltRunPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->entry_signals = g_signal_group_new (PLT_TYPE_RUN_ENTRY);
  g_signal_group_connect_swapped (self->entry_signals, "changed", G_CALLBACK (show_status), self);
  plt_connect (self->stack, "notify::visible-child", fill_turned_page, self);
}
