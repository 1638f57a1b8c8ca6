/* The runs of a comparison, what sets them apart, and what the user has chosen to see of them. Its
 * signals:
 *   "results-changed"  a run has begun or ended, or was annotated.
 *   "choice-changed"   a choice has, or which runs are shown or in what colours.
 *   "grown"            a run that is shown has more of its curves. */
#pragma once

#include "compare/compare-memory.h"
#include "figures/differences.h"
#include "run/comparison.h"

#define PLT_MOST_SHOWN_AT_FIRST 16

#define PLT_TYPE_COMPARED (plt_compared_get_type ())
G_DECLARE_FINAL_TYPE (PltCompared, plt_compared, PLT, COMPARED, GObject)

/* @entries are of one kind, oldest first. The choices are kept in @memory. */
PltCompared *plt_compared_new (PltRunStore *store, GPtrArray *entries, PltCompareMemory *memory);

/* These return (transfer none). */
PltRunStore *plt_compared_get_store (PltCompared *self);
GPtrArray *plt_compared_get_entries (PltCompared *self);
const GPtrArray *plt_compared_get_varied (PltCompared *self);
const PltRanking *plt_compared_get_ranking (PltCompared *self);
JsonObject *plt_compared_get_memory (PltCompared *self);

/* Call it after writing to the memory. */
void plt_compared_remember (PltCompared *self);

/* A choice is a text under a name. Returns: NULL if the user has made none. */
const char *plt_compared_get_choice (PltCompared *self, const char *name);
void plt_compared_choose (PltCompared *self, const char *name, const char *value);

/* Returns: the varied parameter whose key is the choice @name, or NULL. */
const PltParam *plt_compared_get_chosen_param (PltCompared *self, const char *name);

/* The choice "colour" is a parameter's key, or empty for a colour for each run.
 * Returns: the parameter that colour follows, or NULL. */
const PltParam *plt_compared_get_colour_param (PltCompared *self);

size_t plt_compared_index_of (PltCompared *self, PltRunEntry *entry);
bool plt_compared_is_shown (PltCompared *self, size_t index);
size_t plt_compared_count_shown (PltCompared *self);
void plt_compared_set_shown (PltCompared *self, size_t index, bool is_shown);
void plt_compared_show_all (PltCompared *self, bool is_shown);

/* Returns: (transfer none): a PltRunLook for each entry. The array never changes, but is replaced.
 */
GArray *plt_compared_get_looks (PltCompared *self);
