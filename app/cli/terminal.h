/* Text for a terminal or a pipe: always UTF-8, and with no control characters from users' files. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

void plt_print_line (FILE *stream, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints a line with an error, a notice or a verdict, whose parameters it writes as flags. */
void plt_print_message (FILE *stream, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Rewrites the last line of standard error, if that is a terminal. NULL clears it. */
void plt_show_status (const char *text);

/* Cells that are printed in aligned columns. */
typedef struct PltTextTable PltTextTable;

typedef enum
{
  PLT_ALIGN_LEFT,
  PLT_ALIGN_RIGHT,
} PltAlign;

PltTextTable *plt_text_table_new (size_t n_columns);
void plt_text_table_free (PltTextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltTextTable, plt_text_table_free)

/* Fills the next cell, row by row. */
void plt_text_table_add (PltTextTable *table, PltAlign align, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void plt_text_table_print (const PltTextTable *table);
