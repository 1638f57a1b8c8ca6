/* The parts of the machine suite. Each adds its tests. */
#pragma once

#include "support/test.h"

void register_allocation (void);
void register_cards (void);
void register_pool (void);
