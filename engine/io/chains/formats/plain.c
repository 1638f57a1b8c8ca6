/* Any table with a column for each variable. */
#include "io/chains/formats/plain.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>

/* A last row without a line end is kept, since editors and spreadsheets save it so. */
bool
plt_table_read_chains (PltChainFile *file, GError **error)
{
  if (!file->table->has_header && file->table->n_columns > 2)
    plt_reading_notice (file->reading,
                        _ ("%s has no header, so each column was taken for a variable. If it is a "
                           "GetDist or MontePython chain, put its .paramnames file beside it."),
                        file->name);
  return plt_chain_file_read_table (file, NULL, NULL, error)
         && plt_chain_file_add_rows (file, file->n_rows, error);
}
