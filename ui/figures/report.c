#include "figures/report.h"

#include "base/message.h"
#include "figures/presenter.h"
#include "figures/run-words.h"
#include "plot/document.h"

#include <glib/gi18n.h>
#include <math.h>

/* A report is for reading; the exported results have the rest. */
#define MAX_TABLE_ROWS 200
#define MAX_SIDE_TABLE_ROWS 50 /* Of any list but the first. */
#define MAX_PICKED_ITEMS 12

typedef struct
{
  PltDocument *document;
  const PltRun *run;
  const PltPresenter *presenter;
  PltSelection selection;
  PltPicks items; /* Of the first list: those that have their figures, the main one first. */
  char *omission; /* Says which those are, if some are left out. Or NULL. */
  GPtrArray *main_figures; /* The PltFigureSpec of those that open it. */
  size_t main_item;        /* Which they show. */
} Report;

static void
clear_report (Report *report)
{
  g_clear_pointer (&report->document, plt_document_free);
  g_clear_pointer (&report->main_figures, g_ptr_array_unref);
  g_free (report->omission);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, clear_report)

static bool
are_same_picks (const PltPicks *a, const PltPicks *b)
{
  return a->n_items == b->n_items
         && memcmp (a->items, b->items, a->n_items * sizeof *a->items) == 0;
}

static void
choose_by_priority (Report *report)
{
  g_autoptr (GArray) order = plt_presenter_prioritise_items (report->run);

  for (size_t i = 0; i < MIN (order->len, PLT_FIGURED_ITEMS); i++)
    plt_picks_add (&report->items, g_array_index (order, size_t, i));
  report->omission = plt_presenter_name_chosen (report->run, report->items.n_items);
}

/* Only the picks in the first list count: the rest are what the user happened to look at last. Of
 * alternatives, such as ranks, the one that the run chose is always there. */
static void
choose_items (Report *report, const PltSelection *picked)
{
  const PltList *list = report->presenter->lists[0];
  PltPicks *picks = &report->selection.picks[0];
  const size_t n_items = list->count (&report->selection);
  PltPicks own = { 0 };

  for (size_t i = 0; picked != NULL && i < picked->picks[0].n_items; i++)
    if (picked->picks[0].items[i] < n_items)
      plt_picks_add (&own, picked->picks[0].items[i]);
  if (own.n_items > 0 && !are_same_picks (&own, picks))
    {
      report->items = *picks = own;
      report->items.n_items = MIN (own.n_items, MAX_PICKED_ITEMS);
      if (own.n_items > MAX_PICKED_ITEMS)
        report->omission = g_strdup_printf (_ ("the first %d of the %zu that were picked"),
                                            MAX_PICKED_ITEMS, own.n_items);
      plt_presenter_reset_picks (&report->selection, 1);
    }
  else if (list->preferred == NULL)
    choose_by_priority (report);
  if (list->preferred != NULL && n_items > 0)
    plt_picks_add (&report->items, list->preferred (&report->selection));
}

/* Returns: (transfer full): the PltFigureSpec of the figures that open a report of @selection. */
static GPtrArray *
list_main_figures (const PltPresenter *presenter, const PltSelection *selection)
{
  const PltKind *kind = selection->run->record->kind;
  GPtrArray *specs = g_ptr_array_new ();

  if (presenter->report_opening != NULL)
    {
      for (const char *const *key = presenter->report_opening; *key != NULL; key++)
        g_ptr_array_add (specs, (void *) plt_presenter_find_figure (kind, *key));
      return specs;
    }

  const PltArrangement arrangement = presenter->arrange (selection);
  for (const PltBand *band = arrangement.bands; band < arrangement.bands + PLT_MAX_BANDS; band++)
    for (size_t i = 0; i < PLT_MAX_PANES && band->panes[i].key != NULL; i++)
      {
        const PltFigureSpec *spec = plt_presenter_find_figure (kind, band->panes[i].key);

        if (spec != NULL)
          g_ptr_array_add (specs, (void *) spec);
      }
  return specs;
}

static const char *
name_item (const PltList *list, const PltSelection *selection, size_t item)
{
  return (list->typeset_name ?: list->name) (selection, item);
}

/* A report gives the command too, so it names parameters by their flags. */
static void
add_message (PltDocument *document, PltParagraphStyle style, const char *message)
{
  g_autofree char *text = plt_message_with_flags (message);

  plt_document_add_paragraph (document, style, text);
}

/* Takes @value. */
static void
list_fact (GPtrArray *facts, const char *name, char *value)
{
  g_ptr_array_add (facts, g_strdup (name));
  g_ptr_array_add (facts, value);
}

