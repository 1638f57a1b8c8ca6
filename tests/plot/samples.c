#include "plot/samples.h"

#include "support/test.h"

#include <math.h>

#define AXIS(...) (&(PltAxisSpec){ __VA_ARGS__ })

static double
noise (size_t i)
{
  return fmod (fabs (sin ((double) i * 12.9898) * 43758.5453), 1) - 0.5;
}

static PltLineSpec
curve (const char *name, const double *y, size_t n_points, int32_t colour)
{
  return (PltLineSpec){ name, n_points, { .step = 1 }, { .values = y }, .colour = colour };
}

PltFigure *
plt_sample_curve (const double *y, size_t n_points, bool logarithmic)
{
  PltFigure *figure = plt_figure_new ("Curve", 1);
  const PltLineSpec line = curve ("Loss", y, n_points, 0);

  plt_panel_add_line (plt_figure_add_panel (figure, NULL, AXIS (.title = "Step"),
                                            AXIS (.title = "Error", .logarithmic = logarithmic)),
                      &line);
  return figure;
}

static PltFigure *
losses (void)
{
  PltFigure *figure = plt_figure_new ("Loss of <b>a&b", 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, AXIS (.title = "Iteration"),
                                          AXIS (.title = "Squared error", .logarithmic = true));
  double y[5001];

  for (int32_t k = 0; k < 2; k++)
    {
      PltLineSpec line = curve (k == 0 ? "Training" : "=1+1", y, G_N_ELEMENTS (y), k);

      for (size_t i = 0; i < line.n_points; i++)
        y[i] = 3 / pow (5 + (double) i, 1.4 - 0.3 * k) * (i == 3000 ? 20 : 1);
      line.dashed = k == 1;
      plt_panel_add_line (panel, &line);
    }
  plt_figure_set_note (figure, "Synthetic data.");
  return figure;
}

static PltFigure *
traces (void)
{
  static const char *const names[] = { "Chain 1", "Chain 2", "Chain 3", "Chain 4" };
  PltFigure *figure = plt_figure_new ("Traces", 1);
  static double y[20000];

  for (size_t n = 1000; n <= G_N_ELEMENTS (y); n *= 20)
    {
      PltPanel *panel =
          plt_figure_add_panel (figure, NULL, AXIS (.title = "Draw"), AXIS (.title = "mu"));

      for (size_t chain = 0; chain < G_N_ELEMENTS (names); chain++)
        {
          const PltLineSpec line = curve (names[chain], y, n, (int32_t) chain);

          for (size_t i = 0; i < n; i++)
            y[i] = (i > 0 ? 0.8 * y[i - 1] : 4) + noise (i + chain * n) - (chain == 2 ? 0.4 : 0);
          plt_panel_add_line (panel, &line);
        }
      plt_panel_add_draggable_span (panel, 0, (double) n / 5, "Burn-in");
    }
  return figure;
}

static PltFigure *
heat_maps (void)
{
  PltFigure *figure = plt_figure_new ("Factors", 2);
  const char *const *genes =
      PLT_LIST ("TP53", "A gene whose name goes on for far too long", "MYC", "<i>");
  double values[2][160];

  for (size_t i = 0; i < G_N_ELEMENTS (values[0]); i++)
    {
      values[0][i] = i == 5 ? NAN : 1e-5 * (noise (i) + 0.5);
      values[1][i] = sin ((double) i / 5);
    }
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, "W",
                            AXIS (.title = "Component", .labels = PLT_LIST ("1", "2", "3")),
                            AXIS (.labels = genes)),
      &(PltHeatMapSpec){ .name = "Weight", .n_rows = 4, .n_columns = 3, .values = values[0] });
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, "H", AXIS (.title = "Step"), AXIS (.title = "Unit")),
      &(PltHeatMapSpec){ .name = "Activity", .n_rows = 8, .n_columns = 20, .values = values[1] });
  return figure;
}

