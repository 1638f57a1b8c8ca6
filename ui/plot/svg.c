#include "plot/svg.h"

#include <cairo-svg.h>

/* A stand-in is a stroke whose mitre limit is this, which no drawing uses, plus its number. */
#define FIRST_STAND_IN 1000000

#define STAND_IN "<path [^>]*stroke-miterlimit(?::|=\")(?<limit>\\d{7,})[^>]*>"
#define COUNTED_ID "(?<=[\"#])(?<stem>surface|image|source-)\\d+"

typedef struct
{
  PltDraft *draft;
  GString *pending; /* What cairo has written since the last line was passed on. */
  GRegex *edits;
  GPtrArray *elements; /* For each stand-in. */
  GHashTable *id_numbers;
} Svg;

static const cairo_user_data_key_t svg_key;

static void
free_svg (void *data)
{
  Svg *svg = data;

  g_string_free (svg->pending, true);
  g_regex_unref (svg->edits);
  g_ptr_array_unref (svg->elements);
  g_hash_table_unref (svg->id_numbers);
  g_free (svg);
}

/* Cairo takes some ids from a count of all the surfaces that the process has made. They are
 * numbered afresh, so that the same figure is the same bytes. */
static void
renumber_id (const GMatchInfo *match, GString *text, GHashTable *numbers)
{
  g_autofree char *stem = g_match_info_fetch_named (match, "stem");
  g_autofree char *id = g_match_info_fetch (match, 0);

  if (!g_hash_table_contains (numbers, id))
    g_hash_table_insert (numbers, g_strdup (id), GUINT_TO_POINTER (g_hash_table_size (numbers)));
  g_string_append_printf (text, "%s%u", stem, GPOINTER_TO_UINT (g_hash_table_lookup (numbers, id)));
}

static gboolean
edit (const GMatchInfo *match, GString *text, void *data)
{
  const Svg *svg = data;
  g_autofree char *limit = g_match_info_fetch_named (match, "limit");

  if (limit == NULL || *limit == '\0')
    {
      renumber_id (match, text, svg->id_numbers);
      return false;
    }

  const guint64 index = g_ascii_strtoull (limit, NULL, 10) - FIRST_STAND_IN;
  g_assert (index < svg->elements->len);
  g_string_append (text, svg->elements->pdata[index]);
  return false;
}

static cairo_status_t
pass_on_lines (void *data, const unsigned char *bytes, unsigned int n_bytes)
{
  Svg *svg = data;

  g_string_append_len (svg->pending, (const char *) bytes, n_bytes);
  if (n_bytes == 0 || bytes[n_bytes - 1] != '\n')
    return CAIRO_STATUS_SUCCESS;

  g_autofree char *lines = g_regex_replace_eval (svg->edits, svg->pending->str,
                                                 (gssize) svg->pending->len, 0, 0, edit, svg, NULL);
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
    .edits = g_regex_new (STAND_IN "|" COUNTED_ID, G_REGEX_RAW, 0, NULL),
    .elements = g_ptr_array_new_with_free_func (g_free),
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

bool
plt_svg_is_target (cairo_t *cr)
{
  return cairo_surface_get_user_data (cairo_get_group_target (cr), &svg_key) != NULL;
}

void
plt_svg_insert (cairo_t *cr, char *element, PltXY size)
{
  Svg *svg = cairo_surface_get_user_data (cairo_get_group_target (cr), &svg_key);

  cairo_save (cr);
  cairo_new_path (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_miter_limit (cr, FIRST_STAND_IN + svg->elements->len);
  cairo_set_line_width (cr, size.y);
  cairo_move_to (cr, 0, size.y / 2);
  cairo_line_to (cr, size.x, size.y / 2);
  cairo_stroke (cr);
  cairo_restore (cr);
  g_ptr_array_add (svg->elements, element);
}
