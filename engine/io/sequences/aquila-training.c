#include "io/sequences/aquila-training.h"

#include "io/bytes/reading.h"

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

GPtrArray *
plt_aquila_training_load (const char *path, const PltReading *reading, GError **error)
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
      g_autofree char *name = g_strdup_printf ("SEQUENCE_%u", sequences->len);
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
