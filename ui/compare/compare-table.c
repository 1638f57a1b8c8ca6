#include "compare/compare-table.h"

#include "io/bytes/json.h"
#include "plot/theme.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SWATCH_WIDTH_PX 22
#define SWATCH_LINE_PX 3

static PltCompared *
compared_of (gpointer object)
{
  return g_object_get_data (object, "compared");
}

static void
draw_swatch (GtkDrawingArea *swatch, cairo_t *cr, int width, int height, void *data)
{
  static const double dashes[] = { 6, 2, 2, 2 };
  const int32_t colour = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (swatch), "colour"));
  AdwStyleManager *style = adw_style_manager_get_default ();
  const uint32_t rgb =
      plt_theme_colour (plt_theme_get (adw_style_manager_get_dark (style),
                                       adw_style_manager_get_high_contrast (style)),
                        colour);

  cairo_set_source_rgb (cr, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                        (rgb & 0xff) / 255.0);
  cairo_set_line_width (cr, SWATCH_LINE_PX);
  if (plt_palette_round (colour) > 0)
    cairo_set_dash (cr, plt_palette_round (colour) == 1 ? dashes : dashes + 2, 2, 0);
  cairo_move_to (cr, 0, height / 2.0);
  cairo_line_to (cr, width, height / 2.0);
  cairo_stroke (cr);
}

static void
show_check (GtkListItem *cell, PltCompared *compared)
{
  if (gtk_list_item_get_item (cell) == NULL)
    return;

  const size_t index = plt_compared_index_of (compared, gtk_list_item_get_item (cell));
  const bool is_shown = plt_compared_is_shown (compared, index);
  void *colour =
      GINT_TO_POINTER (g_array_index (plt_compared_get_looks (compared), PltRunLook, index).colour);
  GtkWidget *box = gtk_list_item_get_child (cell), *swatch = gtk_widget_get_last_child (box);

  gtk_check_button_set_active (GTK_CHECK_BUTTON (gtk_widget_get_first_child (box)), is_shown);
  gtk_widget_set_opacity (swatch, is_shown);
  if (colour == g_object_get_data (G_OBJECT (swatch), "colour"))
    return;
  g_object_set_data (G_OBJECT (swatch), "colour", colour);
  gtk_widget_queue_draw (swatch);
}

static void
on_toggled (GtkListItem *cell, GtkCheckButton *check)
{
  PltCompared *compared = compared_of (check);

  if (gtk_list_item_get_item (cell) != NULL)
    plt_compared_set_shown (compared,
                            plt_compared_index_of (compared, gtk_list_item_get_item (cell)),
                            gtk_check_button_get_active (check));
}

static void
set_up_check (PltCompared *compared, GtkListItem *cell)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "can-focus", FALSE, NULL);
  GtkWidget *swatch = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_WIDTH_PX,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  g_object_set_data (G_OBJECT (check), "compared", compared);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, NULL, NULL);
  gtk_box_append (GTK_BOX (box), check);
  gtk_box_append (GTK_BOX (box), swatch);
  gtk_list_item_set_child (cell, box);
  plt_connect (check, "toggled", on_toggled, cell);
}

static void
bind_check (PltCompared *compared, GtkListItem *cell)
{
  g_autofree char *label = g_strdup_printf (
      _ ("Show run %jd"), (intmax_t) plt_run_entry_get_record (gtk_list_item_get_item (cell))->id);

  plt_set_accessible_label (gtk_widget_get_first_child (gtk_list_item_get_child (cell)), label);
  plt_connect (compared, "choice-changed", show_check, cell);
  show_check (cell, compared);
}

static void
unbind_check (PltCompared *compared, GtkListItem *cell)
{
  g_signal_handlers_disconnect_by_data (compared, cell);
}

static void
on_all_toggled (PltCompared *compared, GtkCheckButton *check)
{
  plt_compared_show_all (compared, gtk_check_button_get_active (check));
}

