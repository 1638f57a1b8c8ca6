#include "plot/document.h"

#include "plot/draw.h"
#include "plot/export-private.h"
#include "plot/text.h"

#include <cairo-pdf.h>

/* In points. */
#define PAGE_WIDTH (210 * PLT_POINTS_PER_MM)
#define PAGE_HEIGHT (297 * PLT_POINTS_PER_MM)
#define TEXT_WIDTH (PLT_TWO_COLUMNS_MM * PLT_POINTS_PER_MM)
#define LEFT ((PAGE_WIDTH - TEXT_WIDTH) / 2)
#define TOP 48.0
#define BOTTOM (PAGE_HEIGHT - 56)
#define HEADING_HEIGHT 36.0
#define NAME_WIDTH 150.0
#define ROW_PADDING 2.0
#define COLUMN_GAP 9.0
#define FIGURE_GAP 14.0

#define FLATTEST 0.75
#define MOST_LINES 45 /* Of a paragraph, which stays on one page. */

struct PltDocument
{
  char *path, *title;
  PltDraft *draft;
  cairo_surface_t *surface;
  PltCanvas *canvas;
  int32_t page;
  double y;
  char *heading; /* Waits for its first content. */
};

/* Returns: the height of @text, which is written only if @colour is not NULL. */
static double
put_text (PltDocument *document, const char *text, double x, PltTextStyle style,
          const uint32_t *colour)
{
  g_autofree char *valid = plt_copy_text (text);

  if (colour != NULL)
    {
      plt_canvas_set_colour (document->canvas, *colour, 1);
      plt_canvas_write (document->canvas, valid, (PltXY){ x, document->y }, style);
    }
  return plt_canvas_measure (document->canvas, valid, style).y;
}

static void
draw_rule (PltDocument *document, double opacity)
{
  plt_canvas_set_colour (document->canvas, document->canvas->theme->text, opacity);
  plt_canvas_rule (document->canvas, (PltXY){ LEFT, document->y },
                   (PltXY){ LEFT + TEXT_WIDTH, document->y });
}

static void
end_page (PltDocument *document)
{
  const uint32_t *grey = &document->canvas->theme->small_print;
  g_autofree char *number = g_strdup_printf ("%d", document->page);

  document->y = BOTTOM + 18;
  put_text (document, document->title, LEFT, (PltTextStyle){ .max_width = 0.9 * TEXT_WIDTH }, grey);
  put_text (document, number, LEFT + TEXT_WIDTH, (PltTextStyle){ .anchor = { 1, 0 } }, grey);
  cairo_show_page (document->canvas->cr);
  document->page++;
  document->y = TOP;
}

static void
write_heading (PltDocument *document)
{
  g_autofree char *heading = g_steal_pointer (&document->heading);
  const PltTextStyle style = { .scale = 1.4, .bold = true, .max_width = TEXT_WIDTH };

  document->y += document->y > TOP ? 14 : 0;

  g_autofree char *target =
      g_strdup_printf ("page=%d pos=[0 %d]", document->page, (int32_t) document->y);
  cairo_pdf_surface_add_outline (document->surface, CAIRO_PDF_OUTLINE_ROOT, heading, target, 0);
  document->y += put_text (document, heading, LEFT, style, &document->canvas->theme->text) + 6;
}

/* Turns the page unless @height fits. Returns: whether it did. */
static bool
make_room (PltDocument *document, double height)
{
  const bool turns =
      document->y > TOP
      && document->y + height + (document->heading != NULL ? HEADING_HEIGHT : 0) > BOTTOM;

  if (turns)
    end_page (document);
  if (document->heading != NULL)
    write_heading (document);
  return turns;
}

PltDocument *
plt_document_new (const char *path, const char *title, GError **error)
{
  const PltTextStyle style = {
    .scale = 2.1, .bold = true, .max_width = TEXT_WIDTH, .max_lines = 3
  };
  PltDraft *draft = plt_drawing_draft_new (path, PLT_EXPORT_PDF, error);

  if (draft == NULL)
    return NULL;

  PltDocument *document = g_new (PltDocument, 1);
  *document = (PltDocument){ g_strdup (path), plt_copy_text (title),
                             draft,           .canvas = plt_canvas_new_for_paper (),
                             .page = 1,       .y = TOP };
  document->surface =
      plt_pdf_surface_new (draft, document->title, (PltXY){ PAGE_WIDTH, PAGE_HEIGHT });
  document->canvas->cr = cairo_create (document->surface);
  document->y += put_text (document, title, LEFT, style, &document->canvas->theme->text) + 4;
  return document;
}

void
plt_document_free (PltDocument *document)
{
  g_clear_pointer (&document->canvas->cr, cairo_destroy);
  g_clear_pointer (&document->surface, cairo_surface_destroy);
  plt_canvas_free (document->canvas);
  plt_draft_free (document->draft);
  g_free (document->heading);
  g_free (document->title);
  g_free (document->path);
  g_free (document);
}

void
plt_document_add_heading (PltDocument *document, const char *text)
{
  g_free (document->heading);
  document->heading = plt_copy_text (text);
}

void
plt_document_add_paragraph (PltDocument *document, PltParagraphStyle kind, const char *text)
{
  const PltTheme *theme = document->canvas->theme;
  const bool is_strong = kind == PLT_PARAGRAPH_STRONG;
  const PltTextStyle style = { .scale = is_strong ? 1.25 : 1,
                               .max_width = TEXT_WIDTH,
                               .max_lines = MOST_LINES };
  const double space = is_strong ? 8 : 3;

  if (text == NULL)
    return;
  make_room (document, space + put_text (document, text, LEFT, style, NULL));
  document->y += space;
  document->y +=
      space
      + put_text (document, text, LEFT, style,
                  kind == PLT_PARAGRAPH_SMALL_PRINT ? &theme->small_print : &theme->text);
}

