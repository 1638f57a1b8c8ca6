/* A table of the first rows and columns of the data, as they were read. */
#pragma once

#include "base/matrix.h"

#include <adwaita.h>

#define PLT_TYPE_DATA_PREVIEW (plt_data_preview_get_type ())
G_DECLARE_FINAL_TYPE (PltDataPreview, plt_data_preview, PLT, DATA_PREVIEW, AdwBin)

/* Copies @matrix, which may be NULL. */
void plt_data_preview_show (PltDataPreview *self, const PltMatrix *matrix);
