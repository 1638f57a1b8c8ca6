#include "compare/compare-pane.h"

#include "cards/card-feed.h"
#include "compare/choice-menu.h"
#include "figures/run-words.h"
#include "widgets/name-picker.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define WIDEST_ITEM_CHARS 16

struct _PltComparePane
{
  GtkBox parent_instance;

  GtkWidget *figures, *colours, *results, *params;
  GtkMenuButton *items;
  GtkOverlay *frame;
  GtkLabel *absence;
  PltFigureCard *card; /* Or NULL. */

  PltCompareSource *source;
  PltCompared *compared;
  PltSurvey *survey;
  PltCardFeed *feed;
  bool is_first;
  int32_t n_frames_to_wait;
};

G_DEFINE_FINAL_TYPE (PltComparePane, plt_compare_pane, GTK_TYPE_BOX)

static const char *
figure_choice (bool is_first)
{
  return is_first ? "figure" : "second figure";
}

/* Unless the user has chosen, the plain overlay of an item comes first, since it is the answer
 * where the others are checks. Returns: NULL if there is none but @taken. */
static const PltFigureSpec *
find_overlay (PltComparePane *self, const char *chosen, const PltFigureSpec *taken)
{
  const GPtrArray *specs = plt_compare_source_get_specs (self->source);
  const PltFigureSpec *found = NULL;

  for (guint i = 1; i < specs->len; i++)
    {
      const PltFigureSpec *spec = specs->pdata[i];

      if (g_strcmp0 (spec->key, chosen) == 0)
        return spec;
      if (spec != taken && plt_survey_has_figure (self->survey, spec)
          && (found == NULL || (spec->per_item && !spec->against_time && !found->per_item)))
        found = spec;
    }
  return found;
}

static const PltFigureSpec *
choose_spec (PltComparePane *self)
{
  if (!self->is_first && plt_compare_source_get_across (self->source) != NULL)
    return plt_compare_source_get_specs (self->source)->pdata[0];
  return find_overlay (self,
                       plt_compared_get_choice (self->compared, figure_choice (self->is_first)),
                       self->is_first ? NULL : find_overlay (self, NULL, NULL));
}

static void
offer_figures (PltComparePane *self, const PltFigureSpec *current)
{
  const GPtrArray *specs = plt_compare_source_get_specs (self->source);
  GStrvBuilder *options = g_strv_builder_new ();

  for (guint i = 1; i < specs->len; i++)
    {
      const PltFigureSpec *spec = specs->pdata[i];

      if (spec == current || plt_survey_has_figure (self->survey, spec))
        g_strv_builder_add_many (options, spec->key, _ (spec->label), NULL);
    }
  plt_choice_menu_offer (self->figures, options, current->key);
}

/* Adds the varied parameters to @options, and takes it. */
static void
offer_params (PltComparePane *self, GtkWidget *menu, GStrvBuilder *options, const PltParam *current)
{
  const GPtrArray *varied = plt_compared_get_varied (self->compared);

  for (guint i = 0; i < varied->len; i++)
    g_strv_builder_add_many (options, ((const PltParam *) varied->pdata[i])->key,
                             _ (((const PltParam *) varied->pdata[i])->label), NULL);
  plt_choice_menu_offer (menu, options, current != NULL ? current->key : "");
}

static void
offer_results (PltComparePane *self)
{
  g_autoptr (GPtrArray) records =
      plt_run_entries_dup_records (plt_compared_get_entries (self->compared));
  const PltMetric *current = plt_compare_source_get_result (self->source);
  GStrvBuilder *options = g_strv_builder_new ();

  for (const PltMetric *metric = ((const PltRecord *) records->pdata[0])->kind->metrics;
       metric->key != NULL; metric++)
    if (metric == current
        || ((metric->headline || metric->better != PLT_BETTER_NEITHER)
            && plt_any_has_metric (records, metric)))
      g_strv_builder_add_many (options, metric->key, _ (metric->label), NULL);
  g_strv_builder_add_many (options, "", _ ("Time"), NULL);
  plt_choice_menu_offer (self->results, options, current != NULL ? current->key : "");
}

