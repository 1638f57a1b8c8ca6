#include "figures/nmf/chart.h"

#include "figures/nmf/items.h"
#include "nmf/labels.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_BARS 100
#define MIN_LINE 30
#define MAX_STEP_RATIO 10 /* Of a line's longest step to its mean. Sorted ids have longer gaps. */

/* Bars get a logarithmic axis if one feature is this many times the typical one throughout, as the
 * total mass is among trace elements. */
#define DWARFING_RATIO 30
#define LEAST_SHOWN 1e-5 /* On a logarithmic axis, as a share of the largest value. */

/* Returns: the number in a label such as "450", "450 nm", "band_12" or R's "X450"; or NaN. */
static double
read_place (const char *label)
{
  static const char *const prefixes[] = { "row", "band", "wavelength", "wl", "nm", "mz", "x" };
  static const char *const units[] = { "",    "nm", "um",  "µm", "μm",  "cm-1", "cm⁻¹",
                                       "ppm", "hz", "khz", "ev", "kev", NULL };
  char *end = NULL;

  for (size_t i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_ascii_strncasecmp (label, prefixes[i], strlen (prefixes[i])) == 0)
      label += strlen (prefixes[i]) + strspn (label + strlen (prefixes[i]), " _.");

  const double place = g_ascii_strtod (label, &end);
  g_autofree char *unit = g_ascii_strdown (end + strspn (end, " _"), -1);
  return end > label && g_strv_contains (units, unit) ? place : NAN;
}

/* Returns: whether the labels are numbers that go one way in fairly even steps, or were made up. */
static bool
place_along_axis (const PltMatrix *w, double *places)
{
  const size_t n = w->n_rows;

  for (size_t i = 0; i < n; i++)
    {
      places[i] = read_place (plt_matrix_label (w, i));
      if (isnan (places[i]))
        return false;
    }

  const double mean_step = (places[n - 1] - places[0]) / (double) (n - 1);
  for (size_t i = 1; i < n; i++)
    {
      const double ratio = (places[i] - places[i - 1]) / mean_step;

      if (!(ratio > 0 && ratio < MAX_STEP_RATIO))
        return false;
    }
  return true;
}

PltNmfChart
plt_nmf_chart (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  if (w == NULL)
    return (PltNmfChart){ 0 };

  PltNmfChart chart = { .w = w,
                        .image_width = plt_nmf_options (run->record->params).image_width,
                        .places = g_new (double, w->n_rows) };

  chart.scheme = plt_nmf_place_classes (w, chart.places);
  if (chart.image_width > 0)
    chart.form = PLT_NMF_FORM_IMAGE;
  else if (chart.scheme != NULL)
    chart.form = PLT_NMF_FORM_SIGNATURE;
  else if (w->n_rows >= MIN_LINE && place_along_axis (w, chart.places))
    chart.form = PLT_NMF_FORM_LINE;
  else
    chart.form = w->n_rows <= MAX_BARS ? PLT_NMF_FORM_BARS : PLT_NMF_FORM_CLOUD;
  for (size_t i = 0; chart.form == PLT_NMF_FORM_BARS && i < w->n_rows; i++)
    chart.places[i] = (double) i;
  return chart;
}

void
plt_nmf_chart_clear (PltNmfChart *chart)
{
  g_free (chart->places);
}

double
plt_nmf_largest (const double *values, size_t n)
{
  double largest = G_MINDOUBLE;

  for (size_t i = 0; i < n; i++)
    largest = fmax (largest, values[i]);
  return largest;
}

PltAxisSpec
plt_nmf_value_axis (const char *title, const double *values, size_t n, bool is_logarithmic)
{
  const double least = is_logarithmic ? LEAST_SHOWN * plt_nmf_largest (values, n) : 0;

  return (PltAxisSpec){ .title = title,
                        .logarithmic = is_logarithmic,
                        .limits = { least, G_MAXDOUBLE } };
}

bool
plt_nmf_has_dwarfing_feature (const PltMatrix *w)
{
  g_autofree double *sums = g_new0 (double, w->n_rows);
  size_t n_present = 0, n_dwarfed = 0;

  for (size_t i = 0; i < w->n_rows * w->n_columns; i++)
    sums[i / w->n_columns] += w->values[i];

  const double largest = plt_nmf_largest (sums, w->n_rows);
  for (size_t i = 0; i < w->n_rows; i++)
    {
      n_present += sums[i] > 0;
      n_dwarfed += sums[i] > 0 && DWARFING_RATIO * sums[i] < largest;
    }
  return 2 * n_dwarfed > n_present && !plt_nmf_is_mutation_class (plt_matrix_label (w, 0));
}

