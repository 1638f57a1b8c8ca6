/* Which fields of a file become which columns of a table, and what those are called. */
#pragma once

#include "io/arrow/file.h"
#include "io/arrow/lerobot.h"

typedef struct
{
  size_t field, first_column;
} PltPlacedField;

typedef struct
{
  GArray *fields;      /* Of PltPlacedField. */
  GPtrArray *names;    /* Of the table's columns. */
  GPtrArray *left_out; /* The names of the fields that no table can hold. */
  size_t n_label_columns;

  /* pandas stores an evenly rising index as these alone. It is then the first column. */
  bool has_range;
  double range_start, range_step;
} PltArrowLayout;

/* @set has no paths, unless the file is one of them. */
PltArrowLayout plt_arrow_lay_out (const PltArrowContents *contents, const PltLeRobot *set);
void plt_arrow_layout_clear (PltArrowLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltArrowLayout, plt_arrow_layout_clear)

/* Returns: (transfer full): a file's @bytes as trimmed text in valid UTF-8, on one line. */
char *plt_arrow_clean_text (const char *bytes, size_t length);