static void
show_item (PltComparePane *self, const PltFigureSpec *spec)
{
  const ptrdiff_t item =
      plt_survey_needs_item (self->survey, spec) ? plt_compare_source_get_item (self->source) : -1;

  gtk_widget_set_visible (GTK_WIDGET (self->items), item >= 0);
  if (item >= 0)
    gtk_label_set_text (GTK_LABEL (gtk_menu_button_get_child (self->items)),
                        plt_survey_get_names (self->survey)[item]);
}

static const char *
explain_absence (PltComparePane *self, const PltFigureSpec *spec)
{
  const char *usual = plt_card_feed_explain_absence (self->feed);
  const char *const *ids = plt_survey_get_ids (self->survey);

  if (usual == NULL)
    return "";
  if (gtk_widget_get_visible (self->results))
    return plt_figure_card_get_state (self->card) == PLT_CARD_CURRENT
               ? _ ("This plot appears once two runs have the result")
               : usual;
  if (plt_compared_count_shown (self->compared) == 0)
    return _ ("Check some runs to see their curves");
  if (plt_survey_needs_item (self->survey, spec) && ids == NULL)
    return _ ("Loading…");
  if (plt_survey_needs_item (self->survey, spec) && ids[0] == NULL)
    return _ ("No name occurs in two of these runs");
  return plt_figure_card_get_state (self->card) == PLT_CARD_CURRENT
                 && plt_run_entries_are_over (plt_compared_get_entries (self->compared))
             ? _ ("The runs that are checked have nothing for this plot")
             : usual;
}

static void
show_absence (PltComparePane *self)
{
  if (self->card != NULL)
    gtk_label_set_text (self->absence,
                        explain_absence (self, plt_figure_card_get_spec (self->card)));
}

static void
show_card (PltComparePane *self, const PltFigureSpec *spec)
{
  g_autoptr (GPtrArray) cards = g_ptr_array_new ();

  if (self->card != NULL && plt_figure_card_get_spec (self->card) == spec)
    return;
  if (self->card != NULL)
    gtk_overlay_remove_overlay (self->frame, GTK_WIDGET (self->card));
  self->card = plt_figure_card_new (PLT_FIGURE_SOURCE (self->source), spec, PLT_CARD_FITS);
  gtk_overlay_add_overlay (self->frame, GTK_WIDGET (self->card));
  g_ptr_array_add (cards, self->card);
  plt_card_feed_set_cards (self->feed, cards);
}

static void
update (PltComparePane *self)
{
  const PltFigureSpec *spec = choose_spec (self);
  const bool is_sweep = spec == plt_compare_source_get_specs (self->source)->pdata[0];

  gtk_widget_set_visible (GTK_WIDGET (self), spec != NULL);
  if (spec == NULL)
    return;
  gtk_widget_set_visible (self->figures, !is_sweep);
  gtk_widget_set_visible (gtk_widget_get_parent (self->colours),
                          self->is_first && spec->build_jointly == NULL
                              && plt_compared_get_varied (self->compared)->len > 0);
  gtk_widget_set_visible (self->results, is_sweep);
  gtk_widget_set_visible (gtk_widget_get_parent (self->params), is_sweep);
  if (is_sweep)
    {
      offer_results (self);
      offer_params (self, self->params, g_strv_builder_new (),
                    plt_compare_source_get_across (self->source));
    }
  else
    {
      GStrvBuilder *colours = g_strv_builder_new ();

      g_strv_builder_add_many (colours, "", _ ("Run"), NULL);
      offer_params (self, self->colours, colours, plt_compared_get_colour_param (self->compared));
      offer_figures (self, spec);
    }
  show_item (self, spec);
  show_card (self, spec);
  show_absence (self);
}

/* The picker keeps its own ids, since the survey may learn more while it is open. */
static void
on_item_picked (PltComparePane *self, guint index, GObject *picker)
{
  plt_compared_choose (self->compared, "item", ((GStrv) g_object_get_data (picker, "ids"))[index]);
}

