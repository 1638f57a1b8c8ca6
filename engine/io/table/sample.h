/* The first records of a text in outline, from which its delimiter and its header are judged. */
#pragma once

#include "io/table/split.h"

#define PLT_SAMPLE_RECORDS 64

typedef struct
{
  PltRow record;
  size_t n_cells;
  size_t n_used; /* Up to the last cell that is not empty. */
  size_t n_numbers, n_words;
} PltOutline;

PltOutline plt_outline (PltRow record, char delimiter);

typedef struct
{
  char delimiter;
  PltOutline records[PLT_SAMPLE_RECORDS]; /* Those with cells. */
  size_t n_records;

  /* What most rows are like. */
  size_t n_cells, n_words;
  size_t width;         /* The most cells that a row of that length uses. */
  size_t first_typical; /* The first row like that with numbers in it; else n_records. */
} PltSample;

void plt_sample_take (PltSample *sample, const char *text, char delimiter);
