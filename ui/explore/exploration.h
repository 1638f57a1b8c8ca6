/* What the user has picked in one run, and all else of how it is being looked at. It is kept in the
 * history as the run's view. Items are kept by their ids, so picks outlast a run's being computed
 * again. Main thread only. Its signals:
 *   "changed"    the run, the picks or the list in front have changed.
 *   "played"     the playhead has moved.
 *   "leaving"    a link is about to be followed, and
 *   "arrived"    has been. */
#pragma once

#include "figures/presenter.h"
#include "history/run-entry.h"

#include <json-glib/json-glib.h>

#define PLT_TYPE_EXPLORATION (plt_exploration_get_type ())
G_DECLARE_FINAL_TYPE (PltExploration, plt_exploration, PLT, EXPLORATION, GObject)

/* Follows @entry, which someone else holds. */
PltExploration *plt_exploration_new (PltRunEntry *entry);
PltRunEntry *plt_exploration_get_entry (PltExploration *self);
const PltPresenter *plt_exploration_get_presenter (PltExploration *self);

/* Returns: (transfer none): the selection, good until the main loop next turns; or NULL while the
 * run is not in memory. */
const PltSelection *plt_exploration_get_selection (PltExploration *self);

/* Returns: a number that changes with the picks in the first @n_lists lists. */
uint64_t plt_exploration_hash_picks (PltExploration *self, size_t n_lists);

/* The next four need the run to be in memory. @picks is not empty. */
void plt_exploration_pick (PltExploration *self, size_t list, const PltPicks *picks);
void plt_exploration_set_front (PltExploration *self, size_t list);
void plt_exploration_set_step (PltExploration *self, size_t step);
void plt_exploration_follow (PltExploration *self, const PltFigureSpec *spec, const PltHit *hit);

/* Counts the steps of the playhead; 0 if there is none. */
size_t plt_exploration_count_steps (PltExploration *self);

/* Returns: (transfer full): the picks as they are, for going back to. */
JsonObject *plt_exploration_dup_place (PltExploration *self);
void plt_exploration_return_to (PltExploration *self, JsonObject *place);

/* Returns: (transfer none): the part of the view that is kept under @key; NULL while the run is not
 * in memory. Call plt_exploration_save_soon() after changing it. */
JsonObject *plt_exploration_get_memory (PltExploration *self, const char *key);
void plt_exploration_save_soon (PltExploration *self);

/* Hands the view to the entry now, if it has changed. */
void plt_exploration_save (PltExploration *self);
