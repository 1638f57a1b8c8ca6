/* Imports the runs of another history, such as a cluster's. Any thread. */
#pragma once

#include "store/history.h"

typedef struct
{
  size_t n_added;
  size_t n_forks;   /* Of the added: here already, but changed in both places. */
  size_t n_updated; /* Here already, but taken further or annotated there. */
  size_t n_known;
  size_t n_unfinished; /* Still going, and so left for another time. */
  size_t n_figures;    /* And styles, that were added or brought up to date. */
} PltImport;

/* A run replaces only its own ancestor, and doing it again adds nothing. @path is not changed. */
bool plt_history_import (PltHistory *history, const char *path, PltImport *counts, GError **error);

/* Returns: (transfer full): the counts in words. */
char *plt_import_describe (const PltImport *counts);
