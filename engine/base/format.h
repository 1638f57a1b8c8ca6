/* Numbers as text. Always with a decimal point, whatever the locale.
 *
 * All but plt_format_exact() are for people: they group thousands by commas, write a true minus,
 * 2.07×10¹⁰ for what is very large or small, and a dash for NaN. Nothing can read them back. */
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

/* "65,006,387" */
PltNumberText plt_format_count (uint64_t count);

/* A count that is held as a double, or estimated, as an ESS is. It is rounded towards 0, so that
 * it never seems to have reached a limit. */
PltNumberText plt_format_whole (double value);

/* For a number that stands beside others like it: @digits significant digits, so "1.00" beside
 * "0.998", and every digit before the point. */
PltNumberText plt_format_significant (double value, int32_t digits);

/* For a number on its own: as plt_format_significant(), but a whole number has no decimals. */
PltNumberText plt_format_rounded (double value, int32_t digits);

/* For like numbers of one size, such as R-hats: "1.000" beside "1.129". */
PltNumberText plt_format_fixed (double value, int32_t decimals);

/* For a setting: at most @digits significant digits and no zeros at the end, so "0.002". */
PltNumberText plt_format_brief (double value, int32_t digits);

/* "30 %" for 0.3, and "23.7 %" for 0.2368. */
PltNumberText plt_format_percent (double share);

/* What a number is, which decides how it is written. */
typedef enum
{
  PLT_QUANTITY_MEASURE,  /* plt_format_significant() */
  PLT_QUANTITY_COUNT,    /* plt_format_whole() */
  PLT_QUANTITY_SHARE,    /* plt_format_percent() */
  PLT_QUANTITY_NEAR_ONE, /* Three decimals. */
  PLT_QUANTITY_TRUTH,    /* "Yes" or "No". */
} PltQuantity;

/* @digits matters only to a measure. */
PltNumberText plt_format_quantity (PltQuantity quantity, double value, int32_t digits);

/* "0.31 s", "12 s", "3 min 5 s", "2 h 10 min". */
PltNumberText plt_format_duration (double seconds);
