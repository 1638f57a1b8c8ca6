/* Rows are added one at a time. Each takes the cheapest path to a free column, found as by
 * Dijkstra; prices on the columns keep the cost of every step from going below zero. O(n³). */
#include "nmf/matching.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define NONE G_MAXSIZE

typedef struct
{
  double price;
  size_t row; /* That has it, or NONE. */

  /* Of the present search. */
  double distance;
  size_t reached_from; /* A row. */
  bool is_settled;
} Column;

typedef struct
{
  const double *scores;
  size_t n;
  Column *columns;
  size_t *partners;
} Matching;

static double
cost (const Matching *matching, size_t row, size_t column)
{
  return matching->columns[column].price - matching->scores[row * matching->n + column];
}

/* Offers every column a path through @row, to whose costs @offset is added. Returns: the nearest
 * column that was not settled, and now is. */
static size_t
settle_next (const Matching *matching, size_t row, double offset)
{
  Column *columns = matching->columns;
  size_t nearest = NONE;

  for (size_t i = 0; i < matching->n; i++)
    {
      if (columns[i].is_settled)
        continue;
      if (offset + cost (matching, row, i) < columns[i].distance)
        {
          columns[i].distance = offset + cost (matching, row, i);
          columns[i].reached_from = row;
        }
      if (nearest == NONE || columns[i].distance < columns[nearest].distance)
        nearest = i;
    }
  columns[nearest].is_settled = true;
  return nearest;
}

static void
add_row (const Matching *matching, size_t new_row)
{
  Column *columns = matching->columns;

  for (size_t i = 0; i < matching->n; i++)
    columns[i] = (Column){ columns[i].price, columns[i].row, INFINITY, NONE, false };

  size_t end = settle_next (matching, new_row, 0);
  while (columns[end].row != NONE)
    end = settle_next (matching, columns[end].row,
                       columns[end].distance - cost (matching, columns[end].row, end));

  for (size_t i = 0; i < matching->n; i++)
    if (columns[i].is_settled)
      columns[i].price += columns[end].distance - columns[i].distance;

  /* Each row on the path moves to the column that it reached, and frees its own. */
  while (end != NONE)
    {
      const size_t row = columns[end].reached_from, freed = matching->partners[row];

      columns[end].row = row;
      matching->partners[row] = end;
      end = freed;
    }
}

size_t *
plt_match_best (const double *scores, size_t n)
{
  g_autofree Column *columns = g_new0 (Column, n);
  const Matching matching = { scores, n, columns, g_new0 (size_t, n) };

  for (size_t i = 0; i < n; i++)
    columns[i].row = matching.partners[i] = NONE;
  for (size_t row = 0; row < n; row++)
    add_row (&matching, row);
  return matching.partners;
}