static void
list_items (GtkMenuButton *menu, void *pane)
{
  PltComparePane *self = pane;
  GtkWidget *picker = plt_name_picker_new (plt_survey_get_names (self->survey), NULL);

  g_object_set_data_full (G_OBJECT (picker), "ids",
                          g_strdupv ((GStrv) plt_survey_get_ids (self->survey)),
                          (GDestroyNotify) g_strfreev);
  plt_connect (picker, "picked", on_item_picked, self);
  gtk_menu_button_set_popover (menu, picker);
}

static GtkWidget *
after_words (const char *words, GtkWidget *menu)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (plt_label_new (words, "dim-label")));
  gtk_box_append (GTK_BOX (box), menu);
  return box;
}

static GtkWidget *
controls_new (PltComparePane *self)
{
  const PltKind *kind =
      plt_run_entry_get_record (plt_compared_get_entries (self->compared)->pdata[0])->kind;
  const char *item_label = _ (plt_presenter_for (kind)->lists[0]->label);
  GtkWidget *line = g_object_new (PLT_TYPE_WRAP_BOX, NULL);
  GtkWidget *item = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                  "max-width-chars", WIDEST_ITEM_CHARS, NULL);

  self->figures = plt_choice_menu_new (self->compared, figure_choice (self->is_first), _ ("Plot"));
  self->colours = plt_choice_menu_new (self->compared, "colour", _ ("What colour follows"));
  self->results = plt_choice_menu_new (self->compared, "result", _ ("Result to plot"));
  self->params = plt_choice_menu_new (self->compared, "across", _ ("Parameter to plot against"));
  self->items = g_object_new (GTK_TYPE_MENU_BUTTON, "child", item, "always-show-arrow", TRUE,
                              "tooltip-text", item_label, NULL);
  plt_label_menu_button (self->items, item_label, NULL);
  gtk_menu_button_set_create_popup_func (self->items, list_items, self, NULL);
  gtk_widget_set_parent (self->figures, line);
  gtk_widget_set_parent (GTK_WIDGET (self->items), line);
  gtk_widget_set_parent (after_words (_ ("Colour by"), self->colours), line);
  gtk_widget_set_parent (self->results, line);
  gtk_widget_set_parent (after_words (_ ("against"), self->params), line);
  gtk_widget_add_css_class (line, "choices");
  return line;
}

/* The table and each pane take a frame of their own, since all at once would hold up the main loop.
 */
static gboolean
fill_in_turn (GtkWidget *pane, GdkFrameClock *clock, void *data)
{
  PltComparePane *self = PLT_COMPARE_PANE (pane);

  if (self->n_frames_to_wait-- > 0)
    return G_SOURCE_CONTINUE;
  self->feed = plt_card_feed_new (GTK_WIDGET (self), PLT_FIGURE_SOURCE (self->source));
  self->absence = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, NULL);
  self->frame = g_object_new (GTK_TYPE_OVERLAY, "child", self->absence, "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->absence), "absence");
  gtk_box_append (GTK_BOX (self), controls_new (self));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->frame));
  plt_connect (self->compared, "results-changed", update, self);
  plt_connect (self->compared, "choice-changed", update, self);
  plt_connect (self->survey, "changed", update, self);
  plt_connect (self->feed, "moved", show_absence, self);
  update (self);
  return G_SOURCE_REMOVE;
}

GtkWidget *
plt_compare_pane_new (PltCompareSource *source, bool is_first)
{
  PltComparePane *self = g_object_new (PLT_TYPE_COMPARE_PANE, "orientation",
                                       GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);

  self->source = source;
  self->compared = plt_compare_source_get_compared (source);
  self->survey = plt_compare_source_get_survey (source);
  self->is_first = is_first;
  self->n_frames_to_wait = is_first ? 1 : 2;
  gtk_widget_add_tick_callback (GTK_WIDGET (self), fill_in_turn, NULL, NULL);
  return GTK_WIDGET (self);
}

static void
plt_compare_pane_dispose (GObject *object)
{
  g_clear_object (&PLT_COMPARE_PANE (object)->feed);
  G_OBJECT_CLASS (plt_compare_pane_parent_class)->dispose (object);
}

static void
plt_compare_pane_class_init (PltComparePaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_compare_pane_dispose;
}

static void
plt_compare_pane_init (PltComparePane *self)
{
}
