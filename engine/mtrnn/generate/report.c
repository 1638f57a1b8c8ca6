/* What a run says of its outputs, and the files that it leaves. */
#include "base/format.h"
#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"
#include "mtrnn/camera/predicted-frames.h"
#include "mtrnn/generate/run.h"
#include "mtrnn/network/activity.h"
#include "mtrnn/network/channel-scores.h"
#include "mtrnn/network/movement.h"
#include "mtrnn/train/results.h"
#include "mtrnn/train/verdict.h"
#include "prepare/ranges.h"

#include <glib/gi18n.h>

/* Whether one range was set for all the channels, as by Aquila's scaling and for probabilities. */
static bool
shares_one_range (const PltCoding *coding)
{
  for (size_t c = 1; c < coding->n_channels; c++)
    if (coding->minima[c] != coding->minima[0] || coding->maxima[c] != coding->maxima[0])
      return false;
  return coding->n_channels > 1 && coding->high == 1;
}

/* Returns: (transfer full): the network's ranges, 0 for a constant channel. A shared range does not
 * say which those are, so there the targets do. */
static double *
find_ranges (const PltGeneration *generation)
{
  const PltCoding *coding = &generation->network->coding;
  double *ranges = plt_coding_ranges (coding);

  if (shares_one_range (coding))
    {
      g_autofree double *own = plt_channel_ranges (generation->targets);

      for (size_t c = 0; c < coding->n_channels; c++)
        ranges[c] = own[c] == 0 ? 0 : ranges[c];
    }
  return ranges;
}

