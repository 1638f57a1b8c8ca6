/* Gathers the blocks of a document, and makes pages of them. */
#include "plot/document-private.h"

#include "plot/export-private.h"
#include "plot/math-text.h"
#include "plot/text.h"

#include <cairo-pdf.h>

#define PAGE_WIDTH (210 * PLT_POINTS_PER_MM)
#define PAGE_HEIGHT (297 * PLT_POINTS_PER_MM)
#define LEFT ((PAGE_WIDTH - PLT_TEXT_WIDTH) / 2)
#define TOP 48.0
#define BOTTOM (PAGE_HEIGHT - 56)
#define HEADING_SPACE 16.0
#define FIGURE_SPACE 6.0
#define FIGURE_MARGIN 3.2 /* Its own, which may lie outside the text's. */
#define WIDE (PLT_TEXT_WIDTH + 2 * FIGURE_MARGIN)
#define NARROW ((WIDE - 10) / 2)
#define TALLEST_FIGURE (BOTTOM - TOP - 40) /* Leaves room for a heading. */
#define LARGEST_FONT_SIZE 10.0             /* In figures, whose style may be meant for a slide. */
#define LEAST_SCALE 0.6
#define MOST_UNEVEN_PAIR 1.45 /* The least height of one over the most of the other. */

typedef struct
{
  char *text;
  PltXY place;
  PltTextStyle style;
  uint32_t colour;
} Text;

typedef struct
{
  double left, right, opacity;
} Rule;

static void
clear_text (void *text)
{
  g_free (((Text *) text)->text);
}

static void
free_block (void *data)
{
  PltBlock *block = data;

  for (size_t i = 0; i < G_N_ELEMENTS (block->figures); i++)
    g_clear_pointer (&block->figures[i], plt_document_figure_free);
  g_array_unref (block->texts);
  g_array_unref (block->rules);
  g_free (block->bookmark);
  g_free (block);
}

static PltBlock *
append_block (PltDocument *document, double space_before)
{
  PltBlock *block = g_new0 (PltBlock, 1);

  block->fit.space_before = space_before;
  block->texts = g_array_new (false, false, sizeof (Text));
  g_array_set_clear_func (block->texts, clear_text);
  block->rules = g_array_new (false, false, sizeof (Rule));
  g_ptr_array_add (document->blocks, block);
  return block;
}

void
plt_block_pad (PltBlock *block, double height)
{
  PltBlockFit *fit = &block->fit;

  fit->squeezed = fit->least = fit->most = fit->usual = fit->usual + height;
}

double
plt_block_add_text (PltBlock *block, PltCanvas *canvas, const char *text, PltXY place,
                    PltTextStyle style, uint32_t colour)
{
  const Text added = { plt_copy_text (text), place, style, colour };
  const double bottom = place.y + plt_canvas_measure (canvas, added.text, style).y;

  g_array_append_val (block->texts, added);
  plt_block_pad (block, MAX (bottom - block->fit.usual, 0));
  return bottom;
}

void
plt_block_add_rule (PltBlock *block, double left, double right, double opacity)
{
  g_array_append_vals (block->rules, &(Rule){ left, right, opacity }, 1);
}

static void
place_heading (PltDocument *document)
{
  const PltTextStyle style = { .scale = 1.4, .bold = true, .max_width = PLT_TEXT_WIDTH };
  g_autofree char *heading = g_steal_pointer (&document->heading);

  if (heading == NULL)
    return;

  PltBlock *block = append_block (document, HEADING_SPACE);
  plt_block_add_text (block, document->canvas, heading, (PltXY){ 0, 0 }, style,
                      document->canvas->theme->text);
  plt_block_pad (block, 3);
  block->bookmark = plt_math_to_plain (heading);
  block->fit.break_cost = PLT_BREAK_NEVER;
}

/* Takes the figures. @second may be NULL. */
static void
place_row (PltDocument *document, PltDocumentFigure *first, PltDocumentFigure *second)
{
  const PltDocumentFigure *other = second != NULL ? second : first;
  PltBlock *block = append_block (document, FIGURE_SPACE);
  PltBlockFit *fit = &block->fit;
  const double least = MAX (first->least, other->least);

  block->figures[0] = first;
  block->figures[1] = second;
  fit->floats = first->own != NULL && !first->is_part;
  fit->break_cost = first->is_part ? PLT_BREAK_RELUCTANTLY : 0; /* So nothing floats in between. */
  fit->least = MIN (least, TALLEST_FIGURE);
  fit->squeezed = MIN (LEAST_SCALE * least, 0.8 * fit->least);
  fit->usual = CLAMP ((first->usual + other->usual) / 2, fit->least, TALLEST_FIGURE);
  fit->most = CLAMP ((first->most + other->most) / 2, fit->usual, TALLEST_FIGURE);
}