/* A single result that is not a headline joins those that are, for it would make a poor table. */
static GPtrArray *
list_metrics (const PltRecord *record, bool headline)
{
  GPtrArray *facts = g_ptr_array_new_with_free_func (g_free);
  size_t n_minor = 0;

  for (const PltMetric *metric = record->kind->metrics; metric->key != NULL; metric++)
    n_minor += !metric->headline && !isnan (plt_record_metric (record, metric->key));
  for (const PltMetric *metric = record->kind->metrics; metric->key != NULL; metric++)
    if ((metric->headline || n_minor == 1) == headline
        && !isnan (plt_record_metric (record, metric->key)))
      list_fact (facts, _ (metric->label), plt_word_metric (record, metric));
  return facts;
}

static void
add_opening (PltDocument *document, const PltRecord *record)
{
  g_autofree char *date = plt_word_full_date (record);
  g_autofree char *status = plt_record_status_line (record);
  g_autofree char *line = g_strdup_printf (_ ("%s run %jd · %s · %s"), _ (record->kind->label),
                                           (intmax_t) record->id, date, status);
  g_autoptr (GPtrArray) numbers = list_metrics (record, true);

  plt_document_add_paragraph (document, PLT_PARAGRAPH_SMALL_PRINT, line);
  plt_document_keep_with_next (document);
  plt_document_add_paragraph (document, PLT_PARAGRAPH_SMALL_PRINT, record->data_description);
  plt_document_keep_with_next (document);
  add_message (document, PLT_PARAGRAPH_STRONG, record->verdict);
  plt_document_keep_with_next (document);
  plt_document_add_key_numbers (document, numbers);
}

/* Takes @figure, which may be NULL. */
static void
add_figure (PltDocument *document, PltFigure *figure)
{
  g_autoptr (PltFigure) owned = figure;

  if (owned != NULL)
    plt_document_add_figure (document, owned);
}

static void
add_main_figures (Report *report)
{
  const bool is_arranged = report->presenter->report_opening == NULL;

  report->main_figures = list_main_figures (report->presenter, &report->selection);
  report->main_item =
      is_arranged ? plt_selection_first (&report->selection, 0) : report->items.items[0];
  for (guint i = 0; i < report->main_figures->len; i++)
    {
      const PltFigureSpec *spec = report->main_figures->pdata[i];

      if (is_arranged)
        add_figure (report->document, plt_presenter_build_picked (spec, &report->selection));
      else if (!spec->per_item || report->items.n_items > 0)
        add_figure (report->document,
                    spec->build (report->run, spec->per_item ? report->main_item : 0));
    }
}

static void
add_remarks (PltDocument *document, const PltRecord *record)
{
  plt_document_add_heading (document, _ ("Notices"));
  for (size_t i = 0; i < record->notices->len; i++)
    {
      if (i > 0)
        plt_document_keep_with_next (document);
      add_message (document, PLT_PARAGRAPH_PLAIN, record->notices->pdata[i]);
    }
  plt_document_add_heading (document, _ ("Notes"));
  plt_document_add_paragraph (document, PLT_PARAGRAPH_PLAIN, record->notes);
}

static PltTableRowStyle
style_row (const PltList *list, const PltSelection *selection, size_t item)
{
  if (list->concern != NULL && list->concern (selection, item) > 0)
    return PLT_TABLE_ROW_FLAGGED;
  return list->preferred != NULL && list->preferred (selection) == item ? PLT_TABLE_ROW_CHOSEN
                                                                        : PLT_TABLE_ROW_PLAIN;
}

static char *
write_cell (const PltList *list, const PltSelection *selection, size_t item, size_t column)
{
  return column == 0 && list->typeset_name != NULL ? g_strdup (list->typeset_name (selection, item))
                                                   : list->cell (selection, item, column);
}

/* Where there are alternatives, the later lists are of the one that is picked. */
static char *
title_table (const Report *report, const PltList *list)
{
  const PltSelection *selection = &report->selection;
  const PltList *first = report->presenter->lists[0];

  if (list == first || first->preferred == NULL || first->count (selection) < 2)
    return g_strdup (_ (list->title));
  return g_strdup_printf (_ ("%s, %s"), _ (list->title),
                          name_item (first, selection, plt_selection_first (selection, 0)));
}

