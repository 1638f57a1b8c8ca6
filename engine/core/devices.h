/* Finds the GPUs, through a module that is loaded on first use. That can take a second, so keep
 * these calls off the main loop. Any other thread. */
#pragma once

#include "backend.h"

/* Fails, with the reason, if there is no usable GPU. */
bool plt_cuda_count (int32_t *n_devices, GError **error);
PltDevice *plt_cuda_open (int32_t ordinal, GError **error);
