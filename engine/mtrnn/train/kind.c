#include "mtrnn/train/kind.h"

#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/train/initialise.h"
#include "mtrnn/train/params.h"
#include "mtrnn/train/trainer.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  PltSequences *sequences;
  bool *is_held_out;
  PltFrames *frames; /* Or NULL. */
} Data;

static void
free_data (void *pointer)
{
  Data *data = pointer;

  g_clear_pointer (&data->sequences, plt_sequences_free);
  g_clear_pointer (&data->frames, plt_frames_free);
  g_free (data->is_held_out);
  g_free (data);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Data, free_data)

static bool
load_frames (Data *data, const PltReading *reading, GError **error)
{
  const char *path = plt_params_text (reading->params, "frames");

  if (path == NULL)
    return true;
  data->frames = plt_frames_load_for (data->sequences, data->is_held_out, path,
                                      (int32_t) plt_params_int (reading->params, "frame-size"),
                                      reading, error);
  return data->frames != NULL;
}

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
  if (data->is_held_out == NULL
      || !plt_mtrnn_clean (data->sequences, data->is_held_out, settled, reading, error)
      || !load_frames (data, reading, error))
    return NULL;
  return g_steal_pointer (&data);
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

static void
record_settled_params (PltJob *job)
{
  g_autoptr (PltParams) settled = plt_mtrnn_settle (plt_job_params (job));

  for (const PltParam *param = plt_mtrnn_params; param->key != NULL; param++)
    if (!plt_params_agree (settled, plt_job_params (job), param))
      plt_job_choose (job, param->key, plt_params_text (settled, param->key));
}

/* The rules for reading may have changed since a stored run began, so it goes on with the values
 * that it stored. Returns: (transfer full): @read with those values, or NULL. */
static PltSequences *
recall_values (PltJob *job, const PltSequences *read, const PltMatrix *stored, GError **error)
{
  const size_t n_channels = read->steps->n_columns;
  bool fits = stored->n_rows == read->steps->n_rows && stored->n_columns >= n_channels;

  for (size_t c = 0; fits && c < n_channels; c++)
    fits = g_str_equal (stored->column_names[c], read->steps->column_names[c]);
  for (size_t row = 0; fits && row < stored->n_rows; row++)
    fits = g_str_equal (plt_matrix_label (stored, row), plt_matrix_label (read->steps, row));
  if (!fits)
    {
      plt_refuse_input (error, _ ("The data is now read as other sequences or channels than this "
                                  "run began with. Start a new run."));
      return NULL;
    }

  PltSequences *recalled = plt_sequences_select (read, NULL, true);
  size_t n_changed = 0;
  for (size_t row = 0; row < stored->n_rows; row++)
    for (size_t c = 0; c < n_channels; c++)
      {
        const double old = plt_matrix_row (stored, row)[c];
        double *value = recalled->steps->values + row * n_channels + c;

        n_changed += *value != old && !(isnan (*value) && isnan (old));
        *value = old;
      }
  if (n_changed > 0)
    plt_job_notice (job,
                    ngettext ("This run goes on with the data that it began with, glitches "
                              "included. A new run would read %zu value differently.",
                              "This run goes on with the data that it began with, glitches "
                              "included. A new run would read %zu values differently.",
                              n_changed),
                    n_changed);
  return recalled;
}

static bool
run (PltJob *job, const void *pointer, GError **error)
{
  const Data *data = pointer;
  const PltRun *earlier = plt_job_earlier (job);
  const PltMatrix *stored = earlier != NULL ? plt_run_matrix (earlier, PLT_MTRNN_TARGETS) : NULL;
  g_autoptr (PltSequences) recalled =
      stored != NULL ? recall_values (job, data->sequences, stored, error) : NULL;
  const PltSequences *sequences = stored != NULL ? recalled : data->sequences;
  g_auto (PltCamera) camera = { .frames = data->frames };

  if (sequences == NULL)
    return false;
  record_settled_params (job);
  if (data->frames == NULL)
    return plt_mtrnn_train (job, sequences, data->is_held_out, NULL, error);
  return plt_camera_learn (&camera, job, sequences, data->is_held_out, error)
         && (camera.sequences == NULL
             || plt_mtrnn_train (job, camera.sequences, data->is_held_out, &camera, error));
}

static const PltMetric metrics[] = {
  { "loss", N_ ("Loss"), NULL, true },
  { "closed_loop_error", N_ ("Closed-loop error"), "%", true },
  { "worst_sequence_error", N_ ("Worst sequence"), "%", true },
  { "held_out_error", N_ ("Held-out forecast error"), "%", true },
  { "baseline_error", N_ ("Replay baseline"), "%", true },
  { "reconstruction_error", N_ ("Held-out reconstruction error"), "%", false },
  { "frame_error", N_ ("Frame error"), "%", true },
  { "autoencoder_error", N_ ("Autoencoder’s own error"), "%", false },
  { "validation_loss", N_ ("Held-out reconstruction loss"), NULL, false },
  { "best_iteration", N_ ("Iteration kept"), NULL, false },
  { "iterations", N_ ("Iterations"), NULL, false },
  { NULL },
};

static const PltExample examples[] = {
  { .key = "mtrnn",
    .name = N_ ("Synthetic strokes"),
    .description = N_ ("One network learns to draw six synthetic pen strokes from memory"),
    .file = "strokes.csv",
    .settings = (const char *const[]){ "iterations", "6000", NULL } },
  { .key = "arm",
    .name = N_ ("Synthetic arm with a camera"),
    .description = N_ ("A network learns to foresee the frames of a drawn arm that fetches a ball"),
    .file = "arm.csv",
    .settings = (const char *const[]){ "frames", "arm-frames.npy", NULL } },
  { NULL },
};

static const char *const result_files[] = { "loss.csv",
                                            "closed_loop.csv",
                                            "forecast.csv",
                                            "sequences.csv",
                                            "frame_loss.csv",
                                            "frames.csv",
                                            "predicted_frames.npy",
                                            "autoencoder.safetensors",
                                            "aquila-network.txt",
                                            "network.safetensors",
                                            NULL };

const PltKind plt_mtrnn_kind = {
  .key = "mtrnn",
  .label = N_ ("MTRNN"),
  .action = N_ ("Train an MTRNN"),
  .takes_many_files = true,
  .resumes = true,
  .shares_work = true,
  .uses_tensor_cores = true,
  .param_tables = (const PltParam *const[]){ plt_mtrnn_params, plt_camera_params, NULL },
  .metrics = metrics,
  .examples = examples,
  .clues = (const char *const[]){ "sequence", "sequence_0", NULL },
  .preset_default = plt_aquila_default,
  .check_params = plt_mtrnn_check_params,
  .read = load,
  .free_data = free_data,
  .preview = preview,
  .describe = describe,
  .run = run,
  .write_results = plt_mtrnn_write_results,
  .result_files = result_files,
};
