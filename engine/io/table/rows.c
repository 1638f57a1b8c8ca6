/* One quick pass lists where the rows start; then threads parse them, a block at a time. */
#include "base/format.h"
#include "io/bytes/fast-float.h"
#include "io/bytes/reading.h"
#include "io/bytes/short-number.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>
#include <omp.h>

#define BLOCK_ROWS 64
#define KEPT_COMMENTS 1000 /* A sampler's settings come first. */

typedef struct
{
  size_t count;
  int64_t first_line;
} Dropped;

static void
drop (Dropped *dropped, PltRow record)
{
  if (dropped->count++ == 0)
    dropped->first_line = record.line;
}

static void
note_dropped (const PltTableLoad *load, Dropped empty, Dropped commented)
{
  if (empty.count > 0)
    plt_reading_notice (load->reading,
                        ngettext ("%s: left out %zu empty row, on line %jd.",
                                  "%s: left out %zu empty rows, the first on line %jd.",
                                  empty.count),
                        load->table->name, empty.count, (intmax_t) empty.first_line);
  if (commented.count > 0)
    plt_reading_notice (load->reading,
                        ngettext ("%s: left out %s row that starts with #, on line %jd.",
                                  "%s: left out %s rows that start with #, the first on line %jd.",
                                  commented.count),
                        load->table->name, plt_format_count (commented.count).text,
                        (intmax_t) commented.first_line);
}

/* Returns: whether the comment could be a row, with a label such as #12. */
static bool
add_comment (PltTableLoad *load, PltRow record)
{
  const char *start = strpbrk (record.start, "#[") + 1;
  const PltOutline outline = plt_outline ((PltRow){ start, 0 }, load->table->source->delimiter);

  if (load->table->comments->len < KEPT_COMMENTS)
    g_ptr_array_add (load->table->comments, g_strndup (start, strchr (start, '\n') - start));
  return outline.n_used == load->layout.n_columns && outline.n_numbers >= outline.n_words
         && outline.n_numbers > 0;
}

static bool
add_row (PltTable *table, size_t *capacity, PltRow record, GError **error)
{
  if (table->n_rows == *capacity)
    {
      *capacity = MAX (BLOCK_ROWS, 2 * *capacity);

      PltRow *rows = plt_input_realloc (table->source->rows, *capacity, sizeof *rows, error);
      if (rows == NULL)
        return false;
      table->source->rows = rows;
    }
  table->source->rows[table->n_rows++] = record;
  return true;
}

/* The last row has no line end: a program may still be writing it. */
static void
judge_unfinished_row (PltTableLoad *load)
{
  PltTable *table = load->table;
  const PltRow last = table->source->rows[table->n_rows - 1];
  const PltCell cell = plt_cell_at (last.start, table->source->delimiter, table->n_columns - 1);
  const PltOutline outline = plt_outline (last, table->source->delimiter);
  const bool is_cut = plt_cell_is_empty (cell)
                      || (outline.n_words > load->sample.n_words && strchr ("eE+-", cell.end[-1]));

  table->ends_in_mid_line = !is_cut || !(load->flags & PLT_TABLE_MAY_BE_CUT);
  if (!table->ends_in_mid_line)
    {
      table->n_rows--;
      plt_reading_notice (load->reading, _ ("%s: left out line %jd, which is cut short."),
                          table->name, (intmax_t) last.line);
    }
}

bool
plt_find_rows (PltTableLoad *load, GError **error)
{
  PltTable *table = load->table;
  PltRow next = { table->source->text.bytes + load->n_known_bytes, table->source->n_lines + 1 };
  Dropped empty = { 0 }, commented = { 0 };
  size_t capacity = table->n_rows;
  bool ends_with_row = false;

  while (*next.start != '\0')
    {
      const PltRow record = next;
      const PltRecordType type = plt_row_advance (&next, table->source->delimiter);
      const bool in_body = record.line >= load->layout.body.line;

      ends_with_row = type == PLT_RECORD_CELLS && in_body;
      if (type == PLT_RECORD_COMMENT && add_comment (load, record))
        drop (&commented, record);
      if (type == PLT_RECORD_EMPTY && record.line > load->layout.header.line)
        drop (&empty, record);
      if ((ends_with_row && !add_row (table, &capacity, record, error))
          || g_cancellable_set_error_if_cancelled (load->reading->cancellable, error))
        return false;
    }
  table->source->n_lines = next.line - 1;
  note_dropped (load, empty, commented);
  if (ends_with_row && table->source->text.ends_in_mid_line)
    judge_unfinished_row (load);
  return true;
}

/* Each thread counts for itself. */
typedef struct
{
  size_t n_missing, n_words;
} CellCounts;

static inline bool
ends_cell (const char *at, char delimiter)
{
  return at != NULL && (*at == delimiter || *at == '\n');
}

