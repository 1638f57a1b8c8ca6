#include "mtrnn/network/activity.h"
#include "base/format.h"
#include "mtrnn/network/pca.h"

#include <glib/gi18n.h>
#include <math.h>

/* More than a figure can tell apart. */
#define MAX_WEIGHT_CELLS 512

static PltMatrix *
activity_new (const PltMtrnn *network)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const size_t n_fast = network->shape.n_fast;

  g_strv_builder_addv (builder, (const char **) network->coding.names);
  for (size_t i = 0; i < n_fast + network->shape.n_slow; i++)
    {
      g_autofree char *name =
          i < n_fast ? g_strdup_printf ("fast_%zu", i) : g_strdup_printf ("slow_%zu", i - n_fast);

      g_strv_builder_add (builder, name);
    }

  g_auto (GStrv) names = g_strv_builder_end (builder);
  return plt_steps_new ((const char *const *) names);
}

/* The output of step t predicts row t + delay - 1 of its sequence. */
static PltMatrix *
keep_activity (PltJob *job, const PltMtrnn *network, const PltSequences *outputs,
               const PltMatrix *context)
{
  const size_t n_ahead = network->model.delay - 1;
  PltMatrix *kept = activity_new (network);
  const size_t max_steps =
      MAX (PLT_MAX_ACTIVITY_VALUES / kept->n_columns / outputs->n_sequences, 2);
  PltCoding scaling = network->coding;

  scaling.n_centres = 1;
  for (size_t s = 0; s < outputs->n_sequences; s++)
    for (size_t t = 0; t < MIN (plt_sequences_length (outputs, s) - n_ahead, max_steps); t++)
      {
        double *row = plt_matrix_add_row (kept, plt_sequences_name (outputs, s));
        const size_t step = outputs->starts[s] + t;

        plt_coding_encode (&scaling, plt_matrix_row (outputs->steps, step + n_ahead), 1, row);
        memcpy (row + scaling.n_channels, plt_matrix_row (context, step - s * n_ahead),
                context->n_columns * sizeof (double));
      }
  if (kept->n_rows < context->n_rows)
    plt_job_notice (job, _ ("The activities are kept for the first %s steps."),
                    plt_format_count (max_steps).text);
  return kept;
}

static void
report_components (PltJob *job, const PltMatrix *activity, PltMtrnnShape shape)
{
  static const char *const names[] = { "fast_pc1", "fast_pc2", "slow_pc1", "slow_pc2", NULL };
  PltMatrix *scores = plt_steps_new (names),
            *variance = plt_matrix_new (scores->n_columns, names, NULL);
  double *shares = plt_matrix_add_row (variance, NULL);
  const size_t first_slow = activity->n_columns - shape.n_slow;

  for (size_t row = 0; row < activity->n_rows; row++)
    plt_matrix_add_row (scores, plt_matrix_label (activity, row));
  plt_job_cpu (job); /* Which keeps BLAS to one thread, so that the bits repeat. */
  plt_principal_components (activity, first_slow - shape.n_fast, shape.n_fast, scores->values,
                            scores->n_columns, shares);
  plt_principal_components (activity, first_slow, shape.n_slow, scores->values + PLT_N_COMPONENTS,
                            scores->n_columns, shares + PLT_N_COMPONENTS);
  plt_job_add_rows (job, PLT_ACTIVITY_VARIANCE, variance, PLT_ROWS_REPLACE);
  plt_job_add_rows (job, PLT_ACTIVITY_COMPONENTS, scores, PLT_ROWS_REPLACE);
}

static PltMatrix *
pool_weights (const PltMtrnn *network, size_t side)
{
  const size_t n = plt_mtrnn_n_units (network->shape), n_cells = (n + side - 1) / side;
  PltMatrix *cells = plt_matrix_new (n_cells, NULL, NULL);
  double *row = NULL;

  for (size_t to = 0; to < n; to++)
    {
      const double *weights = plt_mtrnn_row (network, to);

      if (to % side == 0)
        row = memset (plt_matrix_add_row (cells, NULL), 0, n_cells * sizeof (double));
      for (size_t from = 0; from < n; from++)
        if (fabs (weights[from]) > fabs (row[from / side]))
          row[from / side] = weights[from];
    }
  return cells;
}

static void
report_weights (PltJob *job, const PltMtrnn *network)
{
  static const char *const names[] = { "io", "fast", "slow", "per_cell", NULL };
  const size_t side =
      (plt_mtrnn_n_units (network->shape) + MAX_WEIGHT_CELLS - 1) / MAX_WEIGHT_CELLS;
  PltMatrix *units = plt_matrix_new (PLT_N_UNIT_COLUMNS, names, NULL);
  double *row = plt_matrix_add_row (units, NULL);

  row[PLT_UNITS_IO] = (double) network->shape.n_io;
  row[PLT_UNITS_FAST] = (double) network->shape.n_fast;
  row[PLT_UNITS_SLOW] = (double) network->shape.n_slow;
  row[PLT_UNITS_PER_CELL] = (double) side;
  plt_job_add_rows (job, PLT_ACTIVITY_UNITS, units, PLT_ROWS_REPLACE);
  plt_job_add_rows (job, PLT_ACTIVITY_WEIGHTS, pool_weights (network, side), PLT_ROWS_REPLACE);
}

void
plt_report_activity (PltJob *job, const PltMtrnn *network, const PltSequences *outputs,
                     const PltMatrix *context)
{
  PltMatrix *activity = keep_activity (job, network, outputs, context);

  report_weights (job, network);
  report_components (job, activity, network->shape);
  plt_job_add_rows (job, PLT_ACTIVITY_BY_STEP, activity, PLT_ROWS_REPLACE);
}