static PltFigure *
substitutions (void)
{
  static const char *const classes[] = { "C>A", "C>G", "C>T", "T>A", "T>C", "T>G" };
  static const int32_t colours[] = { 0x1ebff0, 0x050708, 0xe62725, 0xcbcacb, 0xa1cf64, 0xedc8c5 };
  PltFigure *figure = plt_figure_new ("Signatures", 1);
  g_auto (GStrv) labels = g_new0 (char *, 97);
  double shares[96];

  for (size_t i = 0; i < 96; i++)
    labels[i] = g_strdup_printf ("%c[%s]%c", "ACGT"[i / 4 % 4], classes[i / 16], "ACGT"[i % 4]);
  for (size_t k = 0; k < 2; k++)
    {
      PltPanel *panel = plt_figure_add_panel (
          figure, NULL, AXIS (.labels = (const char *const *) labels), AXIS (.title = "Share"));

      for (size_t i = 0; i < 96; i++)
        shares[i] = 0.1 * pow (noise (i + 96 * k) + 0.5, 4);
      for (size_t c = 0; c < G_N_ELEMENTS (classes); c++)
        {
          const double first = 16.0 * (double) c;

          plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = 16,
                                                     .at = { .first = first, .step = 1 },
                                                     .length = { .values = shares + 16 * c },
                                                     .colour = PLT_COLOUR_RGB (colours[c]) });
          if (k == 0)
            plt_panel_add_heading (panel, first, first + 15, classes[c],
                                   PLT_COLOUR_RGB (colours[c]));
        }
    }
  return figure;
}

static PltFigure *
bars (void)
{
  static const double lengths[3][3] = { { 0.2, 0.5, 0.1 }, { 0.3, 0.25, 0.7 }, { 0.5, 0.25, 0.2 } };
  static const char *const names[] = { "First", "Second", "Third" };
  const char *const *samples = PLT_LIST ("Liver", "Lung", "Kidney");
  PltFigure *figure = plt_figure_new ("Bars", 2);
  PltPanel *stacked =
      plt_figure_add_panel (figure, "Stacked", AXIS (.labels = samples), AXIS (.title = "Share"));
  PltPanel *grouped = plt_figure_add_panel (figure, "Grouped", AXIS (.title = "Share"),
                                            AXIS (.labels = samples, .downwards = true));

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      PltBarsSpec spec = { names[i],       3, { .step = 1 }, { .values = lengths[i] }, (int32_t) i,
                           .stacked = true };

      plt_panel_add_bars (stacked, &spec);
      spec.stacked = false;
      spec.horizontal = true;
      spec.place = i;
      spec.n_places = G_N_ELEMENTS (names);
      plt_panel_add_bars (grouped, &spec);
    }
  return figure;
}

static PltFigure *
intervals (void)
{
  static const double low[] = { -2, 0.5, 1, 1.2 }, mid[] = { -1, 1, 1.5, 2.5 },
                      high[] = { 1, 2, 4, 3 };
  const PltSamples steps = { .step = 1 };
  PltFigure *figure = plt_figure_new ("Intervals", 2);
  PltPanel *list = plt_figure_add_panel (
      figure, NULL, AXIS (.title = "Value"),
      AXIS (.labels = PLT_LIST ("mu", "tau", "theta[1]", "theta[2]"), .downwards = true));
  PltPanel *scores = plt_figure_add_panel (
      figure, NULL, AXIS (.title = "Rank", .whole_numbers = true), AXIS (.title = "Score"));
  PltIntervalsSpec spec = { "90 % interval",   4, steps, { .values = low }, { .values = high },
                            .horizontal = true };
  PltLineSpec line = curve ("Held out", mid, 4, 1);

  plt_panel_add_rule (list, PLT_AXIS_X, 0);
  plt_panel_add_intervals (list, &spec);
  plt_panel_add_points (list, &(PltLineSpec){ "Median", 4, { .values = mid }, steps, .colour = 0 });
  spec = (PltIntervalsSpec){ "Held out",         4,          steps, { .values = low },
                             { .values = high }, .colour = 1 };
  line.marked = true;
  plt_panel_add_intervals (scores, &spec);
  plt_panel_add_line (scores, &line);
  return figure;
}

static void
add_corner_cell (PltFigure *figure, const char *x, const char *y)
{
  enum
  {
    N = 24
  };
  static const double levels[] = { 0.32, 0.1, 0.01 }, bad[] = { -2, 0.3, 1.1 };
  const PltAxisSpec across = { .title = x, .shared = true }, up = { .title = y, .shared = true };
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &across, x == y ? NULL : &up);
  double density[N][N];

  for (int32_t row = 0; row < N; row++)
    for (int32_t column = 0; column < N; column++)
      density[row][column] =
          exp (-pow ((column - 11.5) / 4.5, 2) - pow ((row - 0.6 * column - 5) / 3, 2));
  if (x == y)
    {
      plt_panel_add_histogram (
          panel, &(PltHistogramSpec){ NULL, N, -4, 4, { .values = density[N / 2] }, 0 });
      return;
    }
  plt_panel_add_regions (panel, &(PltRegionsSpec){ N,
                                                   N,
                                                   density[0],
                                                   { -4, 4 },
                                                   { -4, 4 },
                                                   3,
                                                   levels,
                                                   PLT_LIST ("68 %", "90 %", "99 %"),
                                                   0 });
  plt_panel_add_points (panel, &(PltLineSpec){ "Divergence",
                                               3,
                                               { .values = bad },
                                               { .first = -1, .step = 1 },
                                               .colour = PLT_COLOUR_ALERT });
}

