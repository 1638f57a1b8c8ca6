/* Any table with a column for each variable. */
#include "io/chains/format.h"

#include <glib/gi18n.h>

/* A last row without a line end is kept, since editors and spreadsheets save it so. */
static bool
read_plain (PltChainFile *file, GError **error)
{
  if (!file->table->has_header && file->table->n_columns > 2)
    plt_reading_notice (file->reading,
                        _ ("%s has no header, so each column was taken for a variable. If it is a "
                           "GetDist or MontePython chain, put its .paramnames file beside it."),
                        file->name);
  return plt_chain_file_read_table (file, NULL, NULL, error)
         && plt_chain_file_add_rows (file, file->n_rows, error);
}

const PltChainFormat plt_plain_chain_format = { .name = N_ ("CSV"), .read = read_plain };
