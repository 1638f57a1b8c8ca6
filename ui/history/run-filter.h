/* A condition on a run's metrics and parameters, such as "loss < 0.01 && tau_slow > 20", in the
 * language of docs/expressions.md. */
#pragma once

#include "run/record.h"

typedef struct PltRunFilter PltRunFilter;

/* Returns: (transfer full): the names that a condition on runs of @kind may use. NULL is any kind.
 */
GStrv plt_run_filter_list_names (const PltKind *kind);

/* Returns: (transfer full): the filter; or NULL, with the place of the mistake. */
PltRunFilter *plt_run_filter_new (const char *line, GError **error);
void plt_run_filter_free (PltRunFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRunFilter, plt_run_filter_free)

/* False for a run that lacks a value which the condition uses. */
bool plt_run_filter_passes (PltRunFilter *filter, const PltRecord *record);
