/* The paragraphs, facts and tables of a document. */
#include "plot/document-private.h"

#include "plot/text.h"

#define NAME_WIDTH 110.0
#define ROW_PADDING 2.0
#define COLUMN_GAP 9.0
#define GUTTER 24.0 /* Between columns of facts, and between key numbers. */
#define WIDEST_TABLE_GAP 30.0
#define MOST_LINES 45 /* Of a paragraph, which stays on one page. */
#define DARK_RULE 0.7

void
plt_document_add_paragraph (PltDocument *document, PltParagraphStyle kind, const char *text)
{
  const PltTheme *theme = document->canvas->theme;
  const bool is_strong = kind == PLT_PARAGRAPH_STRONG;
  const PltTextStyle style = { .scale = is_strong ? 1.3 : 1,
                               .max_width = PLT_TEXT_WIDTH,
                               .max_lines = MOST_LINES };

  if (text != NULL)
    plt_block_add_text (plt_document_add_block (document, is_strong ? 12 : 4), document->canvas,
                        text, (PltXY){ 0, 0 }, style,
                        kind == PLT_PARAGRAPH_SMALL_PRINT ? theme->small_print : theme->text);
}

/* A page may end within a list, but should leave neither end of it alone. */
static PltBlock *
add_row (PltDocument *document, size_t row, size_t n_rows)
{
  PltBlock *block = plt_document_add_block (document, 0);

  if (row + 1 < n_rows)
    block->fit.break_cost = row < 2 || row + 3 >= n_rows ? PLT_BREAK_NEVER : PLT_BREAK_RELUCTANTLY;
  return block;
}

/* Puts a name and its value between @left and @right. */
static void
put_fact (PltBlock *block, PltCanvas *canvas, const char *const fact[2], PltRange between,
          double name_width)
{
  const PltTextStyle name = { .max_width = name_width - COLUMN_GAP, .max_lines = 3 };
  const PltTextStyle value = { .max_width = plt_range_length (between) - name_width,
                               .max_lines = MOST_LINES };

  plt_block_add_text (block, canvas, fact[0], (PltXY){ between.low, ROW_PADDING }, name,
                      canvas->theme->small_print);
  plt_block_add_text (block, canvas, fact[1], (PltXY){ between.low + name_width, ROW_PADDING },
                      value, canvas->theme->text);
  plt_block_add_rule (block, between.low, between.high, canvas->theme->grid_opacity);
}

void
plt_document_add_fact (PltDocument *document, const char *name, const char *text)
{
  if (text == NULL)
    return;

  PltBlock *block = plt_document_add_block (document, 0);
  put_fact (block, document->canvas, (const char *[]){ name, text },
            (PltRange){ 0, PLT_TEXT_WIDTH }, NAME_WIDTH);
  plt_block_pad (block, ROW_PADDING);
  block->fit.break_cost = 3 * PLT_BREAK_RELUCTANTLY;
}

void
plt_document_add_brief_facts (PltDocument *document, const GPtrArray *facts)
{
  const size_t n_facts = facts->len / 2, n_rows = (n_facts + 1) / 2;
  const double width = (PLT_TEXT_WIDTH - GUTTER) / 2;

  for (size_t row = 0; row < n_rows; row++)
    {
      PltBlock *block = add_row (document, row, n_rows);

      for (size_t i = row; i < n_facts; i += n_rows)
        {
          const double left = i == row ? 0 : width + GUTTER;

          put_fact (block, document->canvas, (const char *const *) facts->pdata + 2 * i,
                    (PltRange){ left, left + width }, 0.62 * width);
        }
      plt_block_pad (block, ROW_PADDING);
    }
}

