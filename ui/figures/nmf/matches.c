#include "figures/nmf/matches.h"

#include "figures/nmf/items.h"
#include "figures/run-words.h"
#include "nmf/matching.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_MAPS 6
#define MAP_COLUMNS 2

/* The lesser rank is made up with components of zeros, so that the cosines are square. */
typedef struct
{
  const PltMatrix *first, *other; /* Each is a W. */
  const char **first_names, **other_names;
  size_t n;
  double *cosines;  /* A row for each component of the first. */
  size_t *partners; /* For each of those, a component of the other. */
} Match;

static void
clear_match (Match *match)
{
  g_free (match->first_names);
  g_free (match->other_names);
  g_free (match->cosines);
  g_free (match->partners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Match, clear_match)

static const PltMatrix *
chosen_w (const PltRun *run)
{
  return plt_nmf_item_result (run, plt_nmf_chosen_item (run), PLT_NMF_FACTOR_W);
}

/* Returns: (transfer container): from each label to its row of values. */
static GHashTable *
index_rows (const PltMatrix *w)
{
  GHashTable *rows = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < w->n_rows; i++)
    g_hash_table_insert (rows, (char *) plt_matrix_label (w, i), (double *) plt_matrix_row (w, i));
  return rows;
}

static void
add_squares (double *sums, const double *row, size_t n)
{
  for (size_t k = 0; k < n; k++)
    sums[k] += row[k] * row[k];
}

/* Returns: false if no row is in both. */
static bool
find_cosines (const Match *match)
{
  const PltMatrix *first = match->first, *other = match->other;
  g_autoptr (GHashTable) rows = index_rows (other);
  g_autofree double *squares = g_new0 (double, 2 * match->n);
  bool shares_rows = false;

  for (size_t i = 0; i < first->n_rows; i++)
    {
      /* Labels may repeat, so the row in the same place comes first. */
      const char *label = plt_matrix_label (first, i);
      const bool is_in_place =
          i < other->n_rows && g_str_equal (label, plt_matrix_label (other, i));
      const double *a = plt_matrix_row (first, i);
      const double *b = is_in_place ? plt_matrix_row (other, i) : g_hash_table_lookup (rows, label);

      if (b == NULL)
        continue;
      shares_rows = true;
      add_squares (squares, a, first->n_columns);
      add_squares (squares + match->n, b, other->n_columns);
      for (size_t k = 0; k < first->n_columns; k++)
        for (size_t l = 0; l < other->n_columns; l++)
          match->cosines[k * match->n + l] += a[k] * b[l];
    }
  for (size_t i = 0; i < match->n * match->n; i++)
    {
      const double cosine =
          match->cosines[i] / sqrt (squares[i / match->n] * squares[match->n + i % match->n]);

      match->cosines[i] = isfinite (cosine) ? cosine : 0;
    }
  return shares_rows;
}

/* The result has no partners if the runs cannot be matched. */
static Match
match_runs (const PltRun *first, const PltRun *other)
{
  Match match = { .first = chosen_w (first), .other = chosen_w (other) };

  if (match.first == NULL || match.other == NULL)
    return match;
  match.first_names = plt_nmf_list_components (first, plt_nmf_chosen_item (first));
  match.other_names = plt_nmf_list_components (other, plt_nmf_chosen_item (other));
  match.n = MAX (match.first->n_columns, match.other->n_columns);
  match.cosines = g_new0 (double, match.n *match.n);
  if (find_cosines (&match))
    match.partners = plt_match_best (match.cosines, match.n);
  return match;
}

static void
add_partners (PltPanel *panel, const Match *match, const PltRecord *other, int32_t colour)
{
  const size_t rank = match->first->n_columns;
  g_autofree char *name = plt_word_numbered_name (other);
  g_autofree double *cosines = g_new (double, rank);

  for (size_t k = 0; k < rank; k++)
    cosines[k] = match->partners[k] < match->other->n_columns
                     ? match->cosines[k * match->n + match->partners[k]]
                     : NAN;
  plt_panel_add_points (
      panel, &(PltLineSpec){ name, rank, { .step = 1 }, { .values = cosines }, .colour = colour });
}

PltFigure *
plt_nmf_draw_matches (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (PltFigure) figure = plt_figure_new (_ ("Matched components"), 1);
  g_autofree char *title =
      g_strdup_printf (_ ("Component of run %jd"), (intmax_t) runs[0]->record->id);
  PltPanel *panel = NULL;

  for (size_t i = 1; i < n_runs; i++)
    {
      g_auto (Match) match = match_runs (runs[0], runs[i]);

      if (match.partners == NULL)
        continue;

      const PltAxisSpec x = { .title = title, .labels = match.first_names };
      if (panel == NULL)
        panel = plt_figure_add_panel (figure, NULL, &x,
                                      &(PltAxisSpec){ .title = _ ("Cosine with its partner"),
                                                      .must_show = { 0.8, 1 },
                                                      .limits = { 0, 1 } });
      add_partners (panel, &match, runs[i]->record, (int32_t) i);
    }
  plt_figure_set_hint (figure, _ ("Components are paired one to one; 1 means the same shape. A run "
                                  "of lower rank leaves some unpaired."));
  return panel != NULL ? g_steal_pointer (&figure) : NULL;
}

static void
add_map (PltFigure *figure, const Match *match, const PltRecord *first, const PltRecord *other)
{
  const size_t n_rows = match->first->n_columns, n_columns = match->other->n_columns;
  g_autofree char *y_title = g_strdup_printf (_ ("Component of run %jd"), (intmax_t) first->id);
  g_autofree char *x_title = g_strdup_printf (_ ("Component of run %jd"), (intmax_t) other->id);
  g_autofree const char **labels = g_new0 (const char *, n_columns + 1);
  g_autofree double *values = g_new (double, n_rows *n_columns);
  const PltAxisSpec y = { .title = y_title, .labels = match->first_names };
  size_t column = 0;

  for (const size_t *partner = match->partners; partner < match->partners + match->n; partner++)
    if (*partner < n_columns)
      {
        for (size_t row = 0; row < n_rows; row++)
          values[row * n_columns + column] = match->cosines[row * match->n + *partner];
        labels[column++] = match->other_names[*partner];
      }
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = x_title, .labels = labels }, &y),
      &(PltHeatMapSpec){ _ ("Cosine"), n_rows, n_columns, values, .range = { 0, 1 },
                         .shows_values = true });
}

PltFigure *
plt_nmf_draw_similarity (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (PltFigure) figure = plt_figure_new (_ ("Similarity of components"), MAP_COLUMNS);
  size_t n_maps = 0, next = 1;

  for (; next < n_runs && n_maps < MAX_MAPS; next++)
    {
      g_auto (Match) match = match_runs (runs[0], runs[next]);

      if (match.partners == NULL)
        continue;
      add_map (figure, &match, runs[0]->record, runs[next]->record);
      n_maps++;
    }

  g_autofree char *note = g_strdup_printf (_ ("The first %zu of %zu runs."), next, n_runs);
  plt_figure_set_note (figure, next < n_runs ? note : NULL);
  return n_maps > 0 ? g_steal_pointer (&figure) : NULL;
}
