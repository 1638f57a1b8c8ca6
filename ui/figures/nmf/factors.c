#include "figures/nmf/factors.h"

#include "base/format.h"
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "nmf/groups.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this many lines can be found by their labels, and so keep the file's order. */
#define MAX_UNGROUPED_BARS 40
#define MAX_UNGROUPED_CELLS 200

/* A few huge entries would leave the rest of a heat map dark, so its colours end at a percentile if
 * the largest entry is so many times that. */
#define BRIGHTEST_PERCENTILE 95
#define SWAMPING_RATIO 3

#define N_MARKERS 30 /* The rows that stand for a long W, or at least one for each component. */
#define MAX_SAMPLES_IN_ORDER 500
#define MAX_NAMED_BESIDE_MARK 8 /* Samples, in the small plot that points one out. */

/* A row of W or a column of H. */
typedef struct
{
  size_t index;
  const char *label;
  const double *entries;
  size_t stride;
  double total;
  size_t group;   /* Of a sample, by an annotation; else 0. */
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

  if (first->group != second->group)
    return first->group < second->group ? -1 : 1;
  if (first->largest != second->largest)
    return first->largest < second->largest ? -1 : 1;
  return (first->prominence < second->prominence) - (first->prominence > second->prominence);
}

typedef struct
{
  size_t n, rank;
  Line *lines;
  const char **labels; /* In the same order, then NULL. */
  PltNmfGroups groups; /* None, unless they are samples that have an annotation. */
} Lines;

