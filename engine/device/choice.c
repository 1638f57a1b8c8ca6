#include "device/choice.h"

#include <math.h>
#include <string.h>

/* Loading CUDA's libraries and making a context. */
#define CUDA_START_SECONDS 0.7

/* A job of about a second, where the choice is close, gains only this power of its threads. */
#define THREAD_SCALING 0.6

/* Left free for kernels that are loaded later, for CUDA's libraries and for the display. */
#define MARGIN_BYTES 400e6
#define BUDGET_STEPS 16

/* Less than cuBLAS alone takes. */
#define FULL_CARD_FREE_BYTES 64e6

/* The SXM model. */
static const PltCard h100 = { .capability = 90,
                              .n_multiprocessors = 132,
                              .clock_khz = 1980000,
                              .memory_clock_khz = 2619000,
                              .memory_bus_bits = 5120,
                              .float64_slowdown = 2 };

double
plt_card_budget (const PltCard *card, int32_t n_users)
{
  const double free_bytes = (double) card->free_bytes;
  const double step = (double) card->total_bytes / BUDGET_STEPS;
  const double stepped = step * floor ((free_bytes - MARGIN_BYTES) / step);

  if (free_bytes < FULL_CARD_FREE_BYTES)
    return 0;
  return floor (fmax (stepped, exp2 (floor (log2 (free_bytes / 2)))) / n_users);
}

static double
operations_per_second (const PltCard *card, PltPrecision precision)
{
  const double lanes_per_multiprocessor = card->capability <= 80 ? 64 : 128;
  const double in_float32 =
      2 * lanes_per_multiprocessor * card->n_multiprocessors * 1e3 * card->clock_khz;

  return precision == PLT_FLOAT64 ? in_float32 / card->float64_slowdown : in_float32;
}

static double
bytes_per_second (const PltCard *card)
{
  return 2 * 1e3 * card->memory_clock_khz * card->memory_bus_bits / 8;
}

/* Half of an H100's time is taken to go on arithmetic, and half on memory. */
double
plt_card_slowdown (const PltCard *card, PltPrecision precision)
{
  const double of_arithmetic =
      operations_per_second (&h100, precision) / operations_per_second (card, precision);

  /* A card that shares the host's memory may state no clock for it. */
  if (bytes_per_second (card) == 0)
    return of_arithmetic;
  return (of_arithmetic + bytes_per_second (&h100) / bytes_per_second (card)) / 2;
}

static double
cpu_seconds (PltCost cost, int32_t n_threads)
{
  const int64_t n_busy = CLAMP (cost.max_threads, 1, n_threads);

  return cost.one_core_seconds / pow ((double) n_busy, THREAD_SCALING);
}

bool
plt_is_worth_starting_cuda (PltCost cost, int32_t n_threads)
{
  return cost.gpu_seconds + CUDA_START_SECONDS < cpu_seconds (cost, n_threads);
}

bool
plt_card_is_quicker (const PltCard *card, PltCost cost, PltPrecision precision, int32_t n_threads)
{
  const double stretch = cost.gpu_kernel_seconds * (plt_card_slowdown (card, precision) - 1);

  return cost.gpu_seconds + stretch < cpu_seconds (cost, n_threads);
}

static int32_t
count_users (const PltCard *card, const PltCard *cards, int32_t n_shards)
{
  int32_t n_users = 0;

  for (int32_t shard = 0; shard < n_shards; shard++)
    n_users += memcmp (cards[shard].uuid, card->uuid, sizeof card->uuid) == 0;
  return n_users;
}

PltCardSharing
plt_share_cards (const PltCard *cards, int32_t n_shards)
{
  PltCardSharing sharing = { .budget = INFINITY };

  for (int32_t shard = 0; shard < n_shards; shard++)
    {
      const PltCard *card = &cards[shard];

      if (card->total_bytes == 0)
        continue;
      sharing.n_cards += count_users (card, cards, shard) == 0;
      sharing.budget =
          fmin (sharing.budget, plt_card_budget (card, count_users (card, cards, n_shards)));
    }
  return sharing;
}
