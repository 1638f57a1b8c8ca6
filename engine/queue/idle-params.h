/* Finds the parameters that have no effect on some files, such as the sheet of a CSV file. */
#pragma once

#include "queue/preview.h"

/* @preview is what @reading found. It may open the first file. Returns: (transfer container): the
 * PltParam of each. */
GPtrArray *plt_list_idle_params (const PltReading *reading, const PltPreview *preview);
