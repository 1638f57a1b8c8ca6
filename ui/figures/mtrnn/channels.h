/* The list of a network's channels, for training and `generate` alike. */
#pragma once

#include "figures/selection.h"

extern const PltList plt_channel_list;
