/* The rules by which a job gets a card, and a part of its memory. They ask nothing of the machine.
 */
#pragma once

#include "card.h"
#include "device/cost.h"

/* Returns: the bytes that each of @n_users may plan for, or 0 if the card is full. It moves in
 * steps, so that the changing needs of a desktop seldom change how a run is cut into parts. */
double plt_card_budget (const PltCard *card, int32_t n_users);

/* Returns: about how many times as long as an H100 the card takes over a kernel. */
double plt_card_slowdown (const PltCard *card, PltPrecision precision);

/* Whether an H100 would repay the start of CUDA. If not, no card is asked about. */
bool plt_is_worth_starting_cuda (PltCost cost, int32_t n_threads);

/* Whether @card, on which CUDA has started, should finish before @n_threads of the CPU. */
bool plt_card_is_quicker (const PltCard *card, PltCost cost, PltPrecision precision,
                          int32_t n_threads);

typedef struct
{
  int32_t n_cards; /* Different ones. */
  double budget;   /* The least of any shard that has a card, so that all cut their work alike. */
} PltCardSharing;

/* @cards has the card of each shard, which is zeroed for a shard that has none. */
PltCardSharing plt_share_cards (const PltCard *cards, int32_t n_shards);
