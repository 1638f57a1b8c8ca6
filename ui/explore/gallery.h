/* The Figures page: every figure of a run, as a folder of results has them. */
#pragma once

#include "explore/run-figures.h"

GtkWidget *plt_gallery_new (PltExploration *exploration, PltFigureSource *source);
