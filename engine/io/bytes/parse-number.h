/* What a cell holds: a number as programs and spreadsheets write them, nothing, or a word. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct
{
  char decimal_mark;    /* A point or a comma. */
  bool marks_thousands; /* With the other of the two. Spaces and apostrophes always may. */
} PltNotation;

/* Whether all the text from @start to @end is one number. True and False are 1 and 0. */
bool plt_parse_number (const char *start, const char *end, PltNotation notation, double *value);

/* Whether the text from @start to @end is one number, in digits and in any notation. */
bool plt_parse_any_number (const char *start, const char *end, double *value);

/* Whether the text is empty, or NA or one of its like. */
bool plt_means_missing (const char *start, const char *end);
