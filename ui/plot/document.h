/* A PDF of A4 pages of text, tables and figures. The pages are made once all has been added, so
 * that figures can be paired and sized to fill them. */
#pragma once

#include "plot/montage.h"

typedef struct PltDocument PltDocument;

/* @title heads the first page and foots every one. @style, which may be NULL, is that of the
 * figures, and gives the text its font. */
PltDocument *plt_document_new (const char *path, const char *title, const PltFigureStyle *style,
                               GError **error);

/* Unless plt_document_finish() has succeeded, the file at the path stays as it was. */
void plt_document_free (PltDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDocument, plt_document_free)

/* Appears, with a bookmark, only if something follows it, and on the same page as that. */
void plt_document_add_heading (PltDocument *document, const char *text);

/* Keeps what was added last on one page with what is added next. */
void plt_document_keep_with_next (PltDocument *document);

typedef enum
{
  PLT_PARAGRAPH_PLAIN,
  PLT_PARAGRAPH_SMALL_PRINT,
  PLT_PARAGRAPH_STRONG,
} PltParagraphStyle;

/* Adds nothing if @text is NULL. */
void plt_document_add_paragraph (PltDocument *document, PltParagraphStyle kind, const char *text);

/* Adds @text with @name beside it, or nothing if @text is NULL. */
void plt_document_add_fact (PltDocument *document, const char *name, const char *text);

/* Each takes strings that are a name, its value, a name, its value... The first sets them in two
 * columns, and the second in large type across the page. */
void plt_document_add_brief_facts (PltDocument *document, const GPtrArray *facts);
void plt_document_add_key_numbers (PltDocument *document, const GPtrArray *facts);

typedef enum
{
  PLT_TABLE_ROW_PLAIN,
  PLT_TABLE_ROW_FLAGGED,
  PLT_TABLE_ROW_CHOSEN,
} PltTableRowStyle;

typedef struct
{
  size_t n_rows, n_columns;
  const char *const *cells;       /* Row-major. The first row is repeated on every page. */
  const bool *is_number;          /* For each column. */
  const PltTableRowStyle *styles; /* For each row. */
} PltTableSpec;

void plt_document_add_table (PltDocument *document, const PltTableSpec *spec);

/* Of figures that are added one after another, small ones go side by side, for which a later one
 * may move up. */
void plt_document_add_figure (PltDocument *document, const PltFigure *figure);

/* Adds a figure at its own size and in its own style. @montage is borrowed until the end. */
void plt_document_add_montage (PltDocument *document, const PltMontage *montage);

bool plt_document_finish (PltDocument *document, GError **error);
