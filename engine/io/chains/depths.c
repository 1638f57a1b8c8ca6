/* The limit on the depth of NUTS's trees, where a file does not state it. */
#include "io/chains/reader.h"

#include <glib/gi18n.h>
#include <math.h>

#define USUAL_LIMIT 10 /* Of Stan, PyMC, NumPyro, nutpie and Turing. */

/* Under a higher limit, so many trees of one depth would come with some deeper ones. */
#define MIN_SHARE_AT_LIMIT 0.1

bool
plt_chain_file_read_depth_limit (PltChainFile *file, const PltStoredColumn *marks, size_t n_rows,
                                 GError **error)
{
  PltChainColumns *columns = &file->columns;
  g_autofree double *reached = plt_stored_column_copy (marks, 0, n_rows, error);
  g_autofree double *depths =
      reached != NULL
          ? plt_stored_column_copy (columns->sampler[PLT_SAMPLER_TREE_DEPTH], 0, n_rows, error)
          : NULL;

  for (size_t row = 0; depths != NULL && row < n_rows; row++)
    if (reached[row] > 0)
      columns->max_tree_depth = fmax (columns->max_tree_depth, depths[row]);
  return depths != NULL;
}

bool
plt_chain_file_guess_depth_limit (PltChainFile *file, size_t n_rows, GError **error)
{
  g_autofree double *depths =
      plt_stored_column_copy (file->columns.sampler[PLT_SAMPLER_TREE_DEPTH], 0, n_rows, error);
  size_t n_at_limit = 0, n_deeper = 0;

  for (size_t row = 0; depths != NULL && row < n_rows; row++)
    {
      n_at_limit += depths[row] == USUAL_LIMIT;
      n_deeper += depths[row] > USUAL_LIMIT;
    }
  if (n_deeper == 0 && (double) n_at_limit > MIN_SHARE_AT_LIMIT * (double) n_rows)
    {
      file->columns.max_tree_depth = USUAL_LIMIT;
      plt_reading_notice (file->reading,
                          _ ("%s does not state the limit on the tree depth. Many trees reach the "
                             "usual %d and none passes it, so that was taken for the limit."),
                          file->name, USUAL_LIMIT);
    }
  return depths != NULL;
}