/* Scores the predicted steps that have a target. @ranges is NULL if there are no targets. */
static PltSummary
report_errors (const PltGeneration *generation, const double *ranges)
{
  static const char *const names[] = { "steps", "error", NULL };
  const PltSequences *outputs = generation->outputs;
  PltJob *job = generation->runner.job;
  PltMatrix *scores = plt_matrix_new (PLT_N_GENERATED_COLUMNS, names, "sequence");
  PltSummary summary = { 0 };

  for (size_t s = 0; s < outputs->n_sequences; s++)
    {
      const PltScore score = ranges != NULL
                                 ? plt_score_sequence (generation->targets, outputs, s,
                                                       generation->network->model.delay, ranges)
                                 : (PltScore){ 0 };
      double *row = plt_matrix_add_row (scores, plt_sequences_name (outputs, s));

      row[PLT_GENERATED_STEPS] = (double) plt_sequences_length (outputs, s);
      row[PLT_GENERATED_ERROR] = plt_score_percent (score);
      plt_summary_add (&summary, plt_sequences_name (outputs, s), score);
    }
  plt_job_add_rows (job, PLT_GENERATE_SEQUENCES, scores, PLT_ROWS_REPLACE);
  plt_job_set_metric (job, "error", plt_score_percent (summary.total));
  plt_job_set_metric (job, "worst_sequence_error", plt_score_percent (summary.worst));

  g_autofree char *constants =
      ranges != NULL ? plt_score_describe_constants (outputs, ranges) : NULL;
  if (constants != NULL)
    plt_job_notice (job, "%s", constants);
  return summary;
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

/* Returns: a sentence on what the error owes to the targets themselves, or "". */
static const char *
why_no_forecast (const PltGeneration *generation)
{
  const PltSetup *setup = generation->setup;

  for (size_t result = 0; result < setup->states->len; result++)
    if (g_array_index (setup->states, size_t, result) == PLT_RECOGNISED
        && setup->network->shape.n_slow > 0)
      return _ (" This is a reconstruction, not a forecast: a recognised state is fitted to the "
                "whole sequence.");
  if (!plt_setup_is_closed (setup))
    return _ (" This is no forecast of a whole sequence: the network reads the data as it goes.");
  if (!setup->has_own_data)
    return _ (" This is recall, not a forecast: the states were fitted to these sequences.");
  if (generation->options.state == NULL && !plt_setup_is_imported (setup)
      && setup->network->shape.n_slow > 0)
    return _ (" Each state was fitted in training to the sequence of its name, so for that "
              "sequence this is no forecast; for another, try ⟦--recognise⟧.");
  return "";
}

static void
judge_errors (const PltGeneration *generation, const PltSummary *summary, double frame_error)
{
  const PltCoding *coding = &generation->network->coding;
  const PltMatrix *distances = generation->distances;
  const double error = plt_score_percent (summary->total);
  const PltNumberText percent = plt_format_rounded (error, 2);
  bool is_poor = plt_score_percent (summary->worst) > PLT_MTRNN_POOR_ERROR;
  g_autofree double *ranges = plt_coding_ranges (coding);
  const char *unscored =
      plt_score_find_unscored_change (generation->targets, coding->minima, ranges);
  g_autofree char *missed = plt_movement_judge (generation->targets, generation->outputs, NULL,
                                                generation->network->model.delay, ranges);
  g_autoptr (GString) text = g_string_new (NULL);

  if (distances != NULL && generation->outputs->n_sequences == 1)
    g_string_printf (text,
                     _ ("The state that best explains “%s” is nearest to that of “%s”, and follows "
                        "it to %s %% of the range."),
                     plt_matrix_label (distances, 0),
                     distances->column_names[plt_nearest_state (distances, 0)], percent.text);
  else
    g_string_printf (text,
                     is_poor ? _ ("The output strays from its targets by %s %% of the range.")
                             : _ ("The output follows its targets to %s %% of the range."),
                     percent.text);
  if (generation->outputs->n_sequences > 1)
    g_string_append_printf (text, _ (" The worst sequence is “%s”, at %s %%."), summary->worst_name,
                            plt_format_rounded (plt_score_percent (summary->worst), 2).text);
  if (missed != NULL)
    g_string_append_printf (text, " %s", missed);
  is_poor |= plt_verdict_judge_frames (frame_error, text);
  g_string_append (text, why_no_forecast (generation));
  if (summary->unscored_name != NULL)
    g_string_append_printf (text, _ (" Sequence “%s” has no values to compare with."),
                            summary->unscored_name);
  if (unscored != NULL)
    g_string_append_printf (text,
                            _ (" Channel “%s” was not judged: it was constant in training, but "
                               "takes other values here."),
                            unscored);
  plt_job_set_verdict (generation->runner.job, is_poor || missed != NULL || unscored != NULL, "%s",
                       text->str);
}

static void
give_verdict (const PltGeneration *generation, const PltSummary *summary, double frame_error)
{
  PltJob *job = generation->runner.job;
  g_autofree char *description = plt_sequences_describe (generation->outputs);

  if (!is_finite (generation->outputs->steps))
    plt_job_set_verdict (job, true,
                         _ ("The network’s activity grows without bound: ask for fewer "
                            "steps, or train it with tanh units."));
  else if (summary->worst_name == NULL)
    plt_job_set_verdict (job, false, _ ("The network generated %s."), description);
  else
    judge_errors (generation, summary, frame_error);
}

static void
report_copy (PltJob *job, const char *name, const PltMatrix *matrix)
{
  if (matrix != NULL)
    plt_job_add_rows (job, name, plt_matrix_copy (matrix), PLT_ROWS_REPLACE);
}

static void
report_source_states (PltJob *job, const PltMtrnn *source)
{
  PltMatrix *states = plt_matrix_new (1, (const char *const[]){ "number", NULL }, "state");

  for (size_t s = 0; source->sequence_names[s] != NULL; s++)
    *plt_matrix_add_row (states, source->sequence_names[s]) = (double) s + 1;
  plt_job_add_rows (job, PLT_GENERATE_SOURCE_STATES, states, PLT_ROWS_REPLACE);
}

bool
plt_generation_report (const PltGeneration *generation, GError **error)
{
  PltJob *job = generation->runner.job;
  const PltSequences *targets = generation->targets;
  const PltCodedFrames coded = { generation->outputs, generation->setup->frames,
                                 targets != NULL ? targets->starts : NULL, NULL };
  double frame_error = NAN;

  if (generation->coder != NULL
      && !plt_coded_frames_report (&coded, generation->coder, job, &frame_error, error))
    return false;
  report_copy (job, PLT_GENERATED, generation->outputs->steps);
  report_copy (job, PLT_GENERATE_TARGETS, targets != NULL ? targets->steps : NULL);
  report_copy (job, PLT_GENERATE_DISTANCES, generation->distances);
  report_source_states (job, generation->setup->network);
  plt_job_set_file (job, PLT_NETWORK_FILE, plt_mtrnn_to_bytes (generation->network));

  g_autofree double *ranges = targets != NULL ? find_ranges (generation) : NULL;
  const PltSummary summary = report_errors (generation, ranges);
  if (targets != NULL)
    plt_report_channel_scores (job, targets, generation->outputs, NULL,
                               generation->network->model.delay, ranges);

  const size_t n_steps = plt_sequences_max_length (generation->outputs);
  plt_job_set_metric (job, "steps", (double) n_steps);
  if (generation->outputs->steps->n_rows == n_steps * generation->outputs->n_sequences)
    plt_job_choose_number (job, "steps", (double) n_steps);
  give_verdict (generation, &summary, frame_error);
  return true;
}

bool
plt_generate_write_results (const PltRun *run, const char *folder, GError **error)
{
  static const char *const tables[] = { PLT_GENERATED, PLT_GENERATE_SEQUENCES, PLT_ACTIVITY_BY_STEP,
                                        PLT_ACTIVITY_COMPONENTS, PLT_GENERATE_DISTANCES };

  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!plt_csv_write_result (plt_run_matrix (run, tables[i]), folder, tables[i], error))
      return false;

  /* Not under the name of the trained network's file, which may lie in the same folder. */
  return plt_save_result (plt_run_file (run, PLT_NETWORK_FILE), folder, "generator.safetensors",
                          error)
         && plt_predicted_frames_write (run, folder, error);
}
