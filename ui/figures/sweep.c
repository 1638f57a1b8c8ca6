#include "figures/sweep.h"

#include "figures/presenter.h"
#include "figures/run-words.h"
#include "run/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_COLUMNS 2

typedef struct
{
  GPtrArray *records;
  GPtrArray *varied;     /* The PltParam that the user varied. */
  const PltParam *param; /* The one of them on the x axis. */
  GPtrArray *values;     /* Its distinct values in words, then NULL. */
  bool is_numeric;
  GPtrArray *groups; /* The distinct names of the lines. */
  double *x;         /* For each run; NaN if it has no value. */
  guint *group;      /* For each run. */
} Sweep;

/* Takes @text. Returns: its place in @texts, to which it is added if it is new. */
static guint
intern (GPtrArray *texts, char *text)
{
  guint place = texts->len;

  if (g_ptr_array_find_with_equal_func (texts, text, g_str_equal, &place))
    g_free (text);
  else
    g_ptr_array_add (texts, text);
  return place;
}

static const PltRecord *
record_at (const Sweep *sweep, size_t index)
{
  return g_ptr_array_index (sweep->records, index);
}

static bool
is_seed (const PltParam *param)
{
  return g_str_equal (param->key, "seed");
}

/* Returns: (transfer full): the distinct values of @param in words, in the order of the runs. */
static GPtrArray *
list_values (const Sweep *sweep, const PltParam *param)
{
  GPtrArray *values = g_ptr_array_new_null_terminated (1, g_free, true);

  for (size_t i = 0; i < sweep->records->len; i++)
    {
      char *value = plt_word_param (record_at (sweep, i)->params, param);

      if (value != NULL)
        intern (values, value);
    }
  return values;
}

/* What the job chose for itself merely follows from the rest. */
static void
find_varied (Sweep *sweep)
{
  g_autoptr (GPtrArray) differences = plt_comparison_differences (sweep->records);

  for (size_t d = 0; d < differences->len; d++)
    {
      const PltParam *param = differences->pdata[d];
      bool is_given = false;

      for (size_t i = 0; i < sweep->records->len; i++)
        is_given |= plt_params_is_given (record_at (sweep, i)->params, param->key);
      if (is_given)
        g_ptr_array_add (sweep->varied, (void *) param);
    }
}

/* The one with the most values; the seed only if nothing else differs. */
static void
choose_param (Sweep *sweep)
{
  guint best = 0;

  for (size_t i = 0; i < sweep->varied->len; i++)
    {
      const PltParam *param = sweep->varied->pdata[i];
      g_autoptr (GPtrArray) values = list_values (sweep, param);
      const guint merit = values->len < 2 ? 0 : is_seed (param) ? 1 : values->len;

      if (merit > best)
        {
          best = merit;
          sweep->param = param;
        }
    }
}

/* Returns: NaN unless all of @text is a number. */
static double
read_number (const char *text)
{
  char *end;
  const double number = g_ascii_strtod (text, &end);

  return *end == '\0' ? number : NAN;
}

/* Returns: (transfer full): the run's other varied parameters in words; empty if there are none. */
static char *
name_group (const Sweep *sweep, const PltRecord *record)
{
  GString *name = g_string_new (NULL);

  for (size_t i = 0; i < sweep->varied->len; i++)
    {
      const PltParam *param = sweep->varied->pdata[i];
      g_autofree char *value = plt_word_param (record->params, param);

      if (param != sweep->param && !is_seed (param) && value != NULL)
        g_string_append_printf (name, "%s%s: %s", name->len > 0 ? ", " : "", _ (param->label),
                                value);
    }
  return g_string_free (name, false);
}