void
plt_document_add_key_numbers (PltDocument *document, const GPtrArray *facts)
{
  const PltTextStyle name_style = { .max_width = PLT_TEXT_WIDTH };
  const PltTextStyle value_style = { .scale = 1.6, .bold = true, .max_width = PLT_TEXT_WIDTH };
  PltCanvas *canvas = document->canvas;
  PltBlock *block = NULL;
  double x = 0;

  for (guint i = 0; i + 1 < facts->len; i += 2)
    {
      const char *name = facts->pdata[i], *value = facts->pdata[i + 1];
      const double width = fmax (plt_canvas_measure (canvas, name, name_style).x,
                                 plt_canvas_measure (canvas, value, value_style).x);

      if (block == NULL || x + width > PLT_TEXT_WIDTH)
        {
          block = plt_document_add_block (document, 12);
          block->fit.break_cost = PLT_BREAK_NEVER;
          x = 0;
        }

      const double y = plt_block_add_text (block, canvas, name, (PltXY){ x, 0 }, name_style,
                                           canvas->theme->small_print);
      plt_block_add_text (block, canvas, value, (PltXY){ x, y + 1 }, value_style,
                          canvas->theme->text);
      x += width + GUTTER;
    }
  if (block == NULL)
    return;
  plt_block_pad (block, 8);
  plt_block_add_rule (block, 0, PLT_TEXT_WIDTH, canvas->theme->grid_opacity);
}

typedef struct
{
  const PltTableSpec *spec;
  double scale; /* Of the text. */
  double gap;
  double *widths;
} Table;

static bool
is_bold (const PltTableSpec *spec, size_t row)
{
  return row == 0 || spec->styles[row] == PLT_TABLE_ROW_CHOSEN;
}

/* Numbers are never cut: where the table is too wide, its text wraps, and then all of it shrinks.
 */
static void
size_columns (PltCanvas *canvas, Table *table)
{
  const PltTableSpec *spec = table->spec;
  const double n_gaps = (double) (spec->n_columns - 1);
  const double widest_text = PLT_TEXT_WIDTH / MIN ((double) spec->n_columns / 2, 4);
  double total = 0;

  for (size_t i = 0; i < spec->n_rows * spec->n_columns; i++)
    {
      const size_t column = i % spec->n_columns;
      const PltTextStyle style = { .bold = is_bold (spec, i / spec->n_columns),
                                   .max_width = spec->is_number[column] ? 0 : widest_text };
      g_autofree char *cell = plt_copy_text (spec->cells[i]);

      table->widths[column] =
          fmax (table->widths[column], plt_canvas_measure (canvas, cell, style).x + 1);
    }
  for (size_t column = 0; column < spec->n_columns; column++)
    total += table->widths[column];
  table->scale = MIN (PLT_TEXT_WIDTH / (total + COLUMN_GAP * n_gaps), 1);
  table->gap = MIN ((PLT_TEXT_WIDTH - table->scale * total) / MAX (n_gaps, 1), WIDEST_TABLE_GAP);
  for (size_t column = 0; column < spec->n_columns; column++)
    table->widths[column] *= table->scale;
}

static void
put_cells (PltBlock *block, PltCanvas *canvas, const Table *table, size_t row)
{
  const PltTableSpec *spec = table->spec;
  const PltTheme *theme = canvas->theme;
  double x = 0;

  for (size_t column = 0; column < spec->n_columns; column++)
    {
      const double width = table->widths[column];
      const bool is_number = spec->is_number[column];
      const PltTextStyle style = { .scale = table->scale,
                                   .bold = is_bold (spec, row),
                                   .max_width = is_number ? 0 : width,
                                   .max_lines = 4,
                                   .anchor = { is_number, 0 } };

      plt_block_add_text (block, canvas, spec->cells[row * spec->n_columns + column],
                          (PltXY){ is_number ? x + width : x, ROW_PADDING }, style,
                          spec->styles[row] == PLT_TABLE_ROW_FLAGGED && !is_number ? theme->alert
                                                                                   : theme->text);
      x += width + table->gap;
    }
  plt_block_pad (block, ROW_PADDING);
  plt_block_add_rule (block, 0, x - table->gap, row == 0 ? DARK_RULE : theme->grid_opacity);
}

void
plt_document_add_table (PltDocument *document, const PltTableSpec *spec)
{
  g_autofree double *widths = g_new0 (double, spec->n_columns);
  Table table = { .spec = spec, .widths = widths };
  const PltBlock *header = NULL;

  if (spec->n_rows < 2)
    return;
  size_columns (document->canvas, &table);
  for (size_t row = 0; row < spec->n_rows; row++)
    {
      PltBlock *block = add_row (document, row, spec->n_rows);

      put_cells (block, document->canvas, &table, row);
      block->header = header;
      header = row == 0 ? block : header;
    }
}
