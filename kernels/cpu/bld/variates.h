/* Draws from the distributions that Gibbs sampling needs. */
#pragma once

#include "math/random.h"

#include <stdbool.h>
#include <stddef.h>

/* A draw uses up any number of uniform values, so each piece of work has a stream of its own. */
typedef struct
{
  PltRandom random;
  uint64_t index;
  PltUniformPair pair;
  bool has_spare;
} PltRandomStream;

static inline PltRandomStream
plt_stream (PltRandom random, uint32_t number)
{
  return (PltRandomStream){ .random = random, .index = (uint64_t) number << 32 };
}

/* The logarithm of a gamma variate of rate 1, which itself would underflow at a small @shape. */
double plt_draw_log_gamma (PltRandomStream *stream, double shape);

/* Counts are whole numbers. */
double plt_draw_binomial (PltRandomStream *stream, double count, double probability);

/* Shares out @count in proportion to the @n @weights, which it overwrites. */
void plt_draw_multinomial (PltRandomStream *stream, double count, double *weights, size_t n,
                           double *shares);
