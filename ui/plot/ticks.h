/* Chooses the ticks of an axis from the measured size of their labels. */
#pragma once

#include "plot/canvas.h"
#include "plot/figure-private.h"
#include "plot/scale.h"

typedef struct
{
  double value;
  char *label; /* NULL on a minor tick. */
} PltTick;

typedef struct
{
  GArray *ticks;      /* PltTick */
  char *unit;         /* How to read the labels: "×10⁻⁵ + 2.5", "1 in 4 named"; or NULL. */
  PltTextStyle style; /* Of the labels. */
  double depth;       /* The room that the labels take across the axis. */
  double length;      /* The longest label along the axis. */
} PltTicks;

/* Replaces @ticks, which may be all zero. Names are shortened to @max_depth. */
void plt_ticks_choose (PltTicks *ticks, PltCanvas *canvas, const PltAxis *axis, PltAxisId id,
                       const PltScale *scale, double max_depth);
void plt_ticks_clear (PltTicks *ticks);

static inline const PltTick *
plt_ticks_get (const PltTicks *ticks, size_t index)
{
  return &g_array_index (ticks->ticks, PltTick, index);
}

/* Returns: the least of 1, 2 or 5 times a power of ten that is at least @length. */
double plt_round_step (double length);

/* Returns: (transfer full): @value as a label, with a true minus sign. */
char *plt_format_decimal (double value, int32_t decimals);
