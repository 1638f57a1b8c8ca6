#include "history/all-runs-page.h"

#include "base/format.h"
#include "history/filter-bar.h"
#include "history/table-export.h"
#include "history/tag-button.h"
#include "widgets/columns.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define SEARCHED_AT_ONCE 2000 /* More are searched between frames. */
#define WEIGHING_DELAY_MS 100

struct _PltAllRunsPage
{
  GtkBox parent_instance;

  PltFilterBar *filters;
  GtkStack *stack;
  GtkLabel *count, *size;
  GtkWidget *export_button;
  AdwBin *tag_bin;

  PltRunStore *store;
  PltRunTable *table;
  GtkCheckButton *check_all;
  GtkSelectionModel *selection;
  GtkFilterListModel *filtered;
  bool is_counting;
  guint weighing_source;
};

G_DEFINE_FINAL_TYPE (PltAllRunsPage, plt_all_runs_page, GTK_TYPE_BOX)

static guint opened_signal, selection_changed_signal;

static gboolean
is_wanted (void *entry, void *filters)
{
  return plt_filter_bar_passes (filters, plt_run_entry_get_record (entry));
}

static bool
is_long_search (PltAllRunsPage *self)
{
  return plt_filter_bar_is_slow (self->filters)
         && g_list_model_get_n_items (plt_run_store_get_entries (self->store)) > SEARCHED_AT_ONCE;
}

static void
apply_filter (GtkWidget *page)
{
  PltAllRunsPage *self = PLT_ALL_RUNS_PAGE (gtk_widget_get_ancestor (page, PLT_TYPE_ALL_RUNS_PAGE));

  gtk_filter_list_model_set_incremental (self->filtered, is_long_search (self));
  gtk_filter_changed (gtk_filter_list_model_get_filter (self->filtered),
                      GTK_FILTER_CHANGE_DIFFERENT);
}

static void
refilter (PltAllRunsPage *self)
{
  plt_run_table_change_rows (self->table, apply_filter);
}

static void
set_columns (PltAllRunsPage *self)
{
  GListModel *entries = plt_run_store_get_entries (self->store);
  const PltKind *kind = plt_filter_bar_get_kind (self->filters);
  g_autoptr (GPtrArray) records = g_ptr_array_new ();

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      if (kind == NULL || plt_run_entry_get_record (entry)->kind == kind)
        g_ptr_array_add (records, (void *) plt_run_entry_get_record (entry));
    }
  plt_run_table_set_columns (self->table, plt_run_columns_of_history (kind, records));
}

static void
show_tags (PltAllRunsPage *self)
{
  g_auto (GStrv) tags = plt_list_tags (self->store);

  plt_filter_bar_offer_tags (self->filters, (const char *const *) tags);
  set_columns (self);
}

/* The table costs nothing until it is first looked at. */
static void
on_map (PltAllRunsPage *self)
{
  show_tags (self);
  if (gtk_filter_list_model_get_model (self->filtered) == NULL)
    gtk_filter_list_model_set_model (self->filtered, plt_run_store_get_entries (self->store));
  else
    apply_filter (GTK_WIDGET (self));
}

/* Of the selected runs, or else of all that are listed. */
static void
show_size (void *page)
{
  PltAllRunsPage *self = page;
  GListModel *rows = plt_run_table_get_sorted (self->table);
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  guint64 n_bytes = 0;

  self->weighing_source = 0;
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (rows, i);

      if (gtk_bitset_is_empty (selected) || gtk_bitset_contains (selected, i))
        n_bytes += (guint64) plt_run_entry_get_record (entry)->n_stored_bytes;
    }

  g_autofree char *text = g_format_size (n_bytes);
  gtk_label_set_text (self->size, n_bytes > 0 ? text : "");
}

static void
on_rows_changed (PltAllRunsPage *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  const guint n_selected = (guint) gtk_bitset_get_size (selected);
  const guint n_rows = g_list_model_get_n_items (plt_run_table_get_sorted (self->table));
  g_autofree char *text =
      n_selected > 0 ? g_strdup_printf (_ ("%s of %s selected"), plt_format_count (n_selected).text,
                                        plt_format_count (n_rows).text)
                     : g_strdup_printf (ngettext ("%s run", "%s runs", n_rows),
                                        plt_format_count (n_rows).text);

  gtk_label_set_text (self->count, text);
  gtk_stack_set_visible_child_name (self->stack, n_rows > 0 ? "table" : "empty");
  gtk_widget_set_sensitive (self->export_button, n_rows > 0);
  gtk_widget_set_sensitive (GTK_WIDGET (self->tag_bin), n_selected > 0);
  self->is_counting = true;
  g_object_set (self->check_all, "active", n_selected > 0, "inconsistent",
                n_selected > 0 && n_selected < n_rows, NULL);
  self->is_counting = false;
  if (self->weighing_source == 0)
    self->weighing_source = g_timeout_add_once (WEIGHING_DELAY_MS, show_size, self);
  g_signal_emit (self, selection_changed_signal, 0);
}

static void
on_all_toggled (PltAllRunsPage *self)
{
  if (!self->is_counting)
    (gtk_check_button_get_active (self->check_all)
         ? gtk_selection_model_select_all
         : gtk_selection_model_unselect_all) (self->selection);
}

