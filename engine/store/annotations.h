/* A run's annotation, which is the user's, as it passes between copies of the run. */
#pragma once

#include "store/database.h"
#include "store/history.h"

/* Returns: (transfer full): the edits that made the run's annotation, for the calls below. */
char *plt_annotations_read_edits (PltHistory *history, int64_t id, GError **error);

/* Gives the run the annotation of @record, which these @edits made. */
void plt_annotations_set (PltDatabase *database, const PltRecord *record, const char *edits);

/* Gives run @id whatever has been edited in its copy @theirs, and loses nothing edited here. */
bool plt_annotations_merge (PltHistory *history, int64_t id, const PltRecord *theirs,
                            const char *their_edits, bool *changed, GError **error);
