/* The run object of run.json and of --json. Scripts rely on its keys. */
#pragma once

#include "io/roles/report.h"
#include "run/run.h"

#include <json-glib/json-glib.h>

JsonNode *plt_record_to_json (const PltRecord *record);

/* The history does not keep how long the writing took, so a run object starts with null for it. */
void plt_json_set_write_seconds (JsonNode *run, double seconds);

/* Returns: (transfer full): @node, indented, with a final line end. */
char *plt_json_to_text (JsonNode *node);

/* Returns: (transfer full): the text of run.json's `columns`: each that is not data. */
char *plt_columns_to_json (const PltColumnReport *report);
