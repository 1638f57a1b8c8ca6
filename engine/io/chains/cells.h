/* What samplers' tables have besides rows of numbers: comments between the rows,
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
