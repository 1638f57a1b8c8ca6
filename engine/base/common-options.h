/* The values of the parameters that every kind has. run/common-params.c declares them. */
#pragma once

#include "base/params.h"

/* In the order of the parameter's choices. */
typedef enum
{
  PLT_ASKS_FLOAT32,
  PLT_ASKS_FLOAT64,
  PLT_ASKS_TF32,
  PLT_ASKS_FP16,
} PltAskedPrecision;

typedef struct
{
  const char *name; /* Or NULL. */
  int64_t seed;
  const char *device; /* "auto", "cpu", "cuda", or a list such as "cuda:0,1". */
  PltAskedPrecision precision;
  const char *precision_name; /* "tf32" */
  int32_t n_threads;          /* -1 until the job has chosen. */
  bool gave_threads;
  const char *memory_limit; /* As typed: "2GB"; or NULL. */
  bool follows_files;       /* Always false for a kind that cannot. */
} PltCommonOptions;
