#include "compare/compare-page.h"

#include "compare/compare-layout.h"
#include "compare/compare-pane.h"
#include "compare/compare-table.h"
#include "figures/run-words.h"
#include "history/table-export.h"
#include "history/tag-button.h"
#include "widgets/note.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

struct _PltComparePage
{
  GtkBox parent_instance;

  GtkLabel *subject, *facts;
  GtkWidget *buttons, *stop, *best;
  AdwBin *tag_bin;
  GtkMenuButton *menu;
  GMenuModel *sweep_items;
  PltNote *warning;
  GtkScrolledWindow *scroller;

  PltRunStore *store;
  GPtrArray *entries;
  PltSweepEntry *sweep;
  PltCompared *compared; /* NULL, as the rest are, until the memory has been recalled. */
  PltCompareSource *source;
  PltRunTable *table;
};

G_DEFINE_FINAL_TYPE (PltComparePage, plt_compare_page, GTK_TYPE_BOX)

static void
open_run (PltComparePage *self, PltRunEntry *entry)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-run", "x",
                              plt_run_entry_get_record (entry)->id);
}

static void
open_best (PltComparePage *self)
{
  open_run (self, self->entries->pdata[plt_compared_get_ranking (self->compared)->winner]);
}

static void
stop_all (PltComparePage *self)
{
  plt_run_store_stop_all (self->store, self->entries);
}

/* The best is always said to be so by one measure, since the lowest error need not be the best fit.
 */
static void
append_best (PltComparePage *self, GString *text)
{
  const PltRanking *ranking = plt_compared_get_ranking (self->compared);

  if (ranking->metric == NULL)
    return;

  const PltRecord *best = plt_run_entry_get_record (self->entries->pdata[ranking->winner]);
  g_autofree char *value = plt_word_metric (best, ranking->metric);
  g_string_append (text, " · ");
  g_string_append_printf (text, _ ("Best: run %jd (%s %s)"), (intmax_t) best->id,
                          _ (ranking->metric->label), value);
}

static void
show_heading (PltComparePage *self)
{
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (self->entries);
  const PltRecord *first = records->pdata[0];
  g_autoptr (GPtrArray) caveats = plt_comparison_caveats (records);
  g_autofree char *warning = plt_word_messages (caveats, first->params);
  const PltTally tally = plt_run_entries_tally (self->entries);
  const char *css_class = NULL;
  g_autofree char *state = plt_word_tally (&tally, &css_class);
  g_autofree char *subject = self->sweep != NULL ? plt_sweep_entry_dup_subject (self->sweep)
                                                 : g_strdup (_ (first->kind->label));
  g_autoptr (GString) facts = g_string_new (NULL);

  if (tally.n_over < tally.n_runs)
    g_string_printf (facts, _ ("%zu of %zu runs done"), tally.n_over, tally.n_runs);
  else
    g_string_printf (facts, ngettext ("%zu run · %s", "%zu runs · %s", tally.n_runs), tally.n_runs,
                     state ?: plt_status_label (PLT_STATUS_FINISHED));
  append_best (self, facts);
  gtk_label_set_text (self->subject, subject);
  gtk_label_set_text (self->facts, facts->str);
  gtk_widget_set_visible (self->stop, tally.n_live > 0);
  gtk_widget_set_visible (self->best, plt_compared_get_ranking (self->compared)->metric != NULL);
  plt_note_set (self->warning, PLT_TONE_WARNING, warning);
}

static GPtrArray *
dup_shown (gpointer page)
{
  PltComparePage *self = page;
  GPtrArray *shown = g_ptr_array_new ();

  for (guint i = 0; i < self->entries->len; i++)
    if (plt_compared_is_shown (self->compared, i))
      g_ptr_array_add (shown, self->entries->pdata[i]);
  return shown;
}

static void
offer_tags (PltComparePage *self)
{
  gtk_widget_set_sensitive (GTK_WIDGET (self->tag_bin),
                            plt_compared_count_shown (self->compared) > 0);
}

static void
export_table (GSimpleAction *action, GVariant *parameter, void *page)
{
  plt_export_run_table (PLT_COMPARE_PAGE (page)->table, PLT_COMPARE_PAGE (page)->store,
                        _ ("comparison.csv"));
}

static void
change_columns (GSimpleAction *action, GVariant *shows_all, void *page)
{
  g_simple_action_set_state (action, shows_all);
  plt_compared_choose (PLT_COMPARE_PAGE (page)->compared, "columns",
                       g_variant_get_boolean (shows_all) ? "all" : "");
}

