/* Chooses a workbook's sheet, and gives the table its text. */
#include "device/memory.h"
#include "io/bytes/parts.h"
#include "io/table/table-private.h"
#include "io/workbook/sheet-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEAD_ROWS 1024

/* Each search goes through the archive's index, so many would take long. */
#define MAX_SEARCHED_SHEETS 256

/* A sheet of notes may have a number or two, so a second row of them counts for more. */
#define ENOUGH_ROWS 2

static const PltSheet *
nth_sheet (const PltWorkbook *book, size_t index)
{
  return &g_array_index (book->sheets, PltSheet, index);
}

static GPtrArray *
list_names (const PltWorkbook *book)
{
  GPtrArray *names = g_ptr_array_new ();

  for (size_t i = 0; i < book->sheets->len; i++)
    g_ptr_array_add (names, nth_sheet (book, i)->name);
  return names;
}

/* A name comes before a number, since sheets may be called 2 and 2024. */
static const PltSheet *
find_sheet (const PltWorkbook *book, const char *wanted, GError **error)
{
  g_autofree char *key = g_strstrip (g_utf8_casefold (wanted, -1));
  const int64_t number = plt_xml_count (key);

  for (size_t i = 0; i < book->sheets->len; i++)
    {
      g_autofree char *name = g_utf8_casefold (nth_sheet (book, i)->name, -1);

      if (g_utf8_collate (name, key) == 0)
        return nth_sheet (book, i);
    }
  if (number >= 1 && number <= book->sheets->len)
    return nth_sheet (book, number - 1);

  g_autoptr (GPtrArray) names = list_names (book);
  g_autofree char *list = plt_list_names (names), *excerpt = plt_excerpt (wanted);
  plt_refuse_input (error,
                    _ ("there is no sheet “%s”. Give ⟦--sheet⟧ the name or the number of one of: "
                       "%s."),
                    excerpt, list);
  return NULL;
}

typedef struct
{
  uint32_t n_rows, last_row;
  bool has_cells;
} NumberSearch;

static bool
count_rows_of_numbers (const PltSheetCell *cell, void *data, GError **error)
{
  NumberSearch *search = data;

  search->has_cells = true;
  if (cell->place.row > search->last_row && plt_sheet_cell_is_number (cell))
    {
      search->n_rows++;
      search->last_row = cell->place.row;
    }
  return search->n_rows < ENOUGH_ROWS;
}

/* Returns: how likely it is that the sheet is the one meant, from 0; or -1. */
static int32_t
rate_sheet (PltWorkbook *book, const PltSheet *sheet, GError **error)
{
  NumberSearch search = { 0 };

  if (book->sheets->len == 1 || book->sheets->len > MAX_SEARCHED_SHEETS)
    return 1;
  if (!plt_sheet_visit (book, sheet, count_rows_of_numbers, &search, NULL, error))
    return -1;
  return search.n_rows > 0 ? 2 * (int32_t) search.n_rows + !sheet->is_hidden : search.has_cells;
}

static const PltSheet *
guess_sheet (PltWorkbook *book, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const PltSheet *best = NULL;
  int32_t best_rating = -1;

  for (size_t i = 0; i < book->sheets->len; i++)
    {
      const PltSheet *sheet = nth_sheet (book, i);
      const int32_t rating = rate_sheet (book, sheet, error);

      if (rating < 0)
        return NULL;
      if (rating > best_rating)
        {
          g_ptr_array_set_size (names, 0);
          best = sheet;
          best_rating = rating;
        }
      if (rating == best_rating)
        g_ptr_array_add (names, sheet->name);
    }
  if (names->len == 1 || best_rating == 0)
    return best;

  g_autofree char *list = plt_list_names (names);
  plt_refuse_input (error, _ ("%u sheets may hold the data: %s. Say which with ⟦--sheet⟧."),
                    names->len, list);
  return NULL;
}

static bool
has_more (const PltTable *table)
{
  return plt_sheet_text_has_more (table->source->state);
}

static bool
next_piece (PltTableLoad *load, GError **error)
{
  PltTableSource *source = load->table->source;

  if (!plt_sheet_text_next (source->state, source->piece_bytes ?: SIZE_MAX, &source->text, error))
    return false;
  if (!has_more (load->table))
    plt_sheet_text_note_omissions (source->state, load->table->name, load->reading);
  return true;
}

static char *
name_cell (const PltTable *table, size_t row, size_t place)
{
  return plt_sheet_text_name_cell (table->source->state, table->source->rows[row].line, place);
}

static void
free_state (void *state)
{
  plt_sheet_text_free (state);
}

static const PltTableOrigin origin = {
  .has_more = has_more,
  .next_piece = next_piece,
  .name_cell = name_cell,
  .free_state = free_state,
};

bool
plt_load_sheet_text (PltTableLoad *load, const char *path, GError **error)
{
  PltTableSource *source = load->table->source;
  const char *wanted = load->options.sheet;
  g_autoptr (PltWorkbook) book = plt_workbook_open (path, load->reading->cancellable, error);

  if (book == NULL || !plt_workbook_read_shared (book, error))
    return false;

  const PltSheet *sheet =
      wanted != NULL ? find_sheet (book, wanted, error) : guess_sheet (book, error);
  g_autoptr (GPtrArray) names = list_names (book);
  plt_note_parts ("sheet", (const char *const *) names->pdata, names->len,
                  sheet != NULL ? sheet->name : NULL);

  const PltSheetWish wish = {
    .decimal_mark = load->options.decimal == PLT_DECIMAL_COMMA ? ',' : '.',
    .max_rows = load->flags & PLT_TABLE_HEAD ? HEAD_ROWS : PLT_SHEET_MAX_ROWS,
    .spares_memory = source->piece_bytes > 0 && isfinite (plt_memory_limit (load->reading->params)),
  };
  if (sheet == NULL || (source->state = plt_sheet_text_new (book, sheet, wish, error)) == NULL)
    return false;

  g_autofree char *name = plt_excerpt (sheet->name);
  if (wanted == NULL && book->sheets->len > 1)
    plt_reading_notice (load->reading, _ ("%s: read the sheet “%s”. For another, use ⟦--sheet⟧."),
                        load->table->name, name);
  source->origin = &origin;
  load->options.delimiter = PLT_DELIMITER_TAB;

  /* A number that is stored as text must not change how the true numbers are read. */
  load->has_only_points =
      load->options.decimal == PLT_DECIMAL_AUTO && plt_sheet_text_has_fractions (source->state);
  return next_piece (load, error);
}