static bool
are_alike (const PltDocumentFigure *a, const PltDocumentFigure *b)
{
  return MAX (a->least, b->least) <= MOST_UNEVEN_PAIR * MIN (a->most, b->most);
}

static void
place_figures (PltDocument *document)
{
  size_t n_figures = 0;
  g_autofree PltDocumentFigure **figures =
      (PltDocumentFigure **) g_ptr_array_steal (document->figures, &n_figures);
  g_autofree bool *is_narrow = g_new (bool, n_figures);

  for (size_t i = 0; i < n_figures; i++)
    is_narrow[i] = n_figures > 1 && plt_document_figure_fit_narrow (figures[i], NARROW);
  for (size_t i = 0; i < n_figures; i++)
    {
      PltDocumentFigure *partner = NULL;

      if (figures[i] == NULL)
        continue;
      for (size_t j = i + 1; is_narrow[i] && partner == NULL && j < n_figures; j++)
        if (figures[j] != NULL && is_narrow[j] && are_alike (figures[i], figures[j]))
          partner = g_steal_pointer (&figures[j]);
      if (partner == NULL)
        plt_document_figure_fit_wide (figures[i], WIDE);
      place_row (document, figures[i], partner);
    }
}

PltBlock *
plt_document_add_block (PltDocument *document, double space_before)
{
  place_figures (document);
  place_heading (document);
  return append_block (document, space_before);
}

PltDocument *
plt_document_new (const char *path, const char *title, const PltFigureStyle *style, GError **error)
{
  const PltTextStyle title_style = {
    .scale = 2.1, .bold = true, .max_width = PLT_TEXT_WIDTH, .max_lines = 3
  };
  PltDraft *draft = plt_drawing_draft_new (path, PLT_EXPORT_PDF, error);

  if (draft == NULL)
    return NULL;

  PltDocument *document = g_new (PltDocument, 1);
  *document = (PltDocument){
    .path = g_strdup (path),
    .title = plt_copy_text (title),
    .draft = draft,
    .style = plt_figure_style_complete (style),
    .blocks = g_ptr_array_new_with_free_func (free_block),
    .figures = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_document_figure_free),
  };
  document->style.plots.hides_title = false; /* A document has no captions. */
  document->style.font_size = MIN (document->style.font_size, LARGEST_FONT_SIZE);

  PltFigureStyle text_style = { 0 };
  g_strlcpy (text_style.font, document->style.font, sizeof text_style.font);
  document->canvas = plt_canvas_new_in_style (&text_style);
  plt_block_add_text (append_block (document, 0), document->canvas, title, (PltXY){ 0, 0 },
                      title_style, document->canvas->theme->text);
  plt_document_keep_with_next (document);
  return document;
}

void
plt_document_free (PltDocument *document)
{
  g_ptr_array_unref (document->blocks);
  g_ptr_array_unref (document->figures);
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
  place_figures (document);
  g_free (document->heading);
  document->heading = plt_copy_text (text);
}

void
plt_document_keep_with_next (PltDocument *document)
{
  place_figures (document);
  ((PltBlock *) document->blocks->pdata[document->blocks->len - 1])->fit.break_cost =
      PLT_BREAK_NEVER;
}

void
plt_document_add_figure (PltDocument *document, const PltFigure *figure)
{
  place_heading (document);
  plt_document_figures_add (document->figures, figure, &document->style,
                            (PltXY){ WIDE, TALLEST_FIGURE });
}

void
plt_document_add_montage (PltDocument *document, const PltMontage *montage)
{
  place_heading (document);
  g_ptr_array_add (document->figures, plt_document_figure_new_fixed (montage));
}

