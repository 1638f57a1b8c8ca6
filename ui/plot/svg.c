#include "plot/svg.h"

#include <cairo-svg.h>

typedef struct
{
  PltDraft *draft;
  GString *pending; /* What cairo has written since the last line was passed on. */
  GRegex *ids;
  GHashTable *id_numbers;
} Svg;

static const cairo_user_data_key_t svg_key;

static void
free_svg (void *data)
{
  Svg *svg = data;

  g_string_free (svg->pending, true);
  g_regex_unref (svg->ids);
  g_hash_table_unref (svg->id_numbers);
  g_free (svg);
}

/* Cairo takes some ids from a count of all the surfaces that the process has made. They are
 * numbered afresh, so that the same figure is the same bytes. */
static gboolean
renumber_id (const GMatchInfo *match, GString *text, void *numbers)
{
  g_autofree char *stem = g_match_info_fetch (match, 1);
  g_autofree char *id = g_match_info_fetch (match, 0);

  if (!g_hash_table_contains (numbers, id))
    g_hash_table_insert (numbers, g_strdup (id), GUINT_TO_POINTER (g_hash_table_size (numbers)));
  g_string_append_printf (text, "%s%u", stem, GPOINTER_TO_UINT (g_hash_table_lookup (numbers, id)));
  return false;
}

static cairo_status_t
pass_on_lines (void *data, const unsigned char *bytes, unsigned int n_bytes)
{
  Svg *svg = data;

  g_string_append_len (svg->pending, (const char *) bytes, n_bytes);
  if (n_bytes == 0 || bytes[n_bytes - 1] != '\n')
    return CAIRO_STATUS_SUCCESS;

  g_autofree char *lines =
      g_regex_replace_eval (svg->ids, svg->pending->str, (gssize) svg->pending->len, 0, 0,
                            renumber_id, svg->id_numbers, NULL);
  plt_draft_write (svg->draft, lines, strlen (lines));
  g_string_truncate (svg->pending, 0);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t *
plt_svg_surface_new (PltDraft *draft, PltXY size)
{
  Svg *svg = g_new (Svg, 1);

  *svg = (Svg){
    .draft = draft,
    .pending = g_string_new (NULL),
    .ids = g_regex_new ("(?<=[\"#])(surface|image|source-)\\d+", G_REGEX_RAW, 0, NULL),
    .id_numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };

  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (pass_on_lines, svg, size.x, size.y);
  if (cairo_surface_set_user_data (surface, &svg_key, svg, free_svg) == CAIRO_STATUS_SUCCESS)
    cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PT);
  else
    free_svg (svg);
  return surface;
}
