#include "recipe/proof.h"

#include "plot/canvas-text.h"
#include "plot/export-private.h"
#include "plot/math-text.h"
#include "plot/readout.h"
#include "recipe/compose-private.h"
#include "recipe/files.h"

#include <glib/gi18n.h>

#define MOST_PIXELS (PLT_MAX_MEGAPIXELS * 1e6)
#define LONGEST_IMAGE 32000 /* Cairo's limit, in pixels. */
#define SERIES_REACH 3      /* In points. */

/* The most pixels to a point that a page of @size points can have. */
static double
finest_resolution (PltXY size)
{
  return fmin (sqrt (MOST_PIXELS / (size.x * size.y)), LONGEST_IMAGE / fmax (size.x, size.y));
}

static bool
is_wider (PltCanvas *canvas, const char *text, double room)
{
  return plt_canvas_measure (canvas, text, (PltTextStyle){ 0 }).x > room;
}

/* Returns: the first title of a frame or axis, or name in the legend, that is shortened; or NULL.
 */
static const char *
find_shortened (const PltLayout *plot, PltCanvas *canvas)
{
  for (const PltFrame *frame = plot->frames; frame < plot->frames + plot->n_frames; frame++)
    {
      if (is_wider (canvas, frame->panel->title, frame->title_width))
        return frame->panel->title;
      for (const PltAxisLayout *axis = frame->axes; axis < frame->axes + PLT_N_AXES; axis++)
        if (axis->caption != NULL
            && plt_canvas_shortens (canvas, axis->caption, plt_caption_style (canvas, axis)))
          return axis->caption;
    }
  return plt_legend_find_shortened (&plot->legend, canvas);
}

static void
note_shortened (PltComposition *composition, const PltMontageLayout *layout, PltCanvas *canvas)
{
  for (size_t i = 0; i < layout->n_plots; i++)
    {
      g_autofree char *text = plt_math_to_plain (find_shortened (layout->plots[i], canvas));

      if (text != NULL)
        g_ptr_array_add (composition->notices,
                         g_strdup_printf (_ ("panels[%zu]: “%s” is shortened to fit. Rename it, or "
                                             "give the panel more room."),
                                          i, text));
    }
}

/* Returns: (transfer full): the layout, having noted in @composition if the figure does not fit. */
static PltMontageLayout *
lay_out (PltComposition *composition, PltCanvas *canvas)
{
  const PltMontage *montage = composition->montage;
  PltMontageLayout *layout = plt_montage_layout_new (montage, canvas, plt_montage_size (montage));
  GError **mistake = &composition->mistake;

  if (layout->is_cramped[PLT_AXIS_X])
    plt_refuse_path (mistake, "width",
                     _ ("The panels do not fit across %.0f mm. Give more width, fewer columns or a "
                        "smaller font."),
                     montage->style.width_mm);
  if (layout->is_cramped[PLT_AXIS_Y])
    plt_refuse_path (mistake, "height",
                     _ ("The panels and their legends do not fit down %.0f mm. Give more height or "
                        "a smaller font."),
                     layout->size.y / PLT_POINTS_PER_MM);
  if (layout->size.y > PLT_MAX_HEIGHT_MM * PLT_POINTS_PER_MM + 1)
    plt_refuse_path (mistake, "height",
                     _ ("The figure would be over %d mm high. Give a height, or more columns."),
                     PLT_MAX_HEIGHT_MM);

  const double most_dpi = finest_resolution (layout->size) * PLT_POINTS_PER_INCH;
  if (montage->style.dpi > most_dpi)
    plt_refuse_path (mistake, "dpi", _ ("A figure of this size can have at most %.0f dpi."),
                     floor (most_dpi));
  if (*mistake == NULL)
    note_shortened (composition, layout, canvas);
  return layout;
}

/* Returns: the room that @axis takes outside its frame. */
static double
measure_depth (const PltAxisLayout *axis, double em)
{
  return fmax (axis->caption_distance + axis->caption_depth, em / 2);
}

