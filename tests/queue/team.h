/* The parts of the team suite. Each adds its tests. */
#pragma once

#include "support/test.h"

void register_collectives (void);
void register_memory (void);
void register_update_codec (void);
void register_sharing (void);
