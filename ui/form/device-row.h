/* The row for the device parameter, which offers the GPUs or says why there are none. */
#pragma once

#include "form/param-row.h"

PltParamRow *plt_device_row_new (const PltParams *params, const PltParam *param);
