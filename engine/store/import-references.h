/* The last step of an import: what refers to runs, which may have other ids and UUIDs here. */
#pragma once

#include "store/history.h"

/* Points the links of the runs that were added, from @first_new_id on, at the copies here, and
 * takes the views that @home lacks. @theirs are the records of @other, and @new_ids maps their ids
 * to those in @home. */
bool plt_import_references (PltHistory *home, PltHistory *other, const GPtrArray *theirs,
                            GHashTable *new_ids, int64_t first_new_id, GError **error);
