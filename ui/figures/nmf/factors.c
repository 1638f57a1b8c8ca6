#include "figures/nmf/factors.h"

#include "figures/nmf/items.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this many lines can be found by their labels, and so keep the file's order. */
#define MAX_UNGROUPED_BARS 40
#define MAX_UNGROUPED_CELLS 200

/* A few huge entries would leave the rest of a long heat map dark. */
#define BRIGHTEST_QUANTILE 0.99

/* A row of W or a column of H. */
typedef struct
{
  const char *label;
  const double *entries;
  size_t stride;
  double total;
  size_t largest; /* Component; the rank, if there is none. */
  double prominence;
} Line;

static double
entry_of (const Line *line, size_t k)
{
  return line->entries[k * line->stride];
}

static int
compare_lines (const void *a, const void *b, void *data)
{
  const Line *first = a, *second = b;

  if (first->largest != second->largest)
    return first->largest < second->largest ? -1 : 1;
  return (first->prominence < second->prominence) - (first->prominence > second->prominence);
}

typedef struct
{
  size_t n, rank;
  Line *lines;
  const char **labels; /* In the same order, then NULL. */
} Lines;

static void
clear_lines (Lines *lines)
{
  g_free (lines->lines);
  g_free (lines->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lines, clear_lines)

static void
weigh_line (Line *line, size_t rank, bool by_share)
{
  for (size_t k = 0; k < rank; k++)
    {
      line->total += entry_of (line, k);
      if (entry_of (line, k) > entry_of (line, line->largest))
        line->largest = k;
    }
  if (line->total > 0)
    line->prominence = entry_of (line, line->largest) / (by_share ? line->total : 1);
  else
    line->largest = rank;
}

/* More lines than @max_ungrouped are grouped by their largest component, and within a group fall by
 * its entry or @by_share. */
static Lines
list_lines (const PltMatrix *factor, bool is_w, size_t max_ungrouped, bool by_share)
{
  const size_t n = is_w ? factor->n_rows : factor->n_columns;
  const Lines all = { n, is_w ? factor->n_columns : factor->n_rows, g_new (Line, n),
                      g_new0 (const char *, n + 1) };

  for (size_t i = 0; i < n; i++)
    {
      all.lines[i] = (Line){ .label = is_w ? plt_matrix_label (factor, i) : factor->column_names[i],
                             .entries = factor->values + i * (is_w ? all.rank : 1),
                             .stride = is_w ? 1 : n };
      weigh_line (&all.lines[i], all.rank, by_share);
    }
  if (n > max_ungrouped)
    g_qsort_with_data (all.lines, (int) n, sizeof (Line), compare_lines, NULL);
  for (size_t i = 0; i < n; i++)
    all.labels[i] = all.lines[i].label;
  return all;
}

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The leading bits of doubles that are not negative rise with their values. */
static uint16_t
leading_bits (double value)
{
  const double size = fabs (value);
  uint64_t bits;

  memcpy (&bits, &size, sizeof bits);
  return (uint16_t) (bits >> 48);
}

/* A factor may have millions of entries, so only those that begin like the quantile are sorted. */
static double
find_brightest (const PltMatrix *factor)
{
  const size_t n = factor->n_rows * factor->n_columns;
  g_autofree size_t *counts = g_new0 (size_t, UINT16_MAX + 1);
  size_t place = (size_t) (BRIGHTEST_QUANTILE * (double) n);
  uint16_t bits = 0;

  for (size_t i = 0; i < n; i++)
    counts[leading_bits (factor->values[i])]++;
  while (place >= counts[bits])
    place -= counts[bits++];

  g_autofree double *near = g_new (double, counts[bits]);
  for (size_t i = 0, n_near = 0; i < n; i++)
    if (leading_bits (factor->values[i]) == bits)
      near[n_near++] = factor->values[i];
  qsort (near, counts[bits], sizeof (double), compare_numbers);
  return near[place];
}

static void
add_heat_map (PltFigure *figure, const PltMatrix *factor, bool is_w)
{
  g_auto (Lines) all = list_lines (factor, is_w, MAX_UNGROUPED_CELLS, false);
  g_autofree const char **row_labels = is_w ? NULL : plt_nmf_list_labels (factor);
  g_autofree double *cells = g_new (double, all.n *all.rank);
  const PltAxisSpec lines = { .title = is_w ? _ ("Row") : _ ("Column"), .labels = all.labels };
  const PltAxisSpec components = { .title = _ ("Component"),
                                   .labels =
                                       is_w ? (const char **) factor->column_names : row_labels };
  const bool is_long = all.n > MAX_UNGROUPED_CELLS;

  for (size_t i = 0; i < all.n; i++)
    for (size_t k = 0; k < all.rank; k++)
      cells[is_w ? i * all.rank + k : k * all.n + i] = entry_of (&all.lines[i], k);
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, is_w ? &components : &lines, is_w ? &lines : &components),
      &(PltHeatMapSpec){ .name = is_w ? _ ("Share of the component") : _ ("Weight"),
                         .n_rows = factor->n_rows,
                         .n_columns = factor->n_columns,
                         .values = cells,
                         .range = { 0, is_long ? find_brightest (factor) : 0 } });
  if (is_long)
    plt_figure_set_note (
        figure, _ ("Grouped by largest component. The colours end at the 99th percentile."));
}

static PltFigure *
draw_factor (const PltRun *run, size_t item, bool is_w)
{
  const PltMatrix *factor =
      plt_nmf_item_result (run, item, is_w ? PLT_NMF_FACTOR_W : PLT_NMF_FACTOR_H);
  if (factor == NULL)
    return NULL;

  PltFigure *figure =
      plt_nmf_figure_new (run, item, is_w ? _ ("Components (W)") : _ ("Weights (H)"), 1);
  add_heat_map (figure, factor, is_w);
  return figure;
}

PltFigure *
plt_nmf_draw_w (const PltRun *run, size_t item)
{
  return draw_factor (run, item, true);
}

PltFigure *
plt_nmf_draw_h (const PltRun *run, size_t item)
{
  return draw_factor (run, item, false);
}

PltFigure *
plt_nmf_draw_shares (const PltRun *run, size_t item)
{
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return NULL;

  g_auto (Lines) all = list_lines (h, false, MAX_UNGROUPED_BARS, true);
  g_autofree double *shares = g_new (double, all.n);
  const bool is_grouped = all.n > MAX_UNGROUPED_BARS;
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Each column’s shares"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Column"), .labels = all.labels },
      &(PltAxisSpec){ .title = _ ("Share"), .must_show = { 0, 1 } });

  for (size_t k = 0; k < all.rank; k++)
    {
      for (size_t j = 0; j < all.n; j++)
        shares[j] = all.lines[j].total > 0 ? entry_of (&all.lines[j], k) / all.lines[j].total : 0;
      plt_panel_add_bars (panel, &(PltBarsSpec){ .name = plt_matrix_label (h, k),
                                                 .n_bars = all.n,
                                                 .at = { .step = 1 },
                                                 .length = { .values = shares, .stride = 1 },
                                                 .colour = (int32_t) k,
                                                 .width = is_grouped ? 1 : 0,
                                                 .stacked = k > 0 });
    }
  if (is_grouped)
    plt_figure_set_note (figure, _ ("Grouped by largest component."));
  return figure;
}
