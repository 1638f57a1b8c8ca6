/* Several arrays of an .npz or .mat file that are read together: one for each variable, chain or
 * sequence. A set is a GPtrArray of borrowed PltNamedArray. */
#pragma once

#include "io/containers/array-file.h"

/* Returns: (transfer full): the arrays that @list names, or all if it is NULL. It has names and
 * patterns with commas between. The set is empty if an item names none, and if @list is the name of
 * one array. */
GPtrArray *plt_array_set_new (const PltArrayFile *file, const char *list);

/* Returns: (transfer full): the name without its digits, which a numbered set has in common. */
char *plt_named_array_stem (const PltNamedArray *array);

/* Whether there are several, and their names differ only in their digits. */
bool plt_array_set_is_numbered (const GPtrArray *set);

/* Offers the file's arrays to the front end. Unless the user @has_listed the set, a notice names
 * the arrays that are not in it. */
void plt_array_set_announce (const PltArrayFile *file, const GPtrArray *set, bool has_listed);
