/* A run keeps its predicted frames as a matrix with a row for each pair, and two files of bytes
 * with a frame for each row. */
#include "mtrnn/camera/predicted-frames.h"

#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"

#include <glib/gi18n.h>
#include <math.h>

#define PAIRS "frames"
#define SHAPE "frame_shape"
#define PREDICTED "predicted_frames"
#define REAL "real_frames"

/* Of each file. A longer run keeps every so many steps. */
#define MAX_STORED_BYTES (64 << 20)

enum
{
  COLUMN_INDEX,
  COLUMN_STEP,
  COLUMN_ERROR, /* NaN if there is no real frame. */
  N_COLUMNS
};

typedef struct
{
  const PltCodedFrames *coded;
  size_t frame_size;
  double *mean_frame;
  double error, mean_frame_error;

  size_t interval; /* Between the steps that are kept; 0 keeps none. */
  PltMatrix *pairs;
  GByteArray *predicted, *real;
} Comparison;

static void
comparison_clear (Comparison *comparison)
{
  g_free (comparison->mean_frame);
  g_clear_pointer (&comparison->pairs, plt_matrix_free);
  g_clear_pointer (&comparison->predicted, g_byte_array_unref);
  g_clear_pointer (&comparison->real, g_byte_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparison, comparison_clear)

static bool
is_scored (const PltCodedFrames *coded, size_t sequence)
{
  return coded->is_held_out == NULL || !coded->is_held_out[sequence];
}

static double *
find_mean_frame (const PltCodedFrames *coded)
{
  const size_t frame_size = plt_image_n_values (coded->real->shape), *starts = coded->real_starts;
  double *mean = g_new0 (double, frame_size);
  size_t n_frames = 0;

  for (size_t s = 0; s < coded->sequences->n_sequences; s++)
    for (size_t frame = starts[s]; frame < starts[s + 1] && is_scored (coded, s);
         frame++, n_frames++)
      for (size_t i = 0; i < frame_size; i++)
        mean[i] += coded->real->pixels[frame * frame_size + i];
  for (size_t i = 0; i < frame_size; i++)
    mean[i] = mean[i] / (double) n_frames / UINT8_MAX;
  return mean;
}

static double
mean_squared_error (const double *pixels, const uint8_t *real, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += pow (pixels[i] - real[i] / (double) UINT8_MAX, 2);
  return sum / (double) n;
}

static uint8_t *
grow (GByteArray *bytes, size_t n)
{
  g_byte_array_set_size (bytes, bytes->len + (guint) n);
  return memset (bytes->data + bytes->len - n, 0, n);
}

static void
compare_frame (Comparison *comparison, size_t sequence, size_t step, const double *pixels)
{
  const PltCodedFrames *coded = comparison->coded;
  const size_t n = comparison->frame_size, *starts = coded->real_starts;
  const bool has_real = coded->real != NULL && starts[sequence] + step < starts[sequence + 1];
  const uint8_t *real = has_real ? plt_frames_nth (coded->real, starts[sequence] + step) : NULL;
  const double error = has_real ? mean_squared_error (pixels, real, n) : NAN;

  if (has_real && is_scored (coded, sequence))
    {
      comparison->error += error;
      comparison->mean_frame_error += mean_squared_error (comparison->mean_frame, real, n);
    }
  if (comparison->interval == 0 || step % comparison->interval != 0)
    return;

  memcpy (plt_matrix_add_row (comparison->pairs, plt_sequences_name (coded->sequences, sequence)),
          (double[]){ (double) sequence, (double) step, error }, N_COLUMNS * sizeof (double));

  uint8_t *kept = grow (comparison->predicted, n);
  for (size_t i = 0; i < n; i++)
    kept[i] = (uint8_t) lround (fmax (pixels[i], 0) * UINT8_MAX);
  if (coded->real != NULL)
    kept = grow (comparison->real, n);
  if (has_real)
    memcpy (kept, real, n);
}

static bool
compare_all (Comparison *comparison, const PltCoder *coder, double *percent, GError **error)
{
  const PltCodedFrames *coded = comparison->coded;
  const size_t *starts = coded->sequences->starts, n_rows = coded->sequences->steps->n_rows;
  const size_t frame_size = plt_image_n_values (coder->design.frame);
  g_autofree double *pixels = g_malloc_n (PLT_CODER_BATCH * frame_size, sizeof (double));

  comparison->frame_size = frame_size;
  comparison->mean_frame = coded->real != NULL ? find_mean_frame (coded) : NULL;
  for (size_t row = 0, sequence = 0; row < n_rows; row++)
    {
      if (row % PLT_CODER_BATCH == 0
          && !plt_coder_decode (coder, coded->sequences->steps, row,
                                MIN (PLT_CODER_BATCH, n_rows - row), pixels, error))
        return false;
      sequence += row == starts[sequence + 1];
      compare_frame (comparison, sequence, row - starts[sequence],
                     pixels + row % PLT_CODER_BATCH * frame_size);
    }
  *percent = comparison->mean_frame_error > 0
                 ? 100 * comparison->error / comparison->mean_frame_error
                 : NAN;
  return true;
}

bool
plt_coded_frames_error (const PltCodedFrames *coded, const PltCoder *coder, double *percent,
                        GError **error)
{
  g_auto (Comparison) comparison = { .coded = coded };

  return compare_all (&comparison, coder, percent, error);
}

static PltMatrix *
shape_to_matrix (PltImageShape shape)
{
  PltMatrix *matrix =
      plt_matrix_new (3, (const char *[]){ "height", "width", "channels", NULL }, NULL);

  memcpy (plt_matrix_add_row (matrix, NULL),
          (double[]){ shape.height, shape.width, shape.channels }, 3 * sizeof (double));
  return matrix;
}

bool
plt_coded_frames_report (const PltCodedFrames *coded, const PltCoder *coder, PltJob *job,
                         double *percent, GError **error)
{
  static const char *const columns[] = { "sequence_index", "step", "squared_error", NULL };
  const size_t n_bytes = coded->sequences->steps->n_rows * plt_image_n_values (coder->design.frame);
  g_auto (Comparison) comparison = {
    .coded = coded,
    .interval = (n_bytes + MAX_STORED_BYTES - 1) / MAX_STORED_BYTES,
    .pairs = plt_matrix_new (N_COLUMNS, columns, "sequence"),
    .predicted = g_byte_array_new (),
    .real = g_byte_array_new (),
  };

  if (!compare_all (&comparison, coder, percent, error))
    return false;
  if (comparison.interval > 1)
    plt_job_notice (job, _ ("One predicted frame in %zu is kept. The error is that of them all."),
                    comparison.interval);
  plt_job_set_metric (job, "frame_error", *percent);
  plt_job_set_file (job, PREDICTED,
                    g_byte_array_free_to_bytes (g_steal_pointer (&comparison.predicted)));
  if (coded->real != NULL)
    plt_job_set_file (job, REAL, g_byte_array_free_to_bytes (g_steal_pointer (&comparison.real)));
  plt_job_add_rows (job, SHAPE, shape_to_matrix (coder->design.frame), PLT_ROWS_REPLACE);
  plt_job_add_rows (job, PAIRS, g_steal_pointer (&comparison.pairs), PLT_ROWS_REPLACE);
  return true;
}

PltPredictedFrames
plt_predicted_frames_of (const PltRun *run, size_t sequence)
{
  const PltMatrix *pairs = plt_run_matrix (run, PAIRS), *shape = plt_run_matrix (run, SHAPE);
  PltPredictedFrames stored = { .run = run };

  if (pairs == NULL || shape == NULL)
    return stored;
  stored.shape = (PltImageShape){ (int32_t) shape->values[0], (int32_t) shape->values[1],
                                  (int32_t) shape->values[2] };
  for (size_t row = 0; row < pairs->n_rows; row++)
    {
      stored.first += plt_matrix_row (pairs, row)[COLUMN_INDEX] < (double) sequence;
      stored.n_pairs += plt_matrix_row (pairs, row)[COLUMN_INDEX] == (double) sequence;
    }
  return stored;
}

const char *
plt_predicted_frames_name (const PltPredictedFrames *stored)
{
  return plt_matrix_label (plt_run_matrix (stored->run, PAIRS), stored->first);
}

static const uint8_t *
frame_in (const PltPredictedFrames *stored, const char *file, size_t index)
{
  const size_t frame_size = plt_image_n_values (stored->shape);

  return g_bytes_get_region (plt_run_file (stored->run, file), 1,
                             (stored->first + index) * frame_size, frame_size);
}

PltFramePair
plt_predicted_frames_pair (const PltPredictedFrames *stored, size_t index)
{
  const double *row = plt_matrix_row (plt_run_matrix (stored->run, PAIRS), stored->first + index);

  return (PltFramePair){ (int64_t) row[COLUMN_STEP], frame_in (stored, PREDICTED, index),
                         isnan (row[COLUMN_ERROR]) ? NULL : frame_in (stored, REAL, index) };
}

static bool
write_stack (GBytes *pixels, PltImageShape shape, const char *path, GError **error)
{
  /* The magic, version 1.0, and a length that brings the whole header to 128 bytes. */
  static const char preamble[10] = "\x93NUMPY\1\0\x76";
  g_autofree char *description =
      g_strdup_printf ("{'descr': '|u1', 'fortran_order': False, 'shape': (%zu, %d, %d, %d), }",
                       g_bytes_get_size (pixels) / plt_image_n_values (shape), shape.height,
                       shape.width, shape.channels);
  g_autofree char *header = g_strdup_printf ("%-117s\n", description);
  g_autoptr (PltDraft) draft = plt_draft_new (path, error);

  if (draft == NULL)
    return false;
  plt_draft_write (draft, preamble, sizeof preamble);
  plt_draft_write (draft, header, strlen (header));
  plt_draft_write (draft, g_bytes_get_data (pixels, NULL), g_bytes_get_size (pixels));
  return plt_draft_commit (draft, error);
}

bool
plt_predicted_frames_write (const PltRun *run, const char *folder, GError **error)
{
  const PltPredictedFrames stored = plt_predicted_frames_of (run, 0);
  g_autofree char *stack_path = g_build_filename (folder, PREDICTED ".npy", NULL);

  return stored.n_pairs == 0
         || (write_stack (plt_run_file (run, PREDICTED), stored.shape, stack_path, error)
             && plt_csv_write_result (plt_run_matrix (run, PAIRS), folder, PAIRS, error));
}
