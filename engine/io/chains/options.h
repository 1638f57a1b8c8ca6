/* The parameters that steer the readers of chains. A kind that reads chains declares the rows. */
#pragma once

#include "base/params.h"

/* In the order of the parameter's choices. */
typedef enum
{
  PLT_DRAW_AXIS_AUTO,
  PLT_DRAW_AXIS_FIRST,
  PLT_DRAW_AXIS_SECOND,
  PLT_DRAW_AXIS_THIRD,
} PltDrawAxis;

typedef enum
{
  PLT_CHAIN_AXIS_AUTO,
  PLT_CHAIN_AXIS_NONE,
  PLT_CHAIN_AXIS_FIRST,
  PLT_CHAIN_AXIS_SECOND,
  PLT_CHAIN_AXIS_THIRD,
  PLT_CHAIN_AXIS_FOURTH,
} PltChainAxis;

typedef struct
{
  const char *tree;      /* A ROOT tree or an emcee group; NULL for the only or the usual one. */
  PltDrawAxis draw_axis; /* Of a NumPy or MATLAB array. */
  PltChainAxis chain_axis;
  size_t n_walkers;          /* That share the rows of a flat file; 0 to go by the file. */
  bool reads_log_likelihood; /* ArviZ's group of that name, which may dwarf the posterior. */
} PltChainOptions;
