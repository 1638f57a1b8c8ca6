#include "io/root/tree.h"

#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "io/root/blocks.h"

#include <glib/gi18n.h>

#define OLDEST_VERSION 16
#define NEWEST_VERSION 20

static bool
is_ntuple (const PltRootKey *key)
{
  return g_str_equal (key->class_name, "TNtuple") || g_str_equal (key->class_name, "TNtupleD");
}

static bool
is_rntuple (const PltRootKey *key)
{
  return g_str_has_suffix (key->class_name, "RNTuple");
}

static bool
is_tree (const PltRootKey *key)
{
  return key != NULL
         && (g_str_equal (key->class_name, "TTree") || is_ntuple (key) || is_rntuple (key));
}

/* Returns: (transfer container): their names, each once. */
static GPtrArray *
list_trees (const PltRootFile *file)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, true);

  for (size_t i = 0; i < file->keys->len; i++)
    {
      const PltRootKey *key = &g_array_index (file->keys, PltRootKey, i);

      if (is_tree (key) && !g_ptr_array_find_with_equal_func (names, key->name, g_str_equal, NULL))
        g_ptr_array_add (names, key->name);
    }
  return names;
}

const PltRootKey *
plt_root_find_tree (const PltRootFile *file, const char *name, const char *usual_name,
                    GError **error)
{
  g_autoptr (GPtrArray) names = list_trees (file);
  const char *default_name = names->len == 1 ? names->pdata[0] : usual_name;
  const PltRootKey *key = plt_root_file_find (file, name ?: default_name);

  plt_note_parts ("tree", (const char *const *) names->pdata, names->len, name ?: default_name);
  if (is_tree (key))
    return key;

  g_autofree char *list = plt_list_names (names);
  if (names->len == 0 && file->is_recovered)
    plt_refuse_input (error, _ ("the ROOT file is cut short or was never closed, and no tree had "
                                "been saved in it. Wait for the sampler, or copy the file again."));
  else if (names->len == 0)
    plt_refuse_input (error, _ ("the ROOT file has no tree. Choose the sampler’s own output."));
  else
    plt_refuse_input (error, _ ("there is no tree called “%s”. Choose one with ⟦--tree⟧: %s."),
                      name ?: usual_name, list);
  return NULL;
}

/* Passes what lies between the number of entries and the branches. */
static void
skip_settings (PltRootCursor *cursor, int32_t version)
{
  plt_root_take (cursor, (version >= 18 ? 4 : 3) * 8);     /* Counts of bytes. */
  plt_root_take (cursor, 8 + (version >= 17 ? 4 : 3) * 4); /* A weight and intervals. */

  const int64_t n_clusters = version >= 19 ? plt_root_int (cursor, 4) : 0;
  plt_root_take (cursor, (version >= 18 ? 6 : 5) * 8); /* Limits. */
  for (int32_t i = 0; i < 2 && version >= 19; i++)
    if (plt_root_int (cursor, 1) != 0)
      plt_root_take (cursor, n_clusters * 8); /* The clusters' ends, then their sizes. */
  if (version >= 20)
    plt_root_skip_object (cursor); /* TIOFeatures. */
}

static bool
add_branch (PltRootTree *tree, PltRootCursor *cursor, GError **error)
{
  PltRootBranch branch;

  plt_root_branch_parse (&branch, cursor);
  if (branch.length == 0)
    {
      g_ptr_array_add (tree->skipped, g_steal_pointer (&branch.name));
      plt_root_branch_clear (&branch);
      return true;
    }

  g_array_append_val (tree->branches, branch);
  if (cursor->failed || tree->columns->len + branch.length > PLT_MAX_COLUMNS)
    return plt_root_refuse_damaged (error);
  if (plt_root_branch_count (&branch) != (int64_t) tree->n_entries)
    return plt_refuse_input (error,
                             _ ("the branch “%s” has %s entries, but its tree has %s. If the file "
                                "is not damaged, write it again with every branch filled."),
                             branch.name,
                             plt_format_count ((uint64_t) plt_root_branch_count (&branch)).text,
                             plt_format_count (tree->n_entries).text);

  for (size_t i = 0; i < branch.length; i++)
    g_ptr_array_add (tree->columns, branch.length > 1 ? g_strdup_printf ("%s[%zu]", branch.name, i)
                                                      : g_strdup (branch.name));
  return true;
}

static bool
parse_tree (PltRootTree *tree, GError **error)
{
  PltRootCursor *cursor = &tree->record.payload;
  int64_t n_branches = 0;

  if (is_ntuple (&tree->record.key))
    plt_root_enter (cursor);

  const int32_t version = plt_root_enter (cursor).version;
  if (!cursor->failed && (version < OLDEST_VERSION || version > NEWEST_VERSION))
    return plt_refuse_input (error,
                             _ ("the tree is of version %d, and Plateau reads %d to %d. Write it "
                                "again with ROOT 6: hadd new.root old.root"),
                             version, OLDEST_VERSION, NEWEST_VERSION);

  for (int32_t i = 0; i < 4; i++)
    plt_root_skip_object (cursor); /* Its name, and how it draws lines, fills and markers. */
  tree->n_entries = plt_root_int (cursor, 8);
  skip_settings (cursor, version);

  const PltRootObject branches = plt_root_enter_array (cursor, &n_branches);
  for (int64_t i = 0; i < n_branches && !cursor->failed; i++)
    if (!add_branch (tree, cursor, error))
      return false;
  return (!cursor->failed && cursor->at == branches.end) || plt_root_refuse_damaged (error);
}

PltRootTree *
plt_root_tree_open (const PltRootFile *file, const PltRootKey *key, GError **error)
{
  g_autoptr (PltRootTree) tree = g_new0 (PltRootTree, 1);

  tree->file = file;
  tree->columns = g_ptr_array_new_with_free_func (g_free);
  tree->skipped = g_ptr_array_new_with_free_func (g_free);
  tree->branches = g_array_new (false, false, sizeof (PltRootBranch));
  g_array_set_clear_func (tree->branches, (GDestroyNotify) plt_root_branch_clear);

  if (is_rntuple (key))
    {
      plt_refuse_input (error,
                        _ ("“%s” is an RNTuple, which Plateau does not read. Save it as a "
                           "TTree, or in Python: uproot.open(FILE)[NAME].arrays(library=\"pd\")"
                           ".to_csv(\"data.csv\", index=False)"),
                        key->name);
      return NULL;
    }
  if (!plt_root_record_read (&tree->record, file->fd, key->seek, key->n_bytes, error)
      || !parse_tree (tree, error))
    return NULL;
  if (file->is_recovered)
    plt_root_tree_recover (tree);
  return g_steal_pointer (&tree);
}

void
plt_root_tree_free (PltRootTree *tree)
{
  g_ptr_array_unref (tree->columns);
  g_ptr_array_unref (tree->skipped);
  g_array_unref (tree->branches);
  plt_root_record_clear (&tree->record);
  g_free (tree);
}
