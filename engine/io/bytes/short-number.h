/* Most numbers in tables are short, such as -12.3456. These are read eight digits at a time, with
 * no branch on their sign or length, which no processor could predict. Up to 15 digits make an
 * exact double, as does a power of ten this small, so one division rounds correctly (Clinger 1990).
 */
#pragma once

#include <glib.h>
#include <stdint.h>

#define PLT_SHORT_NUMBER_BYTES 18 /* A sign, eight digits, the mark and eight more. */
#define PLT_EACH_BYTE(byte) (UINT64_C (0x0101010101010101) * (byte))

/* Returns: how many of the eight bytes at @at are digits, before any that is not. */
static inline size_t
plt_scan_digits (const char *at, uint64_t *value)
{
  uint64_t digits;

  memcpy (&digits, at, sizeof digits);
  digits = GUINT64_FROM_LE (digits) ^ PLT_EACH_BYTE ('0');

  const uint64_t over_nine = (digits | (digits + PLT_EACH_BYTE (0x7f - 9))) & PLT_EACH_BYTE (0x80);
  const size_t n_digits = over_nine != 0 ? (size_t) __builtin_ctzll (over_nine) / 8 : 8;

  /* Shifts in leading zeros, then joins neighbours into twos, fours and the eight. */
  digits <<= (8 - n_digits) * 8 % 64;
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  *value = (uint32_t) (digits * 10000 + (digits >> 32));
  return n_digits;
}

/* PLT_SHORT_NUMBER_BYTES must be readable at @start. Returns: the end of what was read, or NULL.
 * That is the whole number only if no digit or exponent follows. */
static inline const char *
plt_scan_short_number (const char *start, char decimal_mark, double *value)
{
  static const int64_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };
  const int64_t is_negative = *start == '-';
  uint64_t whole = 0, fraction = 0;
  const size_t n_whole = plt_scan_digits (start + is_negative, &whole);
  const char *end = start + is_negative + n_whole;
  size_t n_fraction = 0;

  if (*end == decimal_mark)
    {
      n_fraction = plt_scan_digits (end + 1, &fraction);
      if (n_fraction == 0)
        return NULL;
      end += 1 + n_fraction;
    }
  if (n_whole == 0 || n_whole + n_fraction > 15)
    return NULL;
  *value = (double) ((int64_t) whole * powers[n_fraction] + (int64_t) fraction)
           / (double) ((1 - 2 * is_negative) * powers[n_fraction]);
  return end;
}
