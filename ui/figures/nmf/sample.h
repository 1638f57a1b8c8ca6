/* The figures of the picked sample. A builder returns NULL while the rank has no factors. */
#pragma once

#include "figures/presenter.h"

/* Its observed values against the fitted ones. It may read the run's input again. */
PltFigure *plt_nmf_draw_fit (const PltSelection *selection);
bool plt_nmf_follow_fit (PltSelection *selection, const PltHit *hit);

/* How much it has of each component. */
PltFigure *plt_nmf_draw_mixture (const PltSelection *selection);

/* Opens the component of the bar that was clicked. */
bool plt_nmf_follow_mixture (PltSelection *selection, const PltHit *hit);