/* Returns: the bottom of @block. */
static double
draw_block (PltCanvas *canvas, const PltBlock *block, double top)
{
  const double bottom = top + block->fit.height;

  for (guint i = 0; i < block->texts->len; i++)
    {
      const Text *text = &g_array_index (block->texts, Text, i);

      plt_canvas_set_colour (canvas, text->colour, 1);
      plt_canvas_write (canvas, text->text, (PltXY){ LEFT + text->place.x, top + text->place.y },
                        text->style);
    }
  for (guint i = 0; i < block->rules->len; i++)
    {
      const Rule *rule = &g_array_index (block->rules, Rule, i);

      plt_canvas_set_colour (canvas, canvas->theme->text, rule->opacity);
      plt_canvas_rule (canvas, (PltXY){ LEFT + rule->left, bottom },
                       (PltXY){ LEFT + rule->right, bottom });
    }
  for (size_t i = 0; i < G_N_ELEMENTS (block->figures) && block->figures[i] != NULL; i++)
    {
      const double share = block->figures[1] != NULL ? (double) i : 0.5; /* Of the spare width. */
      const double left = LEFT - FIGURE_MARGIN + share * (WIDE - block->figures[i]->width);

      plt_document_figure_draw (block->figures[i], canvas->cr, (PltXY){ left, top },
                                block->fit.height);
    }
  return bottom;
}

static void
end_page (PltDocument *document, int32_t page)
{
  PltCanvas *canvas = document->canvas;
  g_autofree char *number = g_strdup_printf ("%d", page);

  plt_canvas_set_colour (canvas, canvas->theme->small_print, 1);
  plt_canvas_write (canvas, document->title, (PltXY){ LEFT, BOTTOM + 18 },
                    (PltTextStyle){ .max_width = 0.9 * PLT_TEXT_WIDTH });
  plt_canvas_write (canvas, number, (PltXY){ LEFT + PLT_TEXT_WIDTH, BOTTOM + 18 },
                    (PltTextStyle){ .anchor = { 1, 0 } });
  cairo_show_page (canvas->cr);
}

static void
draw_pages (PltDocument *document, cairo_surface_t *surface)
{
  int32_t page = 1;
  double y = TOP;

  for (guint i = 0; i < document->blocks->len; i++)
    {
      const PltBlock *block = document->blocks->pdata[i];

      if (block->fit.starts_page && i > 0)
        {
          end_page (document, page++);
          y = block->header != NULL ? draw_block (document->canvas, block->header, TOP) : TOP;
        }
      y += block->fit.starts_page ? 0 : block->fit.space_before;
      if (block->bookmark != NULL)
        {
          g_autofree char *target = g_strdup_printf ("page=%d pos=[0 %d]", page, (int32_t) y);

          cairo_pdf_surface_add_outline (surface, CAIRO_PDF_OUTLINE_ROOT, block->bookmark, target,
                                         0);
        }
      y = draw_block (document->canvas, block, y);
    }
  end_page (document, page);
}

static bool
heads_figures (const GPtrArray *blocks, guint heading)
{
  for (guint i = heading + 1; i < blocks->len; i++)
    {
      const PltBlock *block = blocks->pdata[i];

      if (block->bookmark != NULL || block->figures[0] != NULL)
        return block->bookmark == NULL;
    }
  return false;
}

/* A figure stays under its heading. Those that come before any may pass the text that follows. */
static void
paginate (GPtrArray *blocks)
{
  g_autofree PltBlockFit *fits = g_new (PltBlockFit, blocks->len);
  g_autofree PltBlock **given = g_memdup2 (blocks->pdata, blocks->len * sizeof *blocks->pdata);
  uint32_t section = 0;

  for (guint i = 0; i < blocks->len; i++)
    {
      const PltBlock *block = given[i];

      section += block->bookmark != NULL && (section > 0 || heads_figures (blocks, i));
      fits[i] = block->fit;
      fits[i].section = section;
      fits[i].header_height = block->header != NULL ? block->header->fit.usual : 0;
    }
  plt_paginate (fits, blocks->len, BOTTOM - TOP);
  for (guint i = 0; i < blocks->len; i++)
    {
      given[fits[i].index]->fit = fits[i];
      blocks->pdata[i] = given[fits[i].index];
    }
}

bool
plt_document_finish (PltDocument *document, GError **error)
{
  cairo_surface_t *surface =
      plt_pdf_surface_new (document->draft, document->title, (PltXY){ PAGE_WIDTH, PAGE_HEIGHT });

  place_figures (document);
  paginate (document->blocks);
  document->canvas->cr = cairo_create (surface);
  draw_pages (document, surface);
  g_clear_pointer (&document->canvas->cr, cairo_destroy);
  return plt_surface_commit (surface, document->draft, document->path, error);
}
