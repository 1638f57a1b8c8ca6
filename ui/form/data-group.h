/* The part of a form that names the files and says what they hold, or why they are refused. Emits
 * "changed" when the files are being read anew, have been read or are refused. */
#pragma once

#include "history/run-store.h"

#include <adwaita.h>

#define PLT_TYPE_DATA_GROUP (plt_data_group_get_type ())
G_DECLARE_FINAL_TYPE (PltDataGroup, plt_data_group, PLT, DATA_GROUP, AdwPreferencesGroup)

/* A run that stands in for a file is looked up in @store. */
PltDataGroup *plt_data_group_new (PltRunStore *store);

/* Reads the files in the background. @paths may be empty. */
void plt_data_group_show (PltDataGroup *self, const PltParams *params, const char *const *paths);

/* Reads the files again if the change to @param could alter what is said of them. */
void plt_data_group_follow_edit (PltDataGroup *self, const PltParams *params,
                                 const PltParam *param);

const char *const *plt_data_group_get_paths (PltDataGroup *self);

/* Whether there are files, and nothing is known against them. */
bool plt_data_group_is_usable (PltDataGroup *self);

/* Returns: why the files are refused, with parameters named by key (see base/message.h); or NULL.
 */
const char *plt_data_group_get_refusal (PltDataGroup *self);

/* Returns: (transfer none): the row that takes the parameters on how files are read. */
AdwExpanderRow *plt_data_group_get_options (PltDataGroup *self);
