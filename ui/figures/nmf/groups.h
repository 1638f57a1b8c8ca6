/* The components' shares in the groups that an annotation makes of the samples. A builder returns
 * NULL if the run has no groups. */
#pragma once

#include "figures/presenter.h"

/* The annotations that make groups. The one picked also orders the samples in other plots. */
extern const PltList plt_nmf_grouping_list;

/* A panel for each annotation. */
PltFigure *plt_nmf_draw_groups (const PltRun *run, size_t item);

/* By the picked annotation: the shares of all components, and of those picked. */
PltFigure *plt_nmf_draw_picked_groups (const PltSelection *selection);
PltFigure *plt_nmf_draw_group_presence (const PltSelection *selection);
