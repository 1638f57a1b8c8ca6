#include "io/chains/paramnames.h"

#include "base/tex.h"
#include "io/bytes/text.h"

/* A line is a name, with a star if it is derived, and then perhaps a label and a comment. */
GArray *
plt_read_paramnames (const char *path, const PltReading *reading, GError **error)
{
  g_auto (GStrv) lines = plt_read_lines (path, reading, error);
  GArray *variables = lines != NULL ? plt_variables_new () : NULL;

  for (char **line = lines; lines != NULL && *line != NULL; line++)
    {
      const char *name = g_strstrip (g_strdelimit (*line, "#", '\0'));

      if (name[0] == '\0')
        continue;

      const char *tex = name + strcspn (name, " \t");
      const PltVariable variable = { .name = g_strndup (name, strcspn (name, "* \t")),
                                     .label = plt_tex_to_text (tex),
                                     .tex = g_strstrip (g_strdup (tex)),
                                     .is_derived = name[strcspn (name, "* \t")] == '*' };
      g_array_append_val (variables, variable);
    }
  return variables;
}
