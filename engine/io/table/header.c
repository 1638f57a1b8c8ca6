/* Finds the header and the first row among the titles, notes and units that surround them. */
#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define NONE SIZE_MAX

/* Fewer numbers than these are too often in order by chance. */
#define MIN_COUNTING_NAMES 3
#define MIN_ORDERED_NAMES 8

static bool
has_empty_corner (const PltSample *sample, const PltOutline *row)
{
  return plt_cell_is_empty (plt_cell_at (row->record.start, sample->delimiter, 0));
}

/* Whether the first column could be R's row names: words, or whole numbers. */
static bool
has_row_names (const PltSample *sample)
{
  for (size_t i = sample->first_typical; i < sample->n_records; i++)
    {
      const PltCell cell = plt_cell_at (sample->records[i].record.start, sample->delimiter, 0);
      double value = 0;

      if (!cell.quoted && sample->n_words == 0
          && plt_parse_any_number (cell.start, cell.end, &value) && value != floor (value))
        return false;
    }
  return true;
}

static bool
is_one_short (const PltSample *sample, const PltOutline *row)
{
  return row->n_cells + 1 == sample->n_cells && row->n_used + 1 == sample->width
         && has_row_names (sample);
}

static bool
fits (const PltSample *sample, const PltOutline *row)
{
  return (row->n_cells >= sample->width && row->n_used <= sample->width)
         || is_one_short (sample, row);
}

/* How many words the row has where the data has numbers. */
static size_t
count_names (const PltSample *sample, const PltOutline *row)
{
  const bool skips_labels = has_empty_corner (sample, row) || is_one_short (sample, row);
  const size_t n_labels = sample->n_words - (sample->n_words > 0 && skips_labels);

  return row->n_words > n_labels ? row->n_words - n_labels : 0;
}

static bool
is_title (const PltSample *sample, const PltOutline *row)
{
  if (sample->delimiter == ' ' && row->n_words > row->n_numbers + sample->n_words
      && !fits (sample, row))
    return true;

  /* R quotes the name of a lone column. */
  return row->n_used == 1 && row->n_words == 1 && sample->width > 1
         && !(is_one_short (sample, row) && *row->record.start == '"');
}

/* Whether the numbers count up, as 1, 2, 3 and years do, or are many and in order, as wavelengths
 * are. */
static bool
is_in_order (const PltSample *sample, const PltOutline *row)
{
  PltCells cells = { row->record.start, sample->delimiter, false };
  PltCell cell;
  size_t n_counting = 1, n_rising = 1, n_falling = 1;
  double previous = NAN, value = 0;

  while (plt_cells_next (&cells, &cell))
    if (plt_parse_any_number (cell.start, cell.end, &value))
      {
        n_counting += value == previous + 1;
        n_rising += value > previous;
        n_falling += value < previous;
        previous = value;
      }
  return (n_counting == row->n_numbers && n_counting >= MIN_COUNTING_NAMES)
         || (MAX (n_rising, n_falling) == row->n_numbers && row->n_numbers >= MIN_ORDERED_NAMES);
}

/* Whether the row's numbers look like the names of columns, as those below it do not. */
static bool
is_numbering (const PltSample *sample, size_t index)
{
  for (size_t i = index + 1; i < sample->n_records; i++)
    if (is_in_order (sample, &sample->records[i]))
      return false;
  return index + 1 < sample->n_records && is_in_order (sample, &sample->records[index]);
}

/* A TRC file has its settings above this, in rows that may be as wide as the table. */
static bool
starts_trc_header (const PltSample *sample, const PltOutline *row)
{
  return g_str_has_prefix (row->record.start, "Frame#\tTime\t") && fits (sample, row);
}

/* Returns: the row of names above the data that fits it best, or NONE. */
static size_t
find_names (const PltSample *sample)
{
  /* Of two that are alike, the second is the units; unless any title splits into cells. */
  const bool last_wins = sample->delimiter == ' ' || sample->width == 1;
  size_t best = NONE, best_rating = 0;

  for (size_t i = 0; i < sample->first_typical; i++)
    {
      const PltOutline *row = &sample->records[i];
      const size_t n_names = count_names (sample, row);
      const bool heads_index = last_wins && sample->n_words == 0 && has_empty_corner (sample, row);
      const size_t rating = fits (sample, row) ? 1 + n_names + heads_index : 1;

      if (n_names == 0 || (n_names <= row->n_numbers && !is_numbering (sample, i))
          || is_title (sample, row))
        continue;
      if (starts_trc_header (sample, row))
        return i;
      if (rating > best_rating || (rating == best_rating && last_wins))
        {
          best = i;
          best_rating = rating;
        }
    }
  return best;
}

static size_t
skip_titles (const PltSample *sample)
{
  size_t index = 0;

  while (index + 1 < sample->n_records && index < sample->first_typical
         && is_title (sample, &sample->records[index]))
    index++;
  return index;
}

