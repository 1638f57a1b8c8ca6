/* Tells the delimiter and the decimal mark from the content; a file's extension says nothing. */
#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>

#define ENOUGH_VOTES 100

/* In order of preference: the less likely a character is in text, the earlier. */
static const struct
{
  PltDelimiterChoice choice;
  char character;
} delimiters[] = {
  { PLT_DELIMITER_TAB, '\t' }, { PLT_DELIMITER_SEMICOLON, ';' }, { PLT_DELIMITER_COMMA, ',' },
  { PLT_DELIMITER_BAR, '|' },  { PLT_DELIMITER_SPACE, ' ' },
};

static bool
has_fitting_header (const PltSample *sample)
{
  for (size_t i = 0; i < sample->first_typical; i++)
    if (sample->records[i].n_used > 1 && sample->records[i].n_used == sample->width)
      return true;
  return false;
}

/* The right delimiter gives rows of one length, cells that are numbers, and a header to match. */
static double
rate (const PltSample *sample)
{
  double n_regular = 0, n_numbers = 0, n_filled = 0;

  if (sample->n_cells < 2)
    return 0;
  for (size_t i = 0; i < sample->n_records; i++)
    {
      const PltOutline *row = &sample->records[i];

      n_regular += row->n_cells >= sample->width && row->n_used <= sample->width;
      n_numbers += (double) row->n_numbers;
      n_filled += (double) (row->n_numbers + row->n_words);
    }
  return n_regular / (double) sample->n_records + n_numbers / MAX (n_filled, 1)
         + (n_numbers > 0 ? 2 : 0) + has_fitting_header (sample);
}

/* Whether the rows read as one column of numbers with commas in them. */
static bool
may_be_one_column (const PltSample *sample)
{
  for (size_t i = sample->first_typical; i < sample->n_records; i++)
    if (plt_outline (sample->records[i].record, ';').n_words > 0)
      return false;
  return sample->delimiter == ',' && sample->first_typical < sample->n_records
         && !has_fitting_header (sample);
}

/* Labels have spaces in them, so spaces may beat only commas, which may be decimal ones, and tabs
 * that leave two numbers in one cell, as MontePython's do. */
static bool
may_replace (const PltSample *sample, const PltSample *best)
{
  return sample->delimiter != ' ' || best->first_typical == best->n_records
         || best->delimiter == ',' || (best->n_words > 0 && sample->n_words == 0);
}

static void
take_best_sample (PltSample *best, const PltText *text)
{
  PltSample sample;
  double best_rating = 0;

  plt_sample_take (best, text->bytes, ';'); /* Harmless if there is only one column. */
  for (size_t i = 0; i < G_N_ELEMENTS (delimiters); i++)
    {
      plt_sample_take (&sample, text->bytes, delimiters[i].character);
      if (rate (&sample) > best_rating && (best_rating == 0 || may_replace (&sample, best)))
        {
          best_rating = rate (&sample);
          *best = sample;
        }
    }
}

static bool
detect_delimiter (PltTableLoad *load, GError **error)
{
  const PltText *text = &load->table->source->text;
  PltSample *sample = &load->sample;

  take_best_sample (sample, text);
  if (!may_be_one_column (sample))
    return true;
  if (load->options.decimal == PLT_DECIMAL_COMMA)
    plt_sample_take (sample, text->bytes, ';');
  else if (sample->records[0].n_cells == 1 && sample->width == 2
           && load->options.decimal == PLT_DECIMAL_AUTO)
    return plt_refuse_input (error,
                             _ ("line %jd may hold two numbers, or one with a decimal comma. Say "
                                "which with ⟦--delimiter comma⟧ or ⟦--decimal comma⟧."),
                             (intmax_t) sample->records[sample->first_typical].record.line);
  return true;
}

bool
plt_choose_delimiter (PltTableLoad *load, GError **error)
{
  PltTableSource *source = load->table->source;

  for (size_t i = 0; i < G_N_ELEMENTS (delimiters); i++)
    if (load->options.delimiter == delimiters[i].choice)
      plt_sample_take (&load->sample, source->text.bytes, delimiters[i].character);
  if (load->sample.delimiter == '\0' && !detect_delimiter (load, error))
    return false;
  source->delimiter = load->sample.delimiter;
  return true;
}

typedef struct
{
  size_t for_point, for_comma;
  PltCell doubtful; /* The first that reads both ways, such as 1,234. One with a comma wins. */
  size_t doubtful_row, doubtful_column;
} Votes;

