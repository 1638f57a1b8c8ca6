/* A file may have several parts of which a parameter picks one: sheets, arrays, layers or trees. A
 * reader notes their names, so that a front end can offer them. */
#pragma once

#include <glib.h>

typedef struct
{
  char *key; /* Of the parameter. */
  GStrv names;
  char *chosen; /* The one that was read, or NULL. */
} PltParts;

/* Returns: (transfer full): an empty list of PltParts. */
GPtrArray *plt_parts_list_new (void);

/* Until it is called with NULL, @list gets what this thread's readers note. */
void plt_collect_parts (GPtrArray *list);

/* Copies its arguments. Only the first file's note on @key counts. @chosen may be NULL. */
void plt_note_parts (const char *key, const char *const *names, size_t n_names, const char *chosen);

/* Returns: (transfer none): the parts in @list that @key picks among, or NULL. */
const PltParts *plt_parts_find (const GPtrArray *list, const char *key);
