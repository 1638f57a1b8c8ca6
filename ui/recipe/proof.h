/* Draws a recipe: as a proof, which is an image that knows its parts, or into a file. Both are slow
 * the first time that the cache meets a run, so keep them off the main loop. */
#pragma once

#include "plot/export.h"
#include "plot/montage-layout.h"
#include "recipe/compose.h"

/* Once it is made, it may be handed to another thread. */
typedef struct
{
  cairo_surface_t *image; /* On white. NULL if the machine has no font, or memory is short. */
  double pixels_per_mm;   /* As asked, unless the image would have had too many. */
  PltXY size;             /* In mm. */

  /* Its mistake is why the figure cannot be exported, though the rest of it is drawn. Its parts
   * have their boxes, and go panel by panel, but for the axes, which come last. */
  PltComposition *composition;
  PltMontageLayout *layout;
} PltProof;

PltProof *plt_proof_new (const PltRecipe *recipe, PltPlotCache *cache, double pixels_per_mm);
void plt_proof_free (PltProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltProof, plt_proof_free)

/* Returns: (transfer none): the value that is in effect at @path, whether or not the recipe gives
 * it, as the user would type it; or NULL if the key does not apply there, as a dash does not to
 * bars. */
JsonNode *plt_proof_get (const PltProof *proof, const char *path);

/* Returns: (transfer none): the smallest part at @point, in mm, or the series that is drawn there;
 * NULL between the panels. */
const PltPart *plt_proof_find_part (const PltProof *proof, PltXY point);

/* Fails, writing nothing, at a mistake, or if @path is the history, an input of one of its runs, or
 * a file of another format. @notices, which may be NULL, gets the composition's, owned. */
bool plt_recipe_export (const PltRecipe *recipe, PltPlotCache *cache, PltExportFormat format,
                        const char *path, GPtrArray *notices, GError **error);

/* For a report. Returns: (transfer full): the montage, or NULL at a mistake. @notices is as in
 * plt_recipe_export(). */
PltMontage *plt_recipe_compose (const PltRecipe *recipe, PltPlotCache *cache, GPtrArray *notices,
                                GError **error);