static void
clear_lines (Lines *lines)
{
  g_free (lines->lines);
  g_free (lines->labels);
  plt_nmf_groups_clear (&lines->groups);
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

static PltNmfGroups
find_groups (const PltRun *run, size_t grouping)
{
  return grouping < plt_nmf_count_groupings (run) ? plt_nmf_groups (run, grouping)
                                                  : (PltNmfGroups){ 0 };
}

static size_t
picked_grouping (const PltSelection *selection)
{
  return plt_selection_first (selection, PLT_NMF_LIST_GROUPINGS);
}

/* Lines go by any @groups, which it takes. Those, and more lines than @max_ungrouped, then go by
 * their largest component, and fall by its entry or @by_share. */
static Lines
list_lines (const PltMatrix *factor, bool is_w, size_t max_ungrouped, bool by_share,
            PltNmfGroups groups)
{
  const size_t n = is_w ? factor->n_rows : factor->n_columns;
  const Lines all = { n, is_w ? factor->n_columns : factor->n_rows, g_new (Line, n),
                      g_new0 (const char *, n + 1), groups };

  for (size_t i = 0; i < n; i++)
    {
      all.lines[i] = (Line){ .index = i,
                             .label = is_w ? plt_matrix_label (factor, i) : factor->column_names[i],
                             .entries = factor->values + i * (is_w ? all.rank : 1),
                             .stride = is_w ? 1 : n,
                             .group = groups.n_groups > 0 ? groups.group_of[i] : 0 };
      weigh_line (&all.lines[i], all.rank, by_share);
    }
  if (n > max_ungrouped || groups.n_groups > 0)
    g_qsort_with_data (all.lines, (int) n, sizeof (Line), compare_lines, NULL);
  for (size_t i = 0; i < n; i++)
    all.labels[i] = all.lines[i].label;
  return all;
}

/* Names each group of samples over a coloured strip. The colours are not those of the components.
 */
static void
add_strips (PltPanel *panel, const Lines *all)
{
  static const int32_t colours[] = { 0x393b79, 0x8ca252, 0xad494a, 0xe7ba52, 0x7b4173,
                                     0x9c9ede, 0x637939, 0xe7969c, 0x8c6d31, 0xce6dbd };

  for (size_t first = 0, end = 0; first < all->n; first = end)
    {
      const size_t group = all->lines[first].group;

      while (end < all->n && all->lines[end].group == group)
        end++;
      if (group < all->groups.n_groups)
        plt_panel_add_heading (panel, (double) first, (double) (end - 1), all->groups.names[group],
                               PLT_COLOUR_RGB (colours[group % G_N_ELEMENTS (colours)]));
    }
}

/* Returns: (transfer full): a sentence on the lines' order, or "" if it is the file's. */
static char *
describe_order (const Lines *all, size_t max_ungrouped)
{
  if (all->groups.n_groups > 0)
    return g_strdup_printf (_ ("Grouped by %s, then by largest component."), all->groups.name);
  return g_strdup (all->n > max_ungrouped ? _ ("Grouped by largest component.") : "");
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

/* A factor may have millions of entries, so only those that begin like the percentile are sorted.
 * Returns: 0 if the colours should reach the largest entry. */
static double
find_brightest (const PltMatrix *factor)
{
  const size_t n = factor->n_rows * factor->n_columns;
  g_autofree size_t *counts = g_new0 (size_t, UINT16_MAX + 1);
  size_t place = BRIGHTEST_PERCENTILE * n / 100;
  double largest = 0;
  uint16_t bits = 0;

  for (size_t i = 0; i < n; i++)
    {
      counts[leading_bits (factor->values[i])]++;
      largest = fmax (largest, factor->values[i]);
    }
  while (place >= counts[bits])
    place -= counts[bits++];

  g_autofree double *near = g_new (double, counts[bits]);
  for (size_t i = 0, n_near = 0; i < n; i++)
    if (leading_bits (factor->values[i]) == bits)
      near[n_near++] = factor->values[i];
  qsort (near, counts[bits], sizeof (double), compare_numbers);
  return largest > SWAMPING_RATIO * near[place] ? near[place] : 0;
}

static void
add_heat_map (PltFigure *figure, const PltMatrix *factor, bool is_w, const PltAxisSpec *components,
              PltNmfGroups groups)
{
  g_auto (Lines) all = list_lines (factor, is_w, MAX_UNGROUPED_CELLS, false, groups);
  g_autofree char *order = describe_order (&all, MAX_UNGROUPED_CELLS);
  g_autofree double *cells = g_new (double, all.n *all.rank);
  const PltAxisSpec lines = { .title = is_w ? _ ("Feature") : _ ("Sample"), .labels = all.labels };
  const double brightest = find_brightest (factor);
  g_autofree char *note = g_strconcat (
      order, " ", brightest > 0 ? _ ("The colours end at the 95th percentile.") : "", NULL);

  for (size_t i = 0; i < all.n; i++)
    for (size_t k = 0; k < all.rank; k++)
      cells[is_w ? i * all.rank + k : k * all.n + i] = entry_of (&all.lines[i], k);

  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, is_w ? components : &lines, is_w ? &lines : components);
  add_strips (panel, &all);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = is_w ? _ ("Weight") : _ ("Amount"),
                                                    .n_rows = factor->n_rows,
                                                    .n_columns = factor->n_columns,
                                                    .values = cells,
                                                    .range = { 0, brightest } });
  plt_figure_set_note (figure, g_strstrip (note));
}

/* A marker of a component weighs more in it than in any other, by one of the widest margins.
 * Returns: (transfer full): the markers' rows, as size_t, one component after another. */
static GArray *
find_markers (const PltMatrix *w)
{
  const size_t rank = w->n_columns, n_each = MAX (N_MARKERS / rank, 1);
  g_autofree double *margins = g_new (double, w->n_rows);
  g_autofree size_t *owners = g_new0 (size_t, w->n_rows);
  GArray *markers = g_array_new (false, false, sizeof (size_t));

  for (size_t i = 0; i < w->n_rows; i++)
    {
      const double *weights = plt_matrix_row (w, i);
      double second = 0;

      for (size_t k = 1; k < rank; k++)
        {
          second = fmax (second, fmin (weights[k], weights[owners[i]]));
          owners[i] = weights[k] > weights[owners[i]] ? k : owners[i];
        }
      margins[i] = weights[owners[i]] - second;
    }

  g_autoptr (GArray) order = plt_nmf_order_by (margins, w->n_rows);
  const size_t *rows = (const size_t *) order->data;
  for (size_t k = 0; k < rank; k++)
    for (size_t i = 0, n_found = 0; i < w->n_rows && n_found < n_each; i++)
      if (owners[rows[i]] == k && margins[rows[i]] > 0)
        {
          g_array_append_val (markers, rows[i]);
          n_found++;
        }
  return markers;
}

