#include "history/run-table.h"

#include "figures/run-words.h"
#include "figures/sweep.h"
#include "widgets/columns.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDEST_TEXT_CHARS 48
#define WIDEST_HEADING_CHARS 13 /* Of one of its two lines. */

struct _PltRunTable
{
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkSortListModel *sorted;
  GArray *columns;         /* The view's, after that of the check boxes. */
  GArray *next_columns;    /* Wait for the rows to be dropped; or NULL. */
  PltFeedFunc next_change; /* So does this. */
  GHashTable *cells;       /* Each label that is bound, to its entry. */

  char *sort_name; /* Or NULL. */
  bool is_descending;
  bool is_rebuilding;
};

G_DEFINE_FINAL_TYPE (PltRunTable, plt_run_table, ADW_TYPE_BIN)

static guint opened_signal, sorted_signal;

/* What the handlers of one column know. */
typedef struct
{
  PltRunTable *table;
  guint index;
} Place;

static const PltRunColumn *
column_at (const Place *place)
{
  return &g_array_index (place->table->columns, PltRunColumn, place->index);
}

/* A parameter and a metric may have one key. */
static char *
name_column (const PltRunColumn *column)
{
  return g_strconcat (column->param != NULL ? "parameter:" : "", column->key, NULL);
}

static int
compare_entries (const void *a, const void *b, void *place)
{
  PltRunTable *self = ((const Place *) place)->table;
  const PltRunColumn *column = column_at (place);
  const PltRecord *first = plt_run_entry_get_record ((PltRunEntry *) a);
  const PltRecord *second = plt_run_entry_get_record ((PltRunEntry *) b);

  if (column->number != NULL)
    {
      const double x = column->number (first, column), y = column->number (second, column);
      const int missing_last = (!!isnan (x) - !!isnan (y)) * (self->is_descending ? -1 : 1);

      return isnan (x) || isnan (y) ? missing_last : (x > y) - (x < y);
    }

  g_autofree char *x = column->text (first, column);
  g_autofree char *y = column->text (second, column);
  return gtk_ordering_from_cmpfunc (strverscmp (x ?: "", y ?: ""));
}

static void
on_sorter_changed (PltRunTable *self)
{
  if (self->is_rebuilding)
    return;

  GtkColumnViewColumn *sorted =
      plt_columns_find_sorted (gtk_column_view_get_sorter (self->view), &self->is_descending);
  g_free (self->sort_name);
  self->sort_name = sorted != NULL
                        ? name_column (column_at (g_object_get_data (G_OBJECT (sorted), "place")))
                        : NULL;
  g_signal_emit (self, sorted_signal, 0);
}

/* GTK would follow the top row to its new place. */
static void
on_reordered (PltRunTable *self)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  if (g_list_model_get_n_items (G_LIST_MODEL (self->sorted)) > 0
      && (!self->is_rebuilding || gtk_adjustment_get_value (scroll) == 0))
    gtk_widget_activate_action (plt_columns_get_rows (self->view), "list.scroll-to-item", "u", 0);
}

static void
fill_cell (void *label, void *entry)
{
  const PltRunColumn *column = column_at (g_object_get_data (label, "place"));
  const PltRecord *record = plt_run_entry_get_record (entry);
  g_autofree char *text = column->text (record, column);
  const bool is_best =
      column->metric != NULL && plt_comparison_result (record, column->metric) == column->best;

  if (!g_str_equal (gtk_label_get_text (label), text ?: ""))
    plt_label_set_cell (label, text ?: "");
  if (is_best == gtk_widget_has_css_class (label, "best"))
    return;
  plt_set_css_class (label, "best", is_best);
  gtk_widget_set_tooltip_text (label, is_best ? _ ("Best") : NULL);
  gtk_accessible_update_property (label, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  is_best ? _ ("Best") : "", -1);
}

static void
set_up_cell (Place *place, GtkListItem *cell)
{
  GtkLabel *label = plt_label_new (NULL, "numeric");

  if (column_at (place)->number != NULL)
    gtk_widget_set_halign (GTK_WIDGET (label), GTK_ALIGN_END);
  else if (column_at (place)->is_long)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", WIDEST_TEXT_CHARS,
                  "single-line-mode", TRUE, NULL);
  g_object_set_data (G_OBJECT (label), "place", place);
  gtk_list_item_set_child (cell, GTK_WIDGET (label));
}

static void
bind_cell (const Place *place, GtkListItem *cell)
{
  GtkWidget *label = gtk_list_item_get_child (cell);

  g_hash_table_insert (place->table->cells, label, gtk_list_item_get_item (cell));
  plt_connect (gtk_list_item_get_item (cell), "changed", fill_cell, label);
  if (place->index == 0)
    {
      g_autofree char *name =
          plt_word_numbered_name (plt_run_entry_get_record (gtk_list_item_get_item (cell)));

      plt_columns_name_row (cell, name);
    }
  fill_cell (label, gtk_list_item_get_item (cell));
}

static void
unbind_cell (const Place *place, GtkListItem *cell)
{
  g_hash_table_remove (place->table->cells, gtk_list_item_get_child (cell));
  g_signal_handlers_disconnect_by_data (gtk_list_item_get_item (cell),
                                        gtk_list_item_get_child (cell));
}

