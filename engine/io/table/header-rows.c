/* Joins a header of several rows, as pandas and motion capture write them, into a name for each
 * column. Rows that are not needed to tell the columns apart, such as units, are left out. */
#include "io/bytes/name-words.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>

#define MAX_ROWS_WITH_NUMBERS 3
#define MIN_PATTERN_CELLS 6

/* Motion capture heads its first columns differently from the rest. */
#define CLOCK_NAMES "frame|frames|sub frame|time|timestamp"
#define N_CLOCK_COLUMNS 2

/* Returns: (transfer full): @n texts. With @fills, an empty cell has the text to its left, as
 * under a merged cell. */
static GStrv
read_cells (const PltSample *sample, size_t index, size_t n, bool fills)
{
  PltCells cells = { sample->records[index].record.start, sample->delimiter, false };
  GStrv texts = g_new0 (char *, n + 1);
  PltCell cell;

  for (size_t i = 0; i < n; i++)
    texts[i] = plt_cells_next (&cells, &cell) && !plt_cell_is_empty (cell)
                   ? plt_cell_label (cell)
                   : g_strdup (fills && i > 1 ? texts[i - 1] : "");
  return texts;
}

static size_t
count_distinct (GStrv texts)
{
  g_autoptr (GHashTable) distinct = g_hash_table_new (g_str_hash, g_str_equal);

  for (char **text = texts; *text != NULL; text++)
    g_hash_table_add (distinct, *text);
  return g_hash_table_size (distinct);
}

/* pandas gives the name of its index a row of its own. */
static bool
names_only_index (const PltSample *sample, size_t index)
{
  const PltOutline *row = &sample->records[index];

  return row->n_words == row->n_used && row->n_used <= MAX (sample->n_words, 1)
         && row->n_cells >= sample->width && sample->width > row->n_used + 1;
}

/* Whether the row's numbers rise under each of @names, and start alike: 1, 2, 1, 2, 3. */
static bool
numbers_repeated_names (const PltSample *sample, size_t index, GStrv names)
{
  g_auto (GStrv) cells = read_cells (sample, index, sample->width, false);
  const size_t first = sample->width - sample->records[index].n_numbers;

  for (size_t i = first + 1; i < sample->width; i++)
    if (g_str_equal (names[i], names[i - 1])
            ? g_ascii_strtod (cells[i], NULL) <= g_ascii_strtod (cells[i - 1], NULL)
            : !g_str_equal (cells[i], cells[first]))
      return false;
  return first < sample->width
         && (sample->width - first >= MIN_PATTERN_CELLS
             || plt_name_is (cells[0], "rep|replicate|time|day|dose|trial|run"));
}

static bool
lacks_label (const PltSample *sample, size_t index)
{
  return plt_cell_is_empty (
      plt_cell_at (sample->records[index].record.start, sample->delimiter, 0));
}

size_t
plt_skip_header_rows (const PltSample *sample, size_t header, size_t body)
{
  const size_t end = MIN (body + MAX_ROWS_WITH_NUMBERS, sample->n_records - 1);
  g_auto (GStrv) names = read_cells (sample, header, sample->width, true);

  if (body >= end || (body == header + 1 && count_distinct (names) == sample->width))
    return body;
  if (count_distinct (names) == sample->width)
    return body + names_only_index (sample, body);
  for (size_t index = body; index < end; index++)
    if (names_only_index (sample, index)
        && (index == body || index > body + 1 || lacks_label (sample, body)
            || sample->records[body].n_words > 0))
      return index + 1;
  return body
         + ((lacks_label (sample, header) && lacks_label (sample, body)
             && !lacks_label (sample, body + 1))
            || numbers_repeated_names (sample, body, names));
}

typedef struct
{
  const PltTableLoad *load;
  size_t n_rows;
  GStrv *cells; /* For each row of the header, a text for each cell of a record. */
  bool *is_used;
} Joiner;

static const char *
find_own_name (const Joiner *joiner, size_t place)
{
  const PltTableLoad *load = joiner->load;
  const size_t last = load->layout.first_header_row + joiner->n_rows - 1;

  if (names_only_index (&load->sample, last) && place < load->sample.records[last].n_used)
    return joiner->cells[joiner->n_rows - 1][place];
  for (size_t row = 0; row < joiner->n_rows && place < N_CLOCK_COLUMNS; row++)
    if (plt_name_is (joiner->cells[row][place], CLOCK_NAMES))
      return joiner->cells[row][place];
  return NULL;
}

