/* The groups into which a run's annotations divide its samples. A grouping is an annotation that
 * does so, and they are numbered from 0. */
#pragma once

#include "run/run.h"

size_t plt_nmf_count_groupings (const PltRun *run);
const char *plt_nmf_grouping_name (const PltRun *run, size_t grouping);
size_t plt_nmf_count_groups (const PltRun *run, size_t grouping);

/* Returns: the name of the sample's group, or NULL if it has none. */
const char *plt_nmf_name_group_of (const PltRun *run, size_t grouping, size_t sample);

/* It borrows its texts from the run. */
typedef struct
{
  const char *name;
  size_t n_groups;
  const char **names; /* Then NULL. */
  size_t *group_of;   /* Each sample's; n_groups if it has none. */
} PltNmfGroups;

PltNmfGroups plt_nmf_groups (const PltRun *run, size_t grouping);
void plt_nmf_groups_clear (PltNmfGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfGroups, plt_nmf_groups_clear)

/* Returns: (transfer full): for each row of @h and each group, the mean of the component's shares
 * of the group's samples. Those whose fit is all zeros do not count, and a group of only such has
 * NaN.
 */
double *plt_nmf_share_by_group (const PltNmfGroups *groups, const PltMatrix *h);

/* Writes groups@suffix.csv, if the run has any. */
bool plt_nmf_write_groups (const PltRun *run, size_t rank, const char *folder, const char *suffix,
                           GError **error);
