/* Figures of whole factors: their heat maps, and how much of each component the columns hold. A
 * builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_w (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_h (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_shares (const PltRun *run, size_t item);

/* The shares, with the picked sample marked while the samples are in front. */
PltFigure *plt_nmf_draw_picked_shares (const PltSelection *selection);

/* The picked components' share of each sample. */
PltFigure *plt_nmf_draw_presence (const PltSelection *selection);

/* A cell of a heat map opens its component, and a bar its sample. */
bool plt_nmf_follow_w (PltSelection *selection, const PltHit *hit);
bool plt_nmf_follow_h (PltSelection *selection, const PltHit *hit);
bool plt_nmf_follow_shares (PltSelection *selection, const PltHit *hit);
bool plt_nmf_follow_presence (PltSelection *selection, const PltHit *hit);
