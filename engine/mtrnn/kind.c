#include "mtrnn/kind.h"

#include "mtrnn/design.h"
#include "mtrnn/params.h"
#include "mtrnn/trainer.h"

#include <glib/gi18n.h>

typedef struct
{
  PltSequences *sequences;
  bool *is_held_out;
} Data;

static void
free_data (void *pointer)
{
  Data *data = pointer;

  g_clear_pointer (&data->sequences, plt_sequences_free);
  g_free (data->is_held_out);
  g_free (data);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Data, free_data)

static void *
load (const PltReading *reading, GError **error)
{
  g_autoptr (PltParams) settled = plt_mtrnn_settle (reading->params);
  g_autoptr (Data) data = g_new0 (Data, 1);

  data->sequences = plt_sequences_load (
      reading->paths, (size_t) plt_params_int (settled, "delay") + 1, reading, error);
  if (data->sequences == NULL || !plt_mtrnn_check_probabilities (settled, data->sequences, error))
    return NULL;
  data->is_held_out = plt_mtrnn_choose_held_out (settled, data->sequences, error);
  return data->is_held_out != NULL ? g_steal_pointer (&data) : NULL;
}

static char *
describe (const void *data)
{
  return plt_sequences_describe (((const Data *) data)->sequences);
}

static PltMatrix *
glimpse (const void *data)
{
  const PltMatrix *steps = ((const Data *) data)->sequences->steps;
  const size_t n_columns = MIN (steps->n_columns, PLT_GLIMPSE_COLUMNS);
  const char *names[PLT_GLIMPSE_COLUMNS + 1] = { NULL };

  memcpy (names, steps->column_names, n_columns * sizeof (char *));

  PltMatrix *corner = plt_steps_new (names);
  for (size_t row = 0; row < MIN (steps->n_rows, PLT_GLIMPSE_ROWS); row++)
    memcpy (plt_matrix_add_row (corner, plt_matrix_label (steps, row)), plt_matrix_row (steps, row),
            n_columns * sizeof (double));
  return corner;
}

static void
record_settled_params (PltJob *job)
{
  g_autoptr (PltParams) settled = plt_mtrnn_settle (plt_job_params (job));

  for (const PltParam *param = plt_mtrnn_params; param->key != NULL; param++)
    if (!plt_params_agree (settled, plt_job_params (job), param))
      plt_job_choose (job, param->key, plt_params_text (settled, param->key));
}

static bool
run (PltJob *job, const void *pointer, GError **error)
{
  const Data *data = pointer;

  record_settled_params (job);
  return plt_mtrnn_train (job, data->sequences, data->is_held_out, error);
}

static const PltMetric metrics[] = {
  { "loss", N_ ("Loss"), NULL, true },
  { "closed_loop_error", N_ ("Closed-loop error"), "%", true },
  { "worst_sequence_error", N_ ("Worst sequence"), "%", true },
  { "held_out_error", N_ ("Held-out error"), "%", true },
  { "validation_loss", N_ ("Best validation loss"), NULL, false },
  { "best_iteration", N_ ("Best iteration"), NULL, false },
  { "iterations", N_ ("Iterations"), NULL, false },
  { NULL },
};

static const PltExample examples[] = {
  { .key = "mtrnn",
    .name = N_ ("Synthetic strokes"),
    .description = N_ ("One network learns to draw six synthetic pen strokes from memory"),
    .file = "strokes.csv" },
  { NULL },
};

const PltKind plt_mtrnn_kind = {
  .key = "mtrnn",
  .label = N_ ("MTRNN"),
  .action = N_ ("Train an MTRNN"),
  .takes_many_files = true,
  .resumes = true,
  .uses_tensor_cores = true,
  .params = plt_mtrnn_params,
  .metrics = metrics,
  .examples = examples,
  .clues = (const char *const[]){ "sequence", NULL },
  .check_params = plt_mtrnn_check_params,
  .load = load,
  .free_data = free_data,
  .glimpse = glimpse,
  .describe = describe,
  .run = run,
  .write_results = plt_mtrnn_write_results,
};
