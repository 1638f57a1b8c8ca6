/* A long noisy curve with one spike, as the window redraws it and as it is exported; and a figure
 * of several panels, as the editor redraws it. */
#include "plot/draw.h"
#include "plot/export.h"
#include "plot/navigate.h"
#include "recipe/json-path.h"
#include "recipe/proof.h"
#include "recipe/sample-runs.h"
#include "workload.h"

#include <glib/gstdio.h>

#define N_POINTS 10000000
#define N_TOY_POINTS 10000
#define VIEW_WIDTH 1200
#define VIEW_HEIGHT 500
#define SPIKE 1000.0
#define RUN_LENGTH 2000
#define TOY_RUN_LENGTH 50
#define SCREEN_PIXELS_PER_MM (2 * 96 / 25.4) /* At its true size, on a screen of scale 2. */

typedef struct
{
  size_t n_points;
  double *x, *y;
} Curve;

static Curve
make_curve (const PltBench *bench)
{
  const size_t n = bench->toy ? N_TOY_POINTS : N_POINTS;
  const Curve curve = { n, g_new (double, n), g_new (double, n) };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (size_t i = 0; i < n; i++)
    {
      curve.x[i] = (double) i;
      curve.y[i] = i == n / 2
                       ? SPIKE
                       : g_rand_double_range (random, 0.01, 1) * (2 - (double) i / (double) n);
    }
  return curve;
}

static void
clear_curve (Curve *curve)
{
  g_free (curve->x);
  g_free (curve->y);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Curve, clear_curve)

static PltFigure *
new_figure (const Curve *curve)
{
  PltFigure *figure = plt_figure_new ("A long curve", 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = "Iteration" },
                                          &(PltAxisSpec){ .title = "Loss", .logarithmic = true });

  plt_panel_add_line (panel, &(PltLineSpec){ .n_points = curve->n_points,
                                             .x = { .values = curve->x },
                                             .y = { .values = curve->y } });
  return figure;
}

typedef struct
{
  const PltFigure *figure;
  PltViewState *state;
  PltCanvas *canvas;
} View;

/* What the widget does for a frame, and a small zoom and pan for the next. */
static bool
draw_frame (void *data, GError **error)
{
  const View *view = data;
  g_autoptr (PltLayout) layout =
      plt_layout_new (view->figure, view->state, view->canvas, VIEW_WIDTH, VIEW_HEIGHT);
  const PltFrame *frame = &layout->frames[0];

  cairo_surface_destroy (plt_layout_paint (layout, view->canvas));
  plt_layout_zoom (layout, frame, (PltXY){ VIEW_WIDTH / 2.0, 0 }, 1.02);
  plt_layout_pan (layout, frame, (PltXY){ 3, 0 });
  if (frame->axes[PLT_AXIS_Y].scale.range.high >= SPIKE)
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_OUTPUT, "The spike was lost.");
  return false;
}

static bool
measure_frame (const PltBench *bench, double *milliseconds, GError **error)
{
  g_auto (Curve) curve = make_curve (bench);
  g_autoptr (PltFigure) figure = new_figure (&curve);
  g_autoptr (PltViewState) state = plt_view_state_new ();
  g_autoptr (PltCanvas) canvas =
      plt_canvas_new_for_screen (plt_theme_get (false, false), "Sans", 13, 1);

  return plt_bench_time (draw_frame, &(View){ figure, state, canvas }, milliseconds, error);
}

typedef struct
{
  const Curve *curve;
  const char *path;
} Export;

static bool
export_curve (void *data, GError **error)
{
  const Export *export = data;
  g_autoptr (PltFigure) figure = new_figure (export->curve);

  return plt_figure_export (figure, PLT_EXPORT_PDF, PLT_TWO_COLUMNS_MM, export->path, error);
}

static bool
measure_export (const PltBench *bench, double *milliseconds, GError **error)
{
  g_auto (Curve) curve = make_curve (bench);
  g_autofree char *folder = g_dir_make_tmp ("plateau-bench-XXXXXX", error);

  if (folder == NULL)
    return false;

  g_autofree char *path = g_build_filename (folder, "curve.pdf", NULL);
  const bool ok = plt_bench_time (export_curve, &(Export){ &curve, path }, milliseconds, error);
  g_remove (path);
  g_rmdir (folder);
  return ok;
}

static const char six_panels[] =
    "{ \"style\": \"journal\", \"width\": 180, \"columns\": 2, \"panels\": ["
    "  { \"run\": 1, \"figure\": \"loss\", \"y\": { \"label\": \"$\\\\sigma^2$\" } },"
    "  { \"run\": 2, \"figure\": \"trace\" },"
    "  { \"run\": 2, \"figure\": \"autocorrelation\" },"
    "  { \"run\": [2, 3], \"figure\": \"corner\", \"items\": [\"omegam\", \"sigma8\"] },"
    "  { \"run\": 3, \"figure\": \"density\" },"
    "  { \"run\": 4, \"figure\": \"W\" } ] }";

typedef struct
{
  const PltRecipe *recipe;
  PltPlotCache *cache;
  double font_size;
} Editing;

/* What the editor does for a change. A new size of font leaves nothing as it was. */
static bool
change_figure (void *data, GError **error)
{
  Editing *editing = data;

  editing->font_size += 0.05;

  g_autoptr (PltRecipe) changed = plt_recipe_set (editing->recipe, "font_size",
                                                  plt_json_new_number (editing->font_size), error);
  if (changed == NULL)
    return false;

  g_autoptr (PltProof) proof = plt_proof_new (changed, editing->cache, SCREEN_PIXELS_PER_MM);
  if (proof->composition->mistake == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&proof->composition->mistake));
  return false;
}

static bool
measure_change (const PltBench *bench, double *milliseconds, GError **error)
{
  g_autoptr (PltPlotCache) cache =
      plt_cache_sample_runs (bench->toy ? TOY_RUN_LENGTH : RUN_LENGTH, error);
  g_autoptr (PltRecipe) recipe =
      cache != NULL ? plt_recipe_parse (six_panels, strlen (six_panels), error) : NULL;

  return recipe != NULL
         && plt_bench_time (change_figure, &(Editing){ recipe, cache, 7 }, milliseconds, error);
}

const PltWorkload plt_plot_workloads[] = {
  { "P1", "A frame while zooming a curve of 10 million points, 1200 by 500 pixels", measure_frame },
  { "P2", "Building that figure and exporting it as PDF", measure_export },
  { "P3", "Changing a figure of six panels and drawing it, 180 mm wide at 192 dpi",
    measure_change },
  { 0 },
};
