/* A network's output and its targets, as a run of training or of `generate` has stored them. */
#pragma once

#include "figures/selection.h"

/* The lists of both kinds. */
enum
{
  PLT_SEQUENCE_LIST,
  PLT_CHANNEL_LIST,
};

/* Any of the matrices may be NULL. */
typedef struct
{
  const PltMatrix *sequences; /* A labelled row for each. */

  /* Matrices of steps, with the same channels. A sequence may be shorter in the targets. */
  const PltMatrix *outputs, *targets, *forecasts, *baselines;
  const char *output_name; /* "Closed loop" */
  bool is_training;
} PltRecall;

PltRecall plt_recall_of (const PltRun *run);

/* Returns: the targets, or else the outputs, or else NULL. */
const PltMatrix *plt_recall_data (const PltRecall *recall);

/* Of row @sequence of the table of sequences. */
size_t plt_recall_count_steps (const PltRecall *recall, size_t sequence);
bool plt_recall_is_held_out (const PltRecall *recall, size_t sequence);

/* Returns: how many steps the network read before its forecast; 0 if it made none. */
size_t plt_recall_prefix (const PltRecall *recall, size_t sequence);
