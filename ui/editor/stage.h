/* The paper on its backdrop. It chooses the resolution of the proofs, so that their pixels are the
 * screen's. A click on the backdrop counts as one between the panels. */
#pragma once

#include "editor/paper.h"

#define PLT_TYPE_STAGE (plt_stage_get_type ())
G_DECLARE_FINAL_TYPE (PltStage, plt_stage, PLT, STAGE, AdwBin)

/* Besides a factor on the true size. */
#define PLT_ZOOM_AUTOMATIC 0.0 /* The true size, or less if there is no room for that. */
#define PLT_ZOOM_TO_FIT (-1.0)

PltStage *plt_stage_new (PltProofer *proofer, double zoom);
PltPaper *plt_stage_get_paper (PltStage *self);
void plt_stage_set_zoom (PltStage *self, double zoom);

/* Returns: the factor on the true size at which the latest proof is shown. There must be one. */
double plt_stage_get_magnification (PltStage *self);

/* Returns: (transfer full): "180 × 96 mm". There must be a proof. */
char *plt_stage_describe_size (PltStage *self);