static PltPanel *
add_image (const PltNmfChart *chart, PltFigure *figure, const PltNmfSeries *series)
{
  const size_t n = chart->w->n_rows;
  const double brightest =
      series->brightest > 0 ? series->brightest : plt_nmf_largest (series->values, n);
  g_autofree double *pixels = g_new (double, n);
  PltPanel *panel = plt_figure_add_panel (figure, series->title, NULL, NULL);

  for (size_t i = 0; i < n; i++)
    pixels[i] = series->values[i] / (series->brightest > 0 ? 1 : brightest);
  plt_panel_keep_aspect (panel);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .n_rows = n / chart->image_width,
                                                    .n_columns = chart->image_width,
                                                    .values = pixels,
                                                    .colours = PLT_MAP_GREY,
                                                    .range = { 0, series->brightest } });
  return panel;
}

static PltPanel *
add_bars (const PltNmfChart *chart, PltFigure *figure, const PltNmfSeries *series)
{
  const size_t n = chart->w->n_rows;
  g_autofree const char **labels = plt_nmf_list_labels (chart->w);
  const PltAxisSpec y = plt_nmf_value_axis (series->quantity, series->values, n,
                                            plt_nmf_has_dwarfing_feature (chart->w));
  PltPanel *panel = plt_figure_add_panel (
      figure, series->title,
      &(PltAxisSpec){ .title = _ ("Feature"), .labels = labels, .shared = true }, &y);

  plt_panel_add_bars (
      panel,
      &(PltBarsSpec){
          series->name, n, { .step = 1 }, { .values = series->values }, .colour = series->colour });
  return panel;
}

void
plt_nmf_chart_add_line (const PltNmfChart *chart, PltPanel *panel, const PltNmfSeries *series)
{
  plt_panel_add_line (panel, &(PltLineSpec){ series->name,
                                             chart->w->n_rows,
                                             { .values = chart->places },
                                             { .values = series->values },
                                             .colour = series->colour });
}

static PltPanel *
add_line (const PltNmfChart *chart, PltFigure *figure, const PltNmfSeries *series)
{
  const char *heading = chart->w->label_heading;
  const PltAxisSpec x = { .title = g_str_equal (heading, "row") ? _ ("Feature") : heading,
                          .shared = true };
  const PltAxisSpec y =
      plt_nmf_value_axis (series->quantity, series->values, chart->w->n_rows, false);
  PltPanel *panel = plt_figure_add_panel (figure, series->title, &x, &y);

  plt_nmf_chart_add_line (chart, panel, series);
  return panel;
}

PltPanel *
plt_nmf_chart_add (const PltNmfChart *chart, PltFigure *figure, const PltNmfSeries *series)
{
  if (chart->form == PLT_NMF_FORM_IMAGE)
    return add_image (chart, figure, series);
  if (chart->form == PLT_NMF_FORM_SIGNATURE)
    return plt_nmf_add_signature (figure, chart->scheme, series->title,
                                  &(PltAxisSpec){ .title = series->quantity }, chart->places,
                                  series->values, chart->w->n_rows, chart->is_crowded);
  return (chart->form == PLT_NMF_FORM_BARS ? add_bars : add_line) (chart, figure, series);
}

static void
add_point (PltPanel *panel, const char *name, double x, double y, int32_t colour)
{
  plt_panel_add_points (
      panel, &(PltLineSpec){ name, 1, { .first = x }, { .first = y }, .colour = colour });
}

/* Black stands out from every component's colour. */
void
plt_nmf_add_mark (PltPanel *panel, const char *name, double x, double y)
{
  add_point (panel, name, x, y, PLT_COLOUR_RGB (0));
}

void
plt_nmf_chart_mark (const PltNmfChart *chart, PltPanel *panel, size_t feature, double value)
{
  const char *name = plt_matrix_label (chart->w, feature);

  if (chart->form == PLT_NMF_FORM_IMAGE)
    {
      const size_t line = feature / chart->image_width;

      add_point (panel, name, (double) (feature % chart->image_width), (double) line,
                 PLT_COLOUR_ALERT);
      return;
    }
  plt_panel_add_rule (panel, PLT_AXIS_X, chart->places[feature]);
  plt_nmf_add_mark (panel, name, chart->places[feature], value);
}

size_t
plt_nmf_chart_find (const PltNmfChart *chart, const PltHit *hit)
{
  if (chart->w == NULL)
    return SIZE_MAX;
  if (chart->form == PLT_NMF_FORM_IMAGE)
    return (size_t) hit->y * chart->image_width + (size_t) hit->x;
  if (chart->form == PLT_NMF_FORM_CLOUD)
    return hit->subject != NULL ? hit->index : SIZE_MAX;
  for (size_t i = 0; i < chart->w->n_rows; i++)
    if (chart->places[i] == hit->x)
      return i;
  return SIZE_MAX;
}
