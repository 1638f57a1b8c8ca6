/* Made-up chains, written as plain CSV. */
#pragma once

#include "run/run.h"

/* A draw, from its chain and place (both from 0) and a well-mixed standard normal @noise. */
typedef double (*PltMadeUpDraw) (size_t chain, size_t draw, double noise);

typedef struct
{
  const char *name;   /* NULL ends a list. */
  PltMadeUpDraw draw; /* NULL for the noise itself. */
  double correlation; /* Of the noise from one draw to the next. */
} PltMadeUp;

#define PLT_VARIABLES(...) ((const PltMadeUp[]){ __VA_ARGS__, { NULL } })
#define PLT_LENGTHS(...) ((const size_t[]){ __VA_ARGS__, 0 })
#define PLT_FOUR_CHAINS PLT_LENGTHS (500, 500, 500, 500)
#define PLT_VARIABLE(label, function)                                                              \
  {                                                                                                \
    .name = (label), .draw = (function)                                                            \
  }
#define PLT_SOUND(label)                                                                           \
  {                                                                                                \
    .name = (label)                                                                                \
  }

#define PLT_DRAW(name, value)                                                                      \
  static double name (size_t chain, size_t draw, double noise) { return (value); }

/* Returns: lengths for @n_chains, under 1,024, of @n_draws each. They last until the next call. */
const size_t *plt_equal_lengths (size_t n_chains, size_t n_draws);

/* Returns: the path of a scratch file with a chain for each of @lengths, which end with 0. */
const char *plt_write_made_up (const PltMadeUp *variables, const size_t *lengths);

/* plt_test_diagnose() on such a file. */
PltRun *plt_diagnose_made_up (const PltMadeUp *variables, const size_t *lengths,
                              const char *const *settings);
