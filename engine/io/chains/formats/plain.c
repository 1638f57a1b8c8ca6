/* Any table with a column for each variable. */
#include "io/chains/formats/plain.h"
#include "io/bytes/bounds.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>

/* A script may note its walkers above the table, as "# nwalkers = 32". */
static void
read_stated_walkers (PltChainFile *file)
{
  static const char *const keys[] = { "walkers", "nwalkers", "n_walkers", "num_walkers" };

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *text = plt_find_setting (file->table, keys[i]);
      guint64 n_walkers = 0;

      if (text != NULL && file->options.n_walkers == 0
          && g_ascii_string_to_unsigned (text, 10, 2, PLT_MAX_GROUPS, &n_walkers, NULL))
        file->options.n_walkers = n_walkers;
    }
}

/* A last row without a line end is kept, since editors and spreadsheets save it so. */
bool
plt_table_read_chains (PltChainFile *file, GError **error)
{
  if (!file->table->has_header && file->table->n_columns > 2)
    plt_reading_notice (file->reading,
                        _ ("%s has no header, so each column was taken for a variable. If it is a "
                           "GetDist or MontePython chain, put its .paramnames file beside it."),
                        file->name);
  read_stated_walkers (file);
  return plt_chain_file_read_table (file, NULL, NULL, error)
         && plt_chain_file_add_rows (file, file->n_rows, error);
}
