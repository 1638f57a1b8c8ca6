#include "plot/legend.h"

#include "plot/draw-looks.h"

#include <glib/gi18n.h>

#define MAX_ENTRIES 40
#define TALLEST_STACK 8 /* In entries, if there is room for another column. */
#define BACKING_OPACITY 0.85
#define ROUNDING 1e-6
#define ROW_HEIGHT 1.1 /* In lines. */

/* In ems. */
#define SWATCH_WIDTH 1.9
#define SQUARE_SWATCH_WIDTH 1.0
#define SWATCH_GAP 0.45
#define ENTRY_GAP 1.3
#define NARROWEST_REMARK 8

#define REMARK_STYLE(width)                                                                        \
  ((PltTextStyle){ .max_width = (width), .max_lines = 4, .anchor = { 0, 0.5 } })

static void
collect (GArray *entries, GHashTable *places, const char *name, PltLook look)
{
  const PltLegendEntry entry = { .name = name, .look = look };
  void *place;

  if (name == NULL)
    return;
  if (!g_hash_table_lookup_extended (places, name, NULL, &place))
    {
      g_hash_table_insert (places, (char *) name, GUINT_TO_POINTER (entries->len));
      g_array_append_val (entries, entry);
      return;
    }

  /* A line stands for its band and its error bars. */
  PltLegendEntry *known = &g_array_index (entries, PltLegendEntry, GPOINTER_TO_UINT (place));
  if (look.shape < known->look.shape)
    known->look = look;

  /* Dashes of many colours are one kind of line, which belongs to none of them. */
  else if (look.dashed && known->look.dashed && look.colour != known->look.colour)
    known->look.colour = PLT_COLOUR_NEUTRAL;
}

static bool
is_grey_dash (const PltLegendEntry *entry)
{
  return entry->look.dashed && entry->look.colour == PLT_COLOUR_NEUTRAL;
}

static int
compare_grey_dashes_last (const void *a, const void *b)
{
  return is_grey_dash (a) - is_grey_dash (b);
}

GArray *
plt_legend_collect (const PltFigure *figure)
{
  GArray *entries = g_array_new (false, false, sizeof (PltLegendEntry));
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t p = 0; p < figure->panels->len; p++)
    {
      const PltPanel *panel = plt_figure_panel (figure, p);

      for (size_t i = 0; i < panel->regions->len; i++)
        {
          const PltRegions *regions = g_ptr_array_index (panel->regions, i);

          for (size_t level = 0; level < regions->n_levels; level++)
            collect (entries, places, regions->names[level], plt_region_look (regions, level));
        }
      for (size_t i = 0; i < panel->series->len; i++)
        collect (entries, places, plt_panel_series (panel, i)->name,
                 plt_panel_series (panel, i)->look);
    }
  for (size_t p = 0; p < figure->panels->len; p++)
    for (size_t i = 0; i < plt_figure_panel (figure, p)->marks->len; i++)
      {
        const PltMark *mark = plt_panel_mark (plt_figure_panel (figure, p), i);

        if (mark->kind == PLT_MARK_SPAN)
          collect (entries, places, mark->name, PLT_SPAN_LOOK);
      }
  g_array_sort (entries, compare_grey_dashes_last);
  return entries;
}

static PltLegendEntry *
get_entry (const PltLegend *legend, size_t index)
{
  return &g_array_index (legend->entries, PltLegendEntry, index);
}

/* A lone entry that repeats a title tells nothing. */
static bool
is_needless (const PltLegend *legend, const PltFigure *figure, const PltViewState *state)
{
  if (legend->entries->len != 1)
    return false;

  const char *name = get_entry (legend, 0)->name;
  return !plt_view_state_is_hidden (state, name)
         && (g_strcmp0 (name, figure->title) == 0 || g_strcmp0 (name, state->title) == 0
             || g_strcmp0 (name, plt_figure_axis_title (figure, PLT_AXIS_Y)) == 0
             || g_strcmp0 (name, plt_figure_axis_title (figure, PLT_AXIS_X)) == 0);
}

static char *
write_remark (size_t n_left_out, size_t smoothing)
{
  GString *remark = g_string_new (NULL);

  if (n_left_out > 0)
    g_string_append_printf (remark, _ ("and %zu more"), n_left_out);
  if (n_left_out > 0 && smoothing > 0)
    g_string_append (remark, " · ");
  if (smoothing > 0)
    g_string_append_printf (remark, _ ("Moving mean of %zu points"), smoothing);
  return g_string_free (remark, remark->len == 0);
}