static void
place_runs (Sweep *sweep)
{
  sweep->is_numeric = !is_seed (sweep->param);
  for (size_t i = 0; i < sweep->values->len; i++)
    sweep->is_numeric &= isfinite (read_number (sweep->values->pdata[i]));

  for (size_t i = 0; i < sweep->records->len; i++)
    {
      g_autofree char *value = plt_word_param (record_at (sweep, i)->params, sweep->param);

      sweep->group[i] = intern (sweep->groups, name_group (sweep, record_at (sweep, i)));
      sweep->x[i] = value == NULL       ? NAN
                    : sweep->is_numeric ? read_number (value)
                                        : intern (sweep->values, g_strdup (value));
    }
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
add_group (PltPanel *panel, const Sweep *sweep, guint group, const double *y)
{
  g_autoptr (GArray) results = g_array_new (false, false, sizeof (Result));
  PltLineSpec spec = { .name = sweep->groups->pdata[group], .colour = (int32_t) group };

  for (size_t i = 0; i < sweep->records->len; i++)
    if (sweep->group[i] == group && isfinite (sweep->x[i]) && isfinite (y[i]))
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
  (sweep->is_numeric ? plt_panel_add_line : plt_panel_add_points) (panel, &mean);
  return means->len < results->len;
}

/* Adds nothing unless two runs have a result. Returns: whether it added a panel. */
static bool
add_panel (PltFigure *figure, const Sweep *sweep, const char *title, const double *y)
{
  const size_t n_runs = sweep->records->len;
  const PltAxisSpec across = {
    .title = _ (sweep->param->label),
    .logarithmic =
        sweep->is_numeric && plt_spans_decades ((PltSamples){ .values = sweep->x }, n_runs),
    .whole_numbers = are_whole (sweep->x, n_runs),
    .labels = sweep->is_numeric ? NULL : (const char *const *) sweep->values->pdata,
    .shared = true
  };
  size_t n_results = 0;

  for (size_t i = 0; i < n_runs; i++)
    n_results += isfinite (y[i]) != 0;
  if (n_results < 2)
    return false;

  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &across,
      &(PltAxisSpec){ .title = title,
                      .logarithmic = plt_spans_decades ((PltSamples){ .values = y }, n_runs) });
  for (guint group = 0; group < sweep->groups->len; group++)
    if (add_group (panel, sweep, group, y))
      plt_figure_set_note (figure, _ ("Small marks are single runs, and large ones their means."));
  return true;
}

static PltFigure *
draw (const Sweep *sweep)
{
  g_autoptr (PltFigure) figure = plt_figure_new (_ ("Results by parameter"), N_COLUMNS);
  g_autofree double *y = g_new (double, sweep->records->len);
  bool has_panels = false;

  for (const PltMetric *metric = record_at (sweep, 0)->kind->metrics; metric->key != NULL; metric++)
    {
      g_autofree char *title = g_strdup_printf (metric->unit != NULL ? "%s (%s)" : "%s",
                                                _ (metric->label), metric->unit);

      for (size_t i = 0; i < sweep->records->len; i++)
        y[i] = plt_record_metric (record_at (sweep, i), metric->key);
      if (metric->headline && !g_str_equal (metric->key, sweep->param->key))
        has_panels |= add_panel (figure, sweep, title, y);
    }
  for (size_t i = 0; i < sweep->records->len; i++)
    y[i] = record_at (sweep, i)->status == PLT_STATUS_FINISHED
               ? record_at (sweep, i)->compute_seconds
               : NAN;
  has_panels |= add_panel (figure, sweep, _ ("Time (s)"), y);
  return has_panels ? g_steal_pointer (&figure) : NULL;
}

PltFigure *
plt_sweep_figure (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new ();
  g_autoptr (GPtrArray) varied = g_ptr_array_new ();
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (g_free);
  g_autofree double *x = g_new (double, n_runs);
  g_autofree guint *group = g_new (guint, n_runs);
  Sweep sweep = { .records = records, .varied = varied, .groups = groups, .x = x, .group = group };

  for (size_t i = 0; i < n_runs; i++)
    g_ptr_array_add (records, runs[i]->record);
  find_varied (&sweep);
  choose_param (&sweep);
  if (sweep.param == NULL)
    return NULL;

  g_autoptr (GPtrArray) values = list_values (&sweep, sweep.param);
  sweep.values = values;
  place_runs (&sweep);
  return draw (&sweep);
}
