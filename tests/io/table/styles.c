#include "io/table/styles.h"

#include "io/reading.h"

static void
append_cell (GString *text, const char *clean, const PltStyle *style)
{
  const bool is_missing = style->missing != NULL && g_str_equal (clean, "nan");
  g_autofree char *cell = g_strdup (is_missing ? style->missing : clean);

  if (style->flags & PLT_STYLE_DECIMAL_COMMAS)
    g_strdelimit (cell, ".", ',');

  const bool is_quoted = style->flags & PLT_STYLE_QUOTES || strpbrk (cell, style->delimiter) != NULL
                         || (cell[0] == '\0' && style->delimiter[0] == ' ');
  g_string_append_printf (text, is_quoted ? "\"%s\"%s" : "%s%s", cell, style->delimiter);
}

/* Returns: the number of cells, without any index. */
static size_t
append_line (GString *text, const char *clean, size_t line, const PltStyle *style)
{
  g_auto (GStrv) cells = g_strsplit (clean, ",", -1);
  g_autofree char *index = line > 0 ? g_strdup_printf ("%zu", line - 1) : g_strdup ("");

  if (style->flags & PLT_STYLE_INDEX && (line > 0 || !(style->flags & PLT_STYLE_SHORT_HEADER)))
    append_cell (text, index, style);
  for (GStrv cell = cells; *cell != NULL; cell++)
    append_cell (text, *cell, style);
  if (!(style->flags & PLT_STYLE_TRAILING_DELIMITERS))
    g_string_truncate (text, text->len - strlen (style->delimiter));
  g_string_append (text, style->flags & PLT_STYLE_BLANK_LINES ? "\n\n" : "\n");
  return g_strv_length (cells);
}

const char *
plt_test_write_styled (const char *name, const char *clean, PltStyle style)
{
  g_autoptr (GString) text = g_string_new (style.flags & PLT_STYLE_BYTE_ORDER_MARK ? "\ufeff" : "");
  g_auto (GStrv) lines = g_strsplit (clean, "\n", -1);

  style.delimiter = style.delimiter ?: ",";
  if (style.flags & PLT_STYLE_TITLE)
    g_string_append (text, "Results of the second trial in May\n");
  for (size_t line = 0; lines[line][0] != '\0'; line++)
    {
      const size_t n_cells = append_line (text, lines[line], line, &style);

      for (size_t i = 1; style.flags & PLT_STYLE_EMPTY_ROWS && line % 2 == 1 && i <= n_cells; i++)
        g_string_append (text, i < n_cells ? style.delimiter : "\n");
    }
  if (style.flags & PLT_STYLE_CRLF)
    g_string_replace (text, "\n", "\r\n", 0);

  size_t n_bytes = 0;
  g_autofree char *bytes =
      g_convert (text->str, -1, style.encoding ?: "UTF-8", "UTF-8", NULL, &n_bytes, NULL);
  return plt_test_write_bytes (name, bytes, n_bytes);
}
