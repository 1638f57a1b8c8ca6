#include "figures/nmf/sample.h"

#include "base/format.h"
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "nmf/observed.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_MIXTURE_BARS 12

/* A cloud gets logarithmic axes if its largest value is this many times the mean positive one. */
#define SKEWED_RATIO 100

typedef struct
{
  const PltNmfChart *chart;
  const double *observed; /* NULL if they cannot be had. */
  const double *fitted;
  size_t n;
  size_t marked; /* The feature that a cloud names. */
} Fit;

static double *
multiply (const PltMatrix *w, const PltMatrix *h, size_t sample)
{
  g_autofree double *amounts = plt_nmf_copy_column (h, sample);
  double *fitted = g_new0 (double, w->n_rows);

  for (size_t i = 0; i < w->n_rows; i++)
    for (size_t k = 0; k < w->n_columns; k++)
      fitted[i] += plt_matrix_row (w, i)[k] * amounts[k];
  return fitted;
}

static double
find_largest (const Fit *fit)
{
  return fmax (plt_nmf_largest (fit->observed, fit->n), plt_nmf_largest (fit->fitted, fit->n));
}

static char *
describe_agreement (const Fit *fit)
{
  const double unit = find_largest (fit);
  double product = 0, observed = 0, fitted = 0;
  size_t n_missing = 0;

  for (size_t i = 0; i < fit->n; i++)
    {
      const double x = fit->observed[i] / unit, y = fit->fitted[i] / unit;

      n_missing += isnan (x) != 0;
      if (isnan (x))
        continue;
      product += x * y;
      observed += x * x;
      fitted += y * y;
    }

  GString *text = g_string_new (NULL);
  if (observed * fitted > 0)
    g_string_printf (text, _ ("Cosine similarity %s. "),
                     plt_format_fixed (product / sqrt (observed * fitted), 3).text);
  if (n_missing > 0)
    g_string_append_printf (text,
                            ngettext ("%s value is missing.", "%s values are missing.", n_missing),
                            plt_format_count (n_missing).text);
  return g_strchomp (g_string_free (text, false));
}

/* Returns: the least positive observed value if they are skewed, and otherwise 0. */
static double
find_logarithmic_floor (const Fit *fit)
{
  double sum = 0, count = 0, least = INFINITY;

  for (size_t i = 0; i < fit->n; i++)
    if (fit->observed[i] > 0)
      {
        sum += fit->observed[i];
        count++;
        least = fmin (least, fit->observed[i]);
      }
  return find_largest (fit) * count > SKEWED_RATIO * sum
                 || plt_spans_decades ((PltSamples){ .values = fit->observed }, fit->n)
             ? least
             : 0;
}

static void
add_cloud (PltFigure *figure, const Fit *fit)
{
  const double least = find_logarithmic_floor (fit) / 2, largest = find_largest (fit);
  const PltSamples diagonal = { .first = least, .step = largest - least };
  PltAxisSpec x = { .title = _ ("Fitted"),
                    .logarithmic = least > 0,
                    .limits = { least, G_MAXDOUBLE } };
  PltAxisSpec y = x;

  y.title = _ ("Observed");

  PltPanel *panel = plt_figure_add_panel (figure, NULL, &x, &y);
  plt_panel_add_points (panel, &(PltLineSpec){ _ ("Features"),
                                               fit->n,
                                               { .values = fit->fitted },
                                               .y = { .values = fit->observed } });
  plt_panel_add_line (panel, &(PltLineSpec){ _ ("Perfect fit"), 2, diagonal, diagonal,
                                             PLT_COLOUR_NEUTRAL, .dashed = true });
  plt_nmf_add_mark (panel, plt_matrix_label (fit->chart->w, fit->marked), fit->fitted[fit->marked],
                    fit->observed[fit->marked]);
}

static void
add_images (PltFigure *figure, const Fit *fit)
{
  const double brightest = find_largest (fit);

  plt_nmf_chart_add (
      fit->chart, figure,
      &(PltNmfSeries){ _ ("Observed"), .values = fit->observed, .brightest = brightest });
  plt_nmf_chart_add (
      fit->chart, figure,
      &(PltNmfSeries){ _ ("Fitted"), .values = fit->fitted, .brightest = brightest });
}

static void
add_overlaid (PltFigure *figure, const Fit *fit)
{
  const PltNmfForm form = fit->chart->form;
  const PltLineSpec fitted = { _ ("Fitted"),
                               fit->n,
                               { .values = fit->chart->places },
                               { .values = fit->fitted },
                               .colour = form == PLT_NMF_FORM_LINE ? 1 : PLT_COLOUR_RGB (0) };
  PltPanel *panel = plt_nmf_chart_add (fit->chart, figure,
                                       &(PltNmfSeries){ .name = _ ("Observed"),
                                                        .quantity = form == PLT_NMF_FORM_SIGNATURE
                                                                        ? _ ("Observed mutations")
                                                                        : _ ("Value"),
                                                        .values = fit->observed });

  (form == PLT_NMF_FORM_LINE ? plt_panel_add_line : plt_panel_add_points) (panel, &fitted);
}

/* Features in no order go by their place in the file. */
static void
add_fitted_alone (PltFigure *figure, const Fit *fit)
{
  PltNmfChart chart = *fit->chart;

  if (chart.form == PLT_NMF_FORM_CLOUD)
    chart.form = PLT_NMF_FORM_BARS;
  plt_nmf_chart_add (&chart, figure,
                     &(PltNmfSeries){ .quantity = _ ("Fitted"), .values = fit->fitted });
}