static void
show_check_all (GtkCheckButton *check, PltCompared *compared)
{
  const size_t n_shown = plt_compared_count_shown (compared);
  const bool are_all = n_shown == plt_compared_get_entries (compared)->len;

  g_signal_handlers_block_by_func (check, on_all_toggled, compared);
  g_object_set (check, "active", are_all, "inconsistent", n_shown > 0 && !are_all, NULL);
  g_signal_handlers_unblock_by_func (check, on_all_toggled, compared);
}

static bool
wants_all_columns (PltCompared *compared)
{
  return g_strcmp0 (plt_compared_get_choice (compared, "columns"), "all") == 0;
}

/* Where only the best runs are shown at first, they head the table. */
static void
sort_by_default (PltRunTable *table, PltCompared *compared)
{
  const PltMetric *metric = plt_compared_get_ranking (compared)->metric;
  bool is_descending = false;

  if (plt_run_table_get_sort (table, &is_descending) == NULL && metric != NULL
      && plt_compared_get_entries (compared)->len > PLT_MOST_SHOWN_AT_FIRST)
    plt_run_table_set_sort (table, metric->key, metric->better == PLT_BETTER_HIGHER);
}

static void
show_results (PltRunTable *table, PltCompared *compared)
{
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (plt_compared_get_entries (compared));

  g_object_set_data (G_OBJECT (table), "has-all-columns",
                     GINT_TO_POINTER (wants_all_columns (compared)));
  plt_run_table_set_columns (
      table, plt_run_columns_of_comparison (records, plt_compared_get_varied (compared),
                                            plt_compared_get_ranking (compared),
                                            wants_all_columns (compared)));
  sort_by_default (table, compared);
  plt_run_table_resort (table);
}

static void
on_choice_changed (PltRunTable *table, PltCompared *compared)
{
  if (wants_all_columns (compared)
      != (g_object_get_data (G_OBJECT (table), "has-all-columns") != NULL))
    show_results (table, compared);
}

static void
on_sorted (PltCompared *compared, PltRunTable *table)
{
  JsonObject *memory = plt_compared_get_memory (compared);
  bool is_descending = false;

  json_object_set_string_member (memory, "sort",
                                 plt_run_table_get_sort (table, &is_descending) ?: "");
  json_object_set_boolean_member (memory, "descending", is_descending);
  plt_compared_remember (compared);
}

PltRunTable *
plt_compare_table_new (PltCompared *compared)
{
  const GPtrArray *entries = plt_compared_get_entries (compared);
  JsonObject *memory = plt_compared_get_memory (compared);
  g_autoptr (GListStore) rows = g_list_store_new (PLT_TYPE_RUN_ENTRY);
  GtkListItemFactory *checks = gtk_signal_list_item_factory_new ();
  GtkWidget *check_all = gtk_check_button_new ();

  plt_connect (checks, "setup", set_up_check, compared);
  plt_connect (checks, "bind", bind_check, compared);
  plt_connect (checks, "unbind", unbind_check, compared);
  plt_label_icon_button (check_all, _ ("Show All Runs"));
  plt_connect (check_all, "toggled", on_all_toggled, compared);
  plt_connect (compared, "choice-changed", show_check_all, check_all);
  show_check_all (GTK_CHECK_BUTTON (check_all), compared);

  PltRunTable *table = plt_run_table_new (checks, check_all, false);
  g_object_set_data_full (G_OBJECT (table), "compared", g_object_ref (compared), g_object_unref);
  plt_run_table_set_sort (table, plt_json_text (memory, "sort"),
                          plt_json_is_true (memory, "descending"));
  show_results (table, compared);
  g_list_store_splice (rows, 0, 0, entries->pdata, entries->len);
  plt_run_table_set_entries (table, G_LIST_MODEL (rows));
  plt_connect (compared, "results-changed", show_results, table);
  plt_connect (compared, "choice-changed", on_choice_changed, table);
  plt_connect (table, "sorted", on_sorted, compared);
  gtk_widget_add_css_class (GTK_WIDGET (table), "card");
  gtk_widget_set_overflow (GTK_WIDGET (table), GTK_OVERFLOW_HIDDEN);
  return table;
}
