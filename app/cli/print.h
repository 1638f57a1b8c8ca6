/* Runs on standard output. */
#pragma once

#include "run/run-json.h"

/* The status, the metrics, the table of items and the verdict. */
void plt_print_result (const PltRun *run);

/* What goes with the result in `show`: parameters, inputs, notices and the command. */
void plt_print_details (const PltRecord *record);

/* A line for each PltRecord. */
void plt_print_records (const GPtrArray *records);

/* A line for each PltRecord, with the parameters that differ and the main metrics; or else the run
 * objects. */

/* @relative is from the kind's compare(), or NULL. */
void plt_print_comparison (const GPtrArray *records, const PltMatrix *relative, bool as_json);

/* On standard error. */
void plt_print_notice (const char *sentence);

/* Takes @node. */
void plt_print_json (JsonNode *node);
void plt_print_records_json (const GPtrArray *records);
