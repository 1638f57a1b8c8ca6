/* Labels MaCh3's numbered branches from the models that it stores in its ROOT file. */
#pragma once

#include "io/chains/columns.h"
#include "io/root/tree.h"

void plt_mach3_label_parameters (PltChainColumns *columns, const PltRootTree *tree);
