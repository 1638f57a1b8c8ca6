#include "io/containers/array-file.h"

#include "device/memory.h"
#include "io/bytes/bounds.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAD PLT_NPY_MAGIC "\1\0\0" /* Version 1, and two bytes for the header's length. */

bool
plt_mat_refuse_damaged (GError **error)
{
  return plt_refuse_input (error, _ ("the MATLAB file is damaged or cut short. Copy or save it "
                                     "again."));
}

bool
plt_array_file_check_size (const PltArrayFile *file, double n_bytes, GError **error)
{
  return n_bytes
             <= fmax (PLT_ALWAYS_UNPACKED_BYTES, (double) file->n_bytes * PLT_MAX_UNPACKING_RATIO)
         || plt_refuse_input (
             error,
             _ ("the array unpacks to over %d times the file’s size. If that is as "
                "it should be, save it in full, with -v6."),
             PLT_MAX_UNPACKING_RATIO);
}

bool
plt_array_file_require_room (const PltArrayFile *file, double n_bytes, GError **error)
{
  return plt_array_file_check_size (file, n_bytes, error)
         && plt_memory_require_for_input (file->reading->params, n_bytes, error);
}

PltStream *
plt_stream_of_columns (PltItemType type, size_t n_dimensions, const size_t *shape, GBytes *values)
{
  GString *head = g_string_new_len (LEAD, sizeof LEAD);

  g_string_append_printf (head, "{'descr': '%c%c%zu', 'fortran_order': True, 'shape': (",
                          G_BYTE_ORDER == G_BIG_ENDIAN ? '>' : '<', type.kind, type.n_bytes);
  for (size_t axis = 0; axis < n_dimensions; axis++)
    g_string_append_printf (head, "%zu,", shape[axis]);
  g_string_append (head, ")}");
  head->str[sizeof LEAD - 2] = (char) (head->len - sizeof LEAD); /* It is under 256. */
  return plt_stream_of_bytes (g_string_free_to_bytes (head), values);
}

void
plt_named_array_add_cell (PltNamedArray *array, size_t n_rows, size_t n_columns)
{
  if (array->n_cells++ == 0)
    {
      array->n_dimensions = 2;
      array->shape[0] = n_rows;
      array->shape[1] = n_columns;
    }
  array->have_cells_other_heights |= n_rows != array->shape[0];
  array->have_cells_other_widths |= n_columns != array->shape[1];
}

double
plt_named_array_count_values (const PltNamedArray *array)
{
  double n_values = 1;

  for (size_t axis = 0; axis < array->n_dimensions; axis++)
    n_values *= (double) array->shape[axis];
  return n_values;
}

bool
plt_named_array_is_vector (const PltNamedArray *array)
{
  size_t n_long_sides = 0;

  for (size_t axis = 0; axis < array->n_dimensions; axis++)
    n_long_sides += array->shape[axis] > 1;
  return n_long_sides < 2 && array->n_cells == 0;
}

const char *
plt_named_array_field (const PltNamedArray *array)
{
  const char *dot = strrchr (array->name, '.');

  return dot != NULL ? dot + 1 : array->name;
}

bool
plt_named_array_is_log_density (const PltNamedArray *array)
{
  return g_regex_match_simple ("^(lp_*|l(n|og)_?(ps?|ls?|(prob|post|prior|pdf|lik).*))$",
                               plt_named_array_field (array), G_REGEX_CASELESS, 0);
}

bool
plt_named_array_runs_across (const PltNamedArray *array)
{
  return array->n_dimensions == 2 && !array->have_cells_other_heights
         && (array->have_cells_other_widths || array->shape[0] < array->shape[1]);
}
