/* Figures with a panel for each component: its picture, its signature or its top features. A
 * builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_images (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_signatures (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_spectra (const PltRun *run, size_t item); /* All in one panel. */
PltFigure *plt_nmf_draw_top_features (const PltRun *run, size_t item);

/* The signatures side by side, for a pane that is wider than it is tall. */
PltFigure *plt_nmf_draw_signature_grid (const PltSelection *selection);

/* Opens the component of the panel that was clicked. */
bool plt_nmf_follow_panel (PltSelection *selection, const PltHit *hit);

/* Opens the component after which the clicked series is named. */
bool plt_nmf_follow_series (PltSelection *selection, const PltHit *hit);
