/* The figure of the picked components: their weight on each feature. */
#pragma once

#include "figures/presenter.h"

/* Returns: (transfer full): the figure, or NULL while the rank has no factors. */
PltFigure *plt_nmf_draw_profile (const PltSelection *selection);

/* Picks the feature that was clicked. */
bool plt_nmf_follow_profile (PltSelection *selection, const PltHit *hit);
