#pragma once

#include "figures/presenter.h"

/* The cosines of the components with those of the reference that are most like them; or NULL. */
PltFigure *plt_nmf_draw_reference (const PltRun *run, size_t item);

/* A cell opens its component. */
bool plt_nmf_follow_reference (PltSelection *selection, const PltHit *hit);
