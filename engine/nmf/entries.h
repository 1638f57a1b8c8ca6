/* Counts, marks, rescales and lists the stored entries of X, on the CPU's threads. Changes are made
 * in place, since X may fill most of the memory. */
#pragma once

#include "nmf/arrays.h"

/* Of the stored entries. All are doubles, so that they can be summed across a team. */
typedef struct
{
  double n_all, n_zeros;
  double n_missing;
  double n_refused; /* Negative or infinite. */
} PltNmfEntryCounts;

/* Collective over @processes, whose shares of X it counts together. */
bool plt_nmf_count_entries (const PltDevice *cpu, const PltArray *array, PltTeam *processes,
                            PltNmfEntryCounts *counts, GError **error);

/* Sets each entry that is NaN, equal to @mark or below @least to @blank. */
void plt_nmf_mark_entries (const PltDevice *cpu, PltArray *array, double mark, double least,
                           double blank);

/* Multiplies by @scale, and then rounds doubles @to_single. */
void plt_nmf_rescale (const PltDevice *cpu, PltArray *array, double scale, bool to_single);

/* Makes @array sparse, with its positive entries alone. */
bool plt_nmf_list_positive (const PltDevice *cpu, PltArray *array, GError **error);

/* Collective over @processes: gives whether every entry that is not missing is a whole number. */
bool plt_nmf_check_whole_numbers (const PltDevice *cpu, const PltArray *array, PltTeam *processes,
                                  bool *are_whole, GError **error);
