/* The flat part of a TTree, as columns of float64, read without ROOT. docs/root-files.md has the
 * layout. */
#pragma once

#include "io/root/branch.h"
#include "io/root/file.h"

typedef struct
{
  const PltRootFile *file;
  size_t n_entries;
  GPtrArray *columns; /* Their names. A fixed array has x[0], x[1] and so on. */
  GPtrArray *skipped; /* The names of the branches that are not plain numbers. */
  GArray *branches;   /* Of PltRootBranch: the others. */
  PltRootRecord record;
} PltRootTree;

/* Returns: the key of the tree called @name. With no name, that of the tree called @usual_name, or
 * else of the only one. */
const PltRootKey *plt_root_find_tree (const PltRootFile *file, const char *name,
                                      const char *usual_name, GError **error);

/* Reads what the tree holds, but no values. @file must outlast it. */
PltRootTree *plt_root_tree_open (const PltRootFile *file, const PltRootKey *key, GError **error);
void plt_root_tree_free (PltRootTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRootTree, plt_root_tree_free)

/* Fills each of @columns that is not NULL: every entry, or an error. */
bool plt_root_tree_read (const PltRootTree *tree, double *const *columns, int32_t n_threads,
                         GCancellable *cancellable, GError **error);

/* In a recovered file: drops the baskets that are lost, and adds those written since the tree was
 * last saved. */
void plt_root_tree_recover (PltRootTree *tree);
