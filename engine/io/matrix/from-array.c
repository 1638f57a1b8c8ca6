/* A matrix from the chosen array of an .npy, .npz or .mat file. A cube is pictures: it is unfolded
 * so that each pixel is a row, line after line, and each picture a column. */
#include "base/format.h"
#include "io/containers/chosen-array.h"
#include "io/matrix/reader.h"

#include <glib/gi18n.h>

static PltNumbers *
open_part (const void *chosen, const char *name, GError **error)
{
  const PltArrayPart part = g_str_equal (name, "data")      ? PLT_PART_DATA
                            : g_str_equal (name, "indices") ? PLT_PART_INDICES
                                                            : PLT_PART_INDPTR;

  return plt_chosen_array_numbers ((PltChosenArray *) chosen, part, error);
}

/* A spectral image is height x width x bands, and a stack is pictures x height x width. */
static bool
is_stack (const size_t sides[3], const PltParams *params)
{
  const size_t width = PLT_OPTIONS (PltArrayOptions, params).image_width;

  if (width > 0 && sides[1] != sides[2])
    return width == sides[2];
  return sides[1] == sides[2] && sides[0] != sides[1];
}

/* The rows are pixels that go down each column of the picture. */
static bool
put_pixels_in_lines (PltArray *array, GError **error)
{
  const size_t width = array->image_width, height = array->n_rows / width;
  const size_t row_bytes = array->n_columns * (array->is_single ? sizeof (float) : sizeof (double));
  char *lines = plt_input_realloc (NULL, array->n_rows, row_bytes, error);

  if (lines == NULL)
    return false;
  for (size_t row = 0; row < array->n_rows; row++)
    memcpy (lines + (row % height * width + row / height) * row_bytes,
            (const char *) array->values + row * row_bytes, row_bytes);
  g_free (array->values);
  array->values = (void *) lines;
  return true;
}

static PltArray *
read_cube (const PltArrayLoad *load, PltNumbers *numbers, GError **error)
{
  const size_t *sides = numbers->npy->shape;
  const bool has_pictures_first = is_stack (sides, load->reading->params);
  const bool is_fortran_order = numbers->npy->is_fortran_order;
  const size_t height = sides[has_pictures_first], width = sides[has_pictures_first + 1];
  const size_t n_pictures = sides[has_pictures_first ? 0 : 2];
  PltArrayLoad whole = *load;

  plt_numbers_reshape (numbers, height * width, n_pictures, has_pictures_first != is_fortran_order);
  if (is_fortran_order)
    whole.wish.processes = NULL;

  g_autoptr (PltArray) array = plt_dense_read (&whole, numbers, error);
  if (array == NULL)
    return NULL;
  array->image_width = width;
  array->row_heading = g_strdup ("pixel");
  plt_reading_notice (load->reading,
                      _ ("%s: the cube was taken for %s pictures of %s × %s, with a row for each "
                         "pixel and a column for each picture."),
                      load->name, plt_format_count (n_pictures).text,
                      plt_format_count (height).text, plt_format_count (width).text);
  if (!has_pictures_first && sides[1] != sides[2] && sides[0] != sides[1])
    plt_reading_notice (load->reading,
                        _ ("If its first axis runs over the pictures, use ⟦--image-width %zu⟧."),
                        sides[2]);
  return !is_fortran_order || put_pixels_in_lines (array, error) ? g_steal_pointer (&array) : NULL;
}

PltArray *
plt_array_read_matrix (const PltArrayLoad *load, GError **error)
{
  g_autoptr (PltChosenArray) chosen =
      plt_array_choose (load->path, load->layer, PLT_ARRAY_OF_ENTRIES, load->reading, error);

  if (chosen == NULL)
    return NULL;
  if (chosen->named != NULL && chosen->named->is_sparse)
    {
      const double shape[] = { (double) chosen->named->shape[0], (double) chosen->named->shape[1] };

      return plt_sparse_read (load,
                              &(PltSparseFile){ .layout = PLT_SPARSE_CSC,
                                                .shape = shape,
                                                .n_dimensions = 2,
                                                .open_part = open_part,
                                                .source = chosen },
                              error);
    }

  /* HDF5 is read by slabs of its own shape, which a cube's unfolding would not keep. */
  g_autoptr (PltNumbers) numbers =
      chosen->named != NULL && chosen->named->n_dimensions == 3
          ? plt_numbers_of_npy (plt_chosen_array_open (chosen, 0, error), error)
          : plt_chosen_array_numbers (chosen, PLT_PART_DENSE, error);
  if (numbers == NULL)
    return NULL;
  return numbers->n_dimensions == 3 && numbers->n_values > 0
             ? read_cube (load, numbers, error)
             : plt_dense_read (load, numbers, error);
}
