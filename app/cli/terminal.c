#include "cli/terminal.h"

#include "base/message.h"

#include <stdint.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

typedef struct
{
  char *text;
  size_t width;
  PltAlign align;
} Cell;

struct PltGrid
{
  size_t n_columns;
  size_t *widths;
  GArray *cells;
};

static char *
format_plain (const char *format, va_list arguments)
{
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  g_autofree char *worded = plt_message_with_flags (raw);
  char *text = g_utf8_make_valid (worded, -1);

  for (char *byte = text; *byte != '\0'; byte++)
    if (g_ascii_iscntrl (*byte))
      *byte = ' ';
  return text;
}

void
plt_print_line (FILE *stream, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = format_plain (format, arguments);
  va_end (arguments);
  fprintf (stream, "%s\n", text);
}

void
plt_show_status (const char *text)
{
  if (isatty (STDERR_FILENO))
    fprintf (stderr, ERASE_LINE WRAP_OFF "%s" WRAP_ON, text != NULL ? text : "");
}

static size_t
display_width (const char *text)
{
  size_t width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      const gunichar character = g_utf8_get_char (text);

      if (!g_unichar_iszerowidth (character))
        width += g_unichar_iswide (character) ? 2 : 1;
    }
  return width;
}

static void
clear_cell (void *cell)
{
  g_free (((Cell *) cell)->text);
}

PltGrid *
plt_grid_new (size_t n_columns)
{
  PltGrid *grid = g_new (PltGrid, 1);

  *grid =
      (PltGrid){ n_columns, g_new0 (size_t, n_columns), g_array_new (false, false, sizeof (Cell)) };
  g_array_set_clear_func (grid->cells, clear_cell);
  return grid;
}

void
plt_grid_free (PltGrid *grid)
{
  g_free (grid->widths);
  g_array_unref (grid->cells);
  g_free (grid);
}

void
plt_grid_add (PltGrid *grid, PltAlign align, const char *format, ...)
{
  size_t *column_width = &grid->widths[grid->cells->len % grid->n_columns];
  va_list arguments;

  va_start (arguments, format);
  Cell cell = { .text = format_plain (format, arguments), .align = align };
  va_end (arguments);

  cell.width = display_width (cell.text);
  *column_width = MAX (*column_width, cell.width);
  g_array_append_val (grid->cells, cell);
}

void
plt_grid_print (const PltGrid *grid)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (size_t i = 0; i < grid->cells->len; i++)
    {
      const Cell *cell = &g_array_index (grid->cells, Cell, i);
      const int32_t slack = (int32_t) (grid->widths[i % grid->n_columns] - cell->width);
      const int32_t before = cell->align == PLT_ALIGN_RIGHT ? slack : 0;

      g_string_append_printf (line, "%*s%s%*s  ", before, "", cell->text, slack - before, "");
      if ((i + 1) % grid->n_columns == 0)
        {
          puts (g_strchomp (line->str));
          g_string_truncate (line, 0);
        }
    }
}
