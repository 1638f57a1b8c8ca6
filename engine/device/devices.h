/* Finds the GPUs, through a module that is loaded on first use. That can take a second, so keep
 * these calls off the main loop. Any other thread. */
#pragma once

#include "card.h"

/* Fails, with the reason, if there is no usable GPU. */
bool plt_cuda_count (int32_t *n_devices, GError **error);
PltDevice *plt_cuda_open (int32_t ordinal, GError **error);

/* Starts CUDA on the card. */
bool plt_cuda_describe (int32_t ordinal, PltCard *card, GError **error);

#define PLT_MAX_LISTED_DEVICES 64

typedef struct
{
  int32_t n_entries;
  int32_t ordinals[PLT_MAX_LISTED_DEVICES];
} PltDeviceList;

/* Returns: the numbers in a value of --device such as "cuda:0,1" or "cpu:0,0"; none in any other.
 * It loads nothing. */
PltDeviceList plt_device_list (const char *text);
