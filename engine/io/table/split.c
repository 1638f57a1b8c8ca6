#include "io/table/split.h"

#include "io/bytes/parse-number.h"
#include "io/bytes/text.h"

#define NO_BREAK_SPACE "\u00a0"

static bool
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static bool
ends_cell (char c, char delimiter)
{
  return c == delimiter || c == '\n' || (delimiter == ' ' && c == '\t');
}

static const char *
skip_padding (const char *at, char delimiter)
{
  while (*at == ' ' || (*at == '\t' && delimiter != '\t'))
    at++;
  return at;
}

/* Returns: the length of the space, of either kind, that starts at @at or ends just before it. */
static size_t
space_after (const char *at, const char *end)
{
  return end - at >= 2 && memcmp (at, NO_BREAK_SPACE, 2) == 0 ? 2 : at < end && is_blank (*at);
}

static size_t
space_before (const char *at, const char *start)
{
  return at - start >= 2 && memcmp (at - 2, NO_BREAK_SPACE, 2) == 0
             ? 2
             : at > start && is_blank (at[-1]);
}

static PltCell
trim (const char *start, const char *end, bool quoted)
{
  for (size_t length; (length = space_after (start, end)) > 0;)
    start += length;
  for (size_t length; (length = space_before (end, start)) > 0;)
    end -= length;
  return (PltCell){ start, end, quoted };
}

static size_t
count_delimiters (const char *start, const char *end, char delimiter)
{
  size_t n = 0;

  for (; start < end; start++)
    n += *start == delimiter;
  return n;
}

typedef struct
{
  size_t n_cells, n_numbers;
} BareCells;

static BareCells
count_bare_cells (const char *start, const char *end, char delimiter)
{
  BareCells counts = { 0 };
  double unused = 0;

  for (const char *at = start; at <= end; at++)
    if (at == end || ends_cell (*at, delimiter))
      {
        const PltCell cell = trim (start, at, false);

        counts.n_cells += !plt_cell_is_empty (cell);
        counts.n_numbers += plt_parse_any_number (cell.start, cell.end, &unused);
        start = at + 1;
      }
  return counts;
}

/* Whether what lies between two quotes on different lines is rows of the table, not the text of a
 * cell: it has numbers, and either its lines are as long as the next row or they are little else.
 */
static bool
spans_rows (const char *open, const char *close, char delimiter)
{
  const char *first_end = memchr (open, '\n', close - open);

  if (first_end == NULL)
    return false;

  const char *second_end = memchr (first_end + 1, '\n', close - first_end - 1);
  const BareCells cells = count_bare_cells (open + 1, second_end ?: close, delimiter);
  const char *last_start = memrchr (open, '\n', close - open), *last_end = strchr (close, '\n');
  const size_t n_in_last = count_delimiters (last_start, last_end, delimiter);

  if (cells.n_numbers == 0 || n_in_last == 0)
    return false;
  if (second_end != NULL && cells.n_numbers > 2 && 2 * cells.n_numbers > cells.n_cells)
    return true;
  return count_delimiters (open, first_end, delimiter)
             == count_delimiters (close, last_end, delimiter)
         && (last_end[1] == '\0'
             || n_in_last
                    == count_delimiters (last_end + 1, strchr (last_end + 1, '\n'), delimiter));
}

/* Returns: the end of the cell, or NULL if the quote at @start is only a stray character. */
static const char *
scan_quoted (const char *start, char delimiter, PltCell *cell)
{
  const char *close = strchr (start + 1, '"');

  while (close != NULL && close[1] == '"')
    close = strchr (close + 2, '"');
  if (close == NULL)
    return NULL;

  const char *end = delimiter == ' ' ? close + 1 : skip_padding (close + 1, delimiter);
  *cell = trim (start + 1, close, true);
  return ends_cell (*end, delimiter) && !spans_rows (start, close, delimiter) ? end : NULL;
}

