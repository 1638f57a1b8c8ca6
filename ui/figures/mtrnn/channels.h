/* The list of a network's channels, for training and `generate` alike. */
#pragma once

#include "figures/selection.h"

extern const PltList plt_channel_list;

/* Whether the names differ only in an x, a y or a z, as "px" and "py" do. */
bool plt_channels_are_coordinates (const char *first, const char *second);
