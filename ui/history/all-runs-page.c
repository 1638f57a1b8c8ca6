#include "history/all-runs-page.h"

#include "history/run-columns.h"
#include "widgets/gradual-list.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define SEARCHED_AT_ONCE 2000 /* More are searched between frames. */

/* The positions in the list of statuses; those of PltStatus follow. */
enum
{
  ANY_STATUS,
  STARRED,
  FIRST_STATUS
};

struct _PltAllRunsPage
{
  GtkBox parent_instance;

  GtkEditable *search;
  GtkDropDown *kinds, *statuses;
  GtkStack *stack;
  GtkColumnView *view;
  GtkSelectionModel *selection;
  GtkSliceListModel *slice;
  GtkSortListModel *sorted;
  GtkFilterListModel *filtered;
  GtkCustomFilter *filter;
  GtkLabel *count;

  GListModel *entries;
  GStrv words; /* Of the search, case-folded. */
};

G_DEFINE_FINAL_TYPE (PltAllRunsPage, plt_all_runs_page, GTK_TYPE_BOX)

static guint opened_signal, selection_changed_signal;

static const PltKind *
wanted_kind (PltAllRunsPage *self)
{
  const guint position = gtk_drop_down_get_selected (self->kinds);

  return position > 0 ? plt_kinds ()[position - 1] : NULL;
}

/* Returns: (transfer full): all that a search looks in, case-folded. */
static char *
searched_text (const PltRecord *record)
{
  g_autofree char *command = plt_record_command (record);
  g_autofree char *text = g_strjoin (" ", record->name, command, record->notes, NULL);

  return g_utf8_casefold (text, -1);
}

static gboolean
is_wanted (void *entry, void *page)
{
  PltAllRunsPage *self = page;
  const PltRecord *record = plt_run_entry_get_record (entry);
  const guint status = gtk_drop_down_get_selected (self->statuses);

  if ((wanted_kind (self) != NULL && record->kind != wanted_kind (self))
      || (status == STARRED && !record->starred)
      || (status >= FIRST_STATUS && record->status != status - FIRST_STATUS))
    return FALSE;
  if (self->words[0] == NULL)
    return TRUE;

  g_autofree char *text = searched_text (record);
  for (char **word = self->words; *word != NULL; word++)
    if (strstr (text, *word) == NULL)
      return FALSE;
  return TRUE;
}

static bool
is_long_search (PltAllRunsPage *self)
{
  return *gtk_editable_get_text (self->search) != '\0'
         && g_list_model_get_n_items (self->entries) > SEARCHED_AT_ONCE;
}

static void
apply_filter (GtkWidget *page)
{
  PltAllRunsPage *self = PLT_ALL_RUNS_PAGE (page);
  g_autofree char *folded = g_utf8_casefold (gtk_editable_get_text (self->search), -1);

  g_strfreev (self->words);
  self->words = g_strsplit (folded, " ", -1);
  gtk_filter_list_model_set_incremental (self->filtered, is_long_search (self));
  gtk_filter_changed (GTK_FILTER (self->filter), GTK_FILTER_CHANGE_DIFFERENT);
}

/* A search between frames begins by emptying the table. */
static void
refilter (PltAllRunsPage *self)
{
  if (is_long_search (self))
    plt_feed_thin (GTK_WIDGET (self), apply_filter);
  else
    apply_filter (GTK_WIDGET (self));
}

/* A kind's columns cannot show another kind's runs, so the table is empty while they change. */
static void
set_columns (PltAllRunsPage *self)
{
  gtk_filter_list_model_set_model (self->filtered, NULL);
  plt_set_run_columns (self->view, wanted_kind (self), self->entries);
  gtk_filter_list_model_set_model (self->filtered, self->entries);
}

/* The table costs nothing until it is first looked at. */
static void
on_map (PltAllRunsPage *self)
{
  if (gtk_filter_list_model_get_model (self->filtered) == NULL || wanted_kind (self) != NULL)
    set_columns (self);
  else
    refilter (self);
}

static void
on_rows_changed (PltAllRunsPage *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  const guint n_selected = (guint) gtk_bitset_get_size (selected);
  const guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (self->selection));
  g_autofree char *text = n_selected > 0
                              ? g_strdup_printf (_ ("%u of %u selected"), n_selected, n_rows)
                              : g_strdup_printf (ngettext ("%u run", "%u runs", n_rows), n_rows);

  gtk_label_set_text (self->count, text);
  gtk_stack_set_visible_child_name (self->stack, n_rows > 0 ? "table" : "empty");
  g_signal_emit (self, selection_changed_signal, 0);
}

static void
on_activated (PltAllRunsPage *self, guint position)
{
  g_autoptr (PltRunEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  g_signal_emit (self, opened_signal, 0, entry);
}

/* Down leads from the search to what it has found. */
static gboolean
enter_table (GtkWidget *page, GVariant *arguments, void *data)
{
  PltAllRunsPage *self = PLT_ALL_RUNS_PAGE (page);
  GtkWidget *rows = gtk_widget_get_last_child (GTK_WIDGET (self->view));

  return gtk_widget_get_focus_child (GTK_WIDGET (self->search)) != NULL
         && gtk_widget_child_focus (rows, GTK_DIR_TAB_FORWARD);
}

void
plt_all_runs_page_set_entries (PltAllRunsPage *self, GListModel *entries)
{
  self->entries = entries;
}

void
plt_all_runs_page_focus_search (PltAllRunsPage *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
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
plt_all_runs_page_finalize (GObject *object)
{
  g_strfreev (PLT_ALL_RUNS_PAGE (object)->words);
  G_OBJECT_CLASS (plt_all_runs_page_parent_class)->finalize (object);
}

static void
plt_all_runs_page_class_init (PltAllRunsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_all_runs_page_finalize;
  opened_signal = plt_signal_new_with (klass, "opened", PLT_TYPE_RUN_ENTRY);
  selection_changed_signal = plt_signal_new (klass, "selection-changed");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, enter_table, NULL);

  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("all-runs-page"));
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, search);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, kinds);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, statuses);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, view);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, selection);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, slice);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, sorted);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, filtered);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, filter);
  gtk_widget_class_bind_template_child (widget_class, PltAllRunsPage, count);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
  gtk_widget_class_bind_template_callback (widget_class, set_columns);
  gtk_widget_class_bind_template_callback (widget_class, on_map);
  gtk_widget_class_bind_template_callback (widget_class, on_rows_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
add_choice (GtkDropDown *menu, const char *label)
{
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (menu)), label);
}

static void
plt_all_runs_page_init (PltAllRunsPage *self)
{
  self->words = g_new0 (char *, 1);
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    add_choice (self->kinds, _ ((*kind)->label));
  for (PltStatus status = 0; status < PLT_N_STATUSES; status++)
    add_choice (self->statuses, plt_status_label (status));
  plt_feed_gradually (GTK_WIDGET (self), self->slice);
  gtk_custom_filter_set_filter_func (self->filter, is_wanted, self, NULL);
  gtk_sort_list_model_set_sorter (self->sorted, gtk_column_view_get_sorter (self->view));
}
