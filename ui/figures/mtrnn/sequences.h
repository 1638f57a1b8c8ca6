/* What the lists of sequences of training and of `generate` share. */
#pragma once

#include "figures/presenter.h"

size_t plt_sequence_list_count (const PltSelection *selection);
const char *plt_sequence_list_name (const PltSelection *selection, size_t item);

/* Whether the sequences fall into tasks, so that a column of them tells something. */
bool plt_sequence_list_has_tasks (const PltSelection *selection);

/* One sequence of each of the first tasks, those of most concern first, and a held-out one. */
void plt_sequence_list_pick_at_first (const PltSelection *selection, PltPicks *picks);

/* The steps of the longest sequence that is picked. */
size_t plt_sequence_list_count_steps (const PltSelection *selection);

/* Picks the sequence whose line was clicked, at that step. */
bool plt_sequence_list_follow (PltSelection *selection, const PltHit *hit);

/* Returns: (transfer full): an error in %, with the decimals of every other. */
char *plt_format_error_cell (double percent);
