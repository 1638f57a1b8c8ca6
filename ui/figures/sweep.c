#include "figures/sweep.h"

#include "figures/differences.h"
#include "run/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_COLUMNS 2
#define MOST_NAMED_LINES 6

typedef struct
{
  const GPtrArray *records;
  const PltParam *param; /* On the x axis. */
  PltLevels levels;
  double *x;     /* For each run; NaN if it has no value. */
  GArray *looks; /* For each run. Runs of one look make one line. */
  GArray *lines; /* The first run, as size_t, of each line, in the order of the legend. */
} Sweep;

static void
sweep_clear (Sweep *sweep)
{
  plt_levels_clear (&sweep->levels);
  g_free (sweep->x);
  g_array_unref (sweep->looks);
  g_array_unref (sweep->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sweep, sweep_clear)

static PltRunLook *
look_of (const Sweep *sweep, size_t run)
{
  return &g_array_index (sweep->looks, PltRunLook, run);
}

static bool
is_on_line (const PltRunLook *look, const char *name, const char *subject)
{
  return g_strcmp0 (look->name, name) == 0 && g_strcmp0 (look->subject, subject) == 0;
}

/* Returns: the index of the run's line, or the number of lines. */
static size_t
find_line (const Sweep *sweep, size_t run)
{
  size_t line = 0;

  while (line < sweep->lines->len
         && !is_on_line (look_of (sweep, g_array_index (sweep->lines, size_t, line)),
                         look_of (sweep, run)->name, look_of (sweep, run)->subject))
    line++;
  return line;
}

static int
compare_lines (const void *a, const void *b, void *sweep)
{
  const ptrdiff_t first = look_of (sweep, *(const size_t *) a)->order,
                  second = look_of (sweep, *(const size_t *) b)->order;

  return (first > second) - (first < second);
}

/* A few lines each get a name and a colour, where many share those of one parameter. */
static void
name_each_line (Sweep *sweep, const GPtrArray *others)
{
  g_autofree size_t *lines = g_new (size_t, sweep->records->len);

  for (size_t i = 0; i < sweep->records->len; i++)
    lines[i] = find_line (sweep, i);
  for (size_t i = 0; i < sweep->records->len; i++)
    {
      PltRunLook *look = look_of (sweep, i);

      g_free (look->name);
      g_free (look->subject);
      *look = (PltRunLook){ plt_word_settings (sweep->records->pdata[i], others, false),
                            .colour = (int32_t) lines[i] };
    }
}

/* A line for each combination of the other parameters, the seed aside. */
static void
find_lines (Sweep *sweep)
{
  g_autoptr (GPtrArray) others = plt_comparison_varied (sweep->records);

  for (guint i = others->len; i-- > 0;)
    if (others->pdata[i] == sweep->param || plt_param_is_seed (others->pdata[i]))
      g_ptr_array_remove_index (others, i);
  sweep->looks =
      others->len > 0
          ? plt_looks_by_param (sweep->records, others,
                                plt_find_main_param (sweep->records, others) ?: others->pdata[0])
          : g_array_set_size (g_array_new (false, true, sizeof (PltRunLook)), sweep->records->len);
  for (size_t i = 0; i < sweep->records->len; i++)
    if (find_line (sweep, i) == sweep->lines->len)
      g_array_append_val (sweep->lines, i);
  g_array_sort_with_data (sweep->lines, compare_lines, sweep);
  if (others->len > 1 && sweep->lines->len <= MOST_NAMED_LINES)
    name_each_line (sweep, others);
}

static Sweep
arrange (const GPtrArray *records, const PltParam *param)
{
  Sweep sweep = { records, param, plt_levels_of (records, param), g_new (double, records->len),
                  .lines = g_array_new (false, false, sizeof (size_t)) };
  const double unit = param->is_share ? 100 : 1;

  for (size_t i = 0; i < records->len; i++)
    sweep.x[i] = sweep.levels.places[i] < 0 ? NAN
                 : sweep.levels.are_numbers
                     ? unit * plt_comparison_number (records->pdata[i], param)
                     : (double) sweep.levels.places[i];
  find_lines (&sweep);
  return sweep;
}

char *
plt_word_result_title (const PltMetric *metric)
{
  if (metric == NULL)
    return g_strdup (_ ("Time (s)"));
  return metric->unit != NULL ? g_strdup_printf ("%s (%s)", _ (metric->label), metric->unit)
                              : g_strdup (_ (metric->label));
}

static double
result_of (const PltRecord *record, const PltMetric *metric)
{
  if (metric != NULL)
    return plt_comparison_result (record, metric);
  return record->status == PLT_STATUS_FINISHED ? record->compute_seconds : NAN;
}

static bool
are_whole (const double *values, size_t n)
{
  for (size_t i = 0; i < n; i++)
    if (values[i] > floor (values[i]))
      return false;
  return true;
}

typedef struct
{
  double x, y;
} Result;

static int
compare_x (const void *a, const void *b)
{
  const double first = ((const Result *) a)->x, second = ((const Result *) b)->x;

  return (first > second) - (first < second);
}

/* Returns: (transfer full): one Result for each x of the sorted @results. */
static GArray *
average (const GArray *results)
{
  const Result *all = (const Result *) results->data;
  GArray *means = g_array_new (false, false, sizeof (Result));

  for (size_t first = 0, end = 0; first < results->len; first = end)
    {
      Result mean = { all[first].x, 0 };

      for (; end < results->len && all[end].x == mean.x; end++)
        mean.y += all[end].y;
      mean.y /= (double) (end - first);
      g_array_append_val (means, mean);
    }
  return means;
}

static PltLineSpec
with_results (PltLineSpec spec, const GArray *results)
{
  spec.n_points = results->len;
  spec.x = (PltSamples){ .values = &g_array_index (results, Result, 0).x, .stride = 2 };
  spec.y = (PltSamples){ .values = &g_array_index (results, Result, 0).y, .stride = 2 };
  return spec;
}

/* Returns: whether several runs were averaged. */
static bool
add_line (PltPanel *panel, const Sweep *sweep, const PltRunLook *look, const double *y)
{
  g_autoptr (GArray) results = g_array_new (false, false, sizeof (Result));
  PltLineSpec spec = { .name = look->name, .subject = look->subject, .colour = look->colour };

  for (size_t i = 0; i < sweep->records->len; i++)
    if (is_on_line (look_of (sweep, i), look->name, look->subject) && isfinite (sweep->x[i])
        && isfinite (y[i]))
      g_array_append_vals (results, &(Result){ sweep->x[i], y[i] }, 1);
  if (results->len == 0)
    return false;
  g_array_sort (results, compare_x);

  g_autoptr (GArray) means = average (results);
  PltLineSpec each = with_results (spec, results), mean = with_results (spec, means);

  each.faint = true;
  if (means->len < results->len)
    plt_panel_add_points (panel, &each);
  mean.marked = true;
  (sweep->levels.are_numbers ? plt_panel_add_line : plt_panel_add_points) (panel, &mean);
  return means->len < results->len;
}

/* Adds nothing unless two runs have a result. Returns: whether it added a panel. */
static bool
add_panel (PltFigure *figure, const Sweep *sweep, const PltMetric *metric)
{
  const size_t n_runs = sweep->records->len;
  g_autofree double *y = g_new (double, n_runs);
  g_autofree char *title = plt_word_result_title (metric);
  g_autofree char *x_title =
      g_strconcat (_ (sweep->param->label),
                   sweep->param->is_share && sweep->levels.are_numbers ? " (%)" : NULL, NULL);
  const PltAxisSpec across = {
    .title = x_title,
    .logarithmic =
        sweep->levels.are_numbers && plt_spans_decades ((PltSamples){ .values = sweep->x }, n_runs),
    .whole_numbers = are_whole (sweep->x, n_runs),
    .labels = sweep->levels.are_numbers ? NULL : (const char *const *) sweep->levels.words->pdata,
    .shared = true
  };
  size_t n_results = 0;

  for (size_t i = 0; i < n_runs; i++)
    {
      y[i] = result_of (sweep->records->pdata[i], metric);
      n_results += isfinite (y[i]) != 0;
    }
  if (n_results < 2)
    return false;

  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &across,
      &(PltAxisSpec){ .title = title,
                      .logarithmic = plt_spans_decades ((PltSamples){ .values = y }, n_runs) });
  for (size_t i = 0; i < sweep->lines->len; i++)
    if (add_line (panel, sweep, look_of (sweep, g_array_index (sweep->lines, size_t, i)), y))
      plt_figure_set_note (figure, _ ("Small marks are single runs, and large ones their means."));
  return true;
}

