/* Runs on standard output. */
#pragma once

#include "core/run-json.h"

/* The status, the metrics, the table of items and the verdict. */
void plt_print_result (const PltRun *run);

/* What goes with the result in `show`: parameters, inputs, notices and the command. */
void plt_print_details (const PltRecord *record);

/* A line for each PltRecord. */
void plt_print_records (const GPtrArray *records);

/* Takes @node. */
void plt_print_json (JsonNode *node);
void plt_print_records_json (const GPtrArray *records);
