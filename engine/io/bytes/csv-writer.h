/* Writes CSV: UTF-8, commas, numbers that round-trip, and text that no spreadsheet takes for a
 * formula. The file is replaced only once it is complete.
 *
 * A writer belongs to one thread. It formats numbers in OpenMP tasks, so inside a parallel region
 * the team's idle threads help. The bytes are the same either way. */
#pragma once

#include "base/matrix.h"

typedef struct PltCsvWriter PltCsvWriter;

PltCsvWriter *plt_csv_writer_new (const char *path, GError **error);

/* Without a finish, leaves the old file as it was. */
void plt_csv_writer_free (PltCsvWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltCsvWriter, plt_csv_writer_free)

/* A failure to write is kept for plt_csv_writer_finish(). */
void plt_csv_writer_text (PltCsvWriter *writer, const char *text);
void plt_csv_writer_number (PltCsvWriter *writer, double value);
void plt_csv_writer_end_row (PltCsvWriter *writer);
bool plt_csv_writer_finish (PltCsvWriter *writer, GError **error);

/* Returns: (transfer full): @text as plt_csv_writer_text() writes it. */
char *plt_csv_field (const char *text);

/* Writes a header and the rows, each led by its label if it has one. */
bool plt_csv_write_matrix (const PltMatrix *matrix, const char *path, GError **error);

/* Writes @matrix to @stem.csv in @folder. A NULL @matrix, which a partial run lacks, writes
 * nothing. */
bool plt_csv_write_result (const PltMatrix *matrix, const char *folder, const char *stem,
                           GError **error);