/* The common case: a bare number, then a delimiter or the line's end. */
static inline bool
take_plain_number (const PltTableSource *source, PltCells *cells, double *value)
{
  const char mark = source->notation.decimal_mark;
  const char *start = cells->at;

  if (cells->done || mark == cells->delimiter)
    return false;

  /* Most of a table of counts. The next cell is then found without waiting for this one's value. */
  if (start[0] >= '0' && start[0] <= '9' && start[1] == cells->delimiter)
    {
      *value = start[0] - '0';
      cells->at = start + 2;
      return true;
    }
  while (*start == ' ')
    start++;

  const char *limit = source->text.bytes + source->text.length;
  const char *end =
      limit - start > PLT_SHORT_NUMBER_BYTES ? plt_scan_short_number (start, mark, value) : NULL;

  if (!ends_cell (end, cells->delimiter))
    end = plt_scan_double (start, limit, mark, value);
  if (!ends_cell (end, cells->delimiter))
    return false;
  cells->done = *end == '\n';
  cells->at = cells->done ? end : end + 1;
  return true;
}

/* Returns: whether the row has a cell for each column, and nothing more. */
static bool
parse_row (const PltTable *table, size_t row, CellCounts *tallies)
{
  const PltTableSource *source = table->source;
  PltCells cells = { source->rows[row].start, source->delimiter, false };
  PltCell cell;

  for (size_t column = 0; column < table->n_columns; column++)
    {
      double *value = &source->numbers[column * table->n_rows + row];

      if (take_plain_number (source, &cells, value))
        continue;
      if (!plt_cells_next (&cells, &cell))
        return false;
      if (plt_parse_number (cell.start, cell.end, source->notation, value))
        continue;
      *value = NAN;
      if (plt_means_missing (cell.start, cell.end))
        tallies[column].n_missing++;
      else
        tallies[column].n_words++;
    }
  while (plt_cells_next (&cells, &cell))
    if (!plt_cell_is_empty (cell))
      return false;
  return true;
}

/* Returns: the first ragged row, or the number of rows. */
static size_t
parse_in_parallel (const PltTableLoad *load, int32_t n_threads, CellCounts *all_tallies)
{
  const PltTable *table = load->table;
  size_t ragged = table->n_rows;

#pragma omp parallel for num_threads(n_threads) schedule(guided) reduction(min : ragged)
  for (size_t first = load->n_known_rows; first < table->n_rows; first += BLOCK_ROWS)
    {
      CellCounts *tallies = all_tallies + omp_get_thread_num () * table->n_columns;

      if (g_cancellable_is_cancelled (load->reading->cancellable))
        continue;
      for (size_t row = first; row < MIN (first + BLOCK_ROWS, table->n_rows) && row < ragged; row++)
        if (!parse_row (table, row, tallies))
          ragged = row;
    }
  return ragged;
}

static bool
refuse_ragged (const PltTable *table, size_t row, GError **error)
{
  const PltOutline outline = plt_outline (table->source->rows[row], table->source->delimiter);
  const bool is_short = outline.n_cells < table->n_columns;
  const size_t n_cells = is_short ? outline.n_cells : outline.n_used;

  return plt_refuse_input (
      error,
      ngettext ("line %jd has %s cell, but %s has %s. %s",
                "line %jd has %s cells, but %s has %s. %s", n_cells),
      (intmax_t) outline.record.line, plt_format_count (n_cells).text,
      table->has_header ? _ ("the header") : _ ("a usual row"),
      plt_format_count (table->n_columns).text,
      is_short ? _ ("Complete or remove the line, or name the delimiter with ⟦--delimiter⟧.")
               : _ ("Put quotes around a cell that has the delimiter in it, or name the delimiter "
                    "with ⟦--delimiter⟧."));
}

static bool
lengthen_columns (PltTableLoad *load, GError **error)
{
  const PltTable *table = load->table;
  double *numbers = plt_input_realloc (table->source->numbers, table->n_rows,
                                       table->n_columns * sizeof (double), error);

  if (numbers == NULL)
    return false;
  for (size_t i = table->n_columns; i-- > 0;)
    memmove (numbers + i * table->n_rows, numbers + i * load->n_known_rows,
             load->n_known_rows * sizeof (double));
  table->source->numbers = numbers;
  return true;
}

bool
plt_parse_rows (PltTableLoad *load, GError **error)
{
  PltTable *table = load->table;
  PltTableSource *source = table->source;
  const int32_t n_threads = plt_reading_threads (load->reading, source->text.length);

  if (!lengthen_columns (load, error))
    return false;

  g_autofree CellCounts *tallies =
      plt_input_realloc (NULL, n_threads, table->n_columns * sizeof (CellCounts), error);
  if (tallies == NULL)
    return false;
  memset (tallies, 0, n_threads * table->n_columns * sizeof (CellCounts));

  const size_t ragged = parse_in_parallel (load, n_threads, tallies);
  if (g_cancellable_set_error_if_cancelled (load->reading->cancellable, error))
    return false;
  if (ragged < table->n_rows)
    return refuse_ragged (table, ragged, error);

  for (size_t i = 0; i < table->n_columns; i++)
    {
      table->columns[i].numbers = source->numbers + i * table->n_rows;
      for (int32_t thread = 0; thread < n_threads; thread++)
        {
          table->columns[i].n_missing += tallies[thread * table->n_columns + i].n_missing;
          table->columns[i].n_words += tallies[thread * table->n_columns + i].n_words;
        }
    }
  return true;
}