/* Thousands of rows can be neither named nor told apart, and nearly all their weights are tiny. */
static void
add_markers (PltFigure *figure, const PltMatrix *w, const PltAxisSpec *components)
{
  g_autoptr (GArray) markers = find_markers (w);
  g_autofree const char **labels = g_new0 (const char *, markers->len + 1);
  g_autofree double *cells = g_new (double, markers->len * w->n_columns);
  g_autofree char *note =
      g_strdup_printf (_ ("The %u of %s features that most set a component apart."), markers->len,
                       plt_format_count (w->n_rows).text);

  for (size_t i = 0; i < markers->len; i++)
    {
      labels[i] = plt_matrix_label (w, g_array_index (markers, size_t, i));
      for (size_t k = 0; k < w->n_columns; k++)
        cells[i * w->n_columns + k] =
            plt_nmf_specificity (w, g_array_index (markers, size_t, i), k);
    }
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, components,
                            &(PltAxisSpec){ .title = _ ("Feature"), .labels = labels }),
      &(PltHeatMapSpec){ _ ("Specificity"), markers->len, w->n_columns, cells, .range = { 0, 1 } });
  plt_figure_set_note (figure, note);
}

static bool
shows_markers (const PltMatrix *w)
{
  return w->n_rows > MAX_UNGROUPED_CELLS;
}

PltFigure *
plt_nmf_draw_w (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  if (w == NULL)
    return NULL;

  g_autofree const char **names = plt_nmf_list_components (run, item);
  const PltAxisSpec components = { .title = _ ("Component"), .labels = names };
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Components (W)"), 1);

  if (shows_markers (w))
    add_markers (figure, w, &components);
  else
    add_heat_map (figure, w, true, &components, (PltNmfGroups){ 0 });
  return figure;
}

PltFigure *
plt_nmf_draw_h (const PltRun *run, size_t item)
{
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return NULL;

  g_autoptr (GArray) shown = plt_nmf_list_shown (run, item);
  g_autofree const char **names = g_new0 (const char *, shown->len + 1);
  g_autofree double *values = g_new (double, shown->len * h->n_columns);
  const PltMatrix rows = { shown->len, h->n_columns, values, .column_names = h->column_names };
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Weights (H)"), 1);

  for (size_t i = 0; i < shown->len; i++)
    {
      const size_t k = g_array_index (shown, size_t, i);

      names[i] = plt_nmf_component_name (run, item, k);
      memcpy (values + i * h->n_columns, plt_matrix_row (h, k), h->n_columns * sizeof (double));
    }
  add_heat_map (figure, &rows, false, &(PltAxisSpec){ .title = _ ("Component"), .labels = names },
                find_groups (run, 0));
  return figure;
}

bool
plt_nmf_follow_w (PltSelection *selection, const PltHit *hit)
{
  const PltMatrix *w = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_W);
  if (!plt_nmf_go_to (selection, PLT_NMF_LIST_COMPONENTS, (size_t) hit->x))
    return false;

  g_autoptr (GArray) markers = shows_markers (w) ? find_markers (w) : NULL;
  const size_t row = (size_t) hit->y;
  plt_nmf_go_to (selection, PLT_NMF_LIST_FEATURES,
                 markers != NULL && row < markers->len ? g_array_index (markers, size_t, row)
                                                       : row);
  return true;
}

bool
plt_nmf_follow_h (PltSelection *selection, const PltHit *hit)
{
  return plt_nmf_go_to_shown (selection, (size_t) hit->y);
}

/* Stacks the shares of @components in each of @all. Without
 * @names_samples, the bars take the room of the names, which a reading still gives. */
