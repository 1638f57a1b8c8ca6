/* A PDF of A4 pages, filled from the top with text, tables and figures. All text is plain. */
#pragma once

#include "plot/figure.h"

typedef struct PltDocument PltDocument;

/* @title heads the first page and foots every one. */
PltDocument *plt_document_new (const char *path, const char *title, GError **error);

/* Unless plt_document_finish() has succeeded, the file at the path stays as it was. */
void plt_document_free (PltDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDocument, plt_document_free)

/* Appears, with a bookmark, only if something follows it. */
void plt_document_add_heading (PltDocument *document, const char *text);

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

typedef struct
{
  size_t n_rows, n_columns;
  const char *const *cells; /* Row-major. The first row is repeated on every page. */
  const bool *is_number;    /* For each column. */
  const bool *is_flagged;   /* For each row. */
} PltTableSpec;

void plt_document_add_table (PltDocument *document, const PltTableSpec *spec);
void plt_document_add_figure (PltDocument *document, const PltFigure *figure);
bool plt_document_finish (PltDocument *document, GError **error);