static const char *
scan_bare (const char *start, char delimiter, PltCell *cell)
{
  const char *end = start;
  bool may_be_number = true;
  double unused = 0;

  for (; !ends_cell (*end, delimiter); end++)
    if (*end == '#' && may_be_number && end > start && is_blank (end[-1]))
      {
        /* After a number # starts a comment; in "Sample #2" it does not. */
        *cell = trim (start, end, false);
        if (plt_parse_any_number (cell->start, cell->end, &unused))
          return strchr (end, '\n');
        may_be_number = false;
      }
  *cell = trim (start, end, false);
  return end;
}

/* A spreadsheet's error values start with # too, and dropping them would hide a lost cell.
 * MrBayes brackets its comment, but so does many a label. */
static bool
starts_comment (const char *at)
{
  static const char *const errors[] = { "#N/A", "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!" };

  if (*at != '#')
    return strncmp (at, "[ID:", strlen ("[ID:")) == 0;
  for (size_t i = 0; i < G_N_ELEMENTS (errors); i++)
    if (strncmp (at, errors[i], strlen (errors[i])) == 0)
      return false;
  return true;
}

bool
plt_cells_next (PltCells *cells, PltCell *cell)
{
  if (cells->done)
    return false;

  const char *start = skip_padding (cells->at, cells->delimiter);
  if (cells->delimiter == ' ' && (*start == '\n' || starts_comment (start)))
    {
      cells->at = strchr (start, '\n');
      cells->done = true;
      return false;
    }

  const char *end = *start == '"' ? scan_quoted (start, cells->delimiter, cell) : NULL;
  if (end == NULL)
    end = scan_bare (start, cells->delimiter, cell);
  cells->done = *end == '\n';
  cells->at = cells->done ? end : end + 1;
  return true;
}

PltCell
plt_cell_at (const char *start, char delimiter, size_t index)
{
  PltCells cells = { start, delimiter, false };
  PltCell cell;

  for (size_t i = 0; plt_cells_next (&cells, &cell); i++)
    if (i == index)
      return cell;
  return (PltCell){ start, start, false };
}

char *
plt_cell_text (PltCell cell)
{
  g_autofree char *text = g_malloc (cell.end - cell.start + 1);
  char *out = text;

  for (const char *at = cell.start; at < cell.end;)
    {
      const bool is_no_break = space_after (at, cell.end) > 1;

      *out++ = is_no_break ? ' ' : *at;
      at += is_no_break || (cell.quoted && *at == '"') ? 2 : 1;
    }
  *out = '\0';
  return g_str_is_ascii (text) ? g_steal_pointer (&text)
                               : g_utf8_normalize (text, -1, G_NORMALIZE_NFC);
}

static bool
is_rule (PltCell cell)
{
  const size_t length = cell.end - cell.start;

  return length >= 3 && strspn (cell.start, "-=_+") >= length;
}

static bool
holds_nothing (const char *start, char delimiter)
{
  PltCells cells = { start, delimiter, false };
  PltCell cell;

  while (plt_cells_next (&cells, &cell))
    if (!plt_cell_is_empty (cell) && !is_rule (cell))
      return false;
  return true;
}

PltRecordType
plt_row_advance (PltRow *record, char delimiter)
{
  const char *start = record->start;

  if (*start == '\0')
    return PLT_RECORD_NONE;

  const char *first = skip_padding (start, delimiter);
  const char *end = strchr (first, '\n');
  const bool is_comment = starts_comment (first);

  if (!is_comment && memchr (first, '"', end - first) != NULL)
    {
      PltCells cells = { start, delimiter, false };
      PltCell cell;

      while (plt_cells_next (&cells, &cell))
        continue;
      record->line += plt_count_lines (end, cells.at);
      end = cells.at;
    }
  record->start = end + 1;
  record->line++;

  if (is_comment)
    return PLT_RECORD_COMMENT;
  if (first == end)
    return PLT_RECORD_BLANK;
  return holds_nothing (start, delimiter) ? PLT_RECORD_EMPTY : PLT_RECORD_CELLS;
}
