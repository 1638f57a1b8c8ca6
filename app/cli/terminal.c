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

struct PltTextTable
{
  size_t n_columns;
  size_t *widths;
  GArray *cells;
};

static char *
format_plain (const char *format, va_list arguments)
{
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  char *text = g_utf8_make_valid (raw, -1);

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
plt_print_message (FILE *stream, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = format_plain (format, arguments);
  va_end (arguments);

  g_autofree char *worded = plt_message_with_flags (message);
  fprintf (stream, "%s\n", worded);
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

PltTextTable *
plt_text_table_new (size_t n_columns)
{
  PltTextTable *table = g_new (PltTextTable, 1);

  *table = (PltTextTable){ n_columns, g_new0 (size_t, n_columns),
                           g_array_new (false, false, sizeof (Cell)) };
  g_array_set_clear_func (table->cells, clear_cell);
  return table;
}

void
plt_text_table_free (PltTextTable *table)
{
  g_free (table->widths);
  g_array_unref (table->cells);
  g_free (table);
}

void
plt_text_table_add (PltTextTable *table, PltAlign align, const char *format, ...)
{
  size_t *column_width = &table->widths[table->cells->len % table->n_columns];
  va_list arguments;

  va_start (arguments, format);
  Cell cell = { .text = format_plain (format, arguments), .align = align };
  va_end (arguments);

  cell.width = display_width (cell.text);
  *column_width = MAX (*column_width, cell.width);
  g_array_append_val (table->cells, cell);
}

void
plt_text_table_print (const PltTextTable *table)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (size_t i = 0; i < table->cells->len; i++)
    {
      const Cell *cell = &g_array_index (table->cells, Cell, i);
      const int32_t slack = (int32_t) (table->widths[i % table->n_columns] - cell->width);
      const int32_t before = cell->align == PLT_ALIGN_RIGHT ? slack : 0;

      g_string_append_printf (line, "%*s%s%*s  ", before, "", cell->text, slack - before, "");
      if ((i + 1) % table->n_columns == 0)
        {
          puts (g_strchomp (line->str));
          g_string_truncate (line, 0);
        }
    }
}
