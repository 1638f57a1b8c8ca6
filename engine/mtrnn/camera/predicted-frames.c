/* A run keeps its film as a matrix with a row for each shot, and two files of bytes with a frame
 * for each row. */
#include "mtrnn/camera/predicted-frames.h"

#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHOTS "frames"
#define SHAPE "frame_shape"
#define PREDICTED "predicted_frames"
#define REAL "real_frames"

/* Of each file. A longer film keeps every so many steps. */
#define MAX_FILM_BYTES (64 << 20)

enum
{
  COLUMN_INDEX,
  COLUMN_STEP,
  COLUMN_ERROR, /* NaN if there is no real frame. */
  N_COLUMNS
};

typedef struct
{
  const PltFootage *footage;
  size_t frame_size;
  double *mean_frame;
  double error, mean_frame_error;

  size_t interval; /* Between the steps that are kept; 0 keeps none. */
  PltMatrix *shots;
  GByteArray *predicted, *real;
} Screening;

static void
screening_clear (Screening *screening)
{
  g_free (screening->mean_frame);
  g_clear_pointer (&screening->shots, plt_matrix_free);
  g_clear_pointer (&screening->predicted, g_byte_array_unref);
  g_clear_pointer (&screening->real, g_byte_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Screening, screening_clear)

static bool
is_scored (const PltFootage *footage, size_t sequence)
{
  return footage->is_held_out == NULL || !footage->is_held_out[sequence];
}

static double *
find_mean_frame (const PltFootage *footage)
{
  const size_t frame_size = plt_image_n_values (footage->real->shape),
               *starts = footage->real_starts;
  double *mean = g_new0 (double, frame_size);
  size_t n_frames = 0;

  for (size_t s = 0; s < footage->sequences->n_sequences; s++)
    for (size_t frame = starts[s]; frame < starts[s + 1] && is_scored (footage, s);
         frame++, n_frames++)
      for (size_t i = 0; i < frame_size; i++)
        mean[i] += footage->real->pixels[frame * frame_size + i];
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
view_frame (Screening *screening, size_t sequence, size_t step, const double *pixels)
{
  const PltFootage *footage = screening->footage;
  const size_t n = screening->frame_size, *starts = footage->real_starts;
  const bool has_real = footage->real != NULL && starts[sequence] + step < starts[sequence + 1];
  const uint8_t *real = has_real ? plt_frames_nth (footage->real, starts[sequence] + step) : NULL;
  const double error = has_real ? mean_squared_error (pixels, real, n) : NAN;

  if (has_real && is_scored (footage, sequence))
    {
      screening->error += error;
      screening->mean_frame_error += mean_squared_error (screening->mean_frame, real, n);
    }
  if (screening->interval == 0 || step % screening->interval != 0)
    return;

  memcpy (plt_matrix_add_row (screening->shots, plt_sequences_name (footage->sequences, sequence)),
          (double[]){ (double) sequence, (double) step, error }, N_COLUMNS * sizeof (double));

  uint8_t *kept = grow (screening->predicted, n);
  for (size_t i = 0; i < n; i++)
    kept[i] = (uint8_t) lround (fmax (pixels[i], 0) * UINT8_MAX);
  if (footage->real != NULL)
    kept = grow (screening->real, n);
  if (has_real)
    memcpy (kept, real, n);
}

static bool
screen (Screening *screening, const PltCoder *coder, double *percent, GError **error)
{
  const PltFootage *footage = screening->footage;
  const size_t *starts = footage->sequences->starts, n_rows = footage->sequences->steps->n_rows;
  const size_t frame_size = plt_image_n_values (coder->design.frame);
  g_autofree double *pixels = g_malloc_n (PLT_CODER_BATCH * frame_size, sizeof (double));

  screening->frame_size = frame_size;
  screening->mean_frame = footage->real != NULL ? find_mean_frame (footage) : NULL;
  for (size_t row = 0, sequence = 0; row < n_rows; row++)
    {
      if (row % PLT_CODER_BATCH == 0
          && !plt_coder_decode (coder, footage->sequences->steps, row,
                                MIN (PLT_CODER_BATCH, n_rows - row), pixels, error))
        return false;
      sequence += row == starts[sequence + 1];
      view_frame (screening, sequence, row - starts[sequence],
                  pixels + row % PLT_CODER_BATCH * frame_size);
    }
  *percent =
      screening->mean_frame_error > 0 ? 100 * screening->error / screening->mean_frame_error : NAN;
  return true;
}

bool
plt_footage_error (const PltFootage *footage, const PltCoder *coder, double *percent,
                   GError **error)
{
  g_auto (Screening) screening = { .footage = footage };

  return screen (&screening, coder, percent, error);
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
plt_footage_report (const PltFootage *footage, const PltCoder *coder, PltJob *job, double *percent,
                    GError **error)
{
  static const char *const columns[] = { "sequence_index", "step", "squared_error", NULL };
  const size_t n_bytes =
      footage->sequences->steps->n_rows * plt_image_n_values (coder->design.frame);
  g_auto (Screening) screening = {
    .footage = footage,
    .interval = (n_bytes + MAX_FILM_BYTES - 1) / MAX_FILM_BYTES,
    .shots = plt_matrix_new (N_COLUMNS, columns, "sequence"),
    .predicted = g_byte_array_new (),
    .real = g_byte_array_new (),
  };

  if (!screen (&screening, coder, percent, error))
    return false;
  if (screening.interval > 1)
    plt_job_notice (job, _ ("One predicted frame in %zu is kept. The error is that of them all."),
                    screening.interval);
  plt_job_set_metric (job, "frame_error", *percent);
  plt_job_set_file (job, PREDICTED,
                    g_byte_array_free_to_bytes (g_steal_pointer (&screening.predicted)));
  if (footage->real != NULL)
    plt_job_set_file (job, REAL, g_byte_array_free_to_bytes (g_steal_pointer (&screening.real)));
  plt_job_add_rows (job, SHAPE, shape_to_matrix (coder->design.frame), PLT_ROWS_REPLACE);
  plt_job_add_rows (job, SHOTS, g_steal_pointer (&screening.shots), PLT_ROWS_REPLACE);
  return true;
}

PltPredictedFrames
plt_predicted_frames_of (const PltRun *run, size_t sequence)
{
  const PltMatrix *shots = plt_run_matrix (run, SHOTS), *shape = plt_run_matrix (run, SHAPE);
  PltPredictedFrames film = { .run = run };

  if (shots == NULL || shape == NULL)
    return film;
  film.shape = (PltImageShape){ (int32_t) shape->values[0], (int32_t) shape->values[1],
                                (int32_t) shape->values[2] };
  for (size_t row = 0; row < shots->n_rows; row++)
    {
      film.first += plt_matrix_row (shots, row)[COLUMN_INDEX] < (double) sequence;
      film.n_shots += plt_matrix_row (shots, row)[COLUMN_INDEX] == (double) sequence;
    }
  return film;
}

const char *
plt_predicted_frames_name (const PltPredictedFrames *film)
{
  return plt_matrix_label (plt_run_matrix (film->run, SHOTS), film->first);
}

static const uint8_t *
frame_in (const PltPredictedFrames *film, const char *file, size_t index)
{
  const size_t frame_size = plt_image_n_values (film->shape);

  return g_bytes_get_region (plt_run_file (film->run, file), 1, (film->first + index) * frame_size,
                             frame_size);
}

PltShot
plt_predicted_frames_shot (const PltPredictedFrames *film, size_t index)
{
  const double *row = plt_matrix_row (plt_run_matrix (film->run, SHOTS), film->first + index);

  return (PltShot){ (int64_t) row[COLUMN_STEP], frame_in (film, PREDICTED, index),
                    isnan (row[COLUMN_ERROR]) ? NULL : frame_in (film, REAL, index) };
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
  const PltPredictedFrames film = plt_predicted_frames_of (run, 0);
  g_autofree char *stack_path = g_build_filename (folder, PREDICTED ".npy", NULL);

  return film.n_shots == 0
         || (write_stack (plt_run_file (run, PREDICTED), film.shape, stack_path, error)
             && plt_csv_write_result (plt_run_matrix (run, SHOTS), folder, SHOTS, error));
}