/* Breaks a long heading at the space nearest its middle, so that more columns fit. */
static void
break_heading (char *heading)
{
  const ptrdiff_t middle = (ptrdiff_t) strlen (heading) / 2;
  char *nearest = NULL;

  for (char *space = strchr (heading, ' '); space != NULL; space = strchr (space + 1, ' '))
    if (nearest == NULL || ABS (space - heading - middle) < ABS (nearest - heading - middle))
      nearest = space;
  if (nearest != NULL && g_utf8_strlen (heading, -1) > WIDEST_HEADING_CHARS)
    *nearest = '\n';
}

static void
add_column (PltRunTable *self, guint index)
{
  Place *place = g_memdup2 ((&(Place){ self, index }), sizeof *place);
  const PltRunColumn *column = column_at (place);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *heading = column->metric != NULL ? plt_word_result_title (column->metric)
                                                    : g_strdup (_ (column->heading));

  break_heading (heading);
  g_object_set_data_full (G_OBJECT (factory), "place", place, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (set_up_cell), place);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell), place);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cell), place);

  GtkColumnViewColumn *added =
      plt_columns_append (self->view, heading, factory, column->number != NULL);
  g_object_set_data (G_OBJECT (added), "place", place);
  plt_columns_let_last_sort (self->view, compare_entries, place);
  gtk_column_view_column_set_expand (added, index > 0);
  gtk_column_view_column_set_visible (added, !column->is_hidden);

  GtkWidget *box = gtk_widget_get_first_child (plt_columns_get_last_heading (self->view));
  gtk_widget_set_valign (box, GTK_ALIGN_END);
}

static void
apply_sort (PltRunTable *self)
{
  g_autoptr (GtkColumnViewColumn) found = NULL;

  for (guint i = 0; i < self->columns->len && found == NULL; i++)
    {
      g_autofree char *name = name_column (&g_array_index (self->columns, PltRunColumn, i));

      if (g_strcmp0 (name, self->sort_name) == 0)
        found = g_list_model_get_item (gtk_column_view_get_columns (self->view), i + 1);
    }
  self->is_rebuilding = true;
  gtk_column_view_sort_by_column (self->view, found,
                                  self->is_descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->is_rebuilding = false;
}

static void
rebuild_columns (PltRunTable *self)
{
  self->is_rebuilding = true;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  plt_columns_trim (self->view);
  g_array_unref (self->columns);
  self->columns = g_steal_pointer (&self->next_columns);
  for (guint i = 0; i < self->columns->len; i++)
    add_column (self, i);
  apply_sort (self);
}

static void
make_changes (GtkWidget *table)
{
  PltRunTable *self = PLT_RUN_TABLE (table);
  const PltFeedFunc change = self->next_change;

  self->next_change = NULL;
  if (self->next_columns != NULL)
    rebuild_columns (self);
  if (change != NULL)
    change (table);
}

static void
make_changes_when_thin (PltRunTable *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self))
      && g_list_model_get_n_items (G_LIST_MODEL (plt_run_table_get_selection (self))) > 0)
    plt_feed_thin (GTK_WIDGET (self), make_changes);
  else
    make_changes (GTK_WIDGET (self));
}

void
plt_run_table_change_rows (PltRunTable *self, PltFeedFunc change)
{
  self->next_change = change;
  make_changes_when_thin (self);
}

static bool
have_same_headings (const GArray *a, const GArray *b)
{
  bool are_same = a->len == b->len;

  for (guint i = 0; i < a->len && are_same; i++)
    {
      const PltRunColumn *first = &g_array_index (a, PltRunColumn, i),
                         *second = &g_array_index (b, PltRunColumn, i);

      are_same = first->text == second->text && first->number == second->number
                 && first->metric == second->metric && first->param == second->param
                 && first->is_hidden == second->is_hidden;
    }
  return are_same;
}

static void
refill_cell (void *label, void *entry, void *unused)
{
  fill_cell (label, entry);
}

void
plt_run_table_set_columns (PltRunTable *self, GArray *columns)
{
  g_clear_pointer (&self->next_columns, g_array_unref);
  if (have_same_headings (self->columns, columns))
    {
      g_array_unref (self->columns);
      self->columns = columns;
      g_hash_table_foreach (self->cells, refill_cell, NULL);
      return;
    }
  self->next_columns = columns;
  make_changes_when_thin (self);
}

const GArray *
plt_run_table_get_columns (PltRunTable *self)
{
  return self->next_columns ?: self->columns;
}

void
plt_run_table_set_entries (PltRunTable *self, GListModel *entries)
{
  gtk_sort_list_model_set_model (self->sorted, entries);
}

GListModel *
plt_run_table_get_sorted (PltRunTable *self)
{
  return G_LIST_MODEL (self->sorted);
}

GtkSelectionModel *
plt_run_table_get_selection (PltRunTable *self)
{
  return gtk_column_view_get_model (self->view);
}

const char *
plt_run_table_get_sort (PltRunTable *self, bool *is_descending)
{
  *is_descending = self->is_descending;
  return self->sort_name;
}

