#include "io/table/sample.h"

#include "io/bytes/parse-number.h"

PltOutline
plt_outline (PltRow record, char delimiter)
{
  PltOutline outline = { .record = record };
  PltCells cells = { record.start, delimiter, false };
  PltCell cell;
  double unused = 0;

  while (plt_cells_next (&cells, &cell))
    {
      outline.n_cells++;
      if (!plt_cell_is_empty (cell))
        outline.n_used = outline.n_cells;
      if (plt_parse_any_number (cell.start, cell.end, &unused))
        outline.n_numbers++;
      else if (!plt_means_missing (cell.start, cell.end))
        outline.n_words++;
    }
  return outline;
}

/* Titles have no say, lest they outvote a short table. */
static size_t
count_as_long (const PltSample *sample, const PltOutline *model)
{
  size_t count = 0;

  for (size_t i = 0; i < sample->n_records; i++)
    {
      const PltOutline *row = &sample->records[i];

      if (row->n_cells == model->n_cells)
        count += row->n_numbers > 0 ? 2 : row->n_used > 1;
    }
  return count;
}

static void
find_usual_length (PltSample *sample)
{
  size_t best_count = 0;

  for (size_t i = 0; i < sample->n_records; i++)
    {
      const PltOutline *row = &sample->records[i];
      const size_t count = count_as_long (sample, row);

      if (count > best_count || (count == best_count && row->n_cells > sample->n_cells))
        {
          best_count = count;
          sample->n_cells = row->n_cells;
        }
    }
  for (size_t i = 0; i < sample->n_records; i++)
    if (sample->records[i].n_cells == sample->n_cells)
      sample->width = MAX (sample->width, sample->records[i].n_used);
}

/* Cells in use are what counts, since a spreadsheet pads a note such as "Samples,12" to the full
 * length. */
static size_t
count_alike (const PltSample *sample, const PltOutline *model)
{
  size_t count = 0;

  for (size_t i = 0; i < sample->n_records; i++)
    {
      const PltOutline *row = &sample->records[i];

      count += row->n_words == model->n_words && row->n_used == model->n_used && row->n_numbers > 0;
    }
  return model->n_numbers > 0 && model->n_cells >= sample->width ? count * model->n_used : 0;
}

static void
find_typical_row (PltSample *sample)
{
  size_t best_count = 0;

  sample->first_typical = sample->n_records;
  for (size_t i = 0; i < sample->n_records; i++)
    {
      const PltOutline *row = &sample->records[i];
      const size_t count = count_alike (sample, row);

      if (count > best_count
          || (count == best_count && row->n_words < sample->n_words && count > 0))
        {
          best_count = count;
          sample->n_words = row->n_words;
          sample->first_typical = i;
        }
    }
}

void
plt_sample_take (PltSample *sample, const char *text, char delimiter)
{
  PltRow next = { text, 1 };

  *sample = (PltSample){ .delimiter = delimiter };
  while (sample->n_records < PLT_SAMPLE_RECORDS && *next.start != '\0')
    {
      const PltRow record = next;

      if (plt_row_advance (&next, delimiter) == PLT_RECORD_CELLS)
        sample->records[sample->n_records++] = plt_outline (record, delimiter);
    }
  find_usual_length (sample);
  find_typical_row (sample);
}
