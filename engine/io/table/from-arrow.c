/* Fills a table from typed columns, whose numbers are never text unless a cell is asked for. */
#include "base/format.h"
#include "device/memory.h"
#include "io/arrow/rows.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEAD_ROWS 1024

/* As many bytes of numbers as a piece of text of that size can give. */
#define NUMBERS_PER_PIECE_BYTE 4

/* A piece runs on to the end of its row group if that fits this often into the memory. */
#define GROUPS_IN_MEMORY 8

typedef struct
{
  PltArrowRows *rows;
  PltArrowBlock block; /* Its numbers have gone to the table. */
  bool is_head;
  GStringChunk *spelt; /* The numbers that were asked for as text. */
  GMutex spelling;
} State;

static bool
has_more (const PltTable *table)
{
  const State *state = table->source->state;

  return !state->is_head && plt_arrow_rows_count_rest (state->rows) > 0;
}

/* A float32 label reads 400.1, and not 400.100006103516. */
static PltNumberText
spell_number (double value)
{
  static const char *const formats[] = { "%.6g", "%.7g", "%.8g", "%.9g" };
  const bool may_be_single = value != floor (value) && (double) (float) value == value;
  PltNumberText number;

  for (size_t i = 0; i < G_N_ELEMENTS (formats) && may_be_single; i++)
    {
      g_ascii_formatd (number.text, sizeof number.text, formats[i], value);
      if ((float) g_ascii_strtod (number.text, NULL) == (float) value)
        return number;
    }
  return plt_format_exact (value);
}

static PltCell
cell_at (const PltTable *table, size_t row, size_t place)
{
  State *state = table->source->state;
  const PltArrowBlock *block = &state->block;
  const double *numbers = table->source->numbers;
  const char *text = block->columns[place].texts != NULL ? block->columns[place].texts[row] : NULL;

  if (text == NULL && numbers != NULL)
    {
      const double value = numbers[place * block->n_rows + row];

      g_mutex_lock (&state->spelling);
      if (!isnan (value) || block->n_nulls[place] == 0)
        text = g_string_chunk_insert_const (state->spelt, spell_number (value).text);
      g_mutex_unlock (&state->spelling);
    }
  text = text ?: "";
  return (PltCell){ text, text + strlen (text), false };
}

static char *
name_cell (const PltTable *table, size_t row, size_t place)
{
  const State *state = table->source->state;
  g_autofree char *name = plt_arrow_rows_name_row (state->rows, table->source->rows[row].line - 1);

  return g_strdup_printf (_ ("%s, column %zu"), name, place + 1);
}

static size_t
count_rows_to_read (const PltTableLoad *load)
{
  const PltTableSource *source = load->table->source;
  const State *state = source->state;
  const size_t row_bytes = plt_arrow_rows_layout (state->rows)->names->len * sizeof (double);
  const size_t n_left = plt_arrow_rows_count_rest (state->rows);
  const size_t n_in_group = plt_arrow_rows_count_in_group (state->rows);

  if (state->is_head || source->piece_bytes == 0)
    return state->is_head ? MIN (n_left, HEAD_ROWS) : n_left;

  const bool fits_group = (double) n_in_group * (double) row_bytes
                          <= plt_memory_on_host (load->reading->params) / GROUPS_IN_MEMORY;
  const size_t n_in_piece = source->piece_bytes / row_bytes * NUMBERS_PER_PIECE_BYTE;
  const size_t n_least = MAX (PLT_MIN_PIECE_LINES, n_in_piece / NUMBERS_PER_PIECE_BYTE);

  return MIN (n_left, fits_group && n_in_group >= n_least ? n_in_group : MAX (n_least, n_in_piece));
}

static bool
next_piece (PltTableLoad *load, GError **error)
{
  PltTable *table = load->table;
  PltTableSource *source = table->source;
  State *state = source->state;
  PltArrowBlock *block = &state->block;
  const size_t n_rows = count_rows_to_read (load);

  g_clear_pointer (&source->numbers, g_free);
  g_clear_pointer (&source->rows, g_free);
  g_string_chunk_clear (state->spelt);
  plt_arrow_block_clear (block);
  if (!plt_arrow_rows_read (state->rows, n_rows, source->notation, load->reading, block, error)
      || (source->rows = plt_input_realloc (NULL, n_rows, sizeof (PltRow), error)) == NULL)
    return false;

  source->numbers = g_steal_pointer (&block->numbers);
  table->n_rows = n_rows;
  for (size_t row = 0; row < n_rows; row++)
    source->rows[row] = (PltRow){ "\n", ++source->n_lines };
  for (size_t i = 0; i < table->n_columns; i++)
    {
      table->columns[i].numbers = source->numbers + i * n_rows;
      table->columns[i].n_missing = block->n_nulls[i] + block->columns[i].n_missing;
      table->columns[i].n_words = block->columns[i].n_words;
    }
  return true;
}

static void
free_state (void *data)
{
  State *state = data;

  plt_arrow_block_clear (&state->block);
  plt_arrow_rows_free (state->rows);
  g_string_chunk_free (state->spelt);
  g_mutex_clear (&state->spelling);
  g_free (state);
}

static const PltTableOrigin origin = {
  .has_more = has_more,
  .next_piece = next_piece,
  .cell = cell_at,
  .name_cell = name_cell,
  .free_state = free_state,
};

static void
make_columns (PltTableLoad *load, const PltArrowLayout *layout)
{
  PltTable *table = load->table;
  g_autofree char *left_out = plt_list_names (layout->left_out);

  table->has_header = true;
  table->n_columns = load->layout.n_columns = layout->names->len;
  table->n_label_columns = layout->n_label_columns;
  table->columns = g_new0 (PltColumn, table->n_columns);
  table->source->cell_indices = g_new (size_t, table->n_columns);
  for (size_t i = 0; i < table->n_columns; i++)
    {
      table->columns[i].name = g_strdup (layout->names->pdata[i]);
      table->source->cell_indices[i] = i;
    }
  if (layout->left_out->len > 0)
    plt_reading_notice (load->reading, _ ("%s: left out what holds neither numbers nor words: %s."),
                        table->name, left_out);
}

bool
plt_load_arrow (PltTableLoad *load, const char *path, GError **error)
{
  PltTableSource *source = load->table->source;
  PltArrowRows *rows = plt_arrow_rows_open (path, load->reading->cancellable, error);

  if (rows == NULL)
    return false;

  State *state = source->state = g_new (State, 1);
  *state = (State){ .rows = rows,
                    .is_head = load->flags & PLT_TABLE_HEAD,
                    .spelt = g_string_chunk_new (4096) };
  g_mutex_init (&state->spelling);
  source->origin = &origin;
  source->text.bytes = g_strdup ("");
  source->delimiter = '\t';
  source->notation = (PltNotation){ load->options.decimal == PLT_DECIMAL_COMMA ? ',' : '.',
                                    load->options.decimal != PLT_DECIMAL_AUTO };
  make_columns (load, plt_arrow_rows_layout (rows));
  return load->table->n_columns == 0 || plt_arrow_rows_count_rest (rows) == 0
         || next_piece (load, error);
}