static double
swatch_width (const PltCanvas *canvas, PltLook look)
{
  const bool is_stroke = look.shape == PLT_SHAPE_LINE || look.shape == PLT_SHAPE_INTERVALS;

  return (is_stroke ? SWATCH_WIDTH : SQUARE_SWATCH_WIDTH) * canvas->em;
}

static double
measure_entry (PltCanvas *canvas, const PltLegendEntry *entry)
{
  return swatch_width (canvas, entry->look) + SWATCH_GAP * canvas->em
         + plt_canvas_measure (canvas, entry->name, (PltTextStyle){ 0 }).x;
}

/* Fills @lefts with where each of @n_columns starts, and where one more would, for entries of
 * @widths in reading order. */
static void
find_columns (const double *widths, size_t n_entries, size_t n_columns, double gap, double *lefts)
{
  for (size_t column = 0; column < n_columns; column++)
    {
      double widest = 0;

      for (size_t i = column; i < n_entries; i += n_columns)
        widest = MAX (widest, widths[i]);
      lefts[column + 1] = lefts[column] + widest + gap;
    }
}

/* In as few rows from @least_rows as fit @area, equally long and with their columns lined up. */
static void
place_entries (PltLegend *legend, PltCanvas *canvas, PltBox area, size_t least_rows)
{
  const size_t n_entries = legend->entries->len;
  const double gap = ENTRY_GAP * canvas->em, row_height = ROW_HEIGHT * canvas->line_height;
  double widths[MAX_ENTRIES], lefts[MAX_ENTRIES + 1] = { area.left };
  size_t n_columns = 1;

  for (size_t i = 0; i < n_entries; i++)
    widths[i] = measure_entry (canvas, get_entry (legend, i));
  for (size_t n_rows = MAX (least_rows, 1); n_rows <= n_entries; n_rows++)
    {
      n_columns = (n_entries + n_rows - 1) / n_rows;
      find_columns (widths, n_entries, n_columns, gap, lefts);
      if (lefts[n_columns] - gap <= area.right)
        break;
    }
  for (size_t i = 0; i < n_entries; i++)
    {
      const size_t row = i / n_columns;
      const double left = lefts[i % n_columns], top = area.top + (double) row * row_height;

      get_entry (legend, i)->box =
          (PltBox){ left, top, MIN (left + widths[i], area.right), top + row_height };
    }
}

/* Returns: the place after @previous for something @width wide, on a new row if need be. */
static PltBox
flow (const PltCanvas *canvas, PltBox area, const PltBox *previous, double width)
{
  const double row_height = ROW_HEIGHT * canvas->line_height;
  PltXY corner = { area.left, area.top };

  if (previous != NULL)
    corner = (PltXY){ previous->right + ENTRY_GAP * canvas->em, previous->top };
  if (previous != NULL && corner.x + width > area.right)
    corner = (PltXY){ area.left, previous->bottom };
  return (PltBox){ corner.x, corner.y, MIN (corner.x + width, area.right), corner.y + row_height };
}

void
plt_legend_init (PltLegend *legend, PltCanvas *canvas, const PltFigure *figure,
                 const PltViewState *state)
{
  *legend = (PltLegend){ .entries = plt_legend_collect (figure) };
  if (state->style.legend == PLT_LEGEND_NONE)
    {
      g_array_set_size (legend->entries, 0);
      return;
    }
  for (guint i = legend->entries->len; !canvas->is_screen && i-- > 0;)
    if (plt_view_state_is_hidden (state, get_entry (legend, i)->name))
      g_array_remove_index (legend->entries, i);
  if (is_needless (legend, figure, state))
    g_array_set_size (legend->entries, 0);

  const guint n_shown = MIN (legend->entries->len, MAX_ENTRIES);
  legend->remark = write_remark (legend->entries->len - n_shown, state->smoothing);
  g_array_set_size (legend->entries, n_shown);
}

