/* A ROOT tree with an entry for each step, such as MaCh3's "posteriors". */
#include "io/bytes/reading.h"
#include "io/chains/formats/mach3-labels.h"
#include "io/chains/reader.h"
#include "io/root/tree.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>

#define USUAL_TREE "posteriors"

static void
note_losses (const PltChainFile *file, const PltRootTree *tree)
{
  g_autofree char *skipped = plt_list_names (tree->skipped);

  if (tree->file->is_recovered)
    plt_reading_notice (file->reading,
                        ngettext ("%s was never closed, or is cut short or damaged. %zu entry was "
                                  "recovered, and there may have been more.",
                                  "%s was never closed, or is cut short or damaged. %zu entries "
                                  "were recovered, and there may have been more.",
                                  tree->n_entries),
                        file->name, tree->n_entries);
  file->chains->has_unread_variables |= tree->skipped->len > 0;
  if (tree->skipped->len > 0)
    plt_reading_notice (file->reading, _ ("%s: left out what is not a plain number: %s."),
                        file->name, skipped);
}

/* Returns: (transfer full): the @n_read columns of @indices, one after another; or NULL. */
static double *
read_block (const PltChainFile *file, const PltRootTree *tree, const size_t *indices, size_t n_read,
            GError **error)
{
  const int32_t n_threads = plt_reading_threads (file->reading, tree->file->size);
  g_autofree double **columns = g_new0 (double *, tree->columns->len);
  g_autofree double *block =
      plt_input_realloc (NULL, MAX (tree->n_entries, 1), n_read * sizeof (double), error);

  for (size_t i = 0; block != NULL && i < n_read; i++)
    columns[indices[i]] = block + i * tree->n_entries;
  return block != NULL
                 && plt_root_tree_read (tree, columns, n_threads, file->reading->cancellable, error)
             ? g_steal_pointer (&block)
             : NULL;
}

/* Lists the tree's columns that are kept, and where each is stored. */
static bool
sort_columns (PltChainFile *file, const PltRootTree *tree, GArray *kept, GPtrArray *stored_columns,
              GError **error)
{
  for (size_t i = 0; i < tree->columns->len; i++)
    {
      const char *name = tree->columns->pdata[i];
      g_autofree double *values = NULL;

      if ((plt_may_name_counter (name) || plt_names_chain (name))
          && (values = read_block (file, tree, &i, 1, error)) == NULL)
        return false;
      file->is_ensemble |= plt_names_walker (name);
      if (plt_names_chain (name) && file->groups == NULL
          && (file->groups = plt_group_values (name, values, tree->n_entries, error)) == NULL)
        return false;

      PltStoredColumn *stored =
          plt_chain_columns_add (&file->columns, name, values, tree->n_entries);
      if (stored != NULL)
        {
          g_array_append_val (kept, i);
          g_ptr_array_add (stored_columns, stored);
        }
    }
  return true;
}

static bool
check_weights (const PltChainColumns *columns, size_t n_entries, GError **error)
{
  const PltStoredColumn *stored = columns->weights ?: columns->log_weights;
  g_autofree double *weights =
      stored != NULL ? plt_stored_column_copy (stored, 0, n_entries, error) : NULL;

  if (weights == NULL)
    return stored == NULL;

  const bool are_logs = columns->weights == NULL;
  const size_t entry = plt_count_sound_weights (weights, n_entries, are_logs);
  return entry == n_entries
         || plt_refuse_input (error,
                              _ ("branch “%s”, entry %zu: a weight is a number of at least 0. "
                                 "If this branch is a variable, give it another name."),
                              are_logs ? "log_weight" : "weight", entry);
}

static bool
read_columns (PltChainFile *file, const PltRootTree *tree, GError **error)
{
  const size_t n_entries = tree->n_entries, piece_bytes = plt_piece_bytes (file->reading, SIZE_MAX);
  const size_t n_at_once = MAX (piece_bytes / sizeof (double) / MAX (n_entries, 1), 1);
  g_autoptr (GArray) kept = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) stored_columns = g_ptr_array_new ();
  bool ok =
      plt_chains_require_room (file->chains, file->reading, tree->columns->len, n_entries, error)
      && sort_columns (file, tree, kept, stored_columns, error);

  for (size_t first = 0; ok && first < kept->len; first += n_at_once)
    {
      const size_t n = MIN (n_at_once, kept->len - first);

      ok = plt_column_store_take (
          file->chains->store, (PltStoredColumn **) stored_columns->pdata + first, n, 0, n_entries,
          read_block (file, tree, &g_array_index (kept, size_t, first), n, error), error);
    }
  return ok && check_weights (&file->columns, n_entries, error);
}

static PltRootTree *
open_tree (const PltRootFile *root, const char *wanted, GError **error)
{
  const PltRootKey *key = plt_root_find_tree (root, wanted, USUAL_TREE, error);

  return key != NULL ? plt_root_tree_open (root, key, error) : NULL;
}

static bool
read_root (PltChainFile *file, GError **error)
{
  g_autoptr (PltRootFile) root = plt_root_file_open (file->path, file->reading->cancellable, error);
  g_autoptr (PltRootTree) tree = root != NULL ? open_tree (root, file->options.tree, error) : NULL;

  if (tree == NULL || !read_columns (file, tree, error))
    return plt_chain_file_blame (file, error);
  note_losses (file, tree);
  plt_mach3_label_parameters (&file->columns, tree);
  file->n_rows = tree->n_entries;
  return plt_chain_file_add_rows (file, file->n_rows, error);
}

const PltFormat plt_root_format = {
  .name = N_ ("ROOT"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.2,
  .options = { "tree" },
  .start = "^root\\x00",
  .read_chains = read_root,
};
