#include "mtrnn/generate/kind.h"
#include "prepare/row-rules.h"

#include "io/bytes/reading.h"
#include "io/formats/table.h"
#include "io/sequences/aquila-sections.h"
#include "mtrnn/generate/run.h"
#include "mtrnn/network/choices.h"

#include <glib/gi18n.h>

static bool
has_data (const PltParams *params)
{
  return PLT_OPTIONS (PltGenerateOptions, params).data_path != NULL;
}

static bool
blends (const PltParams *params)
{
  return PLT_OPTIONS (PltGenerateOptions, params).blend_with != NULL;
}

static const PltChoice loops[] = {
  { "closed", N_ ("Closed: its own output") },
  { "open", N_ ("Open: the data") },
  { NULL },
};

static const PltParam parameters[] = {
  { .key = "data",
    .label = N_ ("Sequences"),
    .help = N_ ("A file of sequences to start from, to read in open loop, or to recognise"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("those of the training"),
    .field = PLT_FIELD (PltGenerateOptions, data_path) },
  { .key = "frames",
    .label = N_ ("Camera frames"),
    .help = N_ ("The frames of those sequences, for a network that was trained with frames"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_READING,
    .applies = has_data,
    .field = PLT_FIELD (PltGenerateOptions, frames_path) },
  PLT_SEQUENCES_PARAMS,
  PLT_ARRAY_PARAM,
  { .key = "state",
    .label = N_ ("Initial state"),
    .help = N_ ("The name of the trained sequence whose state to start from"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_MODEL,
    .automatic = N_ ("each sequence’s own; a new one is recognised"),
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, state) },
  { .key = "blend-with",
    .label = N_ ("Blend with"),
    .help = N_ ("The name of a second state to move towards"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_MODEL,
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, blend_with) },
  { .key = "blend",
    .label = N_ ("Blend"),
    .help = N_ ("The share of the second state; beyond 0 and 1 it extrapolates"),
    .type = PLT_PARAM_REAL,
    .is_share = true,
    .group = PLT_GROUP_MODEL,
    .initial = "0.5",
    .min = -1,
    .max = 2,
    .adjustable = true,
    .applies = blends,
    .field = PLT_FIELD (PltGenerateOptions, blend) },
  { .key = "recognise",
    .label = N_ ("Recognise"),
    .help = N_ ("Finds the initial state that best explains each sequence, whatever its name"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_MODEL,
    .initial = "false",
    .adjustable = true,
    .applies = has_data,
    .field = PLT_FIELD (PltGenerateOptions, recognises) },
  { .key = "loop",
    .label = N_ ("Loop"),
    .help =
        N_ ("What the network takes as its next input; a number is the share of its own output"),
    .type = PLT_PARAM_CHOICE,
    .is_share = true,
    .group = PLT_GROUP_METHOD,
    .initial = "closed",
    .choices = loops,
    .max = 1,
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, feed),
    .second_field = PLT_FIELD (PltGenerateOptions, output_share) },
  { .key = "open-channels",
    .label = N_ ("Open channels"),
    .help = N_ ("Channels that take the data whatever the loop, such as x,y or code_*"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_METHOD,
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, open_channels) },
  { .key = "steps",
    .label = N_ ("Steps"),
    .help = N_ ("How long each result is, with the first steps that it is given"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ ("as long as its sequence"),
    .min = 2,
    .max = 1e7,
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, n_steps) },
  { .key = "after-end",
    .label = N_ ("After the end"),
    .help = N_ ("What the network does after its sequence’s last step"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ ("as the network’s file says"),
    .choices = plt_after_end_choices,
    .adjustable = true,
    .field = PLT_FIELD (PltGenerateOptions, after_end) },
  { .key = "fit-iterations",
    .label = N_ ("Recognition iterations"),
    .help = N_ ("How many steps of descent look for a sequence’s state"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "300",
    .min = 1,
    .max = 1e6,
    .applies = has_data,
    .field = PLT_FIELD (PltGenerateOptions, n_fit_iterations) },
  { NULL },
};

static bool
check_params (const PltParams *params, const char **blamed_key, GError **error)
{
  const PltGenerateOptions options = PLT_OPTIONS (PltGenerateOptions, params);
  const char *message = NULL;

  *blamed_key = options.recognises ? "recognise" : "frames";
  if (options.data_path == NULL && (options.recognises || options.frames_path != NULL))
    message = _ ("This needs a file of sequences. Give one with ⟦--data⟧.");
  else if (options.recognises && options.state != NULL)
    message = _ ("Name a state or have it recognised, not both.");
  if (message != NULL)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE, message);
  return message == NULL;
}

static bool
recognises (const char *path)
{
  return plt_file_suggests (path, PLT_YIELDS_NETWORK);
}

static void *
read_files (const PltReading *reading, GError **error)
{
  return plt_setup_read (reading, error);
}

static bool
prepare (void *setup, const PltReading *reading, GError **error)
{
  return plt_setup_prepare (setup, reading, error);
}

static bool
check (const void *setup, const PltReading *reading, GError **error)
{
  return plt_setup_check (setup, reading, error);
}

static void
free_data (void *setup)
{
  plt_setup_free (setup);
}

static char *
describe (const void *data)
{
  const PltSetup *setup = data;
  const PltMtrnnShape shape = setup->network->shape;
  g_autofree char *states = g_strjoinv (", ", setup->network->sequence_names);
  g_autofree char *detail =
      setup->has_own_data ? plt_sequences_describe (setup->targets) : plt_excerpt (states);

  return g_strdup_printf (
      setup->has_own_data ? _ ("%zu input/output, %zu fast and %zu slow units, on %s")
                          : _ ("%zu input/output, %zu fast and %zu slow units, with states for %s"),
      shape.n_io, shape.n_fast, shape.n_slow, detail);
}

static bool
run (PltJob *job, const void *setup, GError **error)
{
  return plt_generate (job, setup, error);
}

static const PltMetric metrics[] = {
  { .key = "error",
    .label = N_ ("Error"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .precedence = 1,
    .brief_label = N_ ("error") },
  { .key = "worst_sequence_error",
    .label = N_ ("Worst sequence"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER },
  { .key = "frame_error",
    .label = N_ ("Frame error"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER },
  { .key = "steps", .label = N_ ("Steps"), .headline = true, .quantity = PLT_QUANTITY_COUNT },
  { .key = "largest_step",
    .label = N_ ("Largest step, over the data’s"),
    .better = PLT_BETTER_LOWER },
  { .key = "recognition_loss",
    .label = N_ ("Recognition loss"),
    .better = PLT_BETTER_LOWER,
    .follows_objective = true },
  { NULL },
};

static const char *const result_files[] = { "generated.csv",
                                            "sequences.csv",
                                            "activity.csv",
                                            "components.csv",
                                            "state_distances.csv",
                                            "frames.csv",
                                            "predicted_frames.npy",
                                            "generator.safetensors",
                                            "channels.csv",
                                            "recognised.csv",
                                            NULL };

const PltKind plt_generate_kind = {
  .key = "generate",
  .label = N_ ("Generation"),
  .action = N_ ("Run a trained network"),
  .beside_queue = true,
  .source_kind = "mtrnn",
  .param_tables = (const PltParam *const[]){ parameters, plt_row_rule_params, NULL },
  .group_titles = { [PLT_GROUP_MODEL] = N_ ("Starting State"),
                    [PLT_GROUP_METHOD] = N_ ("Running") },
  .metrics = metrics,
  .recognises = recognises,
  .check_params = check_params,
  .read = read_files,
  .prepare = prepare,
  .check = check,
  .free_data = free_data,
  .describe = describe,
  .run = run,
  .write_results = plt_generate_write_results,
  .result_files = result_files,
};
