#include "mtrnn/train/kind.h"

#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/train/angles.h"
#include "mtrnn/train/initialise.h"
#include "mtrnn/train/optimizer-choice.h"
#include "mtrnn/train/params.h"
#include "mtrnn/train/trainer.h"
#include "prepare/derive-steps.h"

#include <glib/gi18n.h>

typedef struct
{
  PltSequences *sequences;
  bool *is_held_out;
  PltAngles angles;
  PltFrames *frames; /* Or NULL. */
} Data;

static void
free_data (void *pointer)
{
  Data *data = pointer;

  g_clear_pointer (&data->sequences, plt_sequences_free);
  g_clear_pointer (&data->frames, plt_frames_free);
  plt_angles_clear (&data->angles);
  g_free (data->is_held_out);
  g_free (data);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Data, free_data)

static void *
read_files (const PltReading *reading, GError **error)
{
  const PltMtrnnOptions options = plt_mtrnn_options (reading->params);
  g_autoptr (Data) data = g_new0 (Data, 1);
  const PltStepRequest request = { .paths = reading->paths,
                                   .min_steps = options.model.delay + 1,
                                   .has_frames = options.camera.frames_path != NULL,
                                   .rules = options.rules,
                                   .before_resampling = { plt_angles_unwrap_early,
                                                          &data->angles } };

  data->angles.names = options.angles;
  data->sequences = plt_sequences_load_by_rules (&request, reading, error);
  return data->sequences != NULL ? g_steal_pointer (&data) : NULL;
}

/* Frames are loaded only now, since how they are converted depends on which are held out. */
static bool
load_frames (Data *data, const PltCameraOptions *options, const PltReading *reading, GError **error)
{
  if (options->frames_path == NULL)
    return true;
  data->frames = plt_frames_load_for (data->sequences, data->is_held_out, options->frames_path,
                                      options->max_side, reading, error);
  return data->frames != NULL;
}

/* Probabilities are checked first, because the values that fill gaps need not add up to 1. */
static bool
prepare (void *pointer, const PltReading *reading, GError **error)
{
  const PltMtrnnOptions options = plt_mtrnn_options (reading->params);
  Data *data = pointer;

  if (!plt_mtrnn_check_probabilities (&options, data->sequences, error))
    return false;
  data->is_held_out = plt_mtrnn_choose_held_out (&options, data->sequences, error);
  if (data->is_held_out == NULL
      || !plt_angles_unwrap (&data->angles, data->sequences, data->is_held_out, reading, error))
    return false;
  plt_mtrnn_clean (data->sequences, data->is_held_out, &options, reading);
  return load_frames (data, &options.camera, reading, error);
}

/* The codes of the frames become channels too, but only once the autoencoder has been trained. */
static bool
check_feedback (const Data *data, const PltMtrnnOptions *options, GError **error)
{
  const PltMatrix *steps = data->sequences->steps;
  const size_t n_codes = data->frames != NULL ? (size_t) options->camera.code_size : 0;
  const size_t n_channels = steps->n_columns + n_codes;
  g_auto (GStrv) names = g_new0 (char *, n_channels + 1);

  for (size_t c = 0; c < n_channels; c++)
    names[c] = c < steps->n_columns ? g_strdup (steps->column_names[c])
                                    : plt_code_channel_name (c - steps->n_columns);
  plt_note_settable_parts ("channel-feedback", (const char *const *) names, n_channels, "=1");

  g_autofree double *feedback =
      plt_mtrnn_read_feedback (options, (const char *const *) names, error);
  return feedback != NULL;
}

static bool
check (const void *pointer, const PltReading *reading, GError **error)
{
  const Data *data = pointer;
  const PltMtrnnOptions options = plt_mtrnn_options (reading->params);

  return plt_mtrnn_check_channels (data->sequences, data->is_held_out, error)
         && check_feedback (data, &options, error);
}

static char *
describe (const void *pointer)
{
  const Data *data = pointer;
  g_autofree char *sequences = plt_sequences_describe (data->sequences);
  g_autofree char *frames = data->frames != NULL ? plt_frames_describe (data->frames->shape) : NULL;

  return g_strjoin (", ", sequences, frames, NULL);
}

static PltMatrix *
preview (const void *data)
{
  const PltMatrix *steps = ((const Data *) data)->sequences->steps;
  const size_t n_columns = MIN (steps->n_columns, PLT_PREVIEW_COLUMNS);
  const char *names[PLT_PREVIEW_COLUMNS + 1] = { NULL };

  memcpy (names, steps->column_names, n_columns * sizeof (char *));

  PltMatrix *corner = plt_steps_new (names);
  for (size_t row = 0; row < MIN (steps->n_rows, PLT_PREVIEW_ROWS); row++)
    memcpy (plt_matrix_add_row (corner, plt_matrix_label (steps, row)), plt_matrix_row (steps, row),
            n_columns * sizeof (double));
  return corner;
}