PltFigure *
plt_nmf_draw_fit (const PltSelection *selection)
{
  const size_t item = plt_nmf_picked_item (selection);
  const size_t sample = plt_selection_first (selection, PLT_NMF_LIST_SAMPLES);
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  g_auto (PltNmfChart) chart = plt_nmf_chart (selection->run, item);
  if (chart.w == NULL || h == NULL)
    return NULL;

  g_autoptr (GError) lack = NULL;
  g_autofree double *observed = plt_nmf_find_observed (selection->run, h->n_rows, sample, &lack);
  g_autofree double *fitted = multiply (chart.w, h, sample);
  const Fit fit = { &chart, observed, fitted, chart.w->n_rows,
                    plt_selection_first (selection, PLT_NMF_LIST_FEATURES) };
  g_autofree char *title = g_strdup_printf (
      observed != NULL ? _ ("%s: observed and fitted") : _ ("%s: fitted"), h->column_names[sample]);
  g_autofree char *note = observed != NULL ? describe_agreement (&fit) : g_strdup (lack->message);
  PltFigure *figure = plt_nmf_figure_new (selection->run, item, title, 2);

  if (observed == NULL)
    add_fitted_alone (figure, &fit);
  else if (chart.form == PLT_NMF_FORM_CLOUD)
    add_cloud (figure, &fit);
  else if (chart.form == PLT_NMF_FORM_IMAGE)
    add_images (figure, &fit);
  else
    add_overlaid (figure, &fit);
  plt_figure_set_note (figure, note);
  return figure;
}

/* The points of a cloud have no axis to name them. */
bool
plt_nmf_follow_fit (PltSelection *selection, const PltHit *hit)
{
  return g_strcmp0 (hit->series, _ ("Features")) == 0
         && plt_nmf_go_to (selection, PLT_NMF_LIST_FEATURES, hit->index);
}

/* Returns: (transfer full): the components that get a bar, as size_t, the largest first. Of many,
 * those that the sample lacks get none. */
static GArray *
order_mixture (const PltMatrix *h, size_t sample)
{
  g_autofree double *amounts = plt_nmf_copy_column (h, sample);
  size_t n = 0;

  for (size_t k = 0; k < h->n_rows; k++)
    n += h->n_rows <= MAX_MIXTURE_BARS || amounts[k] > 0;
  return g_array_set_size (plt_nmf_order_by (amounts, h->n_rows),
                           (guint) CLAMP (n, 1, MAX_MIXTURE_BARS));
}

static void
add_amount (PltPanel *panel, const PltSelection *selection, size_t k, size_t place)
{
  const size_t sample = plt_selection_first (selection, PLT_NMF_LIST_SAMPLES);
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  const PltMatrix *low = plt_nmf_picked_result (selection, plt_nmf_h_bound_names[0]);
  const PltMatrix *high = plt_nmf_picked_result (selection, plt_nmf_h_bound_names[1]);
  const PltSamples at = { .first = (double) place };

  plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = 1,
                                             .at = at,
                                             .length = { .first = plt_matrix_row (h, k)[sample] },
                                             .colour = (int32_t) k,
                                             .horizontal = true });
  if (low != NULL && high != NULL)
    plt_panel_add_intervals (
        panel, &(PltIntervalsSpec){ .name = plt_nmf_name_interval (selection->run),
                                    .n_points = 1,
                                    .at = at,
                                    .low = { .first = plt_matrix_row (low, k)[sample] },
                                    .high = { .first = plt_matrix_row (high, k)[sample] },
                                    .colour = PLT_COLOUR_RGB (0),
                                    .horizontal = true });
}

PltFigure *
plt_nmf_draw_mixture (const PltSelection *selection)
{
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return NULL;

  const size_t item = plt_nmf_picked_item (selection);
  const size_t sample = plt_selection_first (selection, PLT_NMF_LIST_SAMPLES);
  g_autoptr (GArray) order = order_mixture (h, sample);
  g_autofree char *title = g_strdup_printf (_ ("Mixture of %s"), h->column_names[sample]);
  g_autofree char *note =
      g_strdup_printf (_ ("The largest %u of %zu components."), order->len, h->n_rows);
  const char *names[MAX_MIXTURE_BARS + 1] = { 0 };

  for (size_t i = 0; i < order->len; i++)
    names[i] = plt_nmf_component_name (selection->run, item, g_array_index (order, size_t, i));

  PltFigure *figure = plt_figure_new (title, 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Amount"), .limits = { 0, G_MAXDOUBLE } },
      &(PltAxisSpec){ .labels = names, .downwards = true });

  for (size_t i = 0; i < order->len; i++)
    add_amount (panel, selection, g_array_index (order, size_t, i), i);
  plt_figure_set_note (figure, order->len < h->n_rows ? note : NULL);
  return figure;
}

bool
plt_nmf_follow_mixture (PltSelection *selection, const PltHit *hit)
{
  const PltMatrix *h = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
  if (h == NULL)
    return false;

  g_autoptr (GArray) order =
      order_mixture (h, plt_selection_first (selection, PLT_NMF_LIST_SAMPLES));
  const size_t place = (size_t) hit->y;
  return place < order->len
         && plt_nmf_go_to (selection, PLT_NMF_LIST_COMPONENTS,
                           g_array_index (order, size_t, place));
}
