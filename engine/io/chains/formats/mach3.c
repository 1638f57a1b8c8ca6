/* A ROOT tree with an entry for each step, such as MaCh3's "posteriors". */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/chains/assign.h"
#include "io/chains/formats/mach3-labels.h"
#include "io/roles/names.h"
#include "io/roles/report.h"
#include "io/root/tree.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>

#define USUAL_TREE "posteriors"

/* Whole branches, which then take less memory than the analysis of one variable. */
#define MAX_JUDGED_COLUMNS 10
#define MAX_SHOWN_BYTES ((size_t) 128 << 20)

static void
note_losses (const PltChainFile *file, const PltRootTree *tree)
{
  g_autofree char *skipped = plt_list_names (tree->skipped);

  if (tree->file->is_recovered)
    plt_reading_notice (file->reading,
                        ngettext ("%s was never closed, or is cut short or damaged. %s entry was "
                                  "recovered, and there may have been more.",
                                  "%s was never closed, or is cut short or damaged. %s entries "
                                  "were recovered, and there may have been more.",
                                  tree->n_entries),
                        file->name, plt_format_count (tree->n_entries).text);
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

/* An array of varying length has a branch for its length, such as nJets. */
static bool
may_count_elements (const PltRootTree *tree, const PltRootBranch *branch)
{
  return tree->skipped->len > 0 && g_ascii_tolower (branch->name[0]) == 'n';
}

/* Only a branch of integers, or one with a telling name, can be anything but a variable. The others
 * are read too if the data page is to show them. Returns: (transfer full): those to read, rising.
 */
static GArray *
pick_columns (const PltChainFile *file, const PltRootTree *tree, PltColumnVerdict *known)
{
  const size_t n_columns = tree->columns->len;
  const PltColumnReport *report = file->reading->columns;
  const size_t n_shown = report != NULL && report->wants_cells && report->names == NULL
                             ? MIN (PLT_REPORT_DETAILED_COLUMNS,
                                    MAX_SHOWN_BYTES / sizeof (double) / MAX (tree->n_entries, 1))
                             : 0;
  g_autofree bool *is_judged = g_new0 (bool, n_columns + 1);
  GArray *picked = g_array_new (false, false, sizeof (size_t));
  size_t n_judged = 0;

  for (size_t i = 0; i < n_columns && n_judged < MAX_JUDGED_COLUMNS; i++)
    n_judged += is_judged[i] = known[i].reason == NULL
                               && plt_name_hints (tree->columns->pdata[i], PLT_ROWS_ARE_DRAWS) != 0;
  for (size_t i = 0, column = 0; i < tree->branches->len && n_judged < MAX_JUDGED_COLUMNS; i++)
    {
      const PltRootBranch *branch = &g_array_index (tree->branches, PltRootBranch, i);

      if (branch->length == 1 && branch->type != PLT_ROOT_REAL && known[column].reason == NULL
          && !is_judged[column] && !may_count_elements (tree, branch))
        n_judged += is_judged[column] = true;
      column += branch->length;
    }
  for (size_t i = 0; i < n_columns; i++)
    {
      if (is_judged[i] || i < n_shown)
        g_array_append_val (picked, i);
      if (!is_judged[i] && known[i].reason == NULL)
        known[i] = (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("numbers"), false };
    }
  return picked;
}

/* Gives numbers to some of @columns for as long as it takes. */
static PltColumnRoles *
decide_roles (const PltChainFile *file, const PltRootTree *tree, const PltColumnViews *views,
              PltColumn *columns, GError **error)
{
  g_autofree PltColumnVerdict *known = plt_chain_file_know_columns (file, views);
  g_autoptr (GArray) picked = pick_columns (file, tree, known);
  const size_t *indices = (const void *) picked->data;
  g_autofree double *block = NULL;

  if (picked->len > 0 && (block = read_block (file, tree, indices, picked->len, error)) == NULL)
    {
      plt_chain_file_blame (file, error);
      return NULL;
    }
  for (size_t i = 0; i < picked->len; i++)
    columns[indices[i]].numbers = block + i * tree->n_entries;

  PltColumnRoles *roles = plt_chain_file_decide_roles (file, views, known, file->reading, error);
  for (size_t i = 0; i < picked->len; i++)
    columns[indices[i]].numbers = NULL;
  return roles;
}

static bool
group_entries (PltChainFile *file, const PltRootTree *tree, size_t column, GError **error)
{
  g_autofree double *values = read_block (file, tree, &column, 1, error);
  GPtrArray *groups = values != NULL ? plt_group_values (tree->columns->pdata[column], values,
                                                         tree->n_entries, error)
                                     : NULL;

  if (groups != NULL)
    plt_chain_file_take_groups (file, groups);
  return groups != NULL;
}

static bool
check_weights (const PltChainColumns *columns, const char *name, size_t n_entries, GError **error)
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
                                 "If this branch is a variable, use ⟦--keep⟧."),
                              name, entry);
}

static bool
read_columns (PltChainFile *file, const PltRootTree *tree, const PltColumnViews *views,
              const PltColumnRoles *roles, GError **error)
{
  const size_t n_entries = tree->n_entries, piece_bytes = plt_piece_bytes (file->reading, SIZE_MAX);
  const size_t n_at_once = MAX (piece_bytes / sizeof (double) / MAX (n_entries, 1), 1);
  g_autoptr (GArray) kept = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) stored_columns = g_ptr_array_new ();
  g_autofree PltStoredColumn **stored = plt_chain_file_assign_columns (file, views, roles);
  bool ok = true;

  for (size_t i = 0; ok && i < views->n_columns; i++)
    if (roles->columns[i].role == PLT_COLUMN_GROUP)
      ok = group_entries (file, tree, i, error);
    else if (stored[i] != NULL)
      {
        g_array_append_val (kept, i);
        g_ptr_array_add (stored_columns, stored[i]);
      }
  for (size_t first = 0; ok && first < kept->len; first += n_at_once)
    {
      const size_t n = MIN (n_at_once, kept->len - first);

      ok = plt_column_store_take (
          file->chains->store, (PltStoredColumn **) stored_columns->pdata + first, n, 0, n_entries,
          read_block (file, tree, &g_array_index (kept, size_t, first), n, error), error);
    }
  return ok
         && (roles->weight < 0
             || check_weights (&file->columns, views->columns[roles->weight].name, n_entries,
                               error));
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

  if (tree == NULL
      || !plt_chains_require_room (file->chains, file->reading, tree->columns->len, tree->n_entries,
                                   error))
    return plt_chain_file_blame (file, error);

  g_autofree PltColumn *columns = g_new0 (PltColumn, tree->columns->len + 1);
  const PltColumnViews views = { .name = file->name,
                                 .n_rows = tree->n_entries,
                                 .n_columns = tree->columns->len,
                                 .columns = columns };
  for (size_t i = 0; i < views.n_columns; i++)
    columns[i].name = tree->columns->pdata[i];
  file->n_rows = tree->n_entries;

  g_autoptr (PltColumnRoles) roles = decide_roles (file, tree, &views, columns, error);
  if (roles == NULL)
    return false;
  if (!read_columns (file, tree, &views, roles, error))
    return plt_chain_file_blame (file, error);
  note_losses (file, tree);
  plt_mach3_label_parameters (&file->columns, tree);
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
