/* What was made of the columns of a reading's first table, for run.json and the data page. Point
 * PltReading's `columns` at a new report. It stays empty if the files are not table-like. */
#pragma once

#include "io/roles/column-list.h"
#include "io/roles/roles.h"

#include <math.h>

#define PLT_REPORT_ROWS 100
#define PLT_REPORT_SAMPLES 64

/* So many columns have cells and samples, and as many again of the others that are not data. */
#define PLT_REPORT_DETAILED_COLUMNS 1000

/* The least and the greatest of some finite values. */
typedef struct
{
  double low, high;
} PltValueSpan;

#define PLT_EMPTY_SPAN ((PltValueSpan){ INFINITY, -INFINITY })

static inline void
plt_value_span_add (PltValueSpan *span, double value)
{
  if (isfinite (value))
    *span = (PltValueSpan){ MIN (span->low, value), MAX (span->high, value) };
}

typedef struct
{
  PltColumnVerdict verdict;
  GStrv cells; /* The first PLT_REPORT_ROWS as written, or NULL. */

  /* Those of the cells, and then samples from evenly spaced rows. NaN where there is no number; or
   * NULL, as for a column of words. */
  double *numbers;
  PltValueSpan *spans; /* Of the rows from each sample up to the next; or NULL. */

  const char *set_by; /* The parameter that settles the column whatever its role; or NULL. */
  char *expression;   /* Of a derived column; or NULL. */
} PltReportedColumn;

/* One way to read a column. plt_column_role_give() with its role chooses it. */
typedef struct
{
  PltColumnRole role;
  const char *reading; /* Static and translated: "it numbers the sequences". */
  const char *key;     /* The parameter that chooses it, */
  char *value;         /* and all that it is then set to. */
} PltColumnAnswer;

typedef struct
{
  size_t column;
  char *text; /* A sentence that names the column and says why it is in doubt. */
  PltColumnAnswer answers[2];
} PltColumnQuestion;

struct PltColumnReport
{
  bool wants_cells;
  bool wants_all_numbers; /* In: of the columns without cells too, since expressions may use any. */
  size_t first_detailed;  /* In: where the columns with cells and samples begin. */
  char *file_name;
  size_t n_rows, n_columns; /* The rows that were seen, which may be only the first. */
  bool has_more_rows;
  size_t n_derived; /* So many of the last columns are not in the file. Only with cells. */

  /* By --where: each of a column's numbers. */
  bool is_dropped[PLT_REPORT_ROWS + PLT_REPORT_SAMPLES];

  GStrv names;
  PltReportedColumn *columns;
  PltColumnQuestion *question; /* The one on which loading stopped, or NULL. */
};

/* Without @wants_cells it gets only names and roles. */
PltColumnReport *plt_column_report_new (bool wants_cells);
void plt_column_report_free (PltColumnReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltColumnReport, plt_column_report_free)

/* Returns: the names of the file's own columns. */
PltColumnNames plt_column_report_names (const PltColumnReport *report);

static inline size_t
plt_column_report_n_cells (const PltColumnReport *report)
{
  return MIN (report->n_rows, PLT_REPORT_ROWS);
}

static inline size_t
plt_column_report_n_samples (const PltColumnReport *report)
{
  return MIN (report->n_rows, PLT_REPORT_SAMPLES);
}

/* Returns: (transfer full): each name's PltReportedColumn, good until a column is added. */
GHashTable *plt_column_report_index (const PltColumnReport *report);

/* Appends a column of data that has no numbers or cells yet. */
void plt_column_report_add_derived (PltColumnReport *report, const char *name,
                                    const char *expression);

/* Gives @column, which has numbers, its cells. */
void plt_column_report_word_numbers (const PltColumnReport *report, PltReportedColumn *column);

/* Does nothing if @report is NULL or filled already. Returns: whether it filled it. */
bool plt_column_report_fill (PltColumnReport *report, const PltColumnViews *views,
                             const PltColumnRoles *roles);

/* For a reader that learns better from rows that came later. @report may be NULL. */
void plt_column_report_amend (PltColumnReport *report, const char *name, PltColumnVerdict verdict);

void plt_column_question_free (PltColumnQuestion *question);
