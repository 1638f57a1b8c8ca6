#include "mtrnn/camera/coder.h"

#include "io/bytes/reading.h"

#include <glib/gi18n.h>

PltCoder *
plt_coder_new (const PltAutoencoder *autoencoder, PltDevice *device, PltPrecision precision,
               GError **error)
{
  const PltAutoencoderProblem problem = { &autoencoder->stack, autoencoder->parameters,
                                          .batch_size = PLT_CODER_BATCH };
  const PltAutoencoderOps *ops = device->solvers[precision]->autoencoder;
  const PltCoder coder = { ops, ops->create (device, &problem, error), autoencoder->design };

  return coder.solver != NULL ? g_memdup2 (&coder, sizeof coder) : NULL;
}

void
plt_coder_free (PltCoder *coder)
{
  coder->ops->free (coder->solver);
  g_free (coder);
}

char *
plt_code_channel_name (size_t index)
{
  return g_strdup_printf ("code_%zu", index + 1);
}

size_t
plt_count_code_channels (const char *const *names)
{
  size_t n = 0;

  for (; *names != NULL; names++)
    {
      g_autofree char *next = plt_code_channel_name (n);

      n = g_str_equal (*names, next) ? n + 1 : 0;
    }
  return n;
}

/* Returns: (transfer full): for each sequence before the cut, whether no part of it is trained on.
 */
static bool *
flag_whole_sequences (const PltSequences *parts, const bool *is_held_out)
{
  const PltSequences *whole = parts->cut->whole;
  bool *flags = memset (g_new (bool, whole->n_sequences), true, whole->n_sequences);

  for (size_t part = 0, s = 0; part < parts->n_sequences; part++)
    {
      while (whole->starts[s + 1] <= g_array_index (parts->cut->rows, size_t, parts->starts[part]))
        s++;
      flags[s] &= is_held_out != NULL && is_held_out[part];
    }
  return flags;
}

PltFrames *
plt_frames_load_for (const PltSequences *sequences, const bool *is_held_out, const char *path,
                     int32_t max_side, const PltReading *reading, GError **error)
{
  const PltSequenceCut *cut = sequences->cut;
  const PltSequences *whole = cut != NULL ? cut->whole : sequences;
  g_autofree bool *flags = cut != NULL ? flag_whole_sequences (sequences, is_held_out) : NULL;
  const PltTimeline timeline = { whole->steps,         whole->n_sequences,
                                 whole->starts,        whole->file_names,
                                 flags ?: is_held_out, cut != NULL ? cut->rows : NULL };

  if (plt_matrix_find_column (sequences->steps, "code_1") < 0)
    return plt_frames_load (path, &timeline, max_side, reading, error);
  plt_refuse_input (error, _ ("The data has a channel “code_1”, which is the name for the frames’ "
                              "code. Rename it, or leave the frames out."));
  return NULL;
}

static PltMatrix *
widened_steps_new (const PltMatrix *steps, size_t code_size)
{
  g_auto (GStrv) names = g_new0 (char *, steps->n_columns + code_size + 1);

  for (size_t c = 0; c < steps->n_columns + code_size; c++)
    names[c] = c < steps->n_columns ? g_strdup (steps->column_names[c])
                                    : plt_code_channel_name (c - steps->n_columns);
  return plt_steps_new ((const char *const *) names);
}

PltSequences *
plt_coder_encode (const PltCoder *coder, const PltSequences *sequences, const PltFrames *frames,
                  GError **error)
{
  const PltMatrix *steps = sequences->steps;
  const size_t frame_size = plt_image_n_values (frames->shape);
  const size_t code_size = (size_t) coder->design.code_size;
  g_autoptr (PltMatrix) joined = widened_steps_new (steps, code_size);
  g_autofree double *pixels = g_malloc_n (PLT_CODER_BATCH * frame_size, sizeof (double));
  g_autofree double *codes = g_malloc_n (PLT_CODER_BATCH * code_size, sizeof (double));

  for (size_t first = 0; first < frames->n_frames; first += PLT_CODER_BATCH)
    {
      const size_t n = MIN (PLT_CODER_BATCH, frames->n_frames - first);
      const uint8_t *bytes = plt_frames_nth (frames, first);

      for (size_t i = 0; i < n * frame_size; i++)
        pixels[i] = bytes[i] / (double) UINT8_MAX;
      if (!coder->ops->apply (coder->solver, PLT_ENCODER, pixels, n, codes, error))
        return NULL;
      for (size_t i = 0; i < n; i++)
        {
          double *row = plt_matrix_add_row (joined, plt_matrix_label (steps, first + i));

          memcpy (row, plt_matrix_row (steps, first + i), steps->n_columns * sizeof (double));
          memcpy (row + steps->n_columns, codes + i * code_size, code_size * sizeof (double));
        }
    }
  return plt_sequences_new (g_steal_pointer (&joined));
}

bool
plt_coder_decode (const PltCoder *coder, const PltMatrix *rows, size_t first, size_t n_rows,
                  double *pixels, GError **error)
{
  const size_t code_size = (size_t) coder->design.code_size;
  g_autofree double *codes = g_malloc_n (n_rows * code_size, sizeof (double));

  for (size_t i = 0; i < n_rows; i++)
    memcpy (codes + i * code_size, plt_matrix_row (rows, first + i) + rows->n_columns - code_size,
            code_size * sizeof (double));
  return coder->ops->apply (coder->solver, PLT_DECODER, codes, n_rows, pixels, error);
}
