/* Text for a terminal or a pipe: always UTF-8, and with no control characters from users' files. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

void plt_print_line (FILE *stream, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Rewrites the last line of standard error, if that is a terminal. NULL clears it. */
void plt_show_status (const char *text);

/* Cells that are printed in aligned columns. */
typedef struct PltGrid PltGrid;

typedef enum
{
  PLT_ALIGN_LEFT,
  PLT_ALIGN_RIGHT,
} PltAlign;

PltGrid *plt_grid_new (size_t n_columns);
void plt_grid_free (PltGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltGrid, plt_grid_free)

/* Fills the next cell, row by row. */
void plt_grid_add (PltGrid *grid, PltAlign align, const char *format, ...) G_GNUC_PRINTF (3, 4);
void plt_grid_print (const PltGrid *grid);
