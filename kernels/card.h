/* What the CUDA module tells of a card, from which the engine decides whether to use it. */
#pragma once

#include "backend.h"

G_BEGIN_DECLS

typedef struct
{
  uint8_t uuid[16];   /* The same in every process, whatever number the card has there. */
  int32_t capability; /* 86 for 8.6. */
  int32_t n_multiprocessors;
  int32_t clock_khz, memory_clock_khz, memory_bus_bits;
  int32_t float64_slowdown; /* Its float32 rate over its float64 rate. */
  uint64_t total_bytes, free_bytes;
} PltCard;

/* The module exports this as `plt_cards`. It is valid only if `plt_backend` has the right ABI. */
typedef struct
{
  /* Starts CUDA on the card, and makes it the calling thread's current one. */
  bool (*describe) (int32_t ordinal, PltCard *card, GError **error);
} PltCards;

G_END_DECLS