static bool
contains (PltCell cell, char c)
{
  return cell.start != NULL && memchr (cell.start, c, cell.end - cell.start) != NULL;
}

static void
vote (Votes *votes, PltCell cell, size_t row, size_t column)
{
  double unused = 0;

  if (!contains (cell, '.') && !contains (cell, ','))
    return;

  const bool point = plt_parse_number (cell.start, cell.end, (PltNotation){ '.', true }, &unused);
  const bool comma = plt_parse_number (cell.start, cell.end, (PltNotation){ ',', true }, &unused);

  votes->for_point += point && !comma;
  votes->for_comma += comma && !point;
  if (point && comma
      && (votes->doubtful.start == NULL
          || (contains (cell, ',') && !contains (votes->doubtful, ','))))
    {
      votes->doubtful = cell;
      votes->doubtful_row = row;
      votes->doubtful_column = column;
    }
}

/* The first fraction may come late, so this goes on until it has seen enough of them. */
static Votes
count_votes (const PltTableLoad *load, size_t n_rows)
{
  const PltTable *table = load->table;
  Votes votes = { 0 };

  for (size_t row = 0; row < n_rows && votes.for_point + votes.for_comma < ENOUGH_VOTES
                       && !g_cancellable_is_cancelled (load->reading->cancellable);
       row++)
    {
      PltCells cells = { table->source->rows[row].start, table->source->delimiter, false };
      PltCell cell;

      for (size_t column = 0; plt_cells_next (&cells, &cell); column++)
        if (column >= load->layout.n_label_columns)
          vote (&votes, cell, row, column);
    }
  return votes;
}

/* Spares most files a vote, which could take in every cell. */
static bool
may_have_decimal_commas (const PltTableLoad *load)
{
  const PltTableSource *source = load->table->source;

  if (source->delimiter == ',')
    return strchr (source->rows[0].start, '"') != NULL;
  if (source->delimiter == ';' || strchr (source->rows[0].start, ',') != NULL)
    return true;

  const Votes first = count_votes (load, MIN (load->table->n_rows, PLT_SAMPLE_RECORDS));
  return first.for_point == 0 && (first.for_comma > 0 || first.doubtful.start != NULL);
}

/* Counts with their thousands marked look like 887 and 1.728, whereas a column that is written to
 * three decimals has them in every cell. */
static bool
has_bare_digits (const PltTable *table, size_t place)
{
  for (size_t row = 0; row < table->n_rows; row++)
    {
      const PltCell cell =
          plt_cell_at (table->source->rows[row].start, table->source->delimiter, place);

      if (!plt_cell_is_empty (cell) && cell.start + strspn (cell.start, "-0123456789") == cell.end)
        return true;
    }
  return false;
}

/* With only numbers such as 1,234 to go by, custom decides: semicolons go with decimal commas, and
 * other delimiters with points. Numbers that go against the custom are in doubt, and so are those
 * that look like counts, unless a comma or a semicolon tells where the file comes from. */
static bool
follow_custom (PltTableLoad *load, const Votes *votes, GError **error)
{
  PltTableSource *source = load->table->source;

  source->notation.decimal_mark = source->delimiter == ';' ? ',' : '.';
  if (votes->doubtful.start == NULL)
    return true;
  if (contains (votes->doubtful, source->notation.decimal_mark)
      && (strchr (",;", source->delimiter) != NULL
          || !has_bare_digits (load->table, votes->doubtful_column)))
    return true;

  g_autofree char *text = plt_cell_text (votes->doubtful);
  return plt_refuse_input (error,
                           _ ("line %jd: “%s” may have a decimal mark or a thousands separator. "
                              "Name the decimal mark with ⟦--decimal point⟧ or ⟦--decimal comma⟧."),
                           (intmax_t) source->rows[votes->doubtful_row].line, text);
}

bool
plt_choose_notation (PltTableLoad *load, GError **error)
{
  PltTableSource *source = load->table->source;

  source->notation = (PltNotation){ load->options.decimal == PLT_DECIMAL_COMMA ? ',' : '.', true };
  if (load->options.decimal != PLT_DECIMAL_AUTO || !may_have_decimal_commas (load))
    return true;

  const Votes votes = count_votes (load, load->table->n_rows);
  if (votes.for_point + votes.for_comma == 0)
    return follow_custom (load, &votes, error);

  /* In a file that mixes the two, the rarer mark makes a word, which the job will point out. */
  source->notation.decimal_mark = votes.for_comma > votes.for_point ? ',' : '.';
  source->notation.marks_thousands = votes.for_comma == 0 || votes.for_point == 0;
  return true;
}
