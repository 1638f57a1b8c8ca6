/* Opens a Parquet or Feather file through the module, which is loaded when first needed. An error
 * from here does not name the file. */
#pragma once

#include "io/arrow/module.h"

#include <glib.h>

typedef struct
{
  const PltArrowModule *module;
  PltArrowFile *file;
  const PltArrowContents *contents;
  size_t max_bytes; /* That the file may unpack to. */
} PltArrowHandle;

bool plt_is_parquet (const char *path);
bool plt_is_feather (const char *path);

/* Clear @handle whatever the outcome. */
bool plt_arrow_open (PltArrowHandle *handle, const char *path, GError **error);
void plt_arrow_clear (PltArrowHandle *handle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltArrowHandle, plt_arrow_clear)

/* Sets an input error for any cause but PLT_ARROW_LONG_LIST. Returns: false. */
bool plt_arrow_refuse (const PltArrowFailure *failure, GError **error);
