#include "support/counting.h"

#include "io/bytes/reading.h"
#include "job/job.h"

typedef enum
{
  PACE_QUICK,
  PACE_SLOW,
} Pace;

typedef struct
{
  int64_t n_steps;
  double scale;
  int64_t failing_step; /* -1 for none. */
  Pace pace;
} CountingOptions;

typedef struct
{
  PltJob *job;
  CountingOptions options;
  double factor;
  int64_t n_done;
} Counter;

static bool
is_slow (const PltParams *params)
{
  return PLT_OPTIONS (CountingOptions, params).pace == PACE_SLOW;
}

static const PltChoice paces[] = { { "quick", "Quick" }, { "slow", "Slow" }, { NULL } };

static const PltParam params[] = {
  { .key = "steps",
    .field = PLT_FIELD (CountingOptions, n_steps),
    .type = PLT_PARAM_INT,
    .initial = "10",
    .min = 1,
    .max = 1e9,
    .on_resume = true },
  { .key = "scale",
    .field = PLT_FIELD (CountingOptions, scale),
    .type = PLT_PARAM_REAL,
    .initial = "1",
    .max = 10,
    .above_min = true,
    .adjustable = true },
  { .key = "fail-at",
    .field = PLT_FIELD (CountingOptions, failing_step),
    .type = PLT_PARAM_INT,
    .max = 1e9,
    .adjustable = true },
  { .key = "pace",
    .field = PLT_FIELD (CountingOptions, pace),
    .type = PLT_PARAM_CHOICE,
    .initial = "quick",
    .choices = paces,
    .min = -1,
    .max = 1 },
  { .key = "patient", .type = PLT_PARAM_SWITCH, .initial = "true", .applies = is_slow },
  { .key = "start", .type = PLT_PARAM_FILE },
  { NULL },
};

static const PltMetric metrics[] = { { .key = "last" }, { .key = "unset" }, { NULL } };

static bool
refresh (void *data, const PltReading *reading, bool *changed, GError **error)
{
  g_autofree char *text = NULL;
  double *number = data;

  if (!g_file_get_contents (reading->paths[0], &text, NULL, NULL) || !g_ascii_isdigit (*text))
    return plt_refuse_input (error, "%s holds no number", reading->paths[0]);
  *changed = *number != g_ascii_strtod (text, NULL);
  *number = g_ascii_strtod (text, NULL);
  plt_reading_notice (reading, "Read %g.", *number);
  return true;
}

static void *
read_number (const PltReading *reading, GError **error)
{
  g_autofree double *number = g_new0 (double, 1);
  bool changed;

  if (reading->source == NULL)
    return refresh (number, reading, &changed, error) ? g_steal_pointer (&number) : NULL;
  *number = plt_record_metric (reading->source->record, "last");
  return g_steal_pointer (&number);
}

static char *
describe (const void *data)
{
  return g_strdup_printf ("the number %g", *(const double *) data);
}

static bool
count (void *data, PltAdvance *advance, GError **error)
{
  Counter *counter = data;
  PltMatrix *rows = plt_matrix_new (2, (const char *const[]){ "step", "value", NULL }, NULL);
  double *row = plt_matrix_add_row (rows, NULL);

  advance->iteration = ++counter->n_done;
  row[0] = (double) counter->n_done;
  row[1] = row[0] * counter->factor;
  plt_job_set_metric (counter->job, "last", row[1]);
  plt_job_add_rows (counter->job, "curve", rows, PLT_ROWS_APPEND);
  g_usleep (200);
  if (counter->options.failing_step != counter->n_done)
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, "The counter broke.");
  return false;
}

static bool
run (PltJob *job, const void *data, GError **error)
{
  const PltRun *earlier = plt_job_earlier (job);
  const PltMatrix *curve = earlier != NULL ? plt_run_matrix (earlier, "curve") : NULL;
  const CountingOptions options = PLT_OPTIONS (CountingOptions, plt_job_params (job));
  Counter counter = { job, options, *(const double *) data * options.scale,
                      curve != NULL ? (int64_t) curve->n_rows : 0 };
  PltLoop loop = { .max_iterations = options.n_steps,
                   .advance = count,
                   .data = &counter,
                   .iteration = counter.n_done };

  return plt_job_open_device (job, (PltCost){ 0 }, error) != NULL
         && plt_job_iterate (job, &loop, error);
}

const PltKind counting_kind = {
  .key = "count",
  .label = "Counting",
  .resumes = true,
  .source_kind = "count",
  .param_tables = (const PltParam *const[]){ params, NULL },
  .metrics = metrics,
  .read = read_number,
  .refresh = refresh,
  .free_data = g_free,
  .describe = describe,
  .run = run,
};

const PltKind *const *
plt_kinds (void)
{
  static const PltKind *const kinds[] = { &counting_kind, NULL };

  return kinds;
}
