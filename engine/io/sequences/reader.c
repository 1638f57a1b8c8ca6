#include "io/sequences/reader.h"

#include "base/format.h"

#include <glib/gi18n.h>

bool
plt_sequence_check_length (const PltSequenceFile *file, const char *place, const char *name,
                           size_t n_steps, GError **error)
{
  g_autofree char *excerpt = plt_excerpt (name);

  return n_steps >= file->min_steps
         || plt_refuse_input (error,
                              ngettext ("%s: sequence “%s” has only %s step, and needs at least "
                                        "%zu. Remove it, or add its other steps.",
                                        "%s: sequence “%s” has only %s steps, and needs at least "
                                        "%zu. Remove it, or add its other steps.",
                                        n_steps),
                              place, excerpt, plt_format_count (n_steps).text, file->min_steps);
}

char *
plt_channel_default_name (size_t index)
{
  return g_strdup_printf ("channel_%zu", index + 1);
}
