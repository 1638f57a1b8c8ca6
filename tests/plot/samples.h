/* Made-up figures that between them use every layer. */
#pragma once

#include "plot/figure.h"

typedef struct
{
  const char *name;
  PltFigure *(*build) (void);
} PltSampleFigure;

#define PLT_N_SAMPLE_FIGURES 9
extern const PltSampleFigure plt_sample_figures[PLT_N_SAMPLE_FIGURES];

/* One blue line called "Loss" through (0, y[0]), (1, y[1]), ... */
PltFigure *plt_sample_curve (const double *y, size_t n_points, bool logarithmic);

PltFigure *plt_sample_figure (const char *name);
