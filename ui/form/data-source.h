/* The files of a form, and what reading them as a run would has found. Emits "changed" when a
 * reading begins or ends and when a role is given; and "proposed" with the PltParams that a choice
 * on the data page asks for, which the form is to take over; and "sought" with the PltParam whose
 * field the user wants. */
#pragma once

#include "history/run-store.h"
#include "queue/preview.h"

#define PLT_TYPE_DATA_SOURCE (plt_data_source_get_type ())
G_DECLARE_FINAL_TYPE (PltDataSource, plt_data_source, PLT, DATA_SOURCE, GObject)

/* A run that stands in for a file is looked up in @store. */
PltDataSource *plt_data_source_new (PltRunStore *store);

/* Forgets what was found, and reads @paths, which may be empty, in the background. */
void plt_data_source_open (PltDataSource *self, const PltParams *params, const char *const *paths);

/* Reads the files again. What was found stays until there is something new. */
void plt_data_source_read (PltDataSource *self);
void plt_data_source_stop (PltDataSource *self);

/* Reads the files again soon, if the change to @param could alter what is said of them. */
void plt_data_source_follow_edit (PltDataSource *self, const PltParams *params,
                                  const PltParam *param);

/* Emits "proposed", and reads the files again at once. */
void plt_data_source_propose (PltDataSource *self, const PltParams *params);

/* Emits "sought". */
void plt_data_source_seek (PltDataSource *self, const PltParam *param);

/* Each proposes parameters. They need a preview whose columns have roles. */
void plt_data_source_give_role (PltDataSource *self, size_t column, PltColumnRole role);
void plt_data_source_forget_role (PltDataSource *self, size_t column);

/* A preview has cells for only a stretch of a wide table. If @column has none, this reads the files
 * again soon for those around it. */
void plt_data_source_want_cells (PltDataSource *self, size_t column);

const char *const *plt_data_source_get_paths (PltDataSource *self);
const PltParams *plt_data_source_get_params (PltDataSource *self);

/* Returns: (transfer none): the run that stands in for the first file, or NULL. */
PltRunEntry *plt_data_source_get_run (PltDataSource *self);

/* Returns: (transfer none): what was last found, which lasts until "changed"; or NULL. */
const PltPreview *plt_data_source_get_preview (PltDataSource *self);

bool plt_data_source_is_reading (PltDataSource *self);

/* Whether that reading is the first with some name that the user has given. */
bool plt_data_source_is_checking_names (PltDataSource *self);

/* Reads the files with other @params, for plt_preview_load_finish(). There must be some. */
void plt_data_source_try (PltDataSource *self, const PltParams *params, GCancellable *cancellable,
                          GAsyncReadyCallback callback, void *data);

/* Whether there are files, and nothing is known against them. */
bool plt_data_source_is_usable (PltDataSource *self);