static void
set_up_check (GtkListItemFactory *factory, GtkListItem *cell)
{
  gtk_list_item_set_child (cell, plt_columns_check_new (cell));
}

static void
bind_check (GtkListItemFactory *factory, GtkListItem *cell)
{
  g_autofree char *label =
      g_strdup_printf (_ ("Select run %jd"),
                       (intmax_t) plt_run_entry_get_record (gtk_list_item_get_item (cell))->id);

  plt_set_accessible_label (gtk_widget_get_first_child (gtk_list_item_get_child (cell)), label);
}

static void
on_opened (PltAllRunsPage *self, PltRunEntry *entry)
{
  g_signal_emit (self, opened_signal, 0, entry);
}

static void
export_table (PltAllRunsPage *self)
{
  plt_export_run_table (self->table, self->store, _ ("runs.csv"));
}

/* Down leads from the search to what it has found. */
static gboolean
enter_table (GtkWidget *page, GVariant *arguments, void *data)
{
  PltAllRunsPage *self = PLT_ALL_RUNS_PAGE (page);

  return plt_filter_bar_is_typing (self->filters) && plt_run_table_focus_rows (self->table);
}

static GPtrArray *
dup_selected (gpointer page)
{
  return plt_all_runs_page_dup_selected (page);
}

void
plt_all_runs_page_set_store (PltAllRunsPage *self, PltRunStore *store)
{
  GtkWidget *tags = plt_tag_button_new (store, _ ("Tag the Selected Runs"), dup_selected, self);

  self->store = store;
  plt_connect (tags, "tagged", show_tags, self);
  adw_bin_set_child (self->tag_bin, tags);
}

void
plt_all_runs_page_focus_search (PltAllRunsPage *self)
{
  plt_filter_bar_focus_search (self->filters);
}

GPtrArray *
plt_all_runs_page_dup_selected (PltAllRunsPage *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  GPtrArray *entries = g_ptr_array_new_with_free_func (g_object_unref);
  GtkBitsetIter iter;
  guint position = 0;

  for (bool has_more = gtk_bitset_iter_init_first (&iter, selected, &position); has_more;
       has_more = gtk_bitset_iter_next (&iter, &position))
    g_ptr_array_add (entries, g_list_model_get_item (G_LIST_MODEL (self->selection), position));
  return entries;
}

static void
plt_all_runs_page_dispose (GObject *object)
{
  PltAllRunsPage *self = PLT_ALL_RUNS_PAGE (object);

  if (self->filtered != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->selection, self);
      g_signal_handlers_disconnect_by_data (plt_run_table_get_sorted (self->table), self);
      gtk_filter_list_model_set_model (self->filtered, NULL);
    }
  g_clear_handle_id (&self->weighing_source, g_source_remove);
  g_clear_object (&self->filtered);
  G_OBJECT_CLASS (plt_all_runs_page_parent_class)->dispose (object);
}

static void
plt_all_runs_page_class_init (PltAllRunsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_all_runs_page_dispose;
  opened_signal = plt_signal_new_with (klass, "opened", PLT_TYPE_RUN_ENTRY);
  selection_changed_signal = plt_signal_new (klass, "selection-changed");

  g_type_ensure (PLT_TYPE_FILTER_BAR);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("all-runs-page"));
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, filters);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, count);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, size);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, export_button);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, tag_bin);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
  gtk_widget_class_bind_template_callback (widget_class, set_columns);
  gtk_widget_class_bind_template_callback (widget_class, on_map);
  gtk_widget_class_bind_template_callback (widget_class, export_table);
}

static void
plt_all_runs_page_init (PltAllRunsPage *self)
{
  GtkListItemFactory *checks = gtk_signal_list_item_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  plt_capture_keys (GTK_WIDGET (self), "Down", enter_table, NULL);
  g_signal_connect (checks, "setup", G_CALLBACK (set_up_check), NULL);
  g_signal_connect (checks, "bind", G_CALLBACK (bind_check), NULL);
  self->check_all = GTK_CHECK_BUTTON (gtk_check_button_new ());
  self->table = plt_run_table_new (checks, GTK_WIDGET (self->check_all), true);
  self->selection = plt_run_table_get_selection (self->table);
  self->filtered = gtk_filter_list_model_new (
      NULL, GTK_FILTER (gtk_custom_filter_new (is_wanted, self->filters, NULL)));
  plt_label_icon_button (GTK_WIDGET (self->check_all), _ ("Select All Runs"));
  plt_run_table_set_entries (self->table, G_LIST_MODEL (self->filtered));
  gtk_stack_add_named (self->stack, GTK_WIDGET (self->table), "table");
  plt_connect (self->check_all, "toggled", on_all_toggled, self);
  plt_connect (self->table, "opened", on_opened, self);
  plt_connect (self->selection, "items-changed", on_rows_changed, self);
  plt_connect (self->selection, "selection-changed", on_rows_changed, self);
  plt_connect (plt_run_table_get_sorted (self->table), "items-changed", on_rows_changed, self);
  on_rows_changed (self);
}
