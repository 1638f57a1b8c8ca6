#include "history/comparison.h"

#include "figures/run-words.h"
#include "run/comparison.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define WIDEST_CELL_CHARS 26
#define NARROWEST_CELL_CHARS 12

struct _PltComparison
{
  GtkBox parent_instance;

  PltNote *warning;
  GtkViewport *viewport;
  GtkSwitch *shows_all;

  GPtrArray *entries; /* Held. */
  int64_t shown_us;
};

G_DEFINE_FINAL_TYPE (PltComparison, plt_comparison, GTK_TYPE_BOX)

/* The table as it is being made: a column for each record. */
typedef struct
{
  GtkGrid *grid;
  GPtrArray *records, *differences;
  int n_rows;
} Table;

static void
add_row (Table *table, const char *heading)
{
  gtk_grid_attach (table->grid, GTK_WIDGET (plt_label_new (heading, "dim-label")), 0,
                   table->n_rows++, 1, 1);
}

/* Takes @text, which may be NULL. */
static void
add_cell (Table *table, guint column, char *text, const char *css_class)
{
  g_autofree char *owned = text;
  GtkLabel *label = plt_label_new (text != NULL ? text : "–", css_class);

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", NARROWEST_CELL_CHARS,
                "max-width-chars", WIDEST_CELL_CHARS, "hexpand", TRUE, NULL);
  gtk_grid_attach (table->grid, GTK_WIDGET (label), (int) column + 1, table->n_rows - 1, 1, 1);
}

static void
add_words (Table *table, const char *heading, char *(*word) (const PltRecord *record),
           const char *css_class)
{
  add_row (table, heading);
  for (guint i = 0; i < table->records->len; i++)
    add_cell (table, i, word (table->records->pdata[i]), css_class);
}

static void
add_divider (Table *table)
{
  gtk_grid_attach (table->grid, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL), 0, table->n_rows++,
                   (int) table->records->len + 1, 1);
}

/* A rank that was given is listed among the parameters already. */
static bool
repeats_parameter (const Table *table, const PltMetric *metric)
{
  for (guint d = 0; d < table->differences->len; d++)
    {
      const PltParam *param = table->differences->pdata[d];
      bool is_same = g_str_equal (param->key, metric->key);

      for (guint i = 0; i < table->records->len && is_same; i++)
        {
          const PltRecord *record = table->records->pdata[i];
          g_autofree char *given = plt_word_param (record->params, param);
          g_autofree char *found = plt_word_metric (record, metric);

          is_same = g_strcmp0 (given, found) == 0;
        }
      if (is_same)
        return true;
    }
  return false;
}

static void
add_metric (Table *table, const PltMetric *metric)
{
  if (!plt_any_has_metric (table->records, metric) || repeats_parameter (table, metric))
    return;
  add_row (table, _ (metric->label));
  for (guint i = 0; i < table->records->len; i++)
    add_cell (table, i, plt_word_metric (table->records->pdata[i], metric), "numeric");
}

static void
add_param (Table *table, const PltParam *param, bool differs)
{
  const PltRecord *first = table->records->pdata[0];

  if (!differs && !plt_params_applies (first->params, param))
    return;
  add_row (table, _ (param->label));
  for (guint i = 0; i < table->records->len; i++)
    add_cell (table, i, plt_word_param (((PltRecord *) table->records->pdata[i])->params, param),
              differs ? "heading" : "numeric");
}

static void
add_params (Table *table, bool shows_all)
{
  const PltParams *params = ((PltRecord *) table->records->pdata[0])->params;
  const int first_row = table->n_rows;

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const bool differs = g_ptr_array_find (table->differences, plt_params_nth (params, i), NULL);

      if (differs || shows_all)
        add_param (table, plt_params_nth (params, i), differs);
    }
  if (table->n_rows == first_row)
    add_row (table, _ ("No parameter differs"));
}

static void
show_table (PltComparison *self)
{
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (self->entries);
  g_autoptr (GPtrArray) caveats = plt_comparison_caveats (records);
  g_autofree char *warning = plt_word_messages (caveats, ((PltRecord *) records->pdata[0])->params);
  g_autoptr (GPtrArray) differences = plt_comparison_differences (records);
  Table table = { GTK_GRID (gtk_grid_new ()), records, differences, 0 };
  const bool shows_all = gtk_switch_get_active (self->shows_all);

  add_words (&table, _ ("Run"), plt_word_numbered_name, "heading");
  add_words (&table, _ ("Status"), plt_word_state, NULL);
  add_words (&table, _ ("Time"), plt_word_time, "numeric");
  for (const PltMetric *metric = ((PltRecord *) records->pdata[0])->kind->metrics;
       metric->key != NULL; metric++)
    if (metric->headline || shows_all)
      add_metric (&table, metric);
  add_divider (&table);
  add_params (&table, shows_all);
  gtk_widget_add_css_class (GTK_WIDGET (table.grid), "comparison");
  gtk_viewport_set_child (self->viewport, GTK_WIDGET (table.grid));
  plt_note_set (self->warning, PLT_TONE_WARNING, warning);
  self->shown_us = g_get_monotonic_time ();
}

static void
on_entry_changed (PltComparison *self, PltRunEntry *entry)
{
  if (plt_run_entry_is_over (entry) || g_get_monotonic_time () - self->shown_us > G_USEC_PER_SEC)
    show_table (self);
}

GtkWidget *
plt_comparison_new (GPtrArray *entries)
{
  PltComparison *self = g_object_new (PLT_TYPE_COMPARISON, NULL);

  for (guint i = 0; i < entries->len; i++)
    {
      g_ptr_array_add (self->entries, plt_run_entry_hold (entries->pdata[i]));
      plt_connect (entries->pdata[i], "changed", on_entry_changed, self);
    }
  show_table (self);
  return GTK_WIDGET (self);
}

static void
plt_comparison_dispose (GObject *object)
{
  g_clear_pointer (&PLT_COMPARISON (object)->entries, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_comparison_parent_class)->dispose (object);
}

static void
plt_comparison_class_init (PltComparisonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_comparison_dispose;

  g_type_ensure (PLT_TYPE_NOTE);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("comparison"));
  gtk_widget_class_bind_template_child (widget_class, PltComparison, warning);
  gtk_widget_class_bind_template_child (widget_class, PltComparison, viewport);
  gtk_widget_class_bind_template_child (widget_class, PltComparison, shows_all);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
}

static void
plt_comparison_init (PltComparison *self)
{
  self->entries = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_entry_release);
  gtk_widget_init_template (GTK_WIDGET (self));
}
