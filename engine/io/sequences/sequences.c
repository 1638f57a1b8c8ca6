#include "io/sequences/sequences.h"

#include "base/format.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <math.h>

PltMatrix *
plt_steps_new (const char *const *channel_names)
{
  return plt_matrix_new (g_strv_length ((GStrv) channel_names), channel_names, "sequence");
}

PltSequences *
plt_sequences_new (PltMatrix *steps)
{
  PltSequences *sequences = g_new0 (PltSequences, 1);
  GArray *starts = g_array_new (false, false, sizeof (size_t));

  for (size_t row = 0; row < steps->n_rows; row++)
    if (row == 0 || !g_str_equal (plt_matrix_label (steps, row), plt_matrix_label (steps, row - 1)))
      g_array_append_val (starts, row);
  sequences->steps = steps;
  sequences->n_sequences = starts->len;
  g_array_append_val (starts, steps->n_rows);
  sequences->starts = (size_t *) g_array_free (starts, false);
  return sequences;
}

void
plt_sequences_free (PltSequences *sequences)
{
  plt_matrix_free (sequences->steps);
  g_free (sequences->starts);
  g_clear_pointer (&sequences->file_names, g_ptr_array_unref);
  g_clear_pointer (&sequences->lines, g_array_unref);
  g_clear_pointer (&sequences->times, g_array_unref);
  g_free (sequences->timing_warning);
  if (sequences->cut != NULL)
    {
      plt_sequences_free (sequences->cut->whole);
      g_array_unref (sequences->cut->rows);
      g_free (sequences->cut);
    }
  g_free (sequences);
}

PltSequences *
plt_sequences_select (const PltSequences *sequences, const bool *flags, bool wanted)
{
  PltMatrix *steps = plt_matrix_new_like (sequences->steps);

  for (size_t s = 0; s < sequences->n_sequences; s++)
    if (flags == NULL || flags[s] == wanted)
      for (size_t row = sequences->starts[s]; row < sequences->starts[s + 1]; row++)
        memcpy (plt_matrix_add_row (steps, plt_sequences_name (sequences, s)),
                plt_matrix_row (sequences->steps, row), steps->n_columns * sizeof (double));

  PltSequences *selected = plt_sequences_new (steps);
  selected->timing_warning = g_strdup (sequences->timing_warning);
  return selected;
}

size_t
plt_sequences_max_length (const PltSequences *sequences)
{
  size_t length = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    length = MAX (length, plt_sequences_length (sequences, s));
  return length;
}

char *
plt_sequences_describe (const PltSequences *sequences)
{
  const size_t n = sequences->n_sequences, n_channels = sequences->steps->n_columns;
  const size_t longest = plt_sequences_max_length (sequences);
  size_t shortest = longest;

  for (size_t s = 0; s < n; s++)
    shortest = MIN (shortest, plt_sequences_length (sequences, s));

  g_autofree char *lengths =
      shortest == longest ? g_strdup (plt_format_count (longest).text)
                          : g_strdup_printf (_ ("%s to %s"), plt_format_count (shortest).text,
                                             plt_format_count (longest).text);
  g_autofree char *channels = g_strdup_printf (ngettext ("%s channel", "%s channels", n_channels),
                                               plt_format_count (n_channels).text);
  g_autofree char *steps = g_strdup_printf (ngettext ("%s step", "%s steps", longest), lengths);
  return g_strdup_printf (ngettext ("%s sequence of %s, %s", "%s sequences of %s, %s", n),
                          plt_format_count (n).text, steps, channels);
}

char *
plt_sequences_place (const PltSequences *sequences, size_t s, size_t step)
{
  g_autofree char *name = plt_excerpt (plt_sequences_name (sequences, s));
  g_autofree char *within = g_strdup_printf (_ ("sequence “%s”, step %zu"), name, step + 1);

  if (sequences->file_names == NULL)
    return g_steal_pointer (&within);

  const char *file = sequences->file_names->pdata[s];
  const int64_t line = g_array_index (sequences->lines, int64_t, sequences->starts[s] + step);
  return line > 0 ? g_strdup_printf (_ ("%s: line %jd (%s)"), file, (intmax_t) line, within)
                  : g_strdup_printf ("%s: %s", file, within);
}

void
plt_sequences_find_ranges (const PltSequences *sequences, const bool *is_left_out, double *minima,
                           double *maxima)
{
  const size_t n_channels = sequences->steps->n_columns;

  for (size_t c = 0; c < n_channels; c++)
    minima[c] = maxima[c] = NAN;
  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      if (is_left_out != NULL && is_left_out[s])
        continue;
      for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
        for (size_t c = 0; c < n_channels; c++)
          {
            minima[c] = fmin (minima[c], plt_sequences_step (sequences, s, t)[c]);
            maxima[c] = fmax (maxima[c], plt_sequences_step (sequences, s, t)[c]);
          }
    }
}