static void
add_actions (PltComparePage *self)
{
  const bool shows_all =
      g_strcmp0 (plt_compared_get_choice (self->compared, "columns"), "all") == 0;
  const GActionEntry actions[] = {
    { .name = "export-table", .activate = export_table },
    { .name = "all-columns",
      .state = shows_all ? "true" : "false",
      .change_state = change_columns },
  };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), actions, G_N_ELEMENTS (actions), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "comparison", G_ACTION_GROUP (group));
  if (self->sweep != NULL)
    g_menu_append_section (G_MENU (gtk_menu_button_get_menu_model (self->menu)), NULL,
                           self->sweep_items);
}

static void
fill (void *page, PltCompareMemory *memory)
{
  PltComparePage *self = page;

  self->compared = plt_compared_new (self->store, self->entries, memory);
  self->source = plt_compare_source_new (self->compared);
  self->table = plt_compare_table_new (self->compared);
  gtk_scrolled_window_set_child (
      self->scroller,
      plt_compare_layout_new (self->table, plt_compare_pane_new (self->source, true),
                              plt_compare_pane_new (self->source, false)));
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_scrolled_window_get_child (self->scroller)),
                                    TRUE);
  adw_bin_set_child (self->tag_bin,
                     plt_tag_button_new (self->store, _ ("Tag the Checked Runs"), dup_shown, self));
  add_actions (self);
  plt_connect (self->compared, "results-changed", show_heading, self);
  plt_connect (self->compared, "choice-changed", offer_tags, self);
  plt_connect (self->table, "opened", open_run, self);
  plt_connect (self->source, "opened", open_run, self);
  show_heading (self);
  offer_tags (self);
  gtk_widget_show (self->buttons);
}

GtkWidget *
plt_compare_page_new (PltRunStore *store, GPtrArray *entries)
{
  PltComparePage *self = g_object_new (PLT_TYPE_COMPARE_PAGE, NULL);
  PltSweepEntry *sweep = plt_outline_find_sweep (
      plt_run_store_get_outline (store), plt_run_entry_get_record (entries->pdata[0])->sweep);

  self->store = store;
  self->entries = g_ptr_array_ref (entries);
  if (sweep != NULL && plt_sweep_entry_has_just (sweep, entries))
    self->sweep = sweep;
  plt_compare_memory_recall (store, entries, self->sweep, fill, self);
  return GTK_WIDGET (self);
}

PltSweepEntry *
plt_compare_page_get_sweep (PltComparePage *self)
{
  return self->sweep;
}

static void
leave_box (void *page)
{
  g_autoptr (GtkWidget) self = page;

  if (gtk_widget_get_parent (self) != NULL)
    gtk_box_remove (GTK_BOX (gtk_widget_get_parent (self)), self);
}

static void
leave_box_soon (GtkWidget *part)
{
  g_timeout_add_once (0, leave_box,
                      g_object_ref (gtk_widget_get_ancestor (part, PLT_TYPE_COMPARE_PAGE)));
}

void
plt_compare_page_dismiss (PltComparePage *self)
{
  if (self->table != NULL)
    {
      plt_compare_source_abandon (self->source);
      plt_run_table_change_rows (self->table, leave_box_soon);
    }
  else
    leave_box_soon (GTK_WIDGET (self));
  gtk_widget_hide (GTK_WIDGET (self));
}

static void
plt_compare_page_finalize (GObject *object)
{
  PltComparePage *self = PLT_COMPARE_PAGE (object);

  if (self->source != NULL)
    plt_compare_source_abandon (self->source);
  g_clear_object (&self->source);
  g_clear_object (&self->compared);
  g_ptr_array_unref (self->entries);
  G_OBJECT_CLASS (plt_compare_page_parent_class)->finalize (object);
}

static void
plt_compare_page_class_init (PltComparePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_compare_page_finalize;
  g_type_ensure (PLT_TYPE_NOTE);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("compare-page"));
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, subject);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, facts);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, buttons);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, stop);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, best);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, tag_bin);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, menu);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, sweep_items);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, warning);
  gtk_widget_class_bind_template_child (widget_class, PltComparePage, scroller);
  gtk_widget_class_bind_template_callback (widget_class, stop_all);
  gtk_widget_class_bind_template_callback (widget_class, open_best);
}

static void
plt_compare_page_init (PltComparePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  plt_label_menu_button (self->menu, _ ("Comparison Menu"), NULL);
}
