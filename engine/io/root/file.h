/* Opens a ROOT file and lists its keys. An error from this folder does not name the file. */
#pragma once

#include "io/root/key.h"

#include <gio/gio.h>

#define PLT_ROOT_MAGIC "root\0" /* With the high byte of the version, which no text has. */

typedef struct
{
  int fd;
  int64_t size;
  GArray *keys; /* Of PltRootKey, from every directory. Names are paths: "folder/tree". */

  /* A file that was never closed, or is cut short, has its records looked for one by one. */
  bool is_recovered;
  GArray *baskets; /* Then, the keys of all its whole baskets, in the order of the file. */
} PltRootFile;

PltRootFile *plt_root_file_open (const char *path, GCancellable *cancellable, GError **error);
void plt_root_file_free (PltRootFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRootFile, plt_root_file_free)

/* Returns: the key called @name, of the highest cycle unless it ends in one (";1"); or NULL. */
const PltRootKey *plt_root_file_find (const PltRootFile *file, const char *name);

/* Returns: (transfer container): the name of each TMacro, once whatever its cycles. */
GPtrArray *plt_root_file_list_macros (const PltRootFile *file);

/* Returns: (transfer full): the text of the TMacro called @name, as far as it can be read. */
char *plt_root_file_read_macro (const PltRootFile *file, const char *name);
