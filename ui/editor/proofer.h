/* Keeps a proof of a figure up to date, off the main loop, and exports the figure. One proof is
 * drawn at a time, and the last change always gets its own. Emits "drawn" for every proof, and then
 * "settled" if that is of the figure as it is now. */
#pragma once

#include "editor/figure-store.h"
#include "recipe/proof.h"

#define PLT_TYPE_PROOFER (plt_proofer_get_type ())
G_DECLARE_FINAL_TYPE (PltProofer, plt_proofer, PLT, PROOFER, GObject)

/* Draws nothing until it has a resolution. */
PltProofer *plt_proofer_new (PltFigureStore *store, PltFigureEntry *entry);
PltFigureStore *plt_proofer_get_store (PltProofer *self);
PltFigureEntry *plt_proofer_get_entry (PltProofer *self);
const PltRecipe *plt_proofer_get_recipe (PltProofer *self);

/* As plt_plot_cache_lend(), before the first proof. */
void plt_proofer_lend (PltProofer *self, JsonNode *panel, const PltFigure *figure);

void plt_proofer_set_resolution (PltProofer *self, double pixels_per_mm);

/* Has the runs loaded again. */
void plt_proofer_reload (PltProofer *self);

/* Returns: (transfer none): the latest proof, until the next; or NULL. */
const PltProof *plt_proofer_get_proof (PltProofer *self);
bool plt_proofer_is_settled (PltProofer *self);

/* Returns: (transfer none): the first part of the latest proof that has @path, or NULL. */
const PltPart *plt_proofer_find_part (PltProofer *self, const char *path);

/* @error is NULL on success. */
typedef void (*PltExportedFunc) (GtkWidget *widget, const char *path, const GError *error);

/* Writes @format, unless the ending of @path promises another. */
void plt_proofer_export (PltProofer *self, PltExportFormat format, const char *path,
                         GtkWidget *widget, PltExportedFunc on_exported);

/* Has exports refuse the inputs of these PltRecord too, which the history may lack. */
void plt_proofer_protect (PltProofer *self, const GPtrArray *records);
