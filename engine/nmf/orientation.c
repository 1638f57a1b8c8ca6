#include "nmf/orientation.h"

#include "io/formats/table.h"
#include "io/roles/options.h"
#include "nmf/labels.h"

#include <glib/gi18n.h>

/* The smallest catalogue, DBS78, less some classes that were never seen. */
#define MIN_CLASSES 48

static bool
has_samples_in_rows (const PltReading *reading)
{
  return plt_format_find (reading->paths[0], PLT_YIELDS_MATRIX, reading, NULL)->has_samples_in_rows;
}

/* The lists of columns name those of the file. */
bool
plt_nmf_can_read_transposed (const PltReading *reading)
{
  const PltColumnOptions columns = PLT_OPTIONS (PltColumnOptions, reading->params);

  return columns.left_out == NULL && columns.kept == NULL && has_samples_in_rows (reading);
}

bool
plt_nmf_transposes_file (const PltNmfOptions *options, const PltReading *reading)
{
  if (options->transpose_text != NULL)
    return options->transposes;
  if (!has_samples_in_rows (reading))
    return false;

  g_autofree char *name = g_filename_display_basename (reading->paths[0]);
  plt_reading_notice (reading,
                      _ ("%s has a sample in each row, so it was transposed: its variables are the "
                         "features. ⟦--transpose false⟧ takes it as it is."),
                      name);
  return true;
}

static bool
are_mutation_classes (GStrv labels)
{
  size_t n = 0;

  while (labels != NULL && labels[n] != NULL && plt_nmf_is_mutation_class (labels[n]))
    n++;
  return n >= MIN_CLASSES && labels[n] == NULL;
}

/* A given H has the file's columns, so it settles the matter. */
bool
plt_nmf_transposes_labels (const PltArray *array, const char *name, const PltNmfOptions *options,
                           const PltReading *reading)
{
  if (options->transpose_text != NULL || options->h_path != NULL
      || array->n_rows < plt_array_n_all_rows (array)
      || !are_mutation_classes (array->column_labels) || are_mutation_classes (array->row_labels))
    return false;
  plt_reading_notice (reading,
                      _ ("%s has the mutation classes in its columns, so it was transposed to make "
                         "them the features. ⟦--transpose false⟧ takes it as it is."),
                      name);
  return true;
}
