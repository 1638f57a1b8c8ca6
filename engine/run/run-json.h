/* The run object of run.json and of --json. Scripts rely on its keys. */
#pragma once

#include "run/run.h"

#include <json-glib/json-glib.h>

JsonNode *plt_record_to_json (const PltRecord *record);

/* Returns: (transfer full): @node, indented, with a final line end. */
char *plt_json_to_text (JsonNode *node);
