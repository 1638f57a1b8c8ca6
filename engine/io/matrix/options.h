/* The parameters that steer the readers of matrices. A kind that reads one declares the rows. */
#pragma once

#include "base/params.h"

typedef struct
{
  const char *layer; /* Which matrix of a file that has several; NULL for the only or usual one. */
  const char *feature_types; /* Of a 10x matrix, between commas, or "all"; NULL for the genes. */
  size_t image_width;        /* Says which axes of a cube are its pictures'; or 0. */
} PltArrayOptions;