static PltPanel *
add_shares (PltFigure *figure, const Lines *all, const char *const *names, const size_t *components,
            size_t n_components, bool names_samples)
{
  g_autofree double *shares = g_new (double, all->n);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = _ ("Sample"), .labels = all->labels, .no_ticks = !names_samples },
      &(PltAxisSpec){ .title = _ ("Share"), .must_show = { 0, 1 }, .limits = { 0, 1 } });

  for (size_t i = 0; i < n_components; i++)
    {
      const size_t k = components[i];

      for (size_t j = 0; j < all->n; j++)
        shares[j] =
            all->lines[j].total > 0 ? entry_of (&all->lines[j], k) / all->lines[j].total : 0;
      plt_panel_add_bars (panel, &(PltBarsSpec){ .name = names[k],
                                                 .n_bars = all->n,
                                                 .at = { .step = 1 },
                                                 .length = { .values = shares, .stride = 1 },
                                                 .colour = (int32_t) k,
                                                 .width = all->n > MAX_UNGROUPED_BARS ? 1 : 0,
                                                 .stacked = true });
    }
  add_strips (panel, all);
  return panel;
}

/* @marked is a sample to point out, or SIZE_MAX. */
static PltFigure *
draw_all_shares (const PltRun *run, size_t item, size_t grouping, size_t marked)
{
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return NULL;

  g_auto (Lines) all = list_lines (h, false, MAX_UNGROUPED_BARS, true, find_groups (run, grouping));
  g_autoptr (GArray) shown = plt_nmf_list_shown (run, item);
  g_autofree char *order = describe_order (&all, MAX_UNGROUPED_BARS);
  g_autofree const char **names = plt_nmf_list_components (run, item);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Each sample’s shares"), 1);
  PltPanel *panel =
      add_shares (figure, &all, names, (const size_t *) shown->data, shown->len,
                  all.n <= (marked == SIZE_MAX ? MAX_UNGROUPED_CELLS : MAX_NAMED_BESIDE_MARK));

  for (size_t j = 0; j < all.n; j++)
    if (all.lines[j].index == marked)
      plt_nmf_add_mark (panel, all.labels[j], (double) j, 1);
  plt_figure_set_note (figure, *order != '\0' ? order : NULL);
  return figure;
}

PltFigure *
plt_nmf_draw_shares (const PltRun *run, size_t item)
{
  return draw_all_shares (run, item, 0, SIZE_MAX);
}

PltFigure *
plt_nmf_draw_picked_shares (const PltSelection *selection)
{
  return draw_all_shares (selection->run, plt_nmf_picked_item (selection),
                          picked_grouping (selection),
                          selection->front == PLT_NMF_LIST_SAMPLES
                              ? plt_selection_first (selection, PLT_NMF_LIST_SAMPLES)
                              : SIZE_MAX);
}

/* Samples are often in order of time or of class, which is kept while they can be told apart. */
PltFigure *
plt_nmf_draw_presence (const PltSelection *selection)
{
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  const PltPicks *picks = &selection->picks[PLT_NMF_LIST_COMPONENTS];
  if (h == NULL || picks->n_items == 0)
    return NULL;

  const size_t item = plt_nmf_picked_item (selection);
  g_auto (Lines) all = list_lines (h, false, MAX_SAMPLES_IN_ORDER, true,
                                   find_groups (selection->run, picked_grouping (selection)));
  g_autofree char *order = describe_order (&all, MAX_SAMPLES_IN_ORDER);
  g_autofree const char **names = plt_nmf_list_components (selection->run, item);
  PltFigure *figure = plt_nmf_figure_new (selection->run, item, _ ("Share of each sample"), 1);

  add_shares (figure, &all, names, picks->items, picks->n_items, all.n <= MAX_SAMPLES_IN_ORDER);
  plt_figure_set_note (figure, *order != '\0' ? order : NULL);
  return figure;
}

static bool
follow_bar (PltSelection *selection, const PltHit *hit, size_t max_ungrouped)
{
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return false;

  g_auto (Lines) all = list_lines (h, false, max_ungrouped, true,
                                   find_groups (selection->run, picked_grouping (selection)));
  const size_t place = (size_t) hit->x;
  return place < all.n && plt_nmf_go_to (selection, PLT_NMF_LIST_SAMPLES, all.lines[place].index);
}

bool
plt_nmf_follow_shares (PltSelection *selection, const PltHit *hit)
{
  return follow_bar (selection, hit, MAX_UNGROUPED_BARS);
}

bool
plt_nmf_follow_presence (PltSelection *selection, const PltHit *hit)
{
  return follow_bar (selection, hit, MAX_SAMPLES_IN_ORDER);
}
