/* Counter-based random numbers (Philox 4x32-10). A draw depends on its seed, purpose and index
 * alone, so every device, thread count and order of work sees the same one. */
#pragma once

#include <Random123/philox.h>
#include <math.h>
#include <stdint.h>

/* The values are part of every seeded result: never renumber them. */
typedef enum
{
  PLT_RANDOM_TEST = 0,
  PLT_RANDOM_MTRNN_WEIGHTS = 1,
  PLT_RANDOM_MTRNN_STATES = 2,
  PLT_RANDOM_NMF_W = 3,
  PLT_RANDOM_NMF_H = 4,
  PLT_RANDOM_NMF_SKETCH = 5,
  PLT_RANDOM_BLD_SHARES = 6,
  PLT_RANDOM_MTRNN_HELD_OUT = 10,
  PLT_RANDOM_AUTOENCODER_WEIGHTS = 20,
  PLT_RANDOM_AUTOENCODER_BATCHES = 21,
  PLT_RANDOM_GIBBS_STEPS = 60,
  PLT_RANDOM_GIBBS_W = 61,
  PLT_RANDOM_GIBBS_H = 62,
  PLT_RANDOM_GIBBS_S = 63,
  PLT_RANDOM_NMF_HIDDEN = 16,
  PLT_RANDOM_NMF_SUBSAMPLE = 17,
  PLT_RANDOM_NMF_COLUMNS = 18,
  PLT_RANDOM_NMF_SIGNS = 19,
} PltRandomPurpose;

typedef struct
{
  uint64_t seed;
  PltRandomPurpose purpose;
} PltRandom;

typedef struct
{
  double first, second;
} PltUniformPair;

/* The midpoint of one of 2^52 equal cells of (0, 1): never 0 or 1. */
R123_CUDA_DEVICE static inline double
plt_random_unit (uint32_t high, uint32_t low)
{
  return ((double) (((uint64_t) high << 32 | low) >> 12) + 0.5) * 0x1p-52;
}

R123_CUDA_DEVICE static inline PltUniformPair
plt_random_pair (PltRandom random, uint64_t index)
{
  const philox4x32_key_t key = { { (uint32_t) random.seed, (uint32_t) (random.seed >> 32) } };
  const philox4x32_ctr_t counter = { { (uint32_t) index, (uint32_t) (index >> 32),
                                       (uint32_t) random.purpose, 0 } };
  const philox4x32_ctr_t bits = philox4x32 (counter, key);
  const PltUniformPair pair = { plt_random_unit (bits.v[0], bits.v[1]),
                                plt_random_unit (bits.v[2], bits.v[3]) };

  return pair;
}

R123_CUDA_DEVICE static inline double
plt_random_uniform (PltRandom random, uint64_t index)
{
  return plt_random_pair (random, index).first;
}

/* Box and Muller's transform. */
R123_CUDA_DEVICE static inline double
plt_random_normal (PltRandom random, uint64_t index)
{
  const PltUniformPair pair = plt_random_pair (random, index);

  return sqrt (-2 * log (pair.first)) * cos (2 * M_PI * pair.second);
}
