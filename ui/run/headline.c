#include "run/headline.h"

#include "figures/run-words.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>
#include <math.h>

#define EXPLORATION_KEY "exploration"

/* A tile is a box of the metric's name and its value. */
static GtkWidget *
tile_new (const PltMetric *metric)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkLabel *name = plt_label_new (_ (metric->label), "caption");
  GtkLabel *value = plt_label_new (NULL, "title-4");

  gtk_widget_add_css_class (GTK_WIDGET (name), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (value), "numeric");
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (name));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (value));
  return box;
}

static void
show_values (GtkWidget *tiles)
{
  PltExploration *exploration = g_object_get_data (G_OBJECT (tiles), EXPLORATION_KEY);
  const PltRecord *record = plt_run_entry_get_record (plt_exploration_get_entry (exploration));
  const PltPresenter *presenter = plt_exploration_get_presenter (exploration);
  const PltSelection *selection = plt_exploration_get_selection (exploration);
  GtkWidget *tile = gtk_widget_get_first_child (tiles);
  bool has_any = false;

  for (const PltMetric *metric = record->kind->metrics; metric->key != NULL; metric++)
    {
      if (!metric->headline)
        continue;

      const double value = presenter->metric != NULL && selection != NULL
                               ? presenter->metric (selection, metric->key)
                               : plt_record_metric (record, metric->key);
      g_autofree char *text = plt_word_metric_value (metric, value);
      gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (tile)), text);
      gtk_widget_set_visible (tile, !isnan (value));
      has_any |= !isnan (value);
      tile = gtk_widget_get_next_sibling (tile);
    }
  gtk_widget_set_visible (tiles, has_any);
}

GtkWidget *
plt_headline_new (PltExploration *exploration)
{
  PltRunEntry *entry = plt_exploration_get_entry (exploration);
  GtkWidget *tiles = g_object_new (PLT_TYPE_WRAP_BOX, NULL);

  gtk_widget_add_css_class (tiles, "tiles");
  for (const PltMetric *metric = plt_run_entry_get_record (entry)->kind->metrics;
       metric->key != NULL; metric++)
    if (metric->headline)
      gtk_widget_set_parent (tile_new (metric), tiles);
  g_object_set_data_full (G_OBJECT (tiles), EXPLORATION_KEY, g_object_ref (exploration),
                          g_object_unref);
  plt_connect (entry, "changed", show_values, tiles);
  plt_connect (exploration, "changed", show_values, tiles);
  show_values (tiles);
  return tiles;
}
