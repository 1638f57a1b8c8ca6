/* Which sequences are demonstrations of one task. */
#pragma once

#include "base/matrix.h"

/* Returns: (transfer full): the task of row @sequence of a run's table of @sequences: its name less
 * the last number, so "box" for "box_7" and "A" for "A-03". A bare number gives "". */
char *plt_task_of (const PltMatrix *sequences, size_t sequence);

/* The groups that colour a run's sequences: their tasks, or else one for each sequence. */
typedef struct
{
  bool are_tasks;   /* There are several tasks, and one of them has several sequences. */
  GPtrArray *names; /* Of the groups, in the order of their first sequences. */
  size_t *group_of; /* For each sequence. */
} PltSequenceGroups;

PltSequenceGroups plt_group_sequences (const PltMatrix *sequences);
void plt_sequence_groups_clear (PltSequenceGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltSequenceGroups, plt_sequence_groups_clear)
