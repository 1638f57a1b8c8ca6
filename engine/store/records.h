/* Records in the history's tables. Call these inside a transaction. */
#pragma once

#include "run/run.h"
#include "store/database.h"

void plt_records_insert (PltDatabase *database, const PltRecord *record);
void plt_records_update (PltDatabase *database, const PltRecord *record);

/* Notes the size of the run's chunks, as an update does. */
void plt_records_measure (PltDatabase *database, const PltRecord *record);

/* Returns: (transfer full): the records whose ids are in the range, newest first. */
GPtrArray *plt_records_read (PltDatabase *database, int64_t first_id, int64_t last_id);
