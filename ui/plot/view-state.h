/* What the user has changed about the look of a figure. It outlives the figure, so that new data
 * never undoes a zoom. For one thread at a time. */
#pragma once

#include "plot/figure-private.h"
#include "plot/style.h"

typedef struct
{
  bool is_live; /* Ranges grow in steps. */
  bool swaps_logarithmic[PLT_N_AXES];
  size_t smoothing; /* The window of a moving mean; 0 for none. */

  char *title;  /* Replaces the figure's unless it is NULL, and removes it if it is empty. */
  char *letter; /* Before the title, in a montage; or NULL. */
  bool is_one_of_several; /* In a montage, where it takes less height. */
  PltPlotStyle style;

  GArray *zooms;        /* A PltRange for each axis of each panel; empty shows everything. */
  GHashTable *hidden;   /* Names in the legend. */
  GHashTable *smoothed; /* From series to their moving means. */
} PltViewState;

PltViewState *plt_view_state_new (void);
void plt_view_state_free (PltViewState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltViewState, plt_view_state_free)

/* Returns: (transfer full): a copy that is not live. */
PltViewState *plt_view_state_copy_for_paper (const PltViewState *state);

/* Keeps what still applies when @figure follows @previous. Either may be NULL. */
void plt_view_state_carry_over (PltViewState *state, const PltFigure *previous,
                                const PltFigure *figure);

PltRange plt_view_state_get_zoom (const PltViewState *state, size_t panel, PltAxisId axis);

/* Zooms the axes that are linked with this one too. */
void plt_view_state_set_zoom (PltViewState *state, const PltFigure *figure, size_t panel,
                              PltAxisId axis, PltRange range);
bool plt_view_state_is_zoomed (const PltViewState *state);
void plt_view_state_reset_zoom (PltViewState *state);

/* False for an axis of names, and for a panel that has a map or keeps its aspect. */
bool plt_panel_can_be_logarithmic (const PltPanel *panel, PltAxisId axis);
bool plt_view_state_is_logarithmic (const PltViewState *state, const PltPanel *panel,
                                    PltAxisId axis);

/* @name may be NULL, which is never hidden. */
bool plt_view_state_is_hidden (const PltViewState *state, const char *name);
void plt_view_state_toggle (PltViewState *state, const char *name);

bool plt_figure_can_be_smoothed (const PltFigure *figure);
void plt_view_state_set_smoothing (PltViewState *state, size_t window);

/* Returns: (transfer none): the moving mean to draw over @series, or NULL. */
const PltSeries *plt_view_state_smooth (PltViewState *state, PltSeries *series);

/* Returns: the title of the first such axis that has one, or NULL. */
const char *plt_figure_axis_title (const PltFigure *figure, PltAxisId axis);
