#include "plot/pagination.h"

#include <math.h>

#define PAGE_COST 0.3
#define FLOAT_COST 0.1     /* Of passing a figure, a paragraph or a table. */
#define LAST_PAGE_FILL 0.6 /* Which is enough. */

/* The sums of the blocks' heights on a page, with the spaces between them. */
typedef struct
{
  double squeezed, least, usual, most;
} Page;

static void
add_block (Page *page, const PltBlockFit *block, bool is_first)
{
  const double above = is_first ? block->header_height : block->space_before;

  *page = (Page){ page->squeezed + above + block->squeezed, page->least + above + block->least,
                  page->usual + above + block->usual, page->most + above + block->most };
}

static double
part_way (double from, double to, double at)
{
  return from != to ? CLAMP ((at - from) / (to - from), 0, 1) : 0;
}

/* Returns: from -2, when all is squeezed, through -1 at the least and 0 at the usual, to 1. */
static double
find_stretch (const Page *page, double height, bool is_last)
{
  if (page->least > height)
    return -1 - part_way (page->least, page->squeezed, height);
  if (page->usual > height)
    return -part_way (page->usual, page->least, height);
  return part_way (page->usual, page->most, is_last ? LAST_PAGE_FILL * height : height);
}

static double
stretch_block (const PltBlockFit *block, double stretch)
{
  if (stretch < -1)
    return block->least + (stretch + 1) * (block->least - block->squeezed);
  return block->usual
         + stretch * (stretch < 0 ? block->usual - block->least : block->most - block->usual);
}

static double
rate_page (const Page *page, double height, bool is_last)
{
  const double stretch = find_stretch (page, height, is_last);
  const double empty = MAX ((is_last ? LAST_PAGE_FILL : 1) - page->most / height, 0);

  if (stretch < -1)
    return PAGE_COST + 0.6 - 6 * (stretch + 1);
  return PAGE_COST + (stretch < 0 ? 0.5 : 0.2) * stretch * stretch + 9 * empty * empty
         + (is_last ? 4 : 20) * MAX (empty - (is_last ? 0 : 0.3), 0);
}

static void
settle_page (PltBlockFit *blocks, size_t n_blocks, double height, bool is_last)
{
  Page page = { 0 };

  for (size_t i = 0; i < n_blocks; i++)
    add_block (&page, &blocks[i], i == 0);

  const double stretch = find_stretch (&page, height, is_last);
  for (size_t i = 0; i < n_blocks; i++)
    {
      blocks[i].starts_page = i == 0;
      blocks[i].height = stretch_block (&blocks[i], stretch);
    }
}

/* Sets the blocks in their present order. Returns: the cost. */
static double
break_pages (PltBlockFit *blocks, size_t n_blocks, double page_height)
{
  /* For a page that starts at each block: the least cost from there on, and the page's end. */
  g_autofree double *costs = g_new0 (double, n_blocks + 1);
  g_autofree size_t *ends = g_new0 (size_t, n_blocks + 1);

  for (size_t first = n_blocks; first-- > 0;)
    {
      Page page = { 0 };

      costs[first] = INFINITY;
      for (size_t end = first + 1; end <= n_blocks; end++)
        {
          add_block (&page, &blocks[end - 1], end == first + 1);
          if (page.squeezed > page_height && end > first + 1)
            break;

          const bool is_last = end == n_blocks;
          const double cost = rate_page (&page, page_height, is_last)
                              + (is_last ? 0 : blocks[end - 1].break_cost) + costs[end];
          if (cost <= costs[first] + 1e-9)
            {
              costs[first] = cost;
              ends[first] = end;
            }
        }
    }
  for (size_t first = 0; first < n_blocks; first = ends[first])
    settle_page (blocks + first, ends[first] - first, page_height, ends[first] == n_blocks);
  return costs[0];
}

static void
postpone (PltBlockFit *blocks, size_t from, size_t to)
{
  const PltBlockFit moved = blocks[from];

  memmove (blocks + from, blocks + from + 1, (to - from) * sizeof *blocks);
  blocks[to] = moved;
}

/* Whether block @i floats, and is the first thing on a later page. If a heading is kept with it,
 * another must take its place there. */
static bool
may_leave_gap (const PltBlockFit *blocks, size_t n_blocks, size_t i)
{
  size_t first = i;

  while (!blocks[first].starts_page && blocks[first - 1].break_cost >= PLT_BREAK_NEVER)
    first--;
  return blocks[i].floats && first > 0 && blocks[first].starts_page && i + 1 < n_blocks
         && (first == i || blocks[i + 1].floats);
}

/* Returns: the best place for block @i, which may be its own. Updates @cost. */
static size_t
find_place (const PltBlockFit *blocks, size_t n_blocks, size_t i, double page_height, double *cost)
{
  double best = *cost, penalty = 0;
  size_t place = i;

  for (size_t to = i + 1; to < n_blocks && blocks[to].section == blocks[i].section; to++)
    {
      if (blocks[to].break_cost > 0)
        continue;

      g_autofree PltBlockFit *moved = g_memdup2 (blocks, n_blocks * sizeof *blocks);
      postpone (moved, i, to);
      penalty += FLOAT_COST;

      const double moved_cost = break_pages (moved, n_blocks, page_height);
      if (moved_cost + penalty < best)
        {
          best = moved_cost + penalty;
          *cost = moved_cost;
          place = to;
        }
    }
  return place;
}

void
plt_paginate (PltBlockFit *blocks, size_t n_blocks, double page_height)
{
  for (size_t i = 0; i < n_blocks; i++)
    blocks[i].index = i;

  double cost = break_pages (blocks, n_blocks, page_height);
  for (size_t i = 1; i < n_blocks; i++)
    while (may_leave_gap (blocks, n_blocks, i))
      {
        const size_t place = find_place (blocks, n_blocks, i, page_height, &cost);

        if (place == i)
          break;
        postpone (blocks, i, place);
        break_pages (blocks, n_blocks, page_height);
      }
}
