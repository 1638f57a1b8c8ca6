/* Lists of columns as users type them: class, 3, 10:12, "a, b", #4, gene_*
 *
 * An item is tried as a name, as a name in another letter case, as a number or a range from 1, and
 * as a pattern with * and ?. In double quotes, doubled inside, it is only a name. #4 is the fourth
 * column even if another is called 4. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct
{
  const char *const *names; /* "" for a column without one; or NULL if none has. */
  size_t n_columns;
} PltColumnNames;

/* Sets @is_listed for each column that @list, which may be NULL, names.
 * Returns: (transfer full): the first item that names no column, or NULL. */
char *plt_column_list_mark (const char *list, PltColumnNames columns, bool *is_listed);

/* Returns: (transfer full): an item that names @column and no other. */
char *plt_column_list_item (PltColumnNames columns, size_t column);

/* Returns: (transfer full): a list of the columns that are @is_listed, or NULL if none is. */
char *plt_column_list_write (PltColumnNames columns, const bool *is_listed);

/* Whether @list is the word "none", and no column is called that. */
bool plt_column_list_is_none (const char *list, PltColumnNames columns);

/* As plt_column_list_mark(), for --label-columns, where a plain number counts from the left. */
char *plt_column_list_mark_labels (const char *list, PltColumnNames columns, bool *is_listed);
