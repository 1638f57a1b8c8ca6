/* Numbers as text. Always with a decimal point, whatever the locale. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Returned by value, so that `plt_format_exact (x).text` can be passed straight on. */
typedef struct
{
  char text[48];
} PltNumberText;

/* For files: the first of %.15g, %.16g and %.17g that reads back as @value; or "nan", "inf",
 * "-inf". Stored runs must always export the same text. */
PltNumberText plt_format_exact (double value);

/* For people: @digits significant digits, whole numbers in full, a true minus, a dash for NaN. */
PltNumberText plt_format_rounded (double value, int32_t digits);

/* "0.31 s", "12 s", "3 min 5 s", "2 h 10 min". */
PltNumberText plt_format_duration (double seconds);
