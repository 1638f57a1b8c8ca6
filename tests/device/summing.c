#include "device/summing.h"

#include "job/job.h"

typedef struct
{
  int64_t n_steps;
  int32_t breaking_shard;
} Options;

static const PltParam params[] = {
  { .key = "steps",
    .field = PLT_FIELD (Options, n_steps),
    .type = PLT_PARAM_INT,
    .initial = "10",
    .max = 1e12,
    .on_resume = true },
  { .key = "breaking-shard",
    .field = PLT_FIELD (Options, breaking_shard),
    .type = PLT_PARAM_INT,
    .initial = "-1",
    .min = -1,
    .max = 99 },
  { NULL },
};

static const PltMetric metrics[] = { { .key = "steps" }, { .key = "total" }, { NULL } };

static void *
load (const PltReading *reading, GError **error)
{
  char *text = NULL;

  g_file_get_contents (reading->paths[0], &text, NULL, error);
  return text;
}

static char *
describe (const void *text)
{
  return g_strdup (text);
}

typedef struct
{
  PltJob *job;
  PltShare share;
  int64_t n_steps;
  double total;
} Adder;

static bool
add_up (void *data, PltAdvance *advance, GError **error)
{
  Adder *adder = data;
  PltTeam *team = plt_job_team (adder->job);

  if (adder->n_steps > 3
      && PLT_OPTIONS (Options, plt_job_params (adder->job)).breaking_shard == plt_team_shard (team))
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, "The adder broke.");
      return false;
    }
  for (int64_t i = 0; i < advance->max_iterations; i++, adder->n_steps++)
    {
      double sum = 0;

      for (size_t number = adder->share.first; number < adder->share.end; number++)
        sum += (double) number;
      if (!plt_team_sum (team, &sum, 1, PLT_FLOAT64, error))
        return false;
      adder->total += sum;
    }
  advance->iteration = adder->n_steps;
  plt_job_set_metric (adder->job, "steps", (double) adder->n_steps);
  plt_job_set_metric (adder->job, "total", adder->total);
  return true;
}

static bool
run (PltJob *job, const void *text, GError **error)
{
  const PltRun *earlier = plt_job_earlier (job);
  Adder adder = { job, plt_team_share (plt_job_team (job), g_ascii_strtoull (text, NULL, 10)),
                  earlier != NULL ? (int64_t) plt_record_metric (earlier->record, "steps") : 0,
                  earlier != NULL ? plt_record_metric (earlier->record, "total") : 0 };
  PltLoop loop = { .max_iterations = PLT_OPTIONS (Options, plt_job_params (job)).n_steps,
                   .advance = add_up,
                   .data = &adder,
                   .team = plt_job_team (job),
                   .iteration = adder.n_steps };

  return plt_job_open_device (job, (PltCost){ 0 }, error) != NULL
         && plt_job_iterate (job, &loop, error);
}

const PltKind summing_kind = {
  .key = "sum",
  .label = "Summing",
  .resumes = true,
  .shares_work = true,
  .param_tables = (const PltParam *const[]){ params, NULL },
  .metrics = metrics,
  .read = load,
  .free_data = g_free,
  .describe = describe,
  .run = run,
};

const PltKind *const *
plt_kinds (void)
{
  static const PltKind *const kinds[] = { &summing_kind, NULL };

  return kinds;
}