void
plt_run_table_set_sort (PltRunTable *self, const char *name, bool is_descending)
{
  g_free (self->sort_name);
  self->sort_name = g_strdup (name);
  self->is_descending = is_descending;
  apply_sort (self);
}

void
plt_run_table_resort (PltRunTable *self)
{
  self->is_rebuilding = true;
  if (self->sort_name != NULL)
    gtk_sorter_changed (gtk_column_view_get_sorter (self->view), GTK_SORTER_CHANGE_DIFFERENT);
  self->is_rebuilding = false;
}

bool
plt_run_table_focus_rows (PltRunTable *self)
{
  return gtk_widget_child_focus (plt_columns_get_rows (self->view), GTK_DIR_TAB_FORWARD);
}

int
plt_run_table_measure (PltRunTable *self, guint n_rows)
{
  GtkWidget *row = gtk_widget_get_first_child (plt_columns_get_rows (self->view));
  int heading_height = 0, row_height = 0;

  gtk_widget_measure (gtk_widget_get_first_child (GTK_WIDGET (self->view)),
                      GTK_ORIENTATION_VERTICAL, -1, NULL, &heading_height, NULL, NULL);
  if (row != NULL)
    gtk_widget_measure (row, GTK_ORIENTATION_VERTICAL, -1, NULL, &row_height, NULL, NULL);
  return heading_height + (int) n_rows * row_height;
}

static gboolean
toggle_row (GtkWidget *list, GVariant *arguments, void *data)
{
  GtkWidget *check = gtk_widget_get_focus_child (list);

  while (check != NULL && !GTK_IS_CHECK_BUTTON (check))
    check = gtk_widget_get_first_child (check);
  if (check != NULL)
    gtk_check_button_set_active (GTK_CHECK_BUTTON (check),
                                 !gtk_check_button_get_active (GTK_CHECK_BUTTON (check)));
  return check != NULL;
}

static void
on_activated (PltRunTable *self, guint position)
{
  g_autoptr (PltRunTable) kept = g_object_ref (self);
  g_autoptr (PltRunEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->sorted), position);

  g_signal_emit (kept, opened_signal, 0, entry);
}

PltRunTable *
plt_run_table_new (GtkListItemFactory *checks, GtkWidget *check_all, bool is_multiple)
{
  PltRunTable *self = g_object_new (PLT_TYPE_RUN_TABLE, NULL);
  GtkSliceListModel *slice = gtk_slice_list_model_new (G_LIST_MODEL (self->sorted), 0, 0);
  g_autoptr (GtkSelectionModel) selection =
      is_multiple ? GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (slice)))
                  : GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (slice)));

  gtk_column_view_column_set_expand (plt_columns_append (self->view, "", checks, false), FALSE);
  gtk_widget_set_valign (check_all, GTK_ALIGN_END);
  gtk_box_prepend (GTK_BOX (gtk_widget_get_first_child (plt_columns_get_last_heading (self->view))),
                   check_all);
  gtk_column_view_set_model (self->view, selection);
  plt_feed_gradually (GTK_WIDGET (self), slice);
  return self;
}

/* The view drops its order as it goes, which is no choice of the user's. */
static void
plt_run_table_dispose (GObject *object)
{
  PltRunTable *self = PLT_RUN_TABLE (object);

  if (adw_bin_get_child (ADW_BIN (self)) != NULL)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
  G_OBJECT_CLASS (plt_run_table_parent_class)->dispose (object);
}

static void
plt_run_table_finalize (GObject *object)
{
  PltRunTable *self = PLT_RUN_TABLE (object);

  g_array_unref (self->columns);
  g_clear_pointer (&self->next_columns, g_array_unref);
  g_hash_table_unref (self->cells);
  g_free (self->sort_name);
  G_OBJECT_CLASS (plt_run_table_parent_class)->finalize (object);
}

static void
plt_run_table_class_init (PltRunTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_run_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = plt_run_table_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "runtable");
  opened_signal = plt_signal_new_with (klass, "opened", PLT_TYPE_RUN_ENTRY);
  sorted_signal = plt_signal_new (klass, "sorted");
}

static void
plt_run_table_init (PltRunTable *self)
{
  self->columns = g_array_new (false, false, sizeof (PltRunColumn));
  self->cells = g_hash_table_new (NULL, NULL);
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  plt_set_accessible_label (self->view, _ ("Table of runs"));

  /* Before the model hears of it, since the direction decides where missing values go. */
  plt_connect (gtk_column_view_get_sorter (self->view), "changed", on_sorter_changed, self);
  self->sorted =
      gtk_sort_list_model_new (NULL, g_object_ref (gtk_column_view_get_sorter (self->view)));
  plt_columns_mend_ctrl_click (self->view);
  plt_connect (gtk_column_view_get_sorter (self->view), "changed", on_reordered, self);
  plt_connect (self->view, "activate", on_activated, self);
  plt_make_one_tab_stop (plt_columns_get_rows (self->view));
  plt_capture_keys (plt_columns_get_rows (self->view), "space", toggle_row, NULL);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
}