static void
add_table (const Report *report, const PltList *list)
{
  const PltSelection *selection = &report->selection;
  g_autoptr (GArray) order = plt_list_order (list, selection);
  const size_t n_shown = MIN (order->len, MAX_TABLE_ROWS);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) is_number = g_array_new (false, false, sizeof (bool));
  PltTableRowStyle styles[1 + MAX_TABLE_ROWS] = { PLT_TABLE_ROW_PLAIN };

  for (size_t row = 0; n_shown > 0 && row <= n_shown; row++)
    {
      const size_t item = row > 0 ? g_array_index (order, size_t, row - 1) : 0;

      styles[row] = row > 0 ? style_row (list, selection, item) : PLT_TABLE_ROW_PLAIN;
      for (size_t column = 0; list->columns[column].heading != NULL; column++)
        {
          if (list->fills != NULL && !list->fills (selection, column))
            continue;
          g_ptr_array_add (cells, row > 0 ? write_cell (list, selection, item, column)
                                          : g_strdup (_ (list->columns[column].heading)));
          if (row == 0)
            g_array_append_vals (is_number, &list->columns[column].is_number, 1);
        }
    }
  if (is_number->len < 2)
    return;

  g_autofree char *title = title_table (report, list);
  plt_document_add_heading (report->document, title);
  plt_document_add_table (report->document,
                          &(PltTableSpec){ 1 + n_shown, is_number->len,
                                           (const char *const *) cells->pdata,
                                           (const bool *) is_number->data, styles });
  if (n_shown == order->len)
    return;

  g_autofree char *omission =
      g_strdup_printf (_ ("Showing the first %zu of %u."), n_shown, order->len);
  plt_document_keep_with_next (report->document);
  plt_document_add_paragraph (report->document, PLT_PARAGRAPH_SMALL_PRINT, omission);
}

static void
add_results (const Report *report)
{
  const PltList *const *lists = report->presenter->lists;
  g_autoptr (GPtrArray) numbers = list_metrics (report->run->record, false);

  plt_document_add_heading (report->document, _ ("Results"));
  plt_document_add_brief_facts (report->document, numbers);
  for (size_t i = 0; i < PLT_MAX_LISTS && lists[i] != NULL; i++)
    {
      const size_t n_items = lists[i]->count (&report->selection);
      const bool is_only_choice = lists[i]->preferred != NULL && n_items == 1;

      if (!lists[i]->is_pane && !is_only_choice && (i == 0 || n_items <= MAX_SIDE_TABLE_ROWS))
        add_table (report, lists[i]);
    }
}

static bool
is_main (const Report *report, const PltFigureSpec *spec)
{
  return g_ptr_array_find (report->main_figures, spec, NULL);
}

static void
add_run_figures (const Report *report)
{
  plt_document_add_heading (report->document, _ ("The Whole Run"));
  for (const PltFigureSpec *spec = report->presenter->figures; spec->key != NULL; spec++)
    if (!spec->per_item && !is_main (report, spec))
      add_figure (report->document, spec->build (report->run, 0));
}

/* The first item has every figure, and the others have those with which a report usually opens.
 * Returns: (transfer full): those of the item at @place that have not been shown. */
static GPtrArray *
build_item_figures (const Report *report, size_t place)
{
  const size_t item = report->items.items[place];
  const PltSelection usual = plt_presenter_select (report->run);
  g_autoptr (GPtrArray) in_brief = list_main_figures (report->presenter, &usual);
  GPtrArray *figures = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_figure_free);

  for (const PltFigureSpec *spec = report->presenter->figures; spec->key != NULL; spec++)
    {
      const bool is_wanted = spec->per_item
                             && (place == 0 || g_ptr_array_find (in_brief, spec, NULL))
                             && !(item == report->main_item && is_main (report, spec));
      PltFigure *figure = is_wanted ? spec->build (report->run, item) : NULL;

      if (figure != NULL)
        g_ptr_array_add (figures, figure);
    }
  return figures;
}

static char *
title_item (const Report *report, size_t item, bool is_shared)
{
  const PltList *list = report->presenter->lists[0];
  const char *name = name_item (list, &report->selection, item);

  if (list->preferred != NULL)
    return list->count (&report->selection) > 1 ? g_strdup_printf (_ ("More Figures, %s"), name)
                                                : g_strdup (_ ("More Figures"));
  return is_shared ? g_strdup_printf (_ ("%s in Detail"), _ (list->title))
                   : g_strdup_printf (_ ("%s: %s"), _ (list->label), name);
}

/* Items that have one figure each share a heading, so that they can go side by side. */
static void
add_items (const Report *report)
{
  g_autoptr (GPtrArray) of_items =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  bool is_shared = report->items.n_items > 1 && report->presenter->lists[0]->preferred == NULL;
  bool has_begun = false;

  for (size_t i = 0; i < report->items.n_items; i++)
    {
      GPtrArray *figures = build_item_figures (report, i);

      is_shared &= i == 0 || figures->len <= 1;
      g_ptr_array_add (of_items, figures);
    }
  for (size_t i = 0; i < of_items->len; i++)
    {
      const GPtrArray *figures = of_items->pdata[i];
      g_autofree char *heading = title_item (report, report->items.items[i], is_shared);

      if (figures->len == 0)
        continue;
      if (!has_begun || !is_shared)
        plt_document_add_heading (report->document, heading);
      if (!has_begun && report->omission != NULL)
        {
          g_autofree char *text =
              g_strdup_printf (_ ("Figures are shown for %s."), report->omission);

          plt_document_add_paragraph (report->document, PLT_PARAGRAPH_SMALL_PRINT, text);
          plt_document_keep_with_next (report->document);
        }
      has_begun = true;
      for (guint k = 0; k < figures->len; k++)
        plt_document_add_figure (report->document, figures->pdata[k]);
    }
}

