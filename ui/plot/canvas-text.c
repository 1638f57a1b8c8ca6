#include "plot/canvas-text.h"

#include "plot/svg-text.h"
#include "plot/svg.h"

#define MAX_KEPT_SIZES 1024

struct PltTypesetter
{
  PltParagraph paragraph;
  GHashTable *sizes; /* The PltXY of each text and style that was measured lately. */
};

PltTypesetter *
plt_typesetter_new (void)
{
  PltTypesetter *typesetter = g_new (PltTypesetter, 1);

  plt_paragraph_init (&typesetter->paragraph);
  typesetter->sizes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return typesetter;
}

void
plt_typesetter_free (PltTypesetter *typesetter)
{
  plt_paragraph_clear (&typesetter->paragraph);
  g_hash_table_unref (typesetter->sizes);
  g_free (typesetter);
}

/* Shaping is slow, and choosing the ticks and margins tries the same labels again and again. */
PltXY
plt_canvas_measure (PltCanvas *canvas, const char *text, PltTextStyle style)
{
  if (text == NULL)
    return (PltXY){ 0, 0 };

  g_autofree char *key = g_strdup_printf ("%a %d %a %d %s", style.scale, style.bold,
                                          style.max_width, style.max_lines, text);
  const PltXY *kept = g_hash_table_lookup (canvas->typesetter->sizes, key);
  if (kept != NULL)
    return *kept;

  const PltXY size =
      plt_paragraph_set (&canvas->typesetter->paragraph, text, canvas->font, canvas->em, style);
  if (g_hash_table_size (canvas->typesetter->sizes) == MAX_KEPT_SIZES)
    g_hash_table_remove_all (canvas->typesetter->sizes);
  g_hash_table_insert (canvas->typesetter->sizes, g_steal_pointer (&key),
                       g_memdup2 (&size, sizeof size));
  return size;
}

bool
plt_canvas_shortens (PltCanvas *canvas, const char *text, PltTextStyle style)
{
  PltParagraph *paragraph = &canvas->typesetter->paragraph;

  plt_paragraph_set (paragraph, text ?: "", canvas->font, canvas->em, style);
  return pango_layout_is_ellipsized (paragraph->layout);
}

void
plt_canvas_write (PltCanvas *canvas, const char *text, PltXY place, PltTextStyle style)
{
  if (text == NULL)
    return;

  PltParagraph *paragraph = &canvas->typesetter->paragraph;
  const PltXY size = plt_paragraph_set (paragraph, text, canvas->font, canvas->em, style);
  const double baseline = pango_units_to_double (pango_layout_get_baseline (paragraph->layout));
  const bool is_centred = style.anchor.x == 0.5 && style.max_width > 0;
  const double along = -style.anchor.x * (is_centred ? style.max_width : size.x);
  const double down = baseline - style.anchor.y * size.y;
  cairo_t *cr = canvas->cr;

  cairo_save (cr);
  cairo_translate (cr, plt_canvas_snap (canvas, place.x + (style.upright ? down : along)),
                   plt_canvas_snap (canvas, place.y + (style.upright ? -along : down)));
  if (style.upright)
    cairo_transform (cr, &(cairo_matrix_t){ .yx = -1, .xy = 1 });
  cairo_translate (cr, 0, -baseline);
  if (plt_svg_is_target (cr))
    plt_svg_insert (cr, plt_svg_text_new (paragraph, style.anchor.x, cr),
                    (PltXY){ MAX (size.x, is_centred ? style.max_width : 0), size.y });
  else
    plt_paragraph_draw (paragraph, cr);
  cairo_restore (cr);
}
