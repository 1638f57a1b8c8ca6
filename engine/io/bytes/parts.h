/* A file may have several parts among which a parameter picks: sheets, arrays, layers, trees or
 * variables. A reader notes their names, so that a front end can offer them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct
{
  char *key; /* Of the parameter. */
  GStrv names;
  char *chosen;       /* The one that was read, or NULL. */
  bool is_list;       /* The parameter takes any number of them, between commas. */
  const char *suffix; /* Of a list whose names have values, one to start from: "=1". Or NULL. */
} PltParts;

/* Returns: (transfer full): an empty list of PltParts. */
GPtrArray *plt_parts_list_new (void);

/* Until it is called with NULL, @list gets what this thread's readers note. */
void plt_collect_parts (GPtrArray *list);

/* Copies its arguments. Only the first file's note on @key counts. @chosen may be NULL. */
void plt_note_parts (const char *key, const char *const *names, size_t n_names, const char *chosen);

/* As plt_note_parts(), for a parameter that takes a list of them. */
void plt_note_listable_parts (const char *key, const char *const *names, size_t n_names);

/* As plt_note_listable_parts(), where each name is followed by a value. @suffix is static. */
void plt_note_settable_parts (const char *key, const char *const *names, size_t n_names,
                              const char *suffix);

/* Returns: (transfer none): the parts in @list that @key picks among, or NULL. */
const PltParts *plt_parts_find (const GPtrArray *list, const char *key);