static PltFigure *
corner (void)
{
  static const char *const names[] = { "alpha", "beta", "sigma" };
  PltFigure *figure = plt_figure_new ("Corner", G_N_ELEMENTS (names));

  for (size_t row = 0; row < G_N_ELEMENTS (names); row++)
    for (size_t column = 0; column < G_N_ELEMENTS (names); column++)
      if (column > row)
        plt_figure_skip_cell (figure);
      else
        add_corner_cell (figure, names[column], names[row]);
  return figure;
}

static PltFigure *
pictures (void)
{
  PltFigure *figure = plt_figure_new ("Pictures", 3);
  double values[8 * 8 * 3], x[100], y[100];

  for (size_t i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = noise (i) + 0.5;
  for (PltMapColours colours = PLT_MAP_GREY; colours <= PLT_MAP_RGB; colours++)
    {
      PltPanel *panel =
          plt_figure_add_panel (figure, colours == PLT_MAP_RGB ? "Colour" : "Grey", NULL, NULL);

      plt_panel_add_heat_map (panel,
                              &(PltHeatMapSpec){ NULL, 8, 8, values, colours, .range = { 0, 1 } });
      plt_panel_keep_aspect (panel);
    }

  PltPanel *path = plt_figure_add_panel (figure, "Path", AXIS (.title = "x"), AXIS (.title = "y"));
  for (size_t i = 0; i < G_N_ELEMENTS (x); i++)
    {
      x[i] = cos ((double) i * 2 * G_PI / 99);
      y[i] = sin ((double) i * 2 * G_PI / 99);
    }
  plt_panel_add_line (path,
                      &(PltLineSpec){ NULL, 100, { .values = x }, { .values = y }, .colour = 2 });
  plt_panel_keep_aspect (path);
  return figure;
}

static PltFigure *
awkward (void)
{
  static const struct
  {
    const char *title;
    bool logarithmic;
    size_t n_points;
    double y[6];
  } cases[] = {
    { "Empty", false, 0, { 0 } },
    { "One point", false, 1, { 3 } },
    { "Constant", true, 3, { 0.5, 0.5, 0.5 } },
    { "Gaps", false, 6, { 1, 2, NAN, 1.5, NAN, NAN } },
    { "Diverged", true, 5, { 1, 0, 1e20, 1e200, INFINITY } },
    { "Offset", false, 3, { 1234.00001, 1234.00004, 1234.00002 } },
    { "Within a decade", true, 3, { 0.42, 0.35, 0.33 } },
    { "Ulps apart", false, 2, { 1, 1 + 0x1p-51 } },
    { "Huge", false, 2, { -1.7e308, 1.7e308 } },
  };
  PltFigure *figure = plt_figure_new ("Awkward series", 3);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const PltLineSpec line = curve (NULL, cases[i].y, cases[i].n_points, 0);

      plt_panel_add_line (plt_figure_add_panel (
                              figure, cases[i].title, AXIS (.title = "Step", .whole_numbers = true),
                              AXIS (.title = "Value", .logarithmic = cases[i].logarithmic)),
                          &line);
    }
  return figure;
}

const PltSampleFigure plt_sample_figures[PLT_N_SAMPLE_FIGURES] = {
  { "losses", losses },       { "traces", traces },
  { "heat-maps", heat_maps }, { "substitutions", substitutions },
  { "bars", bars },           { "intervals", intervals },
  { "corner", corner },       { "pictures", pictures },
  { "awkward", awkward },
};

PltFigure *
plt_sample_figure (const char *name)
{
  for (size_t i = 0; i < PLT_N_SAMPLE_FIGURES; i++)
    if (g_str_equal (plt_sample_figures[i].name, name))
      return plt_sample_figures[i].build ();
  g_return_val_if_reached (NULL);
}