/* Decides about a first row that is mostly numbers. */
static bool
judge_first_row (const PltTableLoad *load, size_t index, bool *is_header, GError **error)
{
  const PltSample *sample = &load->sample;
  const PltOutline *row = &sample->records[index];
  const bool numbering = is_numbering (sample, index);
  const bool has_next = index + 1 < sample->n_records;
  const bool bare_corner =
      has_next && has_empty_corner (sample, row) && !has_empty_corner (sample, row + 1);
  const intmax_t line = row->record.line;

  *is_header = (numbering && (row->n_words > 0 || bare_corner || is_one_short (sample, row)))
               || (bare_corner && sample->n_words > 0);
  if (!*is_header && (numbering || bare_corner || count_names (sample, row) > 0))
    return plt_refuse_input (error,
                             _ ("line %jd may be the names of the columns or the first row of "
                                "data. Say which with ⟦--header yes⟧ or ⟦--header no⟧."),
                             line);
  if (*is_header)
    plt_reading_notice (load->reading,
                        _ ("%s: the numbers on line %jd were taken for the names of the columns. "
                           "If they are data, use ⟦--header no⟧."),
                        load->table->name, line);
  else if (row->n_words > 0)
    plt_reading_notice (load->reading,
                        _ ("%s: line %jd was taken for data. If it names the columns, use "
                           "⟦--header yes⟧."),
                        load->table->name, line);
  return true;
}

/* NumPy and Cobaya write the header as a comment on the line above the data. */
static PltRow
find_commented_header (const PltTableLoad *load, PltRow body)
{
  const char *text = load->table->source->text.bytes;

  if (body.start == text || load->options.header == PLT_HEADER_NO)
    return (PltRow){ 0 };

  const char *feed = memrchr (text, '\n', body.start - 1 - text);
  const char *line = feed != NULL ? feed + 1 : text;
  if (*line != '#')
    return (PltRow){ 0 };

  const PltOutline names =
      plt_outline ((PltRow){ line + 1, body.line - 1 }, load->sample.delimiter);
  const bool matches = names.n_words == load->sample.width && names.n_used == names.n_words;

  return matches && names.n_words > 1 ? names.record : (PltRow){ 0 };
}

/* @first becomes the index of the header, or of the first row if there is none. */
static bool
find_first (const PltTableLoad *load, size_t *first, bool *is_header, GError **error)
{
  const PltSample *sample = &load->sample;

  *is_header = load->options.header != PLT_HEADER_NO;

  const size_t names = *is_header ? find_names (sample) : NONE;
  *first = names != NONE ? names : skip_titles (sample);
  if (names != NONE || load->options.header != PLT_HEADER_AUTO
      || sample->first_typical == sample->n_records)
    return true;
  if (find_commented_header (load, sample->records[*first].record).start != NULL
      && !is_numbering (sample, *first))
    {
      *is_header = false;
      return true;
    }
  return judge_first_row (load, *first, is_header, error);
}

/* Returns: the first of the rows just above the @header that span the columns as it does. */
static size_t
find_top_of_header (const PltSample *sample, size_t header)
{
  while (header > 0 && sample->delimiter != ' ')
    {
      const PltOutline *row = &sample->records[header - 1];

      if (row->n_words + row->n_numbers < 2 || 2 * row->n_used < sample->width
          || row->n_used > sample->width || (row->n_numbers > 0 && row->n_used < sample->width)
          || row->record.line + 1 != row[1].record.line)
        break;
      header--;
    }
  return header;
}

static size_t
skip_units (const PltSample *sample, size_t index)
{
  while (index < sample->first_typical && sample->first_typical < sample->n_records
         && sample->records[index].n_numbers == 0
         && count_names (sample, &sample->records[index]) > 1)
    index++;
  return index;
}

static void
set_header (PltHeaderLayout *layout, const PltSample *sample, const PltOutline *header)
{
  layout->header = header->record;
  layout->header_is_short = is_one_short (sample, header);
  layout->n_label_columns = layout->header_is_short;
  if (!fits (sample, header))
    layout->n_columns = header->n_used; /* So that the first row is reported as ragged. */
}

bool
plt_find_layout (PltTableLoad *load, GError **error)
{
  const PltSample *sample = &load->sample;
  PltHeaderLayout *layout = &load->layout;
  size_t first = 0;
  bool is_header = false;

  if (!find_first (load, &first, &is_header, error))
    return false;

  const size_t top = is_header && !starts_trc_header (sample, &sample->records[first])
                         ? find_top_of_header (sample, first)
                         : first;
  size_t body = is_header ? skip_units (sample, first + 1) : first;

  if (is_header && !load->options.is_plain && fits (sample, &sample->records[first])
      && !is_one_short (sample, &sample->records[first]))
    body = plt_skip_header_rows (sample, first, body);
  for (size_t i = 0; i < top; i++)
    plt_note_skipped_line (load, sample->records[i].record);

  layout->first_header_row = top;
  layout->n_header_rows = body - top;
  layout->n_columns = sample->width;
  if (body < sample->n_records)
    layout->body = sample->records[body].record;
  if (is_header)
    set_header (layout, sample, &sample->records[first]);
  else
    layout->header = find_commented_header (load, layout->body);
  return true;
}
