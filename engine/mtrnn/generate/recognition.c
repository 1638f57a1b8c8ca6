#include "mtrnn/generate/recognition.h"

#include "base/format.h"
#include "io/bytes/csv-writer.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/network/score.h"

#include <glib/gi18n.h>

PltRecognition
plt_recognition_of (const PltRun *run)
{
  return (PltRecognition){ plt_run_matrix (run, PLT_GENERATE_DISTANCES),
                           plt_run_matrix (run, PLT_GENERATE_FITS) };
}

PltMatrix *
plt_recognition_measure (const PltMtrnn *fitted, const PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  PltMatrix *distances =
      plt_matrix_new (shape.n_sequences, (const char *const *) network->sequence_names, "sequence");

  for (size_t s = 0; s < fitted->shape.n_sequences; s++)
    {
      double *row = plt_matrix_add_row (distances, fitted->sequence_names[s]);

      for (size_t known = 0; known < shape.n_sequences; known++)
        {
          double squares = 0;

          for (size_t i = shape.n_io + shape.n_fast; i < plt_mtrnn_n_units (shape); i++)
            squares +=
                pow (plt_mtrnn_state (fitted, s)[i] - plt_mtrnn_state (network, known)[i], 2);
          row[known] = sqrt (squares);
        }
    }
  return distances;
}

/* The loop is closed whatever the run's is, since a network that reads the data follows anything.
 */
PltMatrix *
plt_recognition_score (const PltRunner *runner, const PltMtrnn *fitted,
                       const PltSequences *sequences, GError **error)
{
  g_autoptr (PltSequences) outputs =
      plt_mtrnn_roll_out (runner, fitted, sequences, NULL, NULL, error);
  g_autofree double *ranges = plt_coding_ranges (&fitted->coding);

  if (outputs == NULL)
    return NULL;

  PltMatrix *fits = plt_matrix_new (1, (const char *const[]){ "error", NULL }, "sequence");
  for (size_t s = 0; s < sequences->n_sequences; s++)
    *plt_matrix_add_row (fits, plt_sequences_name (sequences, s)) =
        plt_score_percent (plt_score_sequence (sequences, outputs, s, fitted->model.delay, ranges));
  return fits;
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

const char *
plt_recognised_as (PltRecognition recognition, size_t row)
{
  if (recognition.fits != NULL && !(recognition.fits->values[row] <= PLT_MTRNN_POOR_ERROR))
    return NULL;
  return recognition.distances->column_names[plt_nearest_state (recognition.distances, row)];
}

bool
plt_recognition_judge (PltRecognition recognition, GString *text)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (size_t row = 0; recognition.fits != NULL && row < recognition.fits->n_rows; row++)
    if (plt_recognised_as (recognition, row) == NULL)
      g_ptr_array_add (names, (void *) plt_matrix_label (recognition.fits, row));
  if (names->len == 0)
    return false;

  g_autofree char *list = plt_list_names (names);
  g_string_append_printf (
      text,
      ngettext (" “%s” is none of the trained sequences: no state follows it to %s %%.",
                " These are none of the trained sequences: %s. No state follows them to %s %%.",
                names->len),
      list, plt_format_rounded (PLT_MTRNN_POOR_ERROR, 2).text);
  return true;
}

bool
plt_recognition_write (PltRecognition recognition, const char *folder, GError **error)
{
  static const char *const headings[] = { "sequence", "recognised_as", "error" };
  g_autofree char *path = g_build_filename (folder, "recognised.csv", NULL);

  if (recognition.fits == NULL)
    return true;

  g_autoptr (PltCsvWriter) writer = plt_csv_writer_new (path, error);
  if (writer == NULL)
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    plt_csv_writer_text (writer, headings[i]);
  plt_csv_writer_end_row (writer);
  for (size_t row = 0; row < recognition.fits->n_rows; row++)
    {
      plt_csv_writer_text (writer, plt_matrix_label (recognition.fits, row));
      plt_csv_writer_text (writer, plt_recognised_as (recognition, row) ?: "");
      plt_csv_writer_number (writer, recognition.fits->values[row]);
      plt_csv_writer_end_row (writer);
    }
  return plt_csv_writer_finish (writer, error);
}
