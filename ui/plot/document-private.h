/* A document as a list of blocks, which are never split between pages. Lengths are in points. */
#pragma once

#include "io/bytes/save.h"
#include "plot/document-figure.h"
#include "plot/document.h"
#include "plot/pagination.h"

#define PLT_TEXT_WIDTH (PLT_TWO_COLUMNS_MM * PLT_POINTS_PER_MM)

typedef struct PltBlock PltBlock;

/* Text, or else one or two figures. Places are from its top left corner. */
struct PltBlock
{
  PltBlockFit fit;
  GArray *texts, *rules;
  char *bookmark;
  const PltBlock *header; /* Repeated above it at the top of a page. */
  PltDocumentFigure *figures[2];
};

struct PltDocument
{
  char *path, *title;
  PltDraft *draft;
  PltFigureStyle style;
  PltCanvas *canvas;
  GPtrArray *blocks;
  char *heading;      /* Waits for its first content. */
  GPtrArray *figures; /* PltDocumentFigure: wait to be paired. */
};

/* Returns: (transfer none): a new last block, after the heading and figures that were waiting. */
PltBlock *plt_document_add_block (PltDocument *document, double space_before);

/* Makes @block tall enough for @text, which may be NULL. Returns: the bottom of the text. */
double plt_block_add_text (PltBlock *block, PltCanvas *canvas, const char *text, PltXY place,
                           PltTextStyle style, uint32_t colour);

/* Rules off @block from @left to @right. */
void plt_block_add_rule (PltBlock *block, double left, double right, double opacity);
void plt_block_pad (PltBlock *block, double height);
