/* The parameters that steer the readers of matrices. A kind that reads one declares the rows. */
#pragma once

#include "base/params.h"

typedef struct
{
  const char *layer; /* Which matrix of a file that has several; NULL for the only or usual one. */
} PltArrayOptions;
