/* What the tests of plots share: a figure laid out for a screen, and ways to inspect results. */
#pragma once

#include "plot/layout.h"
#include "plot/samples.h"
#include "support/test.h"

typedef struct
{
  PltFigure *figure;
  PltViewState *state;
  PltCanvas *canvas;
  PltLayout *layout;
  const PltFrame *frame; /* The first. */
  double width;
  cairo_surface_t *image;
} PltSheet;

/* Takes @figure. */
PltSheet *plt_sheet_new (PltFigure *figure, double width);
void plt_sheet_free (PltSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSheet, plt_sheet_free)

/* Lays the figure out again, after a change to the state. */
void plt_sheet_update (PltSheet *sheet);

/* The ARGB pixel where the first panel has (@x, @y). */
uint32_t plt_sheet_pixel (PltSheet *sheet, double x, double y);

/* Whether a pixel at or next to that one is nearly @rgb. */
bool plt_sheet_shows (PltSheet *sheet, double x, double y, uint32_t rgb);

/* Returns: (transfer full): the labels of the ticks, with spaces between them. */
char *plt_axis_labels (const PltAxisLayout *axis);

/* Returns: (transfer full): what the program prints. It must succeed. */
char *plt_test_output (const char *const *command);

/* Returns: (transfer full): what pdftotext finds, for plt_assert_pdf_has(). @text may be NULL. */
char *plt_pdf_text (const char *path);
void plt_assert_pdf_has (const char *page, const char *text);

/* Exports @figure as PDF, and fails unless pdftotext finds its titles, ticks and legend. */
void plt_assert_text_is_exported (const PltFigure *figure, double width_mm);

void plt_add_axis_tests (void);
void plt_add_drawing_tests (void);
void plt_add_exploring_tests (void);
void plt_add_export_tests (void);
void plt_add_kind_tests (void);
void plt_add_comparing_tests (void);
