/* Whether the file has a sample in each row, so that X is its transpose. --transpose says so; when
 * it is not set, the file may. */
#pragma once

#include "io/matrix/array.h"
#include "nmf/options.h"

/* Before the file is read: by the parameter, or else by the format. */
bool plt_nmf_transposes_file (const PltNmfOptions *options, const PltReading *reading);

/* Whether the file's reader can give the transpose itself, so that an MPI process need not hold all
 * of it. */
bool plt_nmf_can_read_transposed (const PltReading *reading);

/* Once it is read: whether its columns are mutation classes, which are always the features. */
bool plt_nmf_transposes_labels (const PltArray *array, const char *name,
                                const PltNmfOptions *options, const PltReading *reading);
