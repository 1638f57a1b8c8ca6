/* Turns a recipe into a montage. Each panel's plot is copied, which is quick, and changed. */
#pragma once

#include "plot/montage.h"
#include "recipe/parts.h"
#include "recipe/plot-cache.h"
#include "recipe/recipe.h"

typedef struct
{
  PltMontage *montage; /* With a blank plot for each panel that could not be built. */
  GError *mistake;     /* The first, or NULL. */
  GPtrArray
      *notices;  /* A sentence, which starts with its path, on each choice that has no effect. */
  GArray *parts; /* PltPart, without their boxes. */
  GHashTable *effects; /* From each path that applies, to the JsonNode that is in effect. */
} PltComposition;

PltComposition *plt_composition_new (const PltRecipe *recipe, PltPlotCache *cache);
void plt_composition_free (PltComposition *composition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltComposition, plt_composition_free)