static PltBox
find_axis_box (const PltFrame *frame, PltAxisId id, double em)
{
  const PltBox box = frame->box;
  const double depth = measure_depth (&frame->axes[id], em);

  return id == PLT_AXIS_X ? (PltBox){ box.left, box.bottom, box.right, box.bottom + depth }
                          : (PltBox){ box.left - depth, box.top, box.left, box.bottom };
}

static PltBox
find_entry_box (const PltLegend *legend, const char *name)
{
  for (size_t i = 0; i < legend->entries->len; i++)
    if (g_strcmp0 (g_array_index (legend->entries, PltLegendEntry, i).name, name) == 0)
      return g_array_index (legend->entries, PltLegendEntry, i).box;
  return (PltBox){ 0 };
}

static PltBox
find_box (const PltPart *part, const PltLayout *plot, const PltCanvas *canvas)
{
  const PltFrame *frame = plot->frames + MAX (part->frame, 0);
  PltBox box = { 0 };

  switch (part->kind)
    {
    case PLT_PART_PANEL:
      return (PltBox){ 0, 0, plot->width, plot->height };
    case PLT_PART_TITLE:
      if (part->frame < 0)
        return plot->title_box;
      box = frame->box;
      box.bottom = box.top - frame->heading_height;
      box.top = box.bottom - (frame->panel->title != NULL ? 1.25 * canvas->line_height : 0);
      return box;
    case PLT_PART_AXIS:
      return find_axis_box (frame, part->axis, canvas->em);
    case PLT_PART_COLOUR_BAR:
      box = plot->bars[0].box;
      box.right += measure_depth (&plot->bars[0].axis, canvas->em);
      return box;
    case PLT_PART_LEGEND:
      return plt_box_grow (plot->legend.box, plot->legend.entries->len > 0 ? canvas->em / 4 : 0);
    case PLT_PART_SERIES:
      return find_entry_box (&plot->legend, part->shown_name);
    default:
      return plot->note_box;
    }
}

static double
area (PltBox box)
{
  return (box.right - box.left) * (box.bottom - box.top);
}

static void
place_parts (const PltProof *proof, const PltCanvas *canvas)
{
  for (size_t i = 0; i < proof->composition->parts->len; i++)
    {
      PltPart *part = &g_array_index (proof->composition->parts, PltPart, i);
      const PltBox box = plt_box_move (find_box (part, proof->layout->plots[part->panel], canvas),
                                       proof->layout->origins[part->panel]);

      if (area (box) > 0)
        part->box = (PltBox){ box.left / PLT_POINTS_PER_MM, box.top / PLT_POINTS_PER_MM,
                              box.right / PLT_POINTS_PER_MM, box.bottom / PLT_POINTS_PER_MM };
    }
}

PltProof *
plt_proof_new (const PltRecipe *recipe, PltPlotCache *cache, double pixels_per_mm)
{
  PltProof *proof = g_new0 (PltProof, 1);
  g_autoptr (GError) error = NULL;

  proof->composition = plt_composition_new (recipe, cache);
  if (!plt_canvas_require_font (&error))
    {
      plt_refuse_path (&proof->composition->mistake, "", "%s", error->message);
      return proof;
    }

  g_autoptr (PltCanvas) canvas = plt_canvas_new_in_style (&proof->composition->montage->style);
  plt_canvas_use_pixels (canvas, pixels_per_mm / PLT_POINTS_PER_MM);
  proof->layout = lay_out (proof->composition, canvas);
  plt_canvas_use_pixels (canvas,
                         fmin (canvas->resolution, finest_resolution (proof->layout->size)));
  proof->pixels_per_mm = canvas->resolution * PLT_POINTS_PER_MM;
  proof->size = (PltXY){ proof->layout->size.x / PLT_POINTS_PER_MM,
                         proof->layout->size.y / PLT_POINTS_PER_MM };
  plt_composition_set_effect (proof->composition, "", "height",
                              plt_json_new_number (round (10 * proof->size.y) / 10));
  place_parts (proof, canvas);
  proof->image = plt_montage_layout_paint (proof->layout, canvas);
  if (cairo_surface_status (proof->image) != CAIRO_STATUS_SUCCESS)
    g_clear_pointer (&proof->image, cairo_surface_destroy);
  return proof;
}