/* The rules for reading may have changed since a stored run began. */
static bool
check_resumable (const PltRun *earlier, const PltMatrix *steps, GError **error)
{
  const PltMatrix *stored = earlier != NULL ? plt_run_matrix (earlier, PLT_MTRNN_TARGETS) : NULL;

  if (stored == NULL)
    return true;

  bool fits = stored->n_rows == steps->n_rows && stored->n_columns >= steps->n_columns;
  for (size_t c = 0; fits && c < steps->n_columns; c++)
    fits = g_str_equal (stored->column_names[c], steps->column_names[c]);
  for (size_t row = 0; fits && row < stored->n_rows; row++)
    fits = g_str_equal (plt_matrix_label (stored, row), plt_matrix_label (steps, row));
  return fits
         || plt_refuse_input (error, _ ("The data is now read as other sequences or channels than "
                                        "this run began with. Start a new run."));
}

static bool
run (PltJob *job, const void *pointer, GError **error)
{
  const Data *data = pointer;
  g_auto (PltCamera) camera = { .frames = data->frames };

  if (!check_resumable (plt_job_earlier (job), data->sequences->steps, error)
      || !plt_mtrnn_choose_optimizer (job, data->sequences, data->is_held_out, error))
    return false;
  plt_mtrnn_record_choices (job);

  PltMtrnnOptions options = plt_mtrnn_options (plt_job_params (job));
  options.rotations = data->angles.rotations;
  if (data->frames == NULL)
    return plt_mtrnn_train (job, &options, data->sequences, data->is_held_out, NULL, error);
  return plt_camera_learn (&camera, job, &options, data->sequences, data->is_held_out, error)
         && (camera.sequences == NULL
             || plt_mtrnn_train (job, &options, camera.sequences, data->is_held_out, &camera,
                                 error));
}

static const PltMetric metrics[] = {
  { .key = "loss",
    .label = N_ ("Loss"),
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .follows_objective = true,
    .precedence = 1,
    .brief_label = N_ ("loss") },
  { .key = "closed_loop_error",
    .label = N_ ("Closed-loop error"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .precedence = 2,
    .brief_label = N_ ("error") },
  { .key = "worst_sequence_error",
    .label = N_ ("Worst sequence"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER },
  { .key = "held_out_error",
    .label = N_ ("Held-out forecast error"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .precedence = 3,
    .brief_label = N_ ("held out") },
  { .key = "baseline_error", .label = N_ ("Replay baseline"), .unit = "%", .headline = true },
  { .key = "reconstruction_error",
    .label = N_ ("Held-out reconstruction error"),
    .unit = "%",
    .better = PLT_BETTER_LOWER },
  { .key = "largest_step",
    .label = N_ ("Largest step, over the data’s"),
    .better = PLT_BETTER_LOWER },
  { .key = "frame_error",
    .label = N_ ("Frame error"),
    .unit = "%",
    .headline = true,
    .better = PLT_BETTER_LOWER },
  { .key = "autoencoder_error",
    .label = N_ ("Autoencoder’s own error"),
    .unit = "%",
    .better = PLT_BETTER_LOWER },
  { .key = "validation_loss",
    .label = N_ ("Held-out reconstruction loss"),
    .better = PLT_BETTER_LOWER,
    .follows_objective = true },
  { .key = "best_iteration", .label = N_ ("Iteration kept"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "iterations", .label = N_ ("Iterations"), .quantity = PLT_QUANTITY_COUNT },
  { NULL },
};

static const PltExample examples[] = {
  { .key = "mtrnn",
    .name = N_ ("Synthetic strokes"),
    .description = N_ ("One network learns to draw six synthetic pen strokes from memory"),
    .file = "strokes.csv",
    .settings = (const char *const[]){ "iterations", "2000", NULL } },
  { .key = "arm",
    .name = N_ ("Synthetic arm with a camera"),
    .description = N_ ("A network learns to foresee the frames of a drawn arm that fetches a ball"),
    .file = "arm.csv",
    .settings = (const char *const[]){ "frames", "arm-frames.npy", NULL } },
  { NULL },
};

static const char *const result_files[] = {
  "loss.csv",           "closed_loop.csv",      "forecast.csv",
  "sequences.csv",      "channels.csv",         "states.csv",
  "network.h",          "network.onnx",         "frame_loss.csv",
  "frames.csv",         "predicted_frames.npy", "autoencoder.safetensors",
  "aquila-network.txt", "network.safetensors",  NULL
};

static bool
recognises (const char *path)
{
  return plt_file_suggests (path, PLT_YIELDS_SEQUENCES);
}

const PltKind plt_mtrnn_kind = {
  .key = "mtrnn",
  .label = N_ ("MTRNN"),
  .action = N_ ("Train an MTRNN"),
  .takes_many_files = true,
  .resumes = true,
  .shares_work = true,
  .uses_tensor_cores = true,
  .param_tables =
      (const PltParam *const[]){ plt_mtrnn_params, plt_row_rule_params, plt_camera_params, NULL },
  .group_titles = { [PLT_GROUP_MODEL] = N_ ("Network"), [PLT_GROUP_METHOD] = N_ ("Training") },
  .metrics = metrics,
  .examples = examples,
  .clues = (const char *const[]){ "sequence", "sequence_0", "episode", "timestamp", NULL },
  .recognises = recognises,
  .preset_default = plt_aquila_default,
  .check_params = plt_mtrnn_check_params,
  .read = read_files,
  .prepare = prepare,
  .check = check,
  .free_data = free_data,
  .preview = preview,
  .describe = describe,
  .run = run,
  .write_results = plt_mtrnn_write_results,
  .result_files = result_files,
};