void
plt_document_add_fact (PltDocument *document, const char *name, const char *text)
{
  const PltTheme *theme = document->canvas->theme;
  const PltTextStyle left = { .max_width = NAME_WIDTH - COLUMN_GAP, .max_lines = 3 };
  const PltTextStyle right = { .max_width = TEXT_WIDTH - NAME_WIDTH, .max_lines = MOST_LINES };

  if (text == NULL)
    return;

  const double height =
      fmax (put_text (document, name, 0, left, NULL), put_text (document, text, 0, right, NULL));
  make_room (document, height + 2 * ROW_PADDING);
  document->y += ROW_PADDING;
  put_text (document, name, LEFT, left, &theme->small_print);
  put_text (document, text, LEFT + NAME_WIDTH, right, &theme->text);
  document->y += height + ROW_PADDING;
  draw_rule (document, theme->grid_opacity);
}

typedef struct
{
  const PltTableSpec *spec;
  double scale; /* Of the text. */
  double *widths;
} Table;

/* Numbers are never cut: where the table is too wide, its text wraps, and then all of it shrinks.
 */
static void
size_columns (PltDocument *document, Table *table)
{
  const PltTableSpec *spec = table->spec;
  const double room = TEXT_WIDTH - COLUMN_GAP * (double) (spec->n_columns - 1);
  double total = 0;

  for (size_t i = 0; i < spec->n_rows * spec->n_columns; i++)
    {
      const size_t column = i % spec->n_columns;
      const PltTextStyle style = { .bold = i < spec->n_columns,
                                   .max_width = spec->is_number[column] ? 0 : TEXT_WIDTH / 5 };
      g_autofree char *cell = plt_copy_text (spec->cells[i]);

      table->widths[column] =
          fmax (table->widths[column], plt_canvas_measure (document->canvas, cell, style).x + 1);
    }
  for (size_t column = 0; column < spec->n_columns; column++)
    total += table->widths[column];
  table->scale = MIN (room / total, 1);
  for (size_t column = 0; column < spec->n_columns; column++)
    table->widths[column] *= room / total;
}

/* Returns: the height of the row, which is written only if @colour is not NULL. */
static double
put_cells (PltDocument *document, const Table *table, size_t row, const uint32_t *colour)
{
  const PltTableSpec *spec = table->spec;
  double x = LEFT, height = 0;

  for (size_t column = 0; column < spec->n_columns; column++)
    {
      const double width = table->widths[column];
      const bool is_number = spec->is_number[column];
      const PltTextStyle style = { .scale = table->scale,
                                   .bold = row == 0,
                                   .max_width = is_number ? 0 : width,
                                   .max_lines = 4,
                                   .anchor = { is_number, 0 } };

      height = fmax (height, put_text (document, spec->cells[row * spec->n_columns + column],
                                       is_number ? x + width : x, style, colour));
      x += width + COLUMN_GAP;
    }
  return height;
}

static void
write_row (PltDocument *document, const Table *table, size_t row)
{
  const PltTheme *theme = document->canvas->theme;

  document->y += ROW_PADDING;
  document->y += ROW_PADDING
                 + put_cells (document, table, row,
                              table->spec->is_flagged[row] ? &theme->alert : &theme->text);
  draw_rule (document, row == 0 ? 0.7 : theme->grid_opacity);
}

void
plt_document_add_table (PltDocument *document, const PltTableSpec *spec)
{
  g_autofree double *widths = g_new0 (double, spec->n_columns);
  Table table = { spec, 1, widths };

  size_columns (document, &table);
  for (size_t row = 1; row < spec->n_rows; row++)
    {
      const double height = put_cells (document, &table, row, NULL) + 2 * ROW_PADDING;

      if (make_room (document, row == 1 ? 3 * height : height) || row == 1)
        write_row (document, &table, 0);
      write_row (document, &table, row);
    }
}

void
plt_document_add_figure (PltDocument *document, const PltFigure *figure)
{
  const double tallest = BOTTOM - TOP - HEADING_HEIGHT;
  PltCanvas *canvas = document->canvas;
  g_autoptr (PltViewState) state = plt_view_state_new ();
  g_autoptr (PltLayout) layout = plt_layout_new (figure, state, canvas, TEXT_WIDTH, 0);
  const double left_over =
      BOTTOM - document->y - (document->heading != NULL ? HEADING_HEIGHT : 0) - 1;

  /* A slightly flatter figure is better than a page left half empty. */
  if (layout->height > left_over && left_over > FLATTEST * layout->height)
    {
      plt_layout_free (layout);
      layout = plt_layout_new (figure, state, canvas, TEXT_WIDTH, left_over);
    }

  const double scale = MIN (tallest / layout->height, 1);
  make_room (document, scale * layout->height);
  cairo_save (canvas->cr);
  cairo_translate (canvas->cr, LEFT - scale * layout->content.left, document->y);
  cairo_scale (canvas->cr, scale, scale);
  plt_layout_draw (layout, canvas);
  cairo_restore (canvas->cr);
  document->y += scale * layout->height + FIGURE_GAP;
}

bool
plt_document_finish (PltDocument *document, GError **error)
{
  end_page (document);
  g_clear_pointer (&document->canvas->cr, cairo_destroy);
  return plt_surface_commit (g_steal_pointer (&document->surface), document->draft, document->path,
                             error);
}
