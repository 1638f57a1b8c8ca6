#include "figures/mtrnn/recall.h"

#include "mtrnn/generate/kind.h"
#include "mtrnn/generate/options.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

static const char *
loop_name (const PltParams *params)
{
  const PltGenerateOptions options = PLT_OPTIONS (PltGenerateOptions, params);

  if (options.feed == PLT_FEED_DATA)
    return _ ("Open loop");
  if (options.feed == PLT_FEED_OUTPUT && options.open_channels == NULL)
    return _ ("Closed loop");
  return _ ("Mixed loop");
}

PltRecall
plt_recall_of (const PltRun *run)
{
  if (run->record->kind == &plt_generate_kind)
    return (PltRecall){ .sequences = plt_run_matrix (run, PLT_GENERATE_SEQUENCES),
                        .outputs = plt_run_matrix (run, PLT_GENERATED),
                        .targets = plt_run_matrix (run, PLT_GENERATE_TARGETS),
                        .output_name = loop_name (run->record->params) };
  return (PltRecall){ .sequences = plt_run_matrix (run, PLT_MTRNN_SEQUENCES),
                      .outputs = plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP),
                      .targets = plt_run_matrix (run, PLT_MTRNN_TARGETS),
                      .forecasts = plt_run_matrix (run, PLT_MTRNN_FORECAST),
                      .baselines = plt_run_matrix (run, PLT_MTRNN_BASELINE),
                      .output_name = _ ("Closed loop"),
                      .is_training = true };
}

const PltMatrix *
plt_recall_data (const PltRecall *recall)
{
  return recall->targets != NULL ? recall->targets : recall->outputs;
}

size_t
plt_recall_count_steps (const PltRecall *recall, size_t sequence)
{
  const double *row = plt_matrix_row (recall->sequences, sequence);

  return (size_t) (recall->is_training ? row[PLT_SEQUENCE_STEPS] : row[PLT_GENERATED_STEPS]);
}

bool
plt_recall_is_held_out (const PltRecall *recall, size_t sequence)
{
  return recall->is_training
         && plt_matrix_row (recall->sequences, sequence)[PLT_SEQUENCE_HELD_OUT] > 0;
}

size_t
plt_recall_prefix (const PltRecall *recall, size_t sequence)
{
  return plt_recall_is_held_out (recall, sequence)
                 && recall->sequences->n_columns > PLT_SEQUENCE_PREFIX
             ? (size_t) plt_matrix_row (recall->sequences, sequence)[PLT_SEQUENCE_PREFIX]
             : 0;
}
