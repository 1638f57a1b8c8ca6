#include "io/matrix/array.h"

void
plt_array_free (PltArray *array)
{
  if (array == NULL)
    return;
  g_free (array->values);
  g_free (array->row_starts);
  g_free (array->columns);
  g_strfreev (array->row_labels);
  g_strfreev (array->column_labels);
  g_free (array->row_heading);
  g_free (array);
}
