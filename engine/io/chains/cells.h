/* What samplers' tables have besides rows of numbers: True and False, comments between the rows,
 * and the headers of files that were joined. Each function looks at the piece at hand. */
#pragma once

#include "io/chains/reader.h"

typedef struct
{
  const char *text; /* After the #, up to a line feed. */
  size_t row;       /* The next one. */
} PltComment;

/* Returns: (transfer full): a PltComment for each, however many there are. */
GArray *plt_table_list_comments (const PltTable *table);

/* Adds to the file's headers. The cells of one that is a row become 0. */
bool plt_chain_file_find_headers (PltChainFile *file, GError **error);

/* Whether the column has words, and they are True and False in any letter case. */
bool plt_table_column_is_boolean (const PltTable *table, size_t column);

/* Gives the column's True and False the numbers 1 and 0. */
void plt_table_convert_booleans (PltTable *table, size_t column);