/* As a burn-in does not suit nested samples. */
static bool
suits_run (const PltRun *run, const PltParam *param)
{
  const PltControl *control = plt_presenter_for (run->record->kind)->controls;

  for (; control != NULL && control->key != NULL; control++)
    if (g_str_equal (control->key, param->key) && control->suits != NULL && !control->suits (run))
      return false;
  return true;
}

/* What the user gave, and the defaults that shaped the result. Those of reading and of the machine
 * did not, and nor did what was left off or automatic. */
static bool
played_part (const PltRun *run, const PltParam *param)
{
  const PltParams *params = run->record->params;
  static const char *const silent[] = { "auto", "none", "false", "0", NULL };
  static const char *const of_no_effect[] = { "name",         "threads", "device",
                                              "memory-limit", "follow",  NULL };
  const char *text = plt_params_text (params, param->key);
  const bool is_default = g_strcmp0 (text, param->initial) == 0;

  if (text == NULL || g_strv_contains (of_no_effect, param->key) || g_str_equal (text, "auto"))
    return false;
  if (plt_params_is_given (params, param->key))
    return true;
  if (g_str_equal (param->key, "seed"))
    return plt_presenter_for (run->record->kind)->reports_seed;
  if (!suits_run (run, param))
    return false;
  if (g_strv_contains (silent, text) && (is_default || param->type != PLT_PARAM_REAL))
    return false;
  return !is_default || param->group < PLT_GROUP_READING;
}

static void
add_params (PltDocument *document, const PltRun *run)
{
  const PltParams *params = run->record->params;
  g_autoptr (GPtrArray) facts = g_ptr_array_new_with_free_func (g_free);

  for (PltParamGroup group = 0; group < PLT_N_GROUPS; group++)
    for (size_t i = 0; i < plt_params_count (params); i++)
      {
        const PltParam *param = plt_params_nth (params, i);
        char *value = param->group == group && played_part (run, param)
                          ? plt_word_param (params, param)
                          : NULL;

        if (value != NULL)
          list_fact (facts, _ (param->label), value);
      }
  plt_document_add_heading (document, _ ("Parameters"));
  plt_document_add_brief_facts (document, facts);
}

static void
add_provenance (PltDocument *document, const PltRecord *record)
{
  g_autofree char *command = plt_record_command (record);
  const uint32_t n_listed = plt_record_count_listed (record);
  g_autofree char *unlisted = plt_record_describe_unlisted (record);

  plt_document_add_heading (document, _ ("Data and Provenance"));
  for (size_t i = 0; i < n_listed; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);
      g_autofree char *text =
          input->sha256 != NULL ? g_strdup_printf (_ ("%s\nSHA-256 %s"), input->path, input->sha256)
                                : g_strdup (input->path);

      plt_document_add_fact (document, _ ("Input"), text);
    }
  plt_document_add_fact (document, _ ("More inputs"), unlisted);
  plt_document_add_fact (document, _ ("Computed on"), record->device_model);
  plt_document_add_fact (document, _ ("Version of Plateau"), record->version);
  plt_document_add_fact (document, _ ("Command"), command);
}

bool
plt_report_write (const PltRun *run, const PltReportOptions *options, const char *path,
                  GError **error)
{
  g_auto (Report) report = { .document =
                                 plt_document_new (path, run->record->name, options->style, error),
                             .run = run,
                             .presenter = plt_presenter_for (run->record->kind),
                             .selection = plt_presenter_select (run) };
  PltDocument *document = report.document;

  if (document == NULL)
    return false;
  choose_items (&report, options->selection);
  add_opening (document, run->record);
  add_main_figures (&report);
  add_remarks (document, run->record);
  plt_document_add_heading (document, _ ("Selected Figures"));
  for (guint i = 0; options->figures != NULL && i < options->figures->len; i++)
    plt_document_add_montage (document, options->figures->pdata[i]);
  add_results (&report);
  add_run_figures (&report);
  add_items (&report);
  add_params (document, run);
  add_provenance (document, run->record);
  return plt_document_finish (document, error);
}
