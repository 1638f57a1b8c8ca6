/* Shows what --derive and --where do to the rows of a report of columns, for the data page. */
#pragma once

#include "io/bytes/reading.h"
#include "prepare/row-rules.h"

/* Appends the derived columns to @report, and marks the rows that the conditions drop. @names are
 * those that @rules were made with. If an expression uses something that is no column of numbers in
 * the report, the new columns have no cells and no row is marked.
 *
 * Does nothing if @report is NULL or empty, or wants no cells. */
void plt_row_rules_report (const PltRowRules *rules, const char *const *names,
                           PltColumnReport *report);