PltFigure *
plt_sweep_figure (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (GPtrArray) records = plt_runs_borrow_records (runs, n_runs);
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  const PltParam *param = plt_find_main_param (records, varied);

  if (param == NULL)
    return NULL;

  g_auto (Sweep) sweep = arrange (records, param);
  g_autoptr (PltFigure) figure = plt_figure_new (_ ("Results by parameter"), N_COLUMNS);
  bool has_panels = false;

  for (const PltMetric *metric = runs[0]->record->kind->metrics; metric->key != NULL; metric++)
    if (metric->headline && !g_str_equal (metric->key, param->key))
      has_panels |= add_panel (figure, &sweep, metric);
  has_panels |= add_panel (figure, &sweep, NULL);
  return has_panels ? g_steal_pointer (&figure) : NULL;
}

PltFigure *
plt_sweep_figure_of (const GPtrArray *records, const PltParam *param, const PltMetric *metric)
{
  g_auto (Sweep) sweep = arrange (records, param);
  g_autoptr (PltFigure) figure = plt_figure_new (_ ("Results by parameter"), 1);

  return add_panel (figure, &sweep, metric) ? g_steal_pointer (&figure) : NULL;
}

ptrdiff_t
plt_sweep_find_run (const GPtrArray *records, const PltParam *param, const PltMetric *metric,
                    const PltHit *hit)
{
  g_auto (Sweep) sweep = arrange (records, param);
  ptrdiff_t nearest = -1;
  double least = INFINITY;

  for (size_t i = 0; i < records->len; i++)
    {
      const double distance = fabs (result_of (records->pdata[i], metric) - hit->y);

      if (sweep.x[i] == hit->x && distance < least
          && is_on_line (look_of (&sweep, i), hit->series, hit->subject))
        {
          least = distance;
          nearest = (ptrdiff_t) i;
        }
    }
  return nearest;
}
