/* Writes the chosen figures of a run, or of a comparison, into a folder, one file for each. */
#pragma once

#include "plot/export.h"
#include "run/run.h"

/* All zero chooses every figure of every item. */
typedef struct
{
  const char *const *keys; /* Ends with NULL. NULL chooses any key. */
  size_t max_items;        /* The first so many by priority, or 0 for all. */

  /* Asked before each figure, by any thread. May be NULL. */
  bool (*should_stop) (void *data);
  void *stop_data;
} PltFigureChoice;

/* Adds to @keys, which borrows them, those that it lacks of a kind's figures or comparisons. */
void plt_add_figure_keys (GPtrArray *keys, const PltKind *kind, bool of_comparison);

/* Whether any of a kind's figures, or of its comparisons, exists for each item. */
bool plt_has_item_figures (const PltKind *kind, bool of_comparison);

/* The files still to write, which several threads may share out. */
typedef struct PltFigureFiles PltFigureFiles;

/* Two or more @runs, of one kind, are compared. All arguments are borrowed, and @folder must be
 * there. */
PltFigureFiles *plt_figure_files_new (const PltRun *const *runs, size_t n_runs,
                                      const PltFigureChoice *choice, const char *folder,
                                      PltExportFormat format, const PltFigureStyle *style);
void plt_figure_files_free (PltFigureFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFigureFiles, plt_figure_files_free)

/* Writes one file after another until none is left, one has failed or the choice says to stop. Any
 * number of threads may call it at once, and the files do not depend on how many do. */
void plt_figure_files_write (PltFigureFiles *files);

/* Gives the first failure, once all the threads have returned. A stop is no failure. */
bool plt_figure_files_finish (PltFigureFiles *files, GError **error);

/* Returns: (transfer full): a sentence on the chosen keys that gave no file; or NULL. */
char *plt_figure_files_tell_of_absent (const PltFigureFiles *files);
