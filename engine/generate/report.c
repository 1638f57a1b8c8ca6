/* What a run says of its outputs, and the files that it leaves. */
#include "core/format.h"
#include "generate/run.h"
#include "io/csv-writer.h"
#include "io/save.h"
#include "mtrnn/film.h"
#include "mtrnn/insides.h"
#include "mtrnn/results.h"

#include <glib/gi18n.h>

typedef struct
{
  double squares; /* Of errors as shares of the range. */
  size_t n_values;
} Tally;

static double
percent_error (Tally tally)
{
  return tally.n_values > 0 ? 100 * sqrt (tally.squares / (double) tally.n_values) : NAN;
}

/* Over the predicted steps that have a target, by the ranges of the network's training. */
static Tally
compare (const PltGeneration *generation, size_t s)
{
  const PltSequences *targets = generation->targets, *outputs = generation->outputs;
  const PltCoding *coding = &generation->network->coding;
  const size_t n_steps =
      targets != NULL ? MIN (plt_sequences_length (targets, s), plt_sequences_length (outputs, s))
                      : 0;
  Tally tally = { 0 };

  for (size_t t = generation->network->model.delay; t < n_steps; t++)
    for (size_t c = 0; c < coding->n_channels; c++, tally.n_values++)
      {
        const double range = coding->maxima[c] - coding->minima[c];
        const double miss = plt_matrix_row (outputs->steps, outputs->starts[s] + t)[c]
                            - plt_matrix_row (targets->steps, targets->starts[s] + t)[c];

        tally.squares += range > 0 ? pow (miss / range, 2) : 0;
      }
  return tally;
}

/* Returns: the error of all the sequences. */
static double
report_errors (const PltGeneration *generation)
{
  static const char *const names[] = { "steps", "error", NULL };
  const PltSequences *outputs = generation->outputs;
  PltMatrix *scores = plt_matrix_new (PLT_N_GENERATED_COLUMNS, names, "sequence");
  Tally all = { 0 };
  double worst = NAN;

  for (size_t s = 0; s < outputs->n_sequences; s++)
    {
      const Tally tally = compare (generation, s);
      double *row = plt_matrix_add_row (scores, plt_sequences_name (outputs, s));

      row[PLT_GENERATED_STEPS] = (double) plt_sequences_length (outputs, s);
      row[PLT_GENERATED_ERROR] = percent_error (tally);
      worst = fmax (worst, row[PLT_GENERATED_ERROR]);
      all = (Tally){ all.squares + tally.squares, all.n_values + tally.n_values };
    }
  plt_job_add_rows (generation->runner.job, PLT_GENERATE_SEQUENCES, scores, PLT_ROWS_REPLACE);
  plt_job_set_metric (generation->runner.job, "worst_sequence_error", worst);
  return percent_error (all);
}

size_t
plt_nearest_state (const PltMatrix *distances, size_t row)
{
  const double *values = plt_matrix_row (distances, row);
  size_t nearest = 0;

  for (size_t state = 1; state < distances->n_columns; state++)
    nearest = values[state] < values[nearest] ? state : nearest;
  return nearest;
}

static bool
is_finite (const PltMatrix *matrix)
{
  for (size_t i = 0; i < matrix->n_rows * matrix->n_columns; i++)
    if (!isfinite (matrix->values[i]))
      return false;
  return true;
}

static void
give_verdict (const PltGeneration *generation, double error)
{
  PltJob *job = generation->runner.job;
  const PltMatrix *distances = generation->distances;
  const PltNumberText percent = plt_format_rounded (error, 2);
  const bool is_poor = error > PLT_MTRNN_POOR_ERROR;
  g_autofree char *description = plt_sequences_describe (generation->outputs);

  if (!is_finite (generation->outputs->steps))
    plt_job_set_verdict (job, true,
                         _ ("The network’s activity grows without bound: ask for fewer "
                            "steps, or train it with tanh units."));
  else if (generation->targets == NULL)
    plt_job_set_verdict (job, false, _ ("The network generated %s."), description);
  else if (distances != NULL && generation->outputs->n_sequences == 1)
    plt_job_set_verdict (
        job, is_poor,
        _ ("The state that best explains “%s” is nearest to that of “%s”, and follows "
           "it to %s %% of the range."),
        plt_matrix_label (distances, 0), distances->column_names[plt_nearest_state (distances, 0)],
        percent.text);
  else
    plt_job_set_verdict (job, is_poor,
                         is_poor ? _ ("The output strays from its targets by %s %% of the range.")
                                 : _ ("The output follows its targets to %s %% of the range."),
                         percent.text);
}

static void
report_copy (PltJob *job, const char *name, const PltMatrix *matrix)
{
  if (matrix != NULL)
    plt_job_add_rows (job, name, plt_matrix_copy (matrix), PLT_ROWS_REPLACE);
}

bool
plt_generation_report (const PltGeneration *generation, GError **error)
{
  PltJob *job = generation->runner.job;
  const PltSequences *targets = generation->targets;
  const PltFootage footage = { generation->outputs, generation->setup->frames,
                               targets != NULL ? targets->starts : NULL };

  if (generation->coder != NULL && !plt_footage_report (&footage, generation->coder, job, error))
    return false;
  report_copy (job, PLT_GENERATED, generation->outputs->steps);
  report_copy (job, PLT_GENERATE_TARGETS, targets != NULL ? targets->steps : NULL);
  report_copy (job, PLT_GENERATE_DISTANCES, generation->distances);
  plt_job_set_file (job, PLT_NETWORK_FILE, plt_mtrnn_to_bytes (generation->network));

  const double percent = report_errors (generation);
  plt_job_set_metric (job, "error", percent);
  plt_job_set_metric (job, "steps", (double) plt_sequences_max_length (generation->outputs));
  give_verdict (generation, percent);
  return true;
}

bool
plt_generate_write_results (const PltRun *run, const char *folder, GError **error)
{
  static const char *const tables[] = { PLT_GENERATED, PLT_GENERATE_SEQUENCES, PLT_INSIDES_ACTIVITY,
                                        PLT_INSIDES_COMPONENTS, PLT_GENERATE_DISTANCES };

  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!plt_csv_write_result (plt_run_matrix (run, tables[i]), folder, tables[i], error))
      return false;

  /* Not under the name of the trained network's file, which may lie in the same folder. */
  return plt_save_result (plt_run_file (run, PLT_NETWORK_FILE), folder, "generator.safetensors",
                          error)
         && plt_film_write (run, folder, error);
}
