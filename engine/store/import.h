/* Brings home the runs of another history, such as a cluster's. Any thread. */
#pragma once

#include "store/history.h"

typedef struct
{
  size_t n_added;
  size_t n_updated; /* Here already, but taken further there. */
  size_t n_known;
  size_t n_unfinished; /* Still going, and so left for another time. */
} PltImport;

/* Runs are told apart by their UUIDs, so doing it again adds nothing. */
bool plt_history_import (PltHistory *history, const char *path, PltImport *counts, GError **error);

/* Returns: (transfer full): the counts in words. */
char *plt_import_describe (const PltImport *counts);
