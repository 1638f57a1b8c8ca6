/* Breaks a column of blocks into pages. All the breaks are chosen together, as TeX chooses those of
 * a paragraph, and blocks that can stretch or shrink make each page full. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The cost of a page that is a third empty is about 1. */
#define PLT_BREAK_RELUCTANTLY 0.15
#define PLT_BREAK_NEVER 1000.0

typedef struct
{
  /* Rising heights. Below @least the block must be scaled down, which is a last resort. */
  double squeezed, least, usual, most;
  double space_before;  /* Dropped at the top of a page. */
  double header_height; /* Added there. */
  double break_cost;    /* Of ending a page after it. If there is one, no float lands there. */

  bool floats; /* It may wait for later blocks of its section, if those fill its page. */
  uint32_t section;

  /* The result. */
  size_t index; /* Where it was given. */
  bool starts_page;
  double height;
} PltBlockFit;

/* Leaves @blocks in the order in which they are set. */
void plt_paginate (PltBlockFit *blocks, size_t n_blocks, double page_height);
