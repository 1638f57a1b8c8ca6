/* The parameters that steer the readers of chains. A kind that reads chains declares the rows. */
#pragma once

#include "base/params.h"

/* In the order of the parameter's choices. */
typedef enum
{
  PLT_DRAW_AXIS_AUTO,
  PLT_DRAW_AXIS_FIRST,
  PLT_DRAW_AXIS_SECOND,
} PltDrawAxis;

typedef struct
{
  const char *tree;      /* A ROOT tree or an emcee group; NULL for the only or the usual one. */
  PltDrawAxis draw_axis; /* Of a NumPy array. */
  size_t n_walkers;      /* That share the rows of a flat file; 0 to go by the file. */
} PltChainOptions;
