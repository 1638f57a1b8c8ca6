/* A sample of an array of two or three axes, from which a reader tells what the axes are. It holds
 * ranks, which units and heavy tails cannot sway. A series is the values along one axis. */
#pragma once

#include "io/containers/chosen-array.h"

#define PLT_NO_AXIS SIZE_MAX

typedef struct PltArraySample PltArraySample;

/* Reads @array afresh. A matrix gets a third axis of length 1.
 * Returns: (transfer full): the sample; or NULL, with an error that does not name the file. */
PltArraySample *plt_array_sample_new (PltChosenArray *array, GError **error);
void plt_array_sample_free (PltArraySample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltArraySample, plt_array_sample_free)

/* Whether neighbours along @axis are far more alike than those along @other, as the steps of a walk
 * are. Neighbours that are all equal are copies, and no walk. */
bool plt_array_sample_walks_along (const PltArraySample *sample, size_t axis, size_t other);

/* Whether all the series along @axis agree in location and in scale. */
bool plt_array_sample_is_uniform (const PltArraySample *sample, size_t axis);

/* Returns: of the two other axes, the one across which the series along @axis differ, if they agree
 * across the last; or else PLT_NO_AXIS. */
size_t plt_array_sample_find_varied (const PltArraySample *sample, size_t axis);

/* Makes each of @values, which have no NaN, its rank on a scale from 0 to 1. Ties share theirs. */
void plt_replace_by_ranks (double *values, size_t n_values);