/* Returns: (transfer full): the names that the rows in use give the table's columns. */
static GStrv
join_names (const Joiner *joiner)
{
  const PltTable *table = joiner->load->table;
  GStrv names = g_new0 (char *, table->n_columns + 1);

  for (size_t column = 0; column < table->n_columns; column++)
    {
      const size_t place = table->source->cell_indices[column];
      const char *own = find_own_name (joiner, place);
      GString *name = g_string_new (own);

      for (size_t row = 0; row < joiner->n_rows && own == NULL; row++)
        if (joiner->is_used[row] && *joiner->cells[row][place] != '\0')
          g_string_append_printf (name, name->len > 0 ? " %s" : "%s", joiner->cells[row][place]);
      names[column] = g_string_free (name, false);
    }
  return names;
}

static size_t
count_with (Joiner *joiner, size_t row)
{
  joiner->is_used[row] = true;

  g_auto (GStrv) names = join_names (joiner);
  joiner->is_used[row] = false;
  return count_distinct (names);
}

/* Takes the row that tells most columns apart, while there is one. Of two alike, the upper: a name
 * comes before an id, and before a unit. */
static void
choose_rows (Joiner *joiner)
{
  for (size_t n_distinct = 0; n_distinct < joiner->load->table->n_columns;)
    {
      size_t best = SIZE_MAX;

      for (size_t row = 0; row < joiner->n_rows; row++)
        {
          const size_t n = joiner->is_used[row] ? 0 : count_with (joiner, row);

          best = n > n_distinct ? row : best;
          n_distinct = MAX (n, n_distinct);
        }
      if (best == SIZE_MAX)
        return;
      joiner->is_used[best] = true;
    }
}

static bool
has_distinct_names (const PltTable *table)
{
  g_autofree char **names = g_new0 (char *, table->n_columns + 1);

  for (size_t column = 0; column < table->n_columns; column++)
    names[column] = table->columns[column].name;
  return count_distinct (names) == table->n_columns;
}

static void
rename_columns (PltTableLoad *load)
{
  const PltHeaderLayout *layout = &load->layout;
  const size_t n_rows = layout->n_header_rows;
  Joiner joiner = { load, n_rows, g_new0 (GStrv, n_rows), g_new0 (bool, n_rows) };

  for (size_t row = 0; row < n_rows; row++)
    {
      const size_t index = layout->first_header_row + row;

      joiner.cells[row] = read_cells (&load->sample, index, layout->n_columns,
                                      row + 1 < n_rows && !names_only_index (&load->sample, index));
    }
  choose_rows (&joiner);

  g_autofree char **names = join_names (&joiner);
  for (size_t column = 0; column < load->table->n_columns; column++)
    {
      g_free (load->table->columns[column].name);
      load->table->columns[column].name = names[column];
    }
  for (size_t row = 0; row < n_rows; row++)
    g_strfreev (joiner.cells[row]);
  g_free (joiner.cells);
  g_free (joiner.is_used);
}

void
plt_note_skipped_line (const PltTableLoad *load, PltRow record)
{
  const bool is_below_header =
      load->layout.header.start != NULL && record.line > load->layout.header.line;
  g_autofree char *excerpt = plt_excerpt (record.start);

  plt_reading_notice (load->reading,
                      is_below_header ? _ ("%s: left out line %jd, “%s”, as a second header.")
                                      : _ ("%s: left out line %jd, “%s”, as a title."),
                      load->table->name, (intmax_t) record.line, excerpt);
}

void
plt_join_header_rows (PltTableLoad *load)
{
  const PltHeaderLayout *layout = &load->layout;
  const size_t first = layout->first_header_row, end = first + layout->n_header_rows;
  const PltOutline *records = load->sample.records;

  if (layout->n_header_rows < 2)
    return;
  if (!load->options.is_plain && !layout->header_is_short && !has_distinct_names (load->table))
    {
      rename_columns (load);
      plt_reading_notice (load->reading, _ ("%s: lines %jd to %jd were joined into the header."),
                          load->table->name, (intmax_t) records[first].record.line,
                          (intmax_t) records[end - 1].record.line);
      return;
    }
  for (size_t index = first; index < end; index++)
    if (records[index].record.line != layout->header.line)
      plt_note_skipped_line (load, records[index].record);
}