void
plt_proof_free (PltProof *proof)
{
  g_clear_pointer (&proof->image, cairo_surface_destroy);
  g_clear_pointer (&proof->layout, plt_montage_layout_free);
  plt_composition_free (proof->composition);
  g_free (proof);
}

JsonNode *
plt_proof_get (const PltProof *proof, const char *path)
{
  return g_hash_table_lookup (proof->composition->effects, path);
}

/* Returns: the name of the series that panel @index draws at @point, or NULL. */
static const char *
find_series (const PltProof *proof, size_t index, PltXY point)
{
  const PltLayout *plot = proof->layout->plots[index];
  const PltXY within = { point.x * PLT_POINTS_PER_MM - proof->layout->origins[index].x,
                         point.y * PLT_POINTS_PER_MM - proof->layout->origins[index].y };
  const PltReadout nearest = plt_readout_find (plot, within);
  PltHit hit;

  return plt_readout_to_hit (plot, nearest, &hit)
                 && plt_readout_is_at (plot, nearest, within, SERIES_REACH)
             ? hit.series
             : NULL;
}

const PltPart *
plt_proof_find_part (const PltProof *proof, PltXY point)
{
  const PltPart *parts = (const PltPart *) proof->composition->parts->data;
  const PltPart *end = parts + proof->composition->parts->len, *found = NULL;

  for (const PltPart *part = parts; part < end; part++)
    if (area (part->box) > 0 && plt_box_holds (part->box, point)
        && (found == NULL || area (part->box) < area (found->box)))
      found = part;

  const char *name = found != NULL && found->kind == PLT_PART_PANEL
                         ? find_series (proof, found->panel, point)
                         : NULL;
  for (const PltPart *part = parts; name != NULL && part < end; part++)
    if (part->panel == found->panel && g_strcmp0 (part->shown_name, name) == 0)
      return part;
  return found;
}

static bool
has_no_mistake (PltComposition *composition, GError **error)
{
  if (composition->mistake == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&composition->mistake));
  return false;
}

/* @notices may be NULL. */
static void
copy_notices (const PltComposition *composition, GPtrArray *notices)
{
  for (size_t i = 0; notices != NULL && i < composition->notices->len; i++)
    g_ptr_array_add (notices, g_strdup (composition->notices->pdata[i]));
}

PltMontage *
plt_recipe_compose (const PltRecipe *recipe, PltPlotCache *cache, GPtrArray *notices,
                    GError **error)
{
  g_autoptr (PltComposition) composition = plt_composition_new (recipe, cache);

  if (!has_no_mistake (composition, error) || !plt_canvas_require_font (error))
    return NULL;

  g_autoptr (PltCanvas) canvas = plt_montage_new_canvas (composition->montage, PLT_EXPORT_PDF);
  plt_montage_layout_free (lay_out (composition, canvas));
  copy_notices (composition, notices);
  return has_no_mistake (composition, error) ? g_steal_pointer (&composition->montage) : NULL;
}

static bool
write_drawing (PltComposition *composition, PltExportFormat format, const char *path,
               GError **error)
{
  if (!plt_canvas_require_font (error))
    return false;

  g_autoptr (PltCanvas) canvas = plt_montage_new_canvas (composition->montage, format);
  g_autoptr (PltMontageLayout) layout = lay_out (composition, canvas);
  return has_no_mistake (composition, error)
         && plt_montage_write (composition->montage, layout, canvas, format, path, error);
}

bool
plt_recipe_export (const PltRecipe *recipe, PltPlotCache *cache, PltExportFormat format,
                   const char *path, GPtrArray *notices, GError **error)
{
  if (!plt_recipe_check_output (plt_plot_cache_history (cache), path, error))
    return false;

  g_autoptr (PltComposition) composition = plt_composition_new (recipe, cache);
  if (!has_no_mistake (composition, error))
    return false;

  const bool is_written = format == PLT_EXPORT_CSV
                              ? plt_montage_write_csv (composition->montage, path, error)
                              : write_drawing (composition, format, path, error);
  copy_notices (composition, notices);
  return is_written;
}
