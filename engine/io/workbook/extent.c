/* Empty columns cut a sheet into blocks. A block is a note if it reaches over less than half as
 * many rows as the numbers of the longest column do, or lies wholly above or below the numbers. */
#include "io/workbook/extent.h"

static uint32_t
count_rows (uint32_t first, uint32_t last)
{
  return first > 0 ? last - first + 1 : 0;
}

static void
add_block (PltExtent *extent, const PltColumnUse *uses, uint32_t start, uint32_t end,
           uint32_t table_height)
{
  uint32_t height = 0;

  /* A title may start further left than its table. */
  while (start < end && table_height > 0 && !uses[start].meets_numbers)
    start++;
  for (uint32_t column = start; column < end; column++)
    height = MAX (height, count_rows (uses[column].first_row, uses[column].last_row));
  for (uint32_t column = start; column < end && 2 * height >= table_height; column++)
    {
      const PltColumnUse *use = &uses[column];

      g_array_append_val (extent->columns, column);
      if (use->first_number_row > 0)
        extent->first_number_row = MIN (extent->first_number_row, use->first_number_row);
      extent->last_number_row = MAX (extent->last_number_row, use->last_number_row);
    }
}

PltExtent
plt_find_extent (const PltColumnUse *uses, uint32_t n_columns)
{
  PltExtent extent = { g_array_new (false, false, sizeof (uint32_t)), UINT32_MAX, 0 };
  uint32_t height = 0;

  for (uint32_t column = 0; column < n_columns; column++)
    height = MAX (height, count_rows (uses[column].first_number_row, uses[column].last_number_row));
  for (uint32_t start = 0, end = 0; start < n_columns; start = ++end)
    {
      while (end < n_columns && uses[end].first_row > 0)
        end++;
      add_block (&extent, uses, start, end, height);
    }
  return extent;
}