static void
place_all (PltLegend *legend, PltCanvas *canvas, double width, size_t least_rows)
{
  const size_t n_entries = legend->entries->len;
  PltBox area = { .right = MAX (width, 1) };

  place_entries (legend, canvas, area, least_rows);
  legend->box = (PltBox){ 0 };
  for (size_t i = 0; i < n_entries; i++)
    legend->box = plt_box_join (legend->box, get_entry (legend, i)->box);
  if (legend->remark == NULL)
    return;

  /* Under a column of entries, the remark wraps rather than widen it much. */
  const double widest =
      least_rows > 0 ? fmax (legend->box.right, NARROWEST_REMARK * canvas->em) : INFINITY;
  const PltXY size =
      plt_canvas_measure (canvas, legend->remark, REMARK_STYLE (fmin (widest, area.right)));
  const bool follows = n_entries > 0 && least_rows == 0;

  area.top = legend->box.bottom;
  legend->remark_box =
      flow (canvas, area, follows ? &get_entry (legend, n_entries - 1)->box : NULL, size.x);
  legend->remark_box.bottom += size.y - canvas->line_height;
  legend->box = plt_box_join (legend->box, legend->remark_box);
}

void
plt_legend_spread (PltLegend *legend, PltCanvas *canvas, double width)
{
  place_all (legend, canvas, width, 0);
}

void
plt_legend_stack (PltLegend *legend, PltCanvas *canvas, double width)
{
  place_all (legend, canvas, width, MIN (legend->entries->len, TALLEST_STACK));
}

void
plt_legend_move (PltLegend *legend, PltXY corner)
{
  for (size_t i = 0; i < legend->entries->len; i++)
    get_entry (legend, i)->box = plt_box_move (get_entry (legend, i)->box, corner);
  legend->remark_box = plt_box_move (legend->remark_box, corner);
  legend->box = plt_box_move (legend->box, corner);
}

void
plt_legend_clear (PltLegend *legend)
{
  g_array_unref (legend->entries);
  g_free (legend->remark);
}

static void
write_in_box (PltCanvas *canvas, const char *text, PltBox box)
{
  plt_canvas_write (canvas, text, (PltXY){ box.left, (box.top + box.bottom) / 2 },
                    (PltTextStyle){ .max_width = box.right - box.left, .anchor = { 0, 0.5 } });
}

void
plt_legend_draw (const PltLegend *legend, PltCanvas *canvas, const PltViewState *state)
{
  if (legend->has_backing && legend->entries->len > 0)
    {
      plt_canvas_set_colour (canvas, canvas->theme->background, BACKING_OPACITY);
      plt_canvas_add_box (canvas, plt_box_grow (legend->box, SWATCH_GAP * canvas->em / 2));
      cairo_fill (canvas->cr);
    }
  for (size_t i = 0; i < legend->entries->len; i++)
    {
      const PltLegendEntry *entry = get_entry (legend, i);
      const bool is_hidden = plt_view_state_is_hidden (state, entry->name);
      const double middle = (entry->box.top + entry->box.bottom) / 2;
      PltBox swatch = entry->box, label = entry->box;

      swatch.right = swatch.left + swatch_width (canvas, entry->look);
      label.left = swatch.right + SWATCH_GAP * canvas->em;
      if (!is_hidden)
        plt_draw_swatch (canvas, entry->look, swatch);
      plt_canvas_set_colour (canvas, canvas->theme->text, is_hidden ? 0.55 : 1);
      write_in_box (canvas, entry->name, label);
      if (is_hidden)
        plt_canvas_rule (canvas, (PltXY){ swatch.left, middle }, (PltXY){ label.right, middle });
    }
  plt_canvas_set_colour (canvas, canvas->theme->small_print, 1);

  const PltBox box = legend->remark_box;
  plt_canvas_write (canvas, legend->remark, (PltXY){ box.left, (box.top + box.bottom) / 2 },
                    REMARK_STYLE (box.right - box.left + canvas->em / 100));
}

const char *
plt_legend_find_shortened (const PltLegend *legend, PltCanvas *canvas)
{
  for (size_t i = 0; i < legend->entries->len; i++)
    {
      const PltLegendEntry *entry = get_entry (legend, i);

      if (measure_entry (canvas, entry) > entry->box.right - entry->box.left + ROUNDING)
        return entry->name;
    }
  return NULL;
}

const char *
plt_legend_find (const PltLegend *legend, PltXY point)
{
  for (size_t i = 0; i < legend->entries->len; i++)
    if (plt_box_holds (get_entry (legend, i)->box, point))
      return get_entry (legend, i)->name;
  return NULL;
}
