/* Sequences in Aquila's training file: [ARCHITECTURE], then [SEQUENCE_0], [SEQUENCE_1] and so on.
 */
#include "io/sequences/aquila-sections.h"
#include "io/sequences/reader.h"

#include <glib/gi18n.h>

static bool
read_steps (const PltAquilaSection *section, PltMatrix *steps, GError **error)
{
  for (size_t i = 0; i < section->lines->len; i++)
    {
      const PltAquilaLine *line = &g_array_index (section->lines, PltAquilaLine, i);

      if (line->n_words != steps->n_columns)
        return plt_refuse_input (
            error,
            _ ("line %jd: the number of values is %zu, but [ARCHITECTURE] counts %zu. "
               "Separate a step's values with spaces or tabs."),
            (intmax_t) line->number, line->n_words, steps->n_columns);
      if (!plt_aquila_line_numbers (line, plt_matrix_add_row (steps, NULL), error))
        return false;
    }
  return true;
}

/* Aquila would stop at a gap in the numbers and lose the rest, so a gap is refused. */
static bool
check_all_are_read (const GArray *sections, size_t n_read, GError **error)
{
  size_t n_sequences = 0;

  for (size_t i = 0; i < sections->len; i++)
    n_sequences +=
        g_str_has_prefix (g_array_index (sections, PltAquilaSection, i).name, "SEQUENCE");
  return (n_read > 0 && n_read == n_sequences)
         || plt_refuse_input (error,
                              _ ("there is no [SEQUENCE_%zu]. Number the sequences from 0, "
                                 "without gaps."),
                              n_read);
}

/* Returns: (transfer full): a PltMatrix of steps for each sequence, at least one; or NULL. */
static GPtrArray *
load_sequences (const char *path, const PltReading *reading, GError **error)
{
  g_autoptr (GArray) sections = plt_aquila_sections_load (path, reading, error);
  g_autoptr (GPtrArray) sequences =
      g_ptr_array_new_with_free_func ((GDestroyNotify) plt_matrix_free);
  size_t counts[PLT_AQUILA_N_MODALITIES];
  const size_t n_channels =
      sections != NULL ? plt_aquila_count_channels (sections, counts, error) : 0;

  if (n_channels == 0)
    return NULL;
  if (plt_aquila_section_find (sections, "WEIGHTS") != NULL)
    {
      plt_refuse_input (error, _ ("this is a network, not sequences. Run it with “generate”."));
      return NULL;
    }

  g_auto (GStrv) names = plt_aquila_channel_names (counts);
  while (true)
    {
      g_autofree char *name = plt_aquila_sequence_name (sequences->len);
      const PltAquilaSection *section = plt_aquila_section_find (sections, name);

      if (section == NULL)
        break;

      PltMatrix *steps = plt_matrix_new (n_channels, (const char *const *) names, NULL);
      g_ptr_array_add (sequences, steps);
      if (!read_steps (section, steps, error))
        return NULL;
    }
  return check_all_are_read (sections, sequences->len, error) ? g_steal_pointer (&sequences) : NULL;
}

static PltMatrix *
read_training_file (const PltSequenceFile *file, GError **error)
{
  g_autoptr (GPtrArray) sequences = load_sequences (file->path, file->reading, error);

  if (sequences == NULL)
    {
      g_prefix_error (error, "%s: ", file->name);
      return NULL;
    }

  const PltMatrix *first = g_ptr_array_index (sequences, 0);
  g_autoptr (PltMatrix) steps = plt_steps_new ((const char *const *) first->column_names);
  for (size_t s = 0; s < sequences->len; s++)
    {
      const PltMatrix *rows = g_ptr_array_index (sequences, s);
      g_autofree char *name = plt_aquila_sequence_name (s);

      if (!plt_sequence_check_length (file, file->name, name, rows->n_rows, error))
        return NULL;
      for (size_t t = 0; t < rows->n_rows; t++)
        memcpy (plt_matrix_add_row (steps, name), plt_matrix_row (rows, t),
                rows->n_columns * sizeof (double));
    }
  return g_steal_pointer (&steps);
}

const PltFormat plt_aquila_training_format = {
  .name = N_ ("Aquila training file"),
  .yields = PLT_YIELDS_SEQUENCES,
  .matches_file = plt_aquila_recognises,
  .read_sequences = read_training_file,
};
